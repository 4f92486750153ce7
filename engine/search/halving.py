"""Going on with smaller batches when the GPU runs out of memory."""

import gc
import logging
import math
from collections.abc import Callable

import torch

from engine.errors import EngineError

log = logging.getLogger(__name__)

# CUDA, Triton and cuBLAS allocate for themselves too, and their failures are plain errors.
SIGNS = ("out of memory", "CUBLAS_STATUS_ALLOC_FAILED")
REMEDY = "Stop other programs that use it, or set CUDA_VISIBLE_DEVICES to nothing to translate on the CPU."


def is_out_of_memory(error: BaseException) -> bool:
    return isinstance(error, torch.OutOfMemoryError) or any(sign in str(error) for sign in SIGNS)


class Halving[Item, Result]:
    """Runs batches. Once one has not fitted, later ones of about its size are halved without trying."""

    def __init__(self, run: Callable[[list[Item]], list[Result]], size: Callable[[Item], int]) -> None:
        self._run, self._size = run, size
        self._largest = math.inf

    def __call__(self, batch: list[Item]) -> list[Result]:
        size, half = sum(map(self._size, batch)), len(batch) // 2
        if not half:
            return self._alone(batch)
        if size <= self._largest:
            if (results := self._attempt(batch)) is not None:
                return results
            log.warning("The GPU ran out of memory for %d sentences; going on with half.", len(batch))
            self._largest = 0.75 * size
        return self(batch[:half]) + self(batch[half:])

    def _alone(self, batch: list[Item]) -> list[Result]:
        for _ in range(2):  # The first failure frees what was kept from earlier batches.
            if (results := self._attempt(batch)) is not None:
                return results
        raise EngineError(f"The GPU has too little free memory for even one sentence. {REMEDY}")

    def _attempt(self, batch: list[Item]) -> list[Result] | None:
        try:
            return self._run(batch)
        except RuntimeError as error:
            if not is_out_of_memory(error):
                raise
        gc.collect()  # Only now has the traceback let go of the attempt's tensors.
        return None
