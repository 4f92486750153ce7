"""Triton kernels between cuBLAS products. None waits for the device, so a step can be captured."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from engine.kernels.cuda.attention import attend
from engine.kernels.cuda.best_tokens import CHUNK, best_tokens
from engine.kernels.cuda.norm import add_norm
from engine.kernels.cuda.plain import GpuKernels
from engine.kernels.cuda.shares import shares
from engine.kernels.cuda.workspace import Workspace
from engine.kernels.reference import BestTokens, Norm, Sight, Weights
from engine.models.architecture import StackShape

PLACES_FOR_A_TOKEN = 16  # of the source: its own, and those of four beams that run to their limit


class TritonKernels(GpuKernels):
    replayable = True
    batch_beams = 4096
    encoder_tokens = 16384

    def __init__(self, workspace: Workspace, precision: str, decoder: StackShape) -> None:
        super().__init__(workspace)
        self.precision = precision
        self.dtype = self.memory_dtype = getattr(torch, precision)
        place_bytes = decoder.layers * 2 * decoder.inner_width * self.memory_dtype.itemsize
        self.batch_tokens = workspace.planned_bytes // (place_bytes * PLACES_FOR_A_TOKEN)

    def place(self, weight: Tensor) -> Tensor:
        return super().place(weight).contiguous()

    def best_tokens(self, weights: Weights, name: str) -> BestTokens:
        vocabulary = len(weights[f"{name}.weight"])
        # Whole chunks also give cuBLAS the alignment that its fastest kernels need.
        padded = {
            key: functional.pad(self.place(weight), (0, 0) * (weight.dim() - 1) + (0, -vocabulary % CHUNK))
            for key, weight in weights.items()
            if key.startswith(f"{name}.")
        }
        logits = self.linear(padded, name)
        return lambda states, count: best_tokens(logits(states), vocabulary, count)

    def add_norm(self, states: Tensor, branch: Tensor, norm: Norm) -> tuple[Tensor, Tensor]:
        return add_norm(states, branch, norm)

    def attend(
        self,
        queries: Tensor,
        memory: Tensor,
        sight: Sight,
        heads: int,
        scale: float,
        by_offset: Tensor | None,
    ) -> Tensor:
        return attend(queries, memory, sight, heads, scale, by_offset)

    def shares(self, queries: Tensor, keys: Tensor, sight: Sight, heads: list[int], scale: float) -> Tensor:
        return shares(queries, keys, sight, heads, scale)

    def memory(self, *shape: int) -> Tensor:
        size = math.prod(shape) * self.memory_dtype.itemsize
        return self.workspace.buffer(size)[:size].view(self.memory_dtype).view(shape)
