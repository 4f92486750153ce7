"""Attention with an online softmax. A row that sees nothing gets zeros."""

from functools import cache

import torch
import triton
import triton.language as tl
from torch import Tensor

from engine.kernels.reference import Sight

LOWEST = tl.constexpr(-1e30)  # Finite, so that the difference of two is a number.
NOWHERE = tl.constexpr(2**30)
SMALLEST_DOT = 16  # on each side
# These change from batch to batch, and must not cause a new compilation.
SIGHT = ["places", "counts", "positions", "places_stride"]


def attend(
    queries: Tensor, memory: Tensor, sight: Sight, heads: int, scale: float, by_offset: Tensor | None
) -> Tensor:
    rows, inner = len(queries), memory.shape[1] // 2
    mixed = queries.new_empty(rows, inner)
    reach = 0 if by_offset is None else by_offset.shape[1] // 2
    seen = (sight.places, sight.counts, sight.positions, sight.places.stride(0))
    arguments = (mixed, queries, queries.stride(0), memory, *seen, by_offset, reach, scale)
    width = inner // heads
    shape = {"INNER": inner, "HEAD": width, "COLUMNS": max(SMALLEST_DOT, triton.next_power_of_2(width))}
    if sight.consecutive and not _lacks_fast_dot(queries.device):
        grid = (triton.cdiv(rows, SMALLEST_DOT), heads)
        _attend_to_spans[grid](*arguments, rows, **shape, ROWS=SMALLEST_DOT, KEYS=32, num_warps=2)
    else:
        _attend_to_places[rows, heads](*arguments, **shape, KEYS=16, num_warps=1)
    return mixed


@cache
def _lacks_fast_dot(device: torch.device) -> bool:
    """Before Ampere, Triton multiplies blocks without tensor cores and runs out of registers."""
    return device.type == "cuda" and torch.cuda.get_device_capability(device) < (8, 0)


@triton.jit(do_not_specialize=SIGHT)
def _attend_to_places(
    out: tl.tensor,
    queries: tl.tensor,
    query_stride: tl.tensor,
    memory: tl.tensor,
    places: tl.tensor,
    counts: tl.tensor,
    positions: tl.tensor,
    places_stride: tl.tensor,
    by_offset: tl.tensor,
    reach: tl.tensor,
    scale: tl.tensor,
    INNER: tl.constexpr,
    HEAD: tl.constexpr,
    COLUMNS: tl.constexpr,
    KEYS: tl.constexpr,
) -> None:
    """One head of one row, whose keys lie anywhere: a beam's past."""
    row, head = tl.program_id(0).to(tl.int64), tl.program_id(1)
    column = head * HEAD + tl.arange(0, COLUMNS)
    in_head = tl.arange(0, COLUMNS) < HEAD
    query = tl.load(queries + row * query_stride + column, mask=in_head, other=0.0).to(tl.float32) * scale
    count = tl.load(counts + row)
    top = tl.full([], LOWEST, tl.float32)
    total = tl.full([], 0.0, tl.float32)
    mixed = tl.zeros([COLUMNS], tl.float32)
    first = 0
    while first < count:
        position = first + tl.arange(0, KEYS)
        seen = position < count
        place = tl.load(places + row * places_stride + position, mask=seen, other=0).to(tl.int64)
        at = memory + place[:, None] * (2 * INNER) + column[None, :]  # (keys, columns)
        wanted = seen[:, None] & in_head[None, :]
        keys = tl.load(at, mask=wanted, other=0.0).to(tl.float32)
        values = tl.load(at + INNER, mask=wanted, other=0.0).to(tl.float32)
        scores = tl.sum(keys * query[None, :], 1)
        if by_offset is not None:
            offset = position - tl.load(positions + row)
            scores += tl.load(by_offset + head * (2 * reach + 1) + reach + offset, mask=seen, other=0.0)
        scores = tl.where(seen, scores, LOWEST)
        new_top = tl.maximum(top, tl.max(scores, 0))
        shares, decay = tl.exp(scores - new_top), tl.exp(top - new_top)
        total = total * decay + tl.sum(shares, 0)
        mixed = mixed * decay + tl.sum(shares[:, None] * values, 0)
        top = new_top
        first += KEYS
    tl.store(out + row * INNER + column, mixed / tl.where(count > 0, total, 1.0), mask=in_head)


@triton.jit(do_not_specialize=[*SIGHT, "rows"])
def _attend_to_spans(
    out: tl.tensor,
    queries: tl.tensor,
    query_stride: tl.tensor,
    memory: tl.tensor,
    places: tl.tensor,
    counts: tl.tensor,
    positions: tl.tensor,
    places_stride: tl.tensor,
    by_offset: tl.tensor,
    reach: tl.tensor,
    scale: tl.tensor,
    rows: tl.tensor,
    INNER: tl.constexpr,
    HEAD: tl.constexpr,
    COLUMNS: tl.constexpr,
    ROWS: tl.constexpr,
    KEYS: tl.constexpr,
) -> None:
    """One head of several rows that each see a span. A sentence's tokens or beams share one read of it."""
    row, head = tl.program_id(0).to(tl.int64) * ROWS + tl.arange(0, ROWS), tl.program_id(1)
    column = head * HEAD + tl.arange(0, COLUMNS)[None, :]
    in_head, exists = tl.arange(0, COLUMNS)[None, :] < HEAD, row < rows
    query = tl.load(queries + row[:, None] * query_stride + column, mask=exists[:, None] & in_head, other=0.0)
    count = tl.load(counts + row, mask=exists, other=0)
    start = tl.load(places + row * places_stride, mask=count > 0, other=0)
    end = start + count
    top = tl.full([ROWS], LOWEST, tl.float32)
    total = tl.zeros([ROWS], tl.float32)
    mixed = tl.zeros([ROWS, COLUMNS], tl.float32)
    first, last = tl.min(tl.where(count > 0, start, NOWHERE), 0), tl.max(end, 0)
    while first < last:
        place = first + tl.arange(0, KEYS)
        at = memory + place[:, None].to(tl.int64) * (2 * INNER) + column  # (keys, columns)
        wanted = (place[:, None] < last) & in_head
        keys = tl.load(at, mask=wanted, other=0.0)
        values = tl.load(at + INNER, mask=wanted, other=0.0)
        # A share of zero does not cancel another sentence's overflow.
        values = tl.where(tl.abs(values.to(tl.float32)) < float("inf"), values, tl.zeros_like(values))
        seen = (place[None, :] >= start[:, None]) & (place[None, :] < end[:, None])  # (rows, keys)
        scores = tl.dot(query, tl.trans(keys), input_precision="ieee") * scale
        if by_offset is not None:
            offset = place[None, :] - (start + tl.load(positions + row, mask=exists, other=0))[:, None]
            scores += tl.load(by_offset + head * (2 * reach + 1) + reach + offset, mask=seen, other=0.0)
        scores = tl.where(seen, scores, LOWEST)
        new_top = tl.maximum(top, tl.max(scores, 1))
        shares, decay = tl.where(seen, tl.exp(scores - new_top[:, None]), 0.0), tl.exp(top - new_top)
        total = total * decay + tl.sum(shares, 1)
        mixed = mixed * decay[:, None] + tl.dot(shares.to(values.dtype), values, input_precision="ieee")
        top = new_top
        # Pass over the sentences that have ended.
        first = tl.min(tl.where(end > first + KEYS, tl.maximum(start, first + KEYS), NOWHERE), 0)
    mixed /= tl.where(count > 0, total, 1.0)[:, None]
    tl.store(out + row[:, None] * INNER + column, mixed, mask=exists[:, None] & in_head)
