"""What all the models on one GPU share: a lock, memory for keys and values, and graphs."""

import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cache
from typing import Any
from weakref import WeakKeyDictionary

import torch
from torch import Tensor

Step = Callable[[], None]

LEAST_BYTES = 2**26
MOST_PLANNED_BYTES = 2**33


class Workspace:
    """Graphs hold bare addresses in one buffer and one pool, so all are dropped together or not at all."""

    def __init__(self, device: torch.device, card_bytes: int) -> None:
        self.device = device
        # A power of two, as the buffer is. The rest of the card is for weights, logits and other programs.
        self.planned_bytes = min(MOST_PLANNED_BYTES, 1 << (card_bytes // 4).bit_length() - 1)
        self._lock = threading.RLock()
        self._buffer: Tensor | None = None
        self._graphs: list[torch.cuda.CUDAGraph] = []
        self._shelves: WeakKeyDictionary[object, dict[Any, Any]] = WeakKeyDictionary()

    @contextmanager
    def exclusive(self) -> Iterator[None]:
        with self._lock, self._as_current():
            try:
                yield
            except BaseException:
                self.release()  # The failure may be a lack of memory, or have left a capture half made.
                raise

    def buffer(self, least_bytes: int) -> Tensor:
        """All of it, as bytes. If it has to grow, everything is released first."""
        if self._buffer is None or len(self._buffer) < least_bytes:
            self.release()
            size = max(LEAST_BYTES, 1 << (least_bytes - 1).bit_length())
            self._buffer = torch.empty(size, dtype=torch.uint8, device=self.device)
        return self._buffer

    def shelf(self, owner: object) -> dict[Any, Any]:
        """For things that are valid until the next release."""
        return self._shelves.setdefault(owner, {})

    def release(self) -> None:
        self._shelves.clear()
        # Now, and not when a traceback lets go: a graph's end frees cuBLAS scratch that later ones would use.
        while self._graphs:
            self._graphs.pop().reset()
        self._buffer = None

    def run_and_record(self, step: Step) -> Step:
        """Take the step once, and return its replay. Call it inside `exclusive`.

        The step must leave its results in tensors made before, since all graphs share their scratch memory.
        """
        stream, graph = _capture_stream(self.device), torch.cuda.CUDAGraph()
        pool = self._graphs[0].pool() if self._graphs else None
        self._graphs.append(graph)
        torch.cuda.synchronize(self.device)
        with torch.cuda.stream(stream):
            step()  # Kernels compile and cuBLAS sets itself up for this stream, which a capture forbids.
            torch.cuda.synchronize(self.device)
            torch.cuda.empty_cache()  # A capture can neither use cached memory nor free it.
            graph.capture_begin(pool, capture_error_mode="thread_local")
            try:
                step()
            except BaseException:
                with suppress(RuntimeError):  # The first error tells the cause.
                    graph.capture_end()
                raise
            graph.capture_end()
        return graph.replay

    def _as_current(self) -> AbstractContextManager[object]:
        """Triton launches on the current device, wherever the tensors are."""
        return torch.cuda.device(self.device)


def workspace_of(device: torch.device) -> Workspace:
    return _workspace(torch.cuda.current_device() if device.index is None else device.index)


@cache
def _workspace(index: int) -> Workspace:
    return Workspace(torch.device("cuda", index), torch.cuda.get_device_properties(index).total_memory)


@cache
def _capture_stream(device: torch.device) -> torch.cuda.Stream:
    return torch.cuda.Stream(device)
