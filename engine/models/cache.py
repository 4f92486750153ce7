"""The keys and values that a decoder keeps between steps."""

import torch
from torch import Tensor

from engine.kernels.reference import mask_to_bias

STEPS_PER_GROWTH = 32


class DecoderCache:
    """A sentence's beams share one row. Each sees only its ancestors, so nothing moves when beams swap."""

    def __init__(self, source: list[Tensor], source_bias: Tensor, beam: int) -> None:
        self.source = source  # per layer: (2, batch, heads, source length, d)
        self.source_bias = source_bias  # (batch, 1, 1, source length)
        self.beam = beam
        self.steps = 0
        self._past = [layer[:, :, :, :0] for layer in source]  # per layer: (2, batch, heads, room, d)
        self._itself = mask_to_bias(torch.eye(beam, dtype=torch.bool, device=source_bias.device))
        self._ancestry = source_bias.new_empty(len(source_bias), beam, 0)  # (batch, beam, steps * beam)

    def begin_step(self) -> Tensor:
        """The bias that hides other beams' tokens: (batch, 1, beam, steps * beam)."""
        self.steps += 1
        self._ancestry = torch.cat([self._ancestry, self._itself.expand(len(self._ancestry), -1, -1)], 2)
        return self._ancestry[:, None]

    def extend(self, layer: int, keys_values: Tensor) -> Tensor:
        """Store this step's keys and values, and return all so far."""
        past, end = self._past[layer], self.steps * self.beam
        if end > past.shape[3]:
            grown = past.new_empty(*past.shape[:3], end + STEPS_PER_GROWTH * self.beam, past.shape[4])
            grown[:, :, :, : past.shape[3]] = past
            past = self._past[layer] = grown
        past[:, :, :, end - self.beam : end] = keys_values
        return past[:, :, :, :end]

    def follow(self, parents: Tensor) -> None:
        """Make each beam the child of the (batch, beam) parents."""
        self._ancestry = self._ancestry.take_along_dim(parents[..., None], 1)

    def keep(self, rows: Tensor) -> None:
        """Keep these sentences, in this order. Only those that change place are copied."""
        holes = (rows != torch.arange(len(rows), device=rows.device)).nonzero()[:, 0]
        for layers in (self.source, self._past):
            for index, layer in enumerate(layers):
                layer[:, holes] = layer[:, rows[holes]]
                layers[index] = layer[:, : len(rows)]
        self.source_bias, self._ancestry = self.source_bias[rows], self._ancestry[rows]
