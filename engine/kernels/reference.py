"""The operations of a Transformer in plain PyTorch. Faster kernels are tested against them.

Tokens are packed: every tensor has one row for each token, and no padding.
"""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor
from torch.nn import functional

Weights = dict[str, Tensor]
Linear = Callable[[Tensor], Tensor]
# From states and a count to each row's likeliest tokens: their log-probabilities and ids, as (rows, count).
BestTokens = Callable[[Tensor, int], tuple[Tensor, Tensor]]

GATHERED_AT_ONCE = 2**24  # numbers


@dataclass(frozen=True)
class Norm:
    weight: Tensor
    bias: Tensor | None  # None: RMS norm, which does not subtract the mean either
    epsilon: float


@dataclass(frozen=True)
class Sight:
    """What each query sees: the first `counts` of its `places`, which are rows of a memory, by position."""

    places: Tensor  # (rows, room) int32
    counts: Tensor  # (rows,) int32
    positions: Tensor  # (rows,) int32, of the queries themselves
    consecutive: bool = False  # Each row's places count up by one.


class Kernels:
    precision = "float32"
    dtype = memory_dtype = torch.float32  # of weights and states; of stored keys and values
    batch_beams = 256
    batch_tokens = 3000  # of the source
    encoder_tokens = 3000  # in one pass
    workers = 1  # batches that run at once
    replayable = False  # No operation waits for the device, and rows that see nothing do no harm.

    def __init__(self, device: torch.device) -> None:
        self.device = device

    def linear(self, weights: Weights, name: str) -> Linear:
        bias = weights.get(f"{name}.bias")
        weight = self.place(weights[f"{name}.weight"])
        return partial(functional.linear, weight=weight, bias=None if bias is None else self.place(bias))

    def best_tokens(self, weights: Weights, name: str) -> BestTokens:
        logits = self.linear(weights, name)
        return lambda states, count: logits(states).float().log_softmax(-1).topk(count)

    def place(self, weight: Tensor) -> Tensor:
        return weight.to(self.device, self.dtype)

    def add_norm(self, states: Tensor, branch: Tensor, norm: Norm) -> tuple[Tensor, Tensor]:
        """The sum, and the sum normed. Either may be written over `branch`."""
        total = states + branch
        if norm.bias is None:
            return total, functional.rms_norm(total, norm.weight.shape, norm.weight, norm.epsilon)
        return total, functional.layer_norm(total, norm.weight.shape, norm.weight, norm.bias, norm.epsilon)

    def attend(
        self,
        queries: Tensor,
        memory: Tensor,
        sight: Sight,
        heads: int,
        scale: float,
        by_offset: Tensor | None,
    ) -> Tensor:
        """Attention, as (rows, inner).

        The queries are the first `inner` columns of theirs. A row of the memory is a key, then a value.
        `by_offset`, (heads, 2 * reach + 1) float32, is a bias for key position minus query position.
        """
        inner, room = memory.shape[1] // 2, int(sight.counts.max())
        key_positions, mixed = torch.arange(room, device=memory.device), []
        for rows in torch.arange(len(queries), device=memory.device).split(
            GATHERED_AT_ONCE // (room * inner) + 1
        ):
            seen = key_positions < sight.counts[rows, None]  # (rows, room)
            places = torch.where(seen, sight.places[rows, :room], sight.places[rows, :1])
            keys, values = (
                memory[places].float().unflatten(-1, (2, heads, -1)).unbind(2)
            )  # (rows, room, heads, d)
            scores = scale * (queries[rows, None, :inner].float().unflatten(-1, (heads, -1)) * keys).sum(-1)
            if by_offset is not None:
                scores += by_offset.T[key_positions - sight.positions[rows, None] + by_offset.shape[1] // 2]
            shares = scores.masked_fill(~seen[..., None], -torch.inf).softmax(1)
            mixed.append((shares[..., None] * values).sum(1).flatten(1))
        return torch.cat(mixed).to(queries.dtype)

    def shares(self, queries: Tensor, keys: Tensor, sight: Sight, heads: list[int], scale: float) -> Tensor:
        """These heads' attention over consecutive places, as (heads, rows, room), zero where nothing is seen.

        Queries and keys are (rows or places, all heads, width).
        """
        shares = queries.new_zeros(len(heads), *sight.places.shape, dtype=torch.float32)
        starts, sizes = sight.places[:, 0].unique_consecutive(return_counts=True)
        queries, chosen, counts = queries[:, heads].float(), torch.tensor(heads), sight.counts.tolist()
        row = 0
        for start, size in zip(starts.tolist(), sizes.tolist(), strict=True):
            rows, seen = slice(row, row + size), keys[start : start + counts[row], chosen].float()
            scores = queries[rows].transpose(0, 1).contiguous() @ seen.permute(1, 2, 0)
            shares[:, rows, : len(seen)] = (scale * scores).softmax(-1)
            row += size
        return shares

    def memory(self, *shape: int) -> Tensor:
        """Room for keys and values, which is the calling thread's until it asks again."""
        return torch.empty(shape, dtype=self.memory_dtype, device=self.device)

    def exclusive(self) -> AbstractContextManager[None]:
        """Held while these kernels are in use, for devices that serve one thread at a time."""
        return nullcontext()

    def map[Batch, Result](self, run: Callable[[Batch], Result], batches: list[Batch]) -> Iterable[Result]:
        return map(run, batches)
