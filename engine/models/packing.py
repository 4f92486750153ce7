"""Sentences laid end to end, one row for each token."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
import torch
from torch import Tensor

from engine.kernels.reference import Sight

Sentences = Sequence[Sequence[int]]


@dataclass(frozen=True)
class Packed:
    tokens: Tensor  # (rows,), and int32 like all here
    positions: Tensor  # (rows,)
    sentences: Tensor  # (rows,)
    starts: Tensor  # (sentences,)
    lengths: Tensor  # (sentences,)
    longest: int

    @classmethod
    def of(cls, sentences: Sentences, device: torch.device) -> Self:
        lengths = np.array([len(sentence) for sentence in sentences])
        starts, owners = lengths.cumsum() - lengths, np.arange(len(lengths)).repeat(lengths)
        tokens = np.fromiter(chain.from_iterable(sentences), np.int32)
        by_row = torch.from_numpy(np.stack([tokens, np.arange(len(tokens)) - starts[owners], owners]))
        by_sentence = torch.from_numpy(np.stack([starts, lengths]))
        rows, spans = by_row.to(device, torch.int32), by_sentence.to(device, torch.int32)
        return cls(rows[0], rows[1], rows[2], spans[0], spans[1], int(lengths.max()))

    def seen_by(self, sentences: Tensor, positions: Tensor) -> Sight:
        """For queries that each see the whole of one of these sentences."""
        places = self.starts[sentences, None] + torch.arange(
            self.longest, dtype=torch.int32, device=sentences.device
        )
        return Sight(places, self.lengths[sentences], positions, consecutive=True)
