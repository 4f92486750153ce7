"""Numba loops. Each treats every row alone, so that a sentence's result does not depend on its batch."""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from numba import njit
from numpy import float32, int32, uint32
from numpy.typing import NDArray

from engine.kernels.cpu.vectors import add_scaled, dot, prefetch

Array = NDArray[Any]
OPTIONS: dict[str, Any] = {"fastmath": True, "nogil": True, "error_model": "numpy"}
LOWEST = float32(-1e30)  # Fast maths has no infinity.
LANES = 16
AHEAD = 2  # keys, which lie scattered through a memory larger than the cache
SCAN = 128  # logits that are passed over at once if none is among the best


def compiled(function: Callable[..., Any]) -> Any:
    try:
        return njit(cache=True, **OPTIONS)(function)
    except RuntimeError:  # There is no folder to write to.
        return njit(**OPTIONS)(function)


@compiled
def exp(x: float32) -> float32:
    """For x <= 0, to 3 parts in a million. Unlike the C library's, it is vectorised."""
    power = max(x, float32(-40)) * float32(1.4426950408889634)  # Any lower would breed slow denormals.
    whole = np.rint(power)
    y = (power - whole) * float32(0.6931471805599453)
    series = float32(1 / 6) + y * (float32(1 / 24) + y * float32(1 / 120))
    series = float32(1) + y * (float32(1) + y * (float32(1 / 2) + y * series))
    return series * int32((int32(whole) + int32(127)) << int32(23)).view(float32)


@compiled
def quantise(rows: Array, padded_count: int, padded_width: int) -> tuple[Array, Array]:
    """Bytes around 128, and each row's scale."""
    levels, scales = np.empty((padded_count, padded_width), np.uint8), np.empty(len(rows), float32)
    bits = rows.view(int32)
    for row in range(len(rows)):
        largest = int32(0x0D000000)  # Floats without their sign compare as integers. This is a tiny one.
        for column in range(rows.shape[1]):
            largest = max(largest, int32(bits[row, column] & 0x7FFFFFFF))
        scales[row] = int32(largest).view(float32) / float32(127)
        inverse = float32(1) / scales[row]
        for column in range(rows.shape[1]):
            levels[row, column] = int32(rows[row, column] * inverse + float32(128.5))
    return levels, scales


@compiled
def rescale(products: Array, scales: Array, bias: Array) -> None:
    for row in range(len(scales)):
        scale = scales[row]
        for column in range(products.shape[1]):
            products[row, column] = products[row, column] * scale + bias[column]


@compiled
def add_norm(states: Array, branch: Array, weight: Array, bias: Array, centre: bool, epsilon: float) -> Array:
    """Write the sum over the branch, and return it normed. Without `centre`, the bias is ignored too."""
    normed, width = np.empty_like(branch), branch.shape[1]
    for row in range(len(branch)):
        total = squares = float32(0)
        for column in range(width):
            branch[row, column] += states[row, column]
        for column in range(width):
            total += branch[row, column]
        mean = total / float32(width) if centre else float32(0)
        for column in range(width):
            squares += (branch[row, column] - mean) * (branch[row, column] - mean)
        inverse = float32(1 / np.sqrt(squares / width + epsilon))
        for column in range(width):
            scaled = (branch[row, column] - mean) * inverse * weight[column]
            normed[row, column] = scaled + bias[column] if centre else scaled
    return normed


@cache
def attention(heads: int, head_width: int) -> Callable[..., Array]:
    """Compiled for one shape, so that a head is a few vector operations."""
    inner = heads * head_width

    @compiled
    def attend(
        queries: Array,
        memory: Array,
        places: Array,
        counts: Array,
        positions: Array,
        scale: float,
        by_offset: Array,
    ) -> Array:
        mixed, scores = (
            np.zeros((len(queries), inner), float32),
            np.empty((heads, places.shape[1] + LANES), float32),
        )
        for row in range(len(queries)):
            count, query_at = counts[row], row * queries.shape[1]
            for key in range(count):
                key_at = places[row, key] * 2 * inner
                prefetch(memory, places[row, min(key + AHEAD, count - 1)] * 2 * inner, inner)
                prefetch(memory, key_at + inner, inner)
                for head in range(heads):
                    at = head * head_width
                    scores[head, key] = float32(scale) * dot(
                        queries, query_at + at, memory, key_at + at, head_width
                    )
            first_offset = uint32(by_offset.shape[1] // 2 - positions[row])
            for head in range(len(by_offset)):
                for key in range(count):
                    scores[head, key] += by_offset[head, first_offset + uint32(key)]
            _softmax(scores, count)
            for key in range(count):
                value_at = (places[row, key] * 2 + 1) * inner
                for head in range(heads):
                    at, share = head * head_width, scores[head, key]
                    add_scaled(mixed, row * inner + at, memory, value_at + at, share, head_width)
        return mixed

    return attend


@compiled
def _softmax(scores: Array, count: int) -> None:
    """In place, over the first `count` of each row, padded to whole vectors: a loop's rest is slow."""
    blocks = (count + LANES - 1) // LANES
    for head in range(len(scores)):
        highest, total = LOWEST, float32(0)
        for lane in range(LANES):
            scores[head, uint32(count + lane)] = LOWEST
        for key in range(blocks * LANES):
            highest = max(highest, scores[head, key])
        for block in range(blocks):
            for lane in range(LANES):
                at = uint32(block * LANES + lane)
                scores[head, at] = exp(scores[head, at] - highest)
        for key in range(blocks * LANES):
            total += scores[head, key]
        for key in range(blocks * LANES):
            scores[head, key] *= float32(1) / total


@compiled
def scan_logits(logits: Array, first_token: int, best: Array, tokens: Array, sums: Array) -> None:
    """Fold a slice of the vocabulary into each row's sorted best logits and its sum of exp(logit - best)."""
    last, width = best.shape[1] - 1, logits.shape[1]
    for row in range(len(best)):
        highest_before = best[row, 0]
        for start in range(0, width, SCAN):
            end, floor, above = min(width, start + SCAN), best[row, last], int32(0)
            for column in range(uint32(start), uint32(end)):
                above |= int32(logits[row, column] > floor)
            for column in range(start, end if above else start):
                logit, rank = logits[row, column], last
                if logit > best[row, last]:
                    while rank and logit > best[row, rank - 1]:
                        best[row, rank], tokens[row, rank] = best[row, rank - 1], tokens[row, rank - 1]
                        rank -= 1
                    best[row, rank], tokens[row, rank] = logit, first_token + column
        highest, total = best[row, 0], float32(0)
        for column in range(width):
            total += exp(logits[row, column] - highest)
        sums[row] = sums[row] * exp(highest_before - highest) + total
