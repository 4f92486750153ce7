"""Each Triton kernel gives what the reference gives: in the interpreter, and on a GPU if there is one."""

import pytest
import torch

from engine.kernels.reference import Kernels, Norm, Sight
from engine.models.architecture import StackShape
from tests.engine.gpu.pretend import HostWorkspace

fused = pytest.importorskip("engine.kernels.cuda.fused")
pytestmark = pytest.mark.filterwarnings("ignore:invalid value encountered")

REFERENCE = Kernels(torch.device("cpu"))
TOLERANCES = {torch.float32: 2e-5, torch.float16: 5e-3, torch.bfloat16: 5e-2}
NEEDS_GPU = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.fixture(
    params=[
        "cpu float32",
        "cpu float16",
        *(pytest.param(f"cuda {name}", marks=NEEDS_GPU) for name in ("float32", "float16", "bfloat16")),
    ]
)
def kernels(request):
    device, precision = request.param.split()
    if device == "cpu":
        request.getfixturevalue("interpreter")
    elif precision == "bfloat16" and not torch.cuda.is_bf16_supported(including_emulation=False):
        pytest.skip("needs bfloat16")
    torch.manual_seed(0)
    return fused.TritonKernels(HostWorkspace(device), precision, StackShape(1, 1, 8))


def noise(kernels, *shape):
    """In float32, but exact in the kernels' precision."""
    return torch.randn(shape).to(kernels.dtype).float()


def assert_close(kernels, found, expected):
    tolerance = TOLERANCES[kernels.dtype]
    torch.testing.assert_close(found.float().cpu(), expected, atol=tolerance, rtol=tolerance)


def moved(kernels, sight):
    parts = (part.to(kernels.device, torch.int32) for part in (sight.places, sight.counts, sight.positions))
    return Sight(*parts, sight.consecutive)


def attend(kernels, queries, memory, sight, heads, by_offset=None):
    bias = None if by_offset is None else by_offset.to(kernels.device)
    return kernels.attend(
        kernels.place(queries), kernels.place(memory), moved(kernels, sight), heads, 0.3, bias
    )


def spans(starts, counts, consecutive):
    places = torch.tensor(starts)[:, None] + torch.arange(max(counts))
    return Sight(places, torch.tensor(counts), torch.arange(len(counts)), consecutive)


@pytest.mark.parametrize("width", [36, 512, 1100])
@pytest.mark.parametrize("centred", [True, False])
def test_the_sum_and_its_norm_agree(kernels, width, centred):
    states, branch, weight, bias = (
        noise(kernels, 3, width),
        noise(kernels, 3, width),
        *noise(kernels, 2, width),
    )
    expected = REFERENCE.add_norm(states, branch, Norm(weight, bias if centred else None, 1e-5))

    norm = Norm(kernels.place(weight), kernels.place(bias) if centred else None, 1e-5)
    found = kernels.add_norm(kernels.place(states), kernels.place(branch), norm)

    assert_close(kernels, torch.stack(found), torch.stack(expected))


@pytest.mark.parametrize(("heads", "width", "biased"), [(3, 12, True), (2, 64, False), (1, 5, True)])
@pytest.mark.parametrize("consecutive", [True, False])
def test_attention_agrees(kernels, heads, width, biased, consecutive):
    if (
        consecutive
    ):  # Spans out of order, shared, apart and overlapping, for more rows than one program takes.
        sight = spans([130, 130, 1, 1, 1, 60] * 3, [70, 70, 33, 1, 32, 5] * 3, consecutive)
    else:
        sight = Sight(
            torch.randint(200, (4, 40)), torch.tensor([1, 16, 17, 40]), torch.tensor([0, 15, 16, 39])
        )
    queries = noise(kernels, len(sight.counts), 3 * heads * width)
    memory = noise(kernels, 200, 2 * heads * width)
    by_offset = torch.randn(heads, 161) if biased else None

    found = attend(kernels, queries, memory, sight, heads, by_offset)

    assert_close(kernels, found, REFERENCE.attend(queries, memory, sight, heads, 0.3, by_offset))


@pytest.mark.parametrize("consecutive", [True, False])
def test_dead_rows_and_unseen_memory_do_no_harm(kernels, consecutive):
    queries, memory = noise(kernels, 3, 16), noise(kernels, 20, 32)
    memory[5:12], memory[0] = torch.nan, torch.inf
    expected = REFERENCE.attend(queries[::2], memory, spans([1, 12], [4, 6], False), 2, 0.3, None)

    found = attend(kernels, queries, memory, spans([1, 10**9, 12], [4, 0, 6], consecutive), 2)

    assert_close(kernels, found[::2], expected)
    assert not found[1].any()


def test_the_shares_of_chosen_heads_agree(kernels):
    queries, keys, sight = (
        noise(kernels, 4, 3, 12),
        noise(kernels, 60, 3, 12),
        spans([20, 20, 1, 9], [37, 37, 1, 5], True),
    )

    found = kernels.shares(kernels.place(queries), kernels.place(keys), moved(kernels, sight), [0, 2], 0.3)

    assert_close(kernels, found, REFERENCE.shares(queries, keys, sight, [0, 2], 0.3))
    assert not found[:, 3, 5:].any()


def best_of(kernels, logits, count):
    """The layer passes each row of the logits through unchanged."""
    layer = kernels.best_tokens({"output.weight": logits.T}, "output")
    return layer(kernels.place(torch.eye(len(logits))), count)


@pytest.mark.parametrize(("vocabulary", "count"), [(7, 7), (128, 2), (300, 6), (4500, 11)])
def test_the_best_tokens_agree(kernels, vocabulary, count):
    logits = (3 * torch.randn(4, vocabulary) - 20).to(kernels.dtype).float()  # all below the padding's zeros
    logits[1, -6:] = torch.arange(-7, -1)  # the best in the last chunk
    logits[2] = -5  # all tied
    logits[3, 0] = -29952
    expected = logits.log_softmax(-1)

    gains, tokens = best_of(kernels, logits, count)

    torch.testing.assert_close(gains.cpu(), expected.topk(count).values)
    torch.testing.assert_close(gains.cpu(), expected.gather(1, tokens.cpu()))
    assert all(len(set(row)) == count for row in tokens.tolist())


def test_logits_that_overflowed_still_give_tokens_of_the_vocabulary(kernels):
    gains, tokens = best_of(kernels, torch.full((1, 130), torch.nan), 6)

    assert gains.isnan().all()
    assert 0 <= tokens.min() <= tokens.max() < 130
