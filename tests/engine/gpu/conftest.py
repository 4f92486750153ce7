import pytest
import torch

from engine.kernels import choice
from tests.engine.checkpoints import save_marian
from tests.engine.gpu.pretend import ODD, HostWorkspace, save_t5


@pytest.fixture
def interpreter(monkeypatch):
    """As TRITON_INTERPRET=1, which has to be set before Triton is imported and would hold for all tests."""
    triton = pytest.importorskip("triton")
    from triton.runtime import interpreter

    interpreted = {}

    def twin(kernel):
        return interpreted.setdefault(kernel.fn, interpreter.InterpretedFunction(kernel.fn))

    def launch(kernel, *arguments, **options):
        # Triton's own functions, such as sum, reach the language by another name than kernels do.
        patches = interpreter._patch_lang(triton.language.sum.fn)
        try:
            twin(kernel).run(*arguments, **options)
        finally:
            patches.restore()

    monkeypatch.setattr(triton.JITFunction, "run", launch)
    monkeypatch.setattr(
        triton.JITFunction, "__call__", lambda kernel, *a, **k: twin(kernel).rewrite()(*a, **k)
    )


@pytest.fixture
def card(monkeypatch):
    """PyTorch reports one GPU, whose work is done on the host."""
    workspace = HostWorkspace()
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "get_device_capability", lambda device: (8, 0))
    monkeypatch.setattr(choice, "workspace_of", lambda device: workspace)
    return workspace


@pytest.fixture(scope="session")
def odd_marian(tmp_path_factory):
    return save_marian(tmp_path_factory.mktemp("odd") / "model", **ODD)


@pytest.fixture(scope="session")
def odd_t5(tmp_path_factory):
    return save_t5(tmp_path_factory.mktemp("t5"))
