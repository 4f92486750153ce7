"""An 8-bit product for processors with AVX-512 VNNI, or with AVX2 alone.

It beats oneDNN's by fetching the next weights as it works, and by scaling sums while they are in registers.
It also starts at once, since it reads weights straight from the cached file.
"""

from typing import Any

import numpy as np
import torch
from llvmlite import ir
from numba import types
from numba.core import cgutils
from torch import Tensor
from torch.nn import functional

from engine.kernels.cpu.int8 import Int8Kernels, quantise_weights
from engine.kernels.cpu.loops import Array, compiled, quantise
from engine.kernels.cpu.vectors import BYTE, WORD, Arrays, vector_operation
from engine.kernels.reference import Linear, Weights

HAS_VNNI = bool(torch.cpu.get_capabilities().get("avx512_vnni"))
# A tile's sums, its vectors of weights and one of input fill the registers.
LANES, VECTORS, TILE_ROWS = (16, 4, 6) if HAS_VNNI else (8, 2, 5)
LARGEST_LEVEL = 127 if HAS_VNNI else 63  # AVX2 sums pairs of products in 16 bits.
PANEL = LANES * VECTORS  # outputs whose weights are stored together, a word of four bytes from each in turn
LINE = 16  # words in a cache line
LINES = PANEL // LINE
ROWS_IN_CACHE = 240


class PanelKernels(Int8Kernels):
    @property
    def form(self) -> str:
        return f"panels of {PANEL}"

    def convert(self, weights: Weights) -> Weights:
        converted = quantise_weights(weights, LARGEST_LEVEL)
        for name in [name for name, weight in converted.items() if weight.dtype == torch.int8]:
            levels = converted[name]
            # The input is offset by 128. Sums start from the value that makes up for that.
            converted[name.removesuffix("weight") + "start"] = -128 * levels.sum(1, dtype=torch.int32)
            words = functional.pad(levels, (0, -levels.shape[1] % 4, 0, -len(levels) % PANEL)).view(
                torch.int32
            )
            converted[name] = words.unflatten(0, (-1, PANEL)).mT.reshape(words.shape).contiguous()
        return converted

    def linear(self, weights: Weights, name: str) -> Linear:
        panels, width = weights[f"{name}.weight"].numpy(), len(weights[f"{name}.scale"])
        by_output = np.zeros((3, len(panels)), np.float32)
        by_output[0, :width] = weights[f"{name}.start"].numpy().view(np.float32)
        by_output[1, :width] = weights[f"{name}.scale"].numpy()
        if (bias := weights.get(f"{name}.bias")) is not None:
            by_output[2, :width] = bias.numpy()

        def multiply(states: Tensor) -> Tensor:
            return torch.from_numpy(_multiply(states.numpy(), panels, by_output, width))

        return multiply


def _add_products(memory: Arrays, builder: Any, total: Any, inputs: Any, weights: Any) -> Any:
    """Each word of the total gains the products of four unsigned inputs and four signed weights."""
    if HAS_VNNI:
        return memory.call("llvm.x86.avx512.vpdpbusd.512", total.type, total, inputs, weights)
    as_bytes, halves = ir.VectorType(BYTE, 4 * LANES), ir.VectorType(ir.IntType(16), 2 * LANES)
    factors = (builder.bitcast(side, as_bytes) for side in (inputs, weights))
    pairs = memory.call("llvm.x86.avx2.pmadd.ub.sw", halves, *factors)
    return builder.add(
        total, memory.call("llvm.x86.avx2.pmadd.wd", total.type, pairs, halves([1] * 2 * LANES))
    )


@vector_operation
def _tile(_: Any, rows: Any, arrays: Any, row: Any, column: Any, ahead: Any) -> Any:
    """Write one panel of a few rows of the result, while fetching the weights from the index `ahead` on."""
    levels, scales, panels, by_output, result = range(5)
    lines = 1 if rows.literal_value == TILE_ROWS else LINES  # Full tiles share the fetching.
    words = ir.VectorType(WORD, LANES)

    def generate(context: Any, builder: Any, signature: Any, given: Any) -> None:
        memory = Arrays(context, builder, types.none(*arrays), cgutils.unpack_tuple(builder, given[1]))
        first_row, first_column, number = given[2], given[3], given[2].type

        def at(array: int, major: Any, minor: Any) -> Any:
            return builder.add(builder.mul(major, memory.width(array)), minor)

        def of_output(kind: int, column: Any) -> Any:
            return memory.load(by_output, at(by_output, number(kind), column), LANES)

        each_row = [builder.add(first_row, number(offset)) for offset in range(rows.literal_value)]
        offsets = [number(LANES * vector) for vector in range(VECTORS)]
        columns = [builder.add(first_column, offset) for offset in offsets]
        starts = [builder.bitcast(of_output(0, column), words) for column in columns]
        sums = [[cgutils.alloca_once_value(builder, start) for start in starts] for _ in each_row]
        with cgutils.for_range(builder, memory.width(panels)) as loop:
            step = at(panels, first_column, builder.mul(loop.index, number(PANEL)))
            weights = [memory.load(panels, builder.add(step, offset), LANES) for offset in offsets]
            memory.prefetch(
                panels, builder.add(given[4], builder.mul(loop.index, number(LINE * lines))), lines
            )
            for own_row, own_sums in zip(each_row, sums, strict=True):
                inputs = memory.spread(memory.load(levels, at(levels, own_row, loop.index), 1), LANES)
                for total, weight in zip(own_sums, weights, strict=True):
                    builder.store(_add_products(memory, builder, builder.load(total), inputs, weight), total)
        for own_row, own_sums in zip(each_row, sums, strict=True):
            scale = memory.spread(memory.load(scales, own_row, 1), LANES)
            for total, column in zip(own_sums, columns, strict=True):
                product = builder.fmul(builder.sitofp(builder.load(total), scale.type), scale)
                # Fused by name, so that every size of tile rounds alike.
                scaled = memory.call(
                    f"llvm.fma.v{LANES}f32", scale.type, product, of_output(1, column), of_output(2, column)
                )
                memory.store(result, at(result, own_row, column), scaled)

    return types.none(rows, arrays, types.intp, types.intp, types.intp), generate


@compiled
def _multiply(states: Array, panels: Array, by_output: Array, width: int) -> Array:
    count, depth = len(states), panels.shape[1]
    levels, scales = quantise(states, count, 4 * depth)
    result = np.empty((count, len(panels)), np.float32)
    arrays = (levels.view(np.int32), scales, panels, by_output, result)
    for first in range(0, count, ROWS_IN_CACHE):
        end = min(count, first + ROWS_IN_CACHE)
        for column in range(0, len(panels), PANEL):
            row, next_panel = first, (column + PANEL) * depth
            while end - row >= TILE_ROWS:
                part = min((row - first) // TILE_ROWS, LINES - 1)
                _tile(TILE_ROWS, arrays, row, column, next_panel + part * LINE * depth)
                row += TILE_ROWS
            if end - row >= 4:
                _tile(4, arrays, row, column, next_panel)
                row += 4
            if end - row >= 2:
                _tile(2, arrays, row, column, next_panel)
                row += 2
            if end > row:
                _tile(1, arrays, row, column, next_panel)
    return np.ascontiguousarray(result[:, :width]) if width < len(panels) else result
