"""The attention weights themselves, from which word alignments are read."""

import torch
import triton
import triton.language as tl
from torch import Tensor

from engine.kernels.reference import Sight


def shares(queries: Tensor, keys: Tensor, sight: Sight, heads: list[int], scale: float) -> Tensor:
    (rows, room), width = sight.places.shape, queries.shape[2]
    scores = queries.new_full((len(heads), rows, room), -torch.inf, dtype=torch.float32)
    chosen = torch.tensor(heads, device=queries.device)
    sides = (queries, queries.stride(0), keys, keys.stride(0))
    seen = (sight.places, sight.counts, room)
    _score[rows, len(heads)](
        scores, *sides, *seen, chosen, scale, width, triton.next_power_of_2(width), KEYS=16, num_warps=1
    )
    return scores.softmax(-1)


@triton.jit(do_not_specialize=["places", "counts", "room"])
def _score(
    out: tl.tensor,
    queries: tl.tensor,
    query_stride: tl.tensor,
    keys: tl.tensor,
    key_stride: tl.tensor,
    places: tl.tensor,
    counts: tl.tensor,
    room: tl.tensor,
    heads: tl.tensor,
    scale: tl.tensor,
    HEAD: tl.constexpr,
    COLUMNS: tl.constexpr,
    KEYS: tl.constexpr,
) -> None:
    row, chosen = tl.program_id(0).to(tl.int64), tl.program_id(1).to(tl.int64)
    column, in_head = tl.load(heads + chosen) * HEAD + tl.arange(0, COLUMNS), tl.arange(0, COLUMNS) < HEAD
    query = tl.load(queries + row * query_stride + column, mask=in_head, other=0.0).to(tl.float32) * scale
    start, count = tl.load(places + row * room).to(tl.int64), tl.load(counts + row)
    first = 0
    while first < count:
        position = first + tl.arange(0, KEYS)
        seen = position < count
        at = keys + (start + position)[:, None] * key_stride + column[None, :]
        block = tl.load(at, mask=seen[:, None] & in_head[None, :], other=0.0).to(tl.float32)
        scores = tl.sum(block * query[None, :], 1)
        tl.store(out + (chosen * tl.num_programs(0) + row) * room + position, scores, mask=seen)
        first += KEYS
