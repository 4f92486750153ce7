"""How a network learns where a token stands."""

import math

import torch
from torch import Tensor

from engine.models.architecture import RelativePositions


def sinusoids(positions: Tensor, width: int) -> Tensor:
    """Marian's layout: all the sines, then all the cosines."""
    wavelengths = 10000 ** (torch.arange(0, width, 2, dtype=torch.float64, device=positions.device) / width)
    angles = positions[..., None] / wavelengths
    return torch.cat([angles.sin(), angles.cos()], -1).float()  # (..., width)


def relative_buckets(offsets: Tensor, settings: RelativePositions, two_way: bool) -> Tensor:
    """T5's bucket for each key position minus query position: exact when near, logarithmic when far."""
    buckets = settings.buckets // 2 if two_way else settings.buckets
    distances = offsets.abs() if two_way else (-offsets).clamp(min=0)
    exact = buckets // 2
    farness = torch.log(distances.float() / exact) / math.log(settings.max_distance / exact)
    far = (exact + (farness * (buckets - exact)).long()).clamp(max=buckets - 1)
    return torch.where(distances < exact, distances, far) + (offsets > 0) * (buckets if two_way else 0)
