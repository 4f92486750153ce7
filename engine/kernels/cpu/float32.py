"""Full precision, on any processor."""

import math
import threading
from collections.abc import Callable, Iterable

import numpy as np
import torch
from torch import Tensor

from engine.kernels.cpu import loops, threads
from engine.kernels.reference import BestTokens, Kernels, Norm, Sight, Weights
from engine.models.architecture import StackShape

# The logits of a slice stay in the processor's cache. Those of a whole vocabulary do not.
VOCABULARY_SLICE = 4096
MOST_BATCH_TOKENS = 4500
SOURCE_BYTES_PER_BATCH = 56_000_000  # of keys and values; the outputs take two to four times as much
NO_BIAS = np.zeros((0, 0), np.float32)
_own = threading.local()


class CpuKernels(Kernels):
    batch_beams = 768
    encoder_tokens = 512

    def __init__(self, decoder: StackShape) -> None:
        super().__init__(torch.device("cpu"))
        token_bytes = decoder.layers * 2 * decoder.inner_width * self.memory_dtype.itemsize
        self.batch_tokens = min(MOST_BATCH_TOKENS, SOURCE_BYTES_PER_BATCH // token_bytes)

    @property
    def workers(self) -> int:  # type: ignore[override]
        return torch.get_num_threads()

    def best_tokens(self, weights: Weights, name: str) -> BestTokens:
        parts = {
            key: weight.split(VOCABULARY_SLICE) for key, weight in weights.items() if key.startswith(name)
        }
        slices = [
            self.linear(dict(zip(parts, part, strict=True)), name)
            for part in zip(*parts.values(), strict=True)
        ]

        def find(states: Tensor, count: int) -> tuple[Tensor, Tensor]:
            best = np.full((len(states), count), loops.LOWEST)
            tokens, sums = np.zeros(best.shape, np.int64), np.zeros(len(best), np.float32)
            for index, logits in enumerate(slices):
                loops.scan_logits(logits(states).numpy(), index * VOCABULARY_SLICE, best, tokens, sums)
            return torch.from_numpy(best - best[:, :1] - np.log(sums)[:, None]), torch.from_numpy(tokens)

        return find

    def add_norm(self, states: Tensor, branch: Tensor, norm: Norm) -> tuple[Tensor, Tensor]:
        weight, centre = norm.weight.numpy(), norm.bias is not None
        bias = weight if norm.bias is None else norm.bias.numpy()
        normed = loops.add_norm(states.numpy(), branch.numpy(), weight, bias, centre, norm.epsilon)
        return branch, torch.from_numpy(normed)

    def attend(
        self,
        queries: Tensor,
        memory: Tensor,
        sight: Sight,
        heads: int,
        scale: float,
        by_offset: Tensor | None,
    ) -> Tensor:
        attend = loops.attention(heads, memory.shape[1] // (2 * heads))
        stored = memory.view(torch.uint16) if memory.dtype == torch.bfloat16 else memory
        arrays = [tensor.numpy() for tensor in (queries, stored, sight.places, sight.counts, sight.positions)]
        return torch.from_numpy(attend(*arrays, scale, NO_BIAS if by_offset is None else by_offset.numpy()))

    def memory(self, *shape: int) -> Tensor:
        """Reused from batch to batch, since touching new pages costs more than filling them."""
        size = math.prod(shape) * self.memory_dtype.itemsize
        if len(getattr(_own, "bytes", ())) < size:
            _own.bytes = torch.from_numpy(np.empty(size, np.uint8))  # NumPy asks for huge pages.
        return _own.bytes[:size].view(self.memory_dtype).view(shape)

    def map[Batch, Result](self, run: Callable[[Batch], Result], batches: list[Batch]) -> Iterable[Result]:
        if len(batches) == 1 or self.workers == 1:
            return map(run, batches)
        return threads.pool(self.workers).map(run, batches)
