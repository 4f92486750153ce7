"""Which kernels a GPU gets, and what happens when the fast ones cannot be trusted."""

import sys
from dataclasses import replace

import pytest
import torch

import engine
from engine.errors import EngineError
from engine.kernels.choice import choose_kernels
from engine.kernels.cpu.float32 import CpuKernels
from engine.kernels.reference import Kernels
from engine.models.architecture import Architecture, StackShape
from tests.engine.checkpoints import ENGLISH

fused = pytest.importorskip("engine.kernels.cuda.fused")
MARIAN = Architecture(512, StackShape(6, 8, 64), StackShape(6, 8, 64), "swish")
T5 = replace(MARIAN, overflows_float16=True)


@pytest.mark.parametrize(
    ("architecture", "capability", "asked", "given"),
    [
        (MARIAN, (7, 5), None, torch.float16),
        (MARIAN, (9, 0), None, torch.float16),
        (MARIAN, (9, 0), "float32", torch.float32),
        (T5, (8, 0), None, torch.bfloat16),
        (T5, (7, 5), None, torch.float32),
    ],
)
def test_the_precision_suits_the_model_and_the_card(
    card, monkeypatch, architecture, capability, asked, given
):
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device: capability)

    assert choose_kernels(None, asked, architecture).dtype == given


@pytest.mark.parametrize(
    ("device", "precision", "message"),
    [
        ("cuda", "float16", "must be bfloat16 or float32, not float16"),
        ("cuda", "int8", "not int8"),
        ("cuda:1", None, "no device cuda:1"),
        ("cudas", None, "must be cpu or cuda"),
    ],
)
def test_what_the_card_cannot_give_is_refused(card, device, precision, message):
    with pytest.raises(EngineError, match=message):
        choose_kernels(device, precision, T5)


@pytest.fixture
def quick_kernels(card, monkeypatch):
    """In place of Triton's, since the interpreter is slow. They take float32."""
    for name in ("add_norm", "attend", "best_tokens"):
        kernels = CpuKernels if name == "attend" else Kernels
        monkeypatch.setattr(fused.TritonKernels, name, getattr(kernels, name))


def load(folder):
    return engine.load(str(folder), precision="float32")


def assert_fell_back(folder, caplog, cause):
    model, exact = load(folder), engine.load(str(folder), "cpu", "float32")

    (line,) = (record.getMessage() for record in caplog.records if record.name.startswith("engine"))
    assert "plain PyTorch serves instead" in line
    assert cause in line
    assert not model.kernels.replayable
    assert model.translate(ENGLISH[:1], "en", "zh") == exact.translate(ENGLISH[:1], "en", "zh")


def failing(error):
    def fail(*arguments, **options):
        raise error

    return fail


@pytest.mark.parametrize("family", ["odd_marian", "odd_t5"])
def test_kernels_that_agree_are_kept(quick_kernels, card, request, family):
    assert load(request.getfixturevalue(family)).kernels.replayable
    assert card.replayed


@pytest.mark.parametrize("factor", [0.5, torch.nan])
def test_kernels_that_disagree_give_way(quick_kernels, odd_marian, monkeypatch, caplog, factor):
    monkeypatch.setattr(fused.TritonKernels, "attend", lambda *given: factor * CpuKernels.attend(*given))

    assert_fell_back(odd_marian, caplog, "by the reference")


def test_a_missing_triton_gives_way(card, odd_marian, monkeypatch, caplog):
    for name in [name for name in sys.modules if name.startswith("engine.kernels.cuda.")]:
        monkeypatch.delitem(sys.modules, name)
    monkeypatch.setitem(sys.modules, "triton", None)

    assert_fell_back(odd_marian, caplog, "triton")


def test_a_failed_compilation_gives_way(card, odd_marian, monkeypatch, caplog):
    monkeypatch.setattr("triton.JITFunction.run", failing(RuntimeError("Failed to find C compiler")))

    assert_fell_back(odd_marian, caplog, "C compiler")


def test_a_failed_capture_gives_way(quick_kernels, card, odd_marian, caplog):
    card.run_and_record = failing(torch.AcceleratorError("operation not permitted when stream is capturing"))

    assert_fell_back(odd_marian, caplog, "capturing")


def test_graphs_that_do_nothing_give_way(quick_kernels, card, odd_marian, caplog):
    card.run_and_record = lambda step: lambda: None

    assert_fell_back(odd_marian, caplog, "do not advance")


def test_a_full_card_is_not_blamed_on_the_model(card, odd_marian):
    card.buffer = failing(torch.OutOfMemoryError("CUDA out of memory"))

    with pytest.raises(EngineError, match=r"The GPU cannot take .* out of memory\. Stop other programs"):
        engine.load(str(odd_marian), "cuda", "float32")
    assert engine.load(str(odd_marian)).kernels.device.type == "cpu"
