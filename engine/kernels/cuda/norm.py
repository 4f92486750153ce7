"""The residual sum and its norm, in one pass."""

import torch
import triton
import triton.language as tl
from torch import Tensor

from engine.kernels.reference import Norm

COLUMNS_FOR_A_WARP = 512


def add_norm(states: Tensor, branch: Tensor, norm: Norm) -> tuple[Tensor, Tensor]:
    """The sum is written over the branch."""
    (rows, width), normed = branch.shape, torch.empty_like(branch)
    columns = triton.next_power_of_2(width)
    warps = min(8, triton.cdiv(columns, COLUMNS_FOR_A_WARP))
    _add_norm[(rows,)](
        normed, states, branch, norm.weight, norm.bias, norm.epsilon, width, columns, num_warps=warps
    )
    return branch, normed


@triton.jit
def _add_norm(
    out: tl.tensor,
    states: tl.tensor,
    branch: tl.tensor,
    weight: tl.tensor,
    bias: tl.tensor,
    epsilon: tl.tensor,
    WIDTH: tl.constexpr,
    COLUMNS: tl.constexpr,
) -> None:
    column = tl.arange(0, COLUMNS)
    at, inside = tl.program_id(0).to(tl.int64) * WIDTH + column, column < WIDTH
    total = tl.load(states + at, mask=inside, other=0.0).to(tl.float32)
    total += tl.load(branch + at, mask=inside, other=0.0).to(tl.float32)
    centred = total
    if bias is not None:
        centred = tl.where(inside, total - tl.sum(total, 0) / WIDTH, 0.0)
    normed = centred * tl.rsqrt(tl.sum(centred * centred, 0) / WIDTH + epsilon)
    normed *= tl.load(weight + column, mask=inside, other=0.0).to(tl.float32)
    if bias is not None:
        normed += tl.load(bias + column, mask=inside, other=0.0).to(tl.float32)
    tl.store(branch + at, total, mask=inside)
    tl.store(out + at, normed, mask=inside)
