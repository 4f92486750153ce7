"""The reference kernels on a GPU, which need no Triton."""

from contextlib import AbstractContextManager

from engine.kernels.cuda.workspace import Workspace
from engine.kernels.reference import Kernels


class GpuKernels(Kernels):
    batch_beams = 1024
    batch_tokens = encoder_tokens = 6000

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.device)
        self.workspace = workspace

    def exclusive(self) -> AbstractContextManager[None]:
        return self.workspace.exclusive()
