"""Each launch that a model makes compiles for real cards, specialised as Triton would specialise it there."""

from types import SimpleNamespace

import pytest
import torch

from engine.kernels.reference import Norm, Sight
from engine.models.architecture import StackShape
from engine.search.beam import BeamSearch, Room
from tests.engine.gpu.pretend import HostWorkspace, on_triton, seeded_task

triton = pytest.importorskip("triton")

KERNELS = {"_add_norm", "_attend_to_places", "_attend_to_spans", "_summarise_chunks", "_pick_tokens"}
SHARED_MEMORY = 48 * 1024  # what every card grants


@pytest.fixture
def compile_for(monkeypatch):
    """From then on a launch compiles its kernel and runs nothing."""
    from triton.backends.compiler import GPUTarget

    def start(architecture):
        compiled, run = set(), triton.JITFunction.run
        driver = SimpleNamespace(
            get_current_device=lambda: f"sm_{architecture}",
            get_current_stream=lambda device: 0,
            get_current_target=lambda: GPUTarget("cuda", architecture, 32),
        )
        monkeypatch.setattr(triton.runtime.driver, "_active", driver)
        monkeypatch.setattr(
            triton.JITFunction, "run", lambda *a, **k: compiled.add(run(*a, **k | {"warmup": True}))
        )
        return compiled

    return start


def assert_all_built(compiled, architecture, names=KERNELS):
    assert {kernel.name for kernel in compiled} == names
    for kernel in compiled:
        assert f".target sm_{architecture}" in kernel.asm["ptx"]
        assert kernel.asm["cubin"]
        assert kernel.metadata.shared <= SHARED_MEMORY


@pytest.mark.parametrize("architecture", [80, 90])
@pytest.mark.parametrize("precision", ["float16", "bfloat16", "float32"])
def test_the_kernels_compile_at_the_size_of_real_models(compile_for, architecture, precision):
    from engine.kernels.cuda.fused import TritonKernels

    compiled = compile_for(architecture)
    kernels = TritonKernels(HostWorkspace("meta"), precision, StackShape(6, 8, 64))
    states, memory, weight = (kernels.place(torch.empty(shape)) for shape in ((4, 512), (9, 1024), (512,)))
    places, like_t5 = states.new_empty(4, 9, dtype=torch.int32), precision == "bfloat16"
    by_offset = states.new_empty(8, 1025, dtype=torch.float32) if like_t5 else None

    kernels.add_norm(states, states, Norm(weight, None if like_t5 else weight, 1e-5))
    for consecutive in (True, False):
        kernels.attend(states, memory, Sight(places, places[0], places[0], consecutive), 8, 0.125, by_offset)
    kernels.best_tokens({"output.weight": states.new_empty(65001, 512)}, "output")(states, 6)
    by_head = states.view(4, 8, 64)
    kernels.shares(by_head, by_head, Sight(places, places[0], places[0], True), [1, 5], 0.125)

    assert_all_built(compiled, architecture, KERNELS | {"_score"})


@torch.inference_mode()
def test_odd_shapes_compile_and_other_batches_need_no_more_compiling(compile_for, odd_marian):
    compiled, model = compile_for(80), on_triton(odd_marian, "float16", "meta")

    def take_a_step(task, beam):
        search = BeamSearch(model.network, model.rules, Room.of(task, beam))
        search.begin(task)
        search.step(len(task.sources) * beam)

    take_a_step(seeded_task([5, 9], [7, 4]), 4)
    at_first = set(compiled)
    take_a_step(seeded_task([16] * 16, [32] * 16), 5)
    take_a_step(seeded_task([2], [1]), 1)

    assert_all_built(compiled, 80)
    assert compiled == at_first
