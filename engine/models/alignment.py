"""Word alignments, read from the decoder's attention at the step where a token is its input."""

import random
from collections.abc import Sequence
from functools import cached_property
from itertools import islice

import torch
from torch import Tensor

from engine.model import Link
from engine.models.architecture import MAX_POSITIONS
from engine.models.tokenizer import Tokenized, Tokenizer
from engine.models.transformer import Transformer
from engine.text.words import links_in_order

Pair = tuple[Tokenized, Tokenized]

HEADS = 8
MOST_TOKENS = MAX_POSITIONS - 16  # leaving room for the prompt
LEAST_SHARE = 0.25  # of a token's strongest link, for another link to count
PROBE_WORDS = "Anna Paris 17 Berlin 42 Maria 300 London 8 Peter 2019 Oslo 65 David Madrid 93"
PROBE_SENTENCES = 6
PROBE_LENGTH = 8


class Aligner:
    """Which heads follow the source differs by model, so they are found on first use."""

    def __init__(
        self, network: Transformer, tokenizer: Tokenizer, prompt: list[int], opening: list[int]
    ) -> None:
        """The prompt comes before each source, and the opening before each target."""
        self._network, self._tokenizer, self._prompt, self._opening = network, tokenizer, prompt, opening

    def align(self, pairs: Sequence[Pair], encoded: Sequence[Tensor] = ()) -> list[tuple[Link, ...]]:
        """`encoded` has the sources' keys and values, if a search has just made them."""
        fitting = [
            index
            for index, pair in enumerate(pairs)
            if all(0 < len(side.ids) <= MOST_TOKENS for side in pair)
        ]
        known = [encoded[index] for index in fitting if encoded]
        attention = (
            self._attention([pairs[index] for index in fitting], len(self._heads), known) if fitting else []
        )
        weights = dict(zip(fitting, attention, strict=True))
        return [
            _links(pair, weights[index][self._heads].mean(0))
            if index in weights
            else links_in_order(pair[0].text, pair[1].text)
            for index, pair in enumerate(pairs)
        ]

    def _attention(
        self, pairs: Sequence[Pair], layers: int | None, encoded: Sequence[Tensor] = ()
    ) -> list[Tensor]:
        """For each pair, (layers, heads, target, source) weights, without the prompt and special tokens."""
        sources = [[*self._prompt, *source.ids, self._tokenizer.end] for source, _ in pairs]
        targets = [[*self._opening, *target.ids] for _, target in pairs]
        encoded = encoded or self._network.encoded(sources)
        by_layer = islice(self._network.cross_attention(sources, encoded, targets), layers)
        return [
            torch.stack(weights)[:, :, len(self._opening) :, len(self._prompt) : -1]
            for weights in zip(*by_layer, strict=True)
        ]

    @cached_property
    def _heads(self) -> Tensor:
        """A (layers, heads) mask of those that best track copied names and numbers, less unused layers."""
        pairs = self._probe_pairs()
        hits = []
        for (source, target), weights in zip(pairs, self._attention(pairs, None), strict=True):
            copied = torch.tensor([[ours == theirs for theirs in source.pieces] for ours in target.pieces])
            hits.append(((weights * copied).sum(-1) / weights.sum(-1).clamp(min=1e-9)).mean(-1))
        scores = torch.stack(hits).sum(0)  # (layers, heads)
        chosen = scores >= scores.flatten().topk(min(HEADS, scores.numel())).values[-1]
        return chosen[: int(chosen.any(1).nonzero().max()) + 1]

    def _probe_pairs(self) -> list[Pair]:
        """Three words change places, so that a head cannot score by counting positions."""
        draw, pairs = random.Random(0), []
        for _ in range(PROBE_SENTENCES):
            words = draw.sample(PROBE_WORDS.split(), PROBE_LENGTH)
            source = self._tokenizer.encode(" ".join(words))
            first = draw.randrange(PROBE_LENGTH - 2)
            words[first], words[first + 2] = words[first + 2], words[first]
            pairs.append((source, self._tokenizer.encode_target(" ".join(words))))
        return pairs


def _links(pair: Pair, weights: Tensor) -> tuple[Link, ...]:
    source, target = pair
    strong = (weights >= LEAST_SHARE * weights.amax(1, keepdim=True)) & (weights > 0)  # (target, source)
    return tuple(
        Link._make((*source.spans[column], *target.spans[row], weight))
        for (row, column), weight in zip(strong.nonzero().tolist(), weights[strong].tolist(), strict=True)
    )
