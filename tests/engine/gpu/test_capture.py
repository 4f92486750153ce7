"""A step does nothing that a CUDA graph cannot hold.

On the meta device tensors have no values, so reading one, or making a shape from one, fails outright.
"""

from contextlib import nullcontext
from unittest.mock import Mock

import pytest
import torch
from torch.utils._python_dispatch import TorchDispatchMode
from torch.utils._pytree import tree_leaves, tree_map_only

from engine.kernels.cuda import workspace
from engine.search.beam import BeamSearch, Room
from tests.engine.gpu.pretend import on_triton, seeded_task

triton = pytest.importorskip("triton")
aten = torch.ops.aten
WAITS = {torch.Tag.data_dependent_output, torch.Tag.dynamic_output_shape}
INDEXING = (aten.index, aten.index_put, aten.index_put_)


class Capture(TorchDispatchMode):
    """Refuses what a capture would, and notes what a graph would keep for ever."""

    def __init__(self):
        super().__init__()
        self.trace = []

    def __torch_dispatch__(self, operation, types, arguments=(), options=None):
        self.note(operation, arguments, options)
        if operation.overloadpacket in INDEXING:
            masks = [index for index in arguments[1] if index is not None and index.dtype.itemsize == 1]
            assert not masks, "A mask as an index waits for the device."
        else:
            assert not WAITS & set(operation.tags), f"{operation} waits for the device."
        if operation.overloadpacket is aten.sort:
            assert arguments[0].dtype != torch.bool, "Some CUDA builds cannot sort booleans."
        result = operation(*arguments, **options or {})
        self.note(operation, result)
        return result

    def note(self, operation, *values):
        tensors = [value for value in tree_leaves(values) if isinstance(value, torch.Tensor)]
        assert all(tensor.is_meta for tensor in tensors), f"{operation} involves the host."
        self.trace.append((operation, tree_map_only(torch.Tensor, lambda t: (t.shape, t.stride()), values)))


@pytest.mark.parametrize("family", ["odd_marian", "odd_t5"])
@torch.no_grad()
def test_a_step_is_the_same_work_on_the_device_whatever_the_task(request, monkeypatch, family):
    monkeypatch.setattr(triton.JITFunction, "run", lambda kernel, *a, **k: capture.note(kernel, a, k))
    model, traces = on_triton(request.getfixturevalue(family), "bfloat16", "meta"), []
    search = BeamSearch(model.network, model.rules, Room(16, 4, 128, 128, 5000))
    state = dict(vars(search))

    for task in (seeded_task([5, 9], [7, 4]), seeded_task([30] * 6, [50] * 6, first=3)):
        capture = Capture()
        search.begin(task)
        for _ in range(2):
            with (capture := Capture()):
                search.step(24)
            traces.append(capture.trace)

    assert all(trace == traces[0] for trace in traces)
    assert all(vars(search)[name] is kept for name, kept in state.items() if isinstance(kept, torch.Tensor))


@pytest.mark.parametrize(
    "forbidden",
    [
        lambda values: values.sum().item(),
        lambda values: values[values > 0],
        lambda values: values.nonzero(),
        lambda values: values + torch.tensor(1.0),
        lambda values: values.copy_(torch.ones(3)),
        lambda values: (values > 0).argsort(stable=True),
    ],
)
def test_the_audit_catches_what_would_break_a_capture(forbidden):
    values = torch.ones(3, device="meta")

    with pytest.raises(AssertionError), Capture():
        forbidden(values)


@pytest.fixture
def cuda(monkeypatch):
    """Notes the calls to CUDA in order."""
    cuda = Mock()
    for name in ("CUDAGraph", "synchronize", "empty_cache"):
        monkeypatch.setattr(torch.cuda, name, getattr(cuda, name))
    monkeypatch.setattr(torch.cuda, "stream", nullcontext)
    monkeypatch.setattr(torch.cuda, "device", nullcontext)
    monkeypatch.setattr(workspace, "_capture_stream", str)
    return cuda


def test_graphs_share_a_pool_only_while_one_of_them_lives(cuda):
    shared, graph = workspace.Workspace(torch.device("cpu"), 2**34), cuda.CUDAGraph()

    shared.run_and_record(cuda.step)
    shared.run_and_record(cuda.step)
    shared.release()
    shared.run_and_record(cuda.step)

    assert [call.args[0] for call in graph.capture_begin.mock_calls] == [None, graph.pool(), None]


def test_a_failed_capture_is_ended_and_its_first_error_is_raised(cuda):
    shared, graph = workspace.Workspace(torch.device("cpu"), 2**34), cuda.CUDAGraph()
    shared.shelf(cuda)["room"] = "kept"
    cuda.step.side_effect = [None, torch.OutOfMemoryError()]
    graph.capture_end.side_effect = RuntimeError("operation failed due to a previous error during capture")

    with pytest.raises(torch.OutOfMemoryError), shared.exclusive():
        shared.run_and_record(cuda.step)

    graph.capture_end.assert_called_once()
    graph.reset.assert_called_once()
    assert not shared.shelf(cuda)
