import os
import subprocess
import sys

import pytest
import torch

import engine
from engine.kernels.cpu.processor import suitable_kernels
from engine.kernels.reference import Kernels, Norm, Sight
from engine.models.architecture import StackShape
from engine.search.batching import length_sorted_batches
from tests.engine.checkpoints import CHINESE, ENGLISH, SMALL, save_marian
from tests.samples import T5

REFERENCE = Kernels(torch.device("cpu"))
needs_int8 = pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx2"), reason="int8 needs AVX2")


@pytest.fixture(params=suitable_kernels())
def kernels(request):
    torch.manual_seed(0)
    return request.param(StackShape(layers=6, heads=8, head_width=64))


def texts(model, sentences, target="de"):
    return [result.text for result in model.translate(sentences, "en", target)]


@pytest.mark.parametrize("biased", [False, True])
def test_attention_agrees_with_the_reference(kernels, biased):
    queries, memory = torch.randn(7, 1536), torch.randn(90, 1024).to(kernels.memory_dtype)
    counts = torch.tensor([1, 2, 15, 16, 17, 33, 40], dtype=torch.int32)
    sight = Sight(torch.randint(90, (7, 40), dtype=torch.int32), counts, counts - 1)
    arguments = (queries, memory, sight, 8, 0.3, torch.randn(8, 101) if biased else None)

    torch.testing.assert_close(kernels.attend(*arguments), REFERENCE.attend(*arguments), atol=1e-4, rtol=1e-4)


@pytest.mark.parametrize("centred", [False, True])
def test_norms_agree_with_the_reference(kernels, centred):
    states, branch = torch.randn(2, 5, 100) + 3
    norm = Norm(torch.randn(100), torch.randn(100) if centred else None, 1e-5)

    expected = REFERENCE.add_norm(states, branch, norm)

    torch.testing.assert_close(kernels.add_norm(states, branch, norm), expected)


@pytest.mark.parametrize(("rows", "inputs", "outputs"), [(1, 64, 64), (11, 30, 70), (251, 512, 192)])
def test_products_agree_with_the_reference(kernels, rows, inputs, outputs):
    weights = {"it.weight": torch.randn(outputs, inputs) * inputs**-0.5, "it.bias": torch.randn(outputs)}
    is_int8, states = kernels.precision == "int8", torch.randn(rows, inputs)
    linear = kernels.linear(kernels.convert(weights) if is_int8 else weights, "it")

    found = linear(states)

    expected = REFERENCE.linear(weights, "it")(states)
    torch.testing.assert_close(found, expected, atol=0.1 if is_int8 else 1e-5, rtol=0)
    assert not is_int8 or torch.equal(found, torch.cat([linear(row) for row in states.split(1)]))


def test_the_best_tokens_agree_with_the_reference(kernels):
    weights = {"output.weight": torch.randn(9001, 128) / 4, "output.bias": torch.randn(9001)}
    is_int8, states = kernels.precision == "int8", torch.randn(5, 128)
    own = kernels.convert(weights) if is_int8 else weights

    found, tokens = kernels.best_tokens(own, "output")(states, 6)

    everything = REFERENCE.linear(weights, "output")(states).log_softmax(-1)
    for expected in (everything.topk(6).values, everything.gather(1, tokens)):
        torch.testing.assert_close(found, expected, atol=0.2 if is_int8 else 1e-4, rtol=0)


@needs_int8
def test_a_processor_without_vnni_translates_correctly(tmp_path):
    code = (
        "import engine; from engine.kernels.cpu.int8 import largest_safe_level as level;"
        f"print(level(), engine.load('{T5}', 'cpu').translate(['The house is old.'], 'en', 'de')[0].text)"
    )
    environment = os.environ | {"ONEDNN_MAX_CPU_ISA": "AVX2", "VERSO_HOME": str(tmp_path)}

    assert subprocess.check_output([sys.executable, "-c", code], env=environment) == b"63 Das Haus ist alt.\n"


def test_a_sentence_does_not_depend_on_its_batch_or_its_thread(t5):
    assert texts(t5, ENGLISH * 3) == [texts(t5, [sentence])[0] for sentence in ENGLISH] * 3


@needs_int8
def test_kept_weights_give_the_same_result_until_the_model_is_replaced(tmp_path):
    folder = save_marian(tmp_path / "model", **SMALL)
    first, again = (texts(engine.load(str(folder), "cpu"), ENGLISH, "zh") for _ in range(2))
    folder.rename(tmp_path / "old")
    save_marian(folder, **SMALL | {"encoder_ffn_dim": 128})

    assert first == again != texts(engine.load(str(folder), "cpu"), ENGLISH, "zh")


def test_the_shortlist_has_all_of_the_target_language_and_less_of_the_source(tmp_path):
    tokenizer = engine.load(str(save_marian(tmp_path / "model", **SMALL)), "cpu").tokenizer
    shortlist = set(tokenizer.shortlist())

    assert {tokenizer.end, *tokenizer.encode_target("".join(CHINESE) + " 2024").ids} <= shortlist
    assert not set(tokenizer.encode(" ".join(ENGLISH)).ids) <= shortlist


@pytest.mark.parametrize(("count", "batches"), [(0, 0), (1, 1), (20, 4), (500, 8)])
def test_batches_hold_each_sentence_once_and_suit_the_workers(count, batches):
    found = length_sorted_batches([20 + index % 30 for index in range(count)], 3000, 200, workers=4)

    assert sorted(index for batch in found for index in batch) == list(range(count))
    assert len(found) == batches
