"""Log-softmax and top-k with one pass over the logits.

The pass keeps each chunk's maximum and sum of exponentials. The k best tokens lie in the k chunks with the
highest maxima, so only those are read again.
"""

import torch
import triton
import triton.language as tl
from torch import Tensor

CHUNK = 128  # tokens
CHUNKS_AT_ONCE = 32
LEAST_RANKS = 8  # so that the usual beams share one compiled kernel
LOWEST = tl.constexpr(-1e30)  # of a real token. Padding and what has been taken are lower still.
GONE = tl.constexpr(float("-inf"))
NOWHERE = tl.constexpr(2**30)


def best_tokens(logits: Tensor, vocabulary: int, count: int) -> tuple[Tensor, Tensor]:
    """The logits are padded to whole chunks. Even a row of NaN gets ids that are in the vocabulary."""
    rows, chunks = len(logits), logits.shape[1] // CHUNK
    maxima, sums = (logits.new_empty(rows, chunks, dtype=torch.float32) for _ in range(2))
    summaries = (logits, maxima, sums, vocabulary, chunks)
    _summarise_chunks[rows, triton.cdiv(chunks, CHUNKS_AT_ONCE)](*summaries, CHUNK, CHUNKS_AT_ONCE)
    gains = logits.new_empty(rows, count, dtype=torch.float32)
    tokens = logits.new_empty(rows, count, dtype=torch.int64)
    ranks = max(LEAST_RANKS, triton.next_power_of_2(count))
    _pick_tokens[(rows,)](
        gains, tokens, count, *summaries, CHUNK, triton.next_power_of_2(chunks), ranks, num_warps=2
    )
    return gains, tokens


@triton.jit
def _comparable(logits: tl.tensor) -> tl.tensor:
    """Without NaN, which would equal no maximum."""
    return tl.where(logits > LOWEST, logits, LOWEST)


@triton.jit(do_not_specialize=["vocabulary", "chunks"])
def _summarise_chunks(
    logits: tl.tensor,
    maxima: tl.tensor,
    sums: tl.tensor,
    vocabulary: tl.tensor,
    chunks: tl.tensor,
    CHUNK: tl.constexpr,
    GROUP: tl.constexpr,
) -> None:
    row = tl.program_id(0).to(tl.int64)
    chunk = tl.program_id(1) * GROUP + tl.arange(0, GROUP)
    token = chunk[:, None] * CHUNK + tl.arange(0, CHUNK)[None, :]  # (group, chunk)
    # A mask by chunk, unlike one by token, leaves the loads wide.
    values = tl.load(logits + row * chunks * CHUNK + token, mask=chunk[:, None] < chunks, other=0.0)
    values = tl.where(token < vocabulary, values.to(tl.float32), GONE)
    top = tl.max(_comparable(values), 1)
    tl.store(maxima + row * chunks + chunk, top, mask=chunk < chunks)
    tl.store(sums + row * chunks + chunk, tl.sum(tl.exp(values - top[:, None]), 1), mask=chunk < chunks)


@triton.jit
def _take_best(values: tl.tensor, ids: tl.tensor) -> tuple[tl.tensor, tl.tensor, tl.tensor]:
    """The highest value, its id, and the values without it."""
    best = tl.max(values)
    winner = tl.min(tl.where(values == best, ids, NOWHERE))
    return best, winner, tl.where(ids == winner, GONE, values)


@triton.jit(do_not_specialize=["count", "vocabulary", "chunks"])
def _pick_tokens(
    gains: tl.tensor,
    tokens: tl.tensor,
    count: tl.tensor,
    logits: tl.tensor,
    maxima: tl.tensor,
    sums: tl.tensor,
    vocabulary: tl.tensor,
    chunks: tl.tensor,
    CHUNK: tl.constexpr,
    CHUNKS: tl.constexpr,
    RANKS: tl.constexpr,
) -> None:
    row, chunk = tl.program_id(0).to(tl.int64), tl.arange(0, CHUNKS)
    tops = tl.load(maxima + row * chunks + chunk, mask=chunk < chunks, other=GONE)
    top = tl.max(tops)
    masses = tl.load(sums + row * chunks + chunk, mask=chunk < chunks, other=0.0)
    log_total = tl.log(tl.sum(masses * tl.exp(tops - top)))

    chosen = tl.zeros([RANKS], tl.int32) + chunks  # past the end, until a chunk takes the rank
    rank = 0
    while rank < tl.minimum(count, chunks):
        _, best_chunk, tops = _take_best(tops, chunk)
        chosen = tl.where(tl.arange(0, RANKS) == rank, best_chunk, chosen)
        rank += 1

    token = chosen[:, None] * CHUNK + tl.arange(0, CHUNK)[None, :]  # (ranks, chunk)
    values = tl.load(logits + row * chunks * CHUNK + token, mask=chosen[:, None] < chunks, other=0.0)
    values = tl.where(token < vocabulary, _comparable(values.to(tl.float32)), GONE)
    rank = 0
    while rank < count:
        logit, best_token, values = _take_best(values, token)
        tl.store(gains + row * count + rank, logit - top - log_total)
        tl.store(tokens + row * count + rank, best_token)
        rank += 1
