"""8-bit products by oneDNN, with a scale for each row of the weights and of the input."""

from functools import cache

import numpy as np
import torch
from torch import Tensor

from engine.kernels.cpu import loops
from engine.kernels.cpu.float32 import CpuKernels
from engine.kernels.reference import Linear, Weights

ROW_STEP = 4  # oneDNN compiles a kernel for each number of rows.


class Int8Kernels(CpuKernels):
    precision = "int8"
    memory_dtype = torch.bfloat16

    @property
    def form(self) -> str:
        """Names what `convert` gives."""
        return f"levels up to {largest_safe_level()}"

    def convert(self, weights: Weights) -> Weights:
        return quantise_weights(weights, largest_safe_level())

    def linear(self, weights: Weights, name: str) -> Linear:
        return Int8Linear(weights[f"{name}.weight"], weights[f"{name}.scale"], weights.get(f"{name}.bias"))


class Int8Linear:
    def __init__(self, levels: Tensor, scales: Tensor, bias: Tensor | None) -> None:
        self._packed = torch.ops.onednn.qlinear_prepack(levels, None)
        self._scales, self._zero_points = scales.clone(), torch.zeros(1, dtype=torch.int64)
        self._bias = np.zeros(len(levels), np.float32) if bias is None else bias.numpy().copy()

    def __call__(self, states: Tensor) -> Tensor:
        rows, width = states.shape
        # Signed bytes would take oneDNN's reference kernel, which is thousands of times slower.
        levels, scales = loops.quantise(states.numpy(), rows + -rows % ROW_STEP, width)
        weights = (self._packed, self._scales, self._zero_points, None)
        products = torch.ops.onednn.qlinear_pointwise.default(
            torch.from_numpy(levels), 1.0, 128, *weights, 1.0, 0, torch.float32, "none", [], ""
        ).numpy()[:rows]
        loops.rescale(products, scales, self._bias)
        return torch.from_numpy(products)


def quantise_weights(weights: Weights, largest_level: int) -> Weights:
    quantised = dict(weights)
    for name, weight in weights.items():
        if name.endswith(".weight") and weight.dim() == 2:
            scales = weight.abs().amax(1).clamp(min=1e-30) / largest_level
            quantised[name] = (weight / scales[:, None]).round_().to(torch.int8)
            quantised[name.removesuffix("weight") + "scale"] = scales
    return quantised


@cache
def largest_safe_level() -> int:
    """Without VNNI, pairs of products are summed in 16 bits, so weights must give up a bit. Trying tells."""
    ones = torch.ones(ROW_STEP, 64)
    product = Int8Linear(torch.full((64, 64), 127, dtype=torch.int8), ones[0], None)(ones)
    return 127 if abs(product[0, 0] - 127 * 64) < 1 else 63
