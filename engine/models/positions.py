"""How a network learns where a token stands."""

import math

import torch
from torch import Tensor

from engine.models.architecture import MAX_POSITIONS, Architecture, RelativePositions


def sinusoids(architecture: Architecture) -> Tensor:
    """All the sines, then all the cosines, as (positions, width)."""
    half, fairseq = architecture.width // 2, architecture.fairseq_sinusoids
    wavelengths = 10000 ** (torch.arange(half, dtype=torch.float64) / (half - 1 if fairseq else half))
    angles = (torch.arange(MAX_POSITIONS)[:, None] + (2 if fairseq else 0)) / wavelengths
    return torch.cat([angles.sin(), angles.cos()], -1).float()


def bias_by_offset(table: Tensor, settings: RelativePositions, two_way: bool) -> Tensor:
    """From a (buckets, heads) table to (heads, offsets), with the offset 0 in the middle."""
    offsets = torch.arange(-MAX_POSITIONS, MAX_POSITIONS + 1)
    return table[_relative_buckets(offsets, settings, two_way)].T.contiguous()


def _relative_buckets(offsets: Tensor, settings: RelativePositions, two_way: bool) -> Tensor:
    """T5's bucket for each key position minus query position: exact when near, logarithmic when far."""
    buckets = settings.buckets // 2 if two_way else settings.buckets
    distances = offsets.abs() if two_way else (-offsets).clamp(min=0)
    exact = buckets // 2
    farness = torch.log(distances.float() / exact) / math.log(settings.max_distance / exact)
    far = (exact + (farness * (buckets - exact)).long()).clamp(max=buckets - 1)
    return torch.where(distances < exact, distances, far) + (offsets > 0) * (buckets if two_way else 0)
