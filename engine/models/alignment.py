"""Word alignments, read from the decoder's attention at the step where a token is its input."""

import random
from collections.abc import Iterator, Sequence
from functools import cached_property, reduce
from itertools import chain, pairwise

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from engine.model import Link
from engine.models.architecture import MAX_POSITIONS
from engine.models.packing import Packed
from engine.models.tokenizer import Tokenized, Tokenizer
from engine.models.transformer import Encoded, Transformer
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

    def align(self, pairs: Sequence[Pair], encoded: Sequence[Encoded] = ()) -> list[tuple[Link, ...]]:
        """`encoded` has the sources' keys and values, if a search has just made them."""
        fitting = [
            index
            for index, pair in enumerate(pairs)
            if all(0 < len(side.ids) <= MOST_TOKENS for side in pair)
        ]
        known, links = [encoded[index] for index in fitting if encoded], {}
        if taken := [pairs[index] for index in fitting]:
            heads = self._heads
            # Head by head, since the rounding of a sum along an axis depends on the batch's shape.
            weights = reduce(torch.add, self._attention(taken, heads, known)) / sum(map(len, heads))
            links = dict(zip(fitting, _links(taken, weights), strict=True))
        return [
            links[index] if index in links else links_in_order(source.text, target.text)
            for index, (source, target) in enumerate(pairs)
        ]

    def _attention(
        self, pairs: Sequence[Pair], heads: list[list[int]], encoded: Sequence[Encoded] = ()
    ) -> Iterator[Tensor]:
        """Each head's (all target tokens, longest source) weights, without the prompt and special tokens."""
        sources = [[*self._prompt, *source.ids, self._tokenizer.end] for source, _ in pairs]
        targets = [[*self._opening, *target.ids] for _, target in pairs]
        target = Packed.of(targets, self._network.kernels.device)
        rows = (target.positions >= len(self._opening)).nonzero()[:, 0]
        sizes = [len(source.ids) for source, _ in pairs]
        columns = torch.arange(max(sizes), device=rows.device)
        is_beyond = columns >= rows.new_tensor(sizes)[target.sentences[rows], None]
        encoded = encoded or self._network.encoded(sources)
        for weights in self._network.cross_attention(sources, encoded, targets, heads):
            yield weights[rows, len(self._prompt) : -1].masked_fill_(is_beyond, 0)

    @cached_property
    def _heads(self) -> list[list[int]]:
        """Layer by layer, those that best track copied names and numbers. Unused last layers are left out."""
        pairs, shape = self._probe_pairs(), self._network.decoder.shape
        every_head = [list(range(shape.heads))] * shape.layers
        attention = torch.stack(list(self._attention(pairs, every_head))).cpu()
        by_pair, hits = attention.split([len(target.ids) for _, target in pairs], 1), []
        for (source, target), padded in zip(pairs, by_pair, strict=True):
            weights = padded[..., : len(source.ids)]
            copied = torch.tensor([[ours == theirs for theirs in source.pieces] for ours in target.pieces])
            hits.append(((weights * copied).sum(-1) / weights.sum(-1).clamp(min=1e-9)).mean(-1))
        scores = torch.stack(hits).sum(0)
        chosen = (scores >= scores.topk(min(HEADS, len(scores))).values[-1]).view(shape.layers, -1)
        return [layer.nonzero()[:, 0].tolist() for layer in chosen[: int(chosen.any(1).nonzero().max()) + 1]]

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


def _links(pairs: Sequence[Pair], weights: Tensor) -> list[tuple[Link, ...]]:
    strong = (weights >= LEAST_SHARE * weights.amax(1, keepdim=True)) & (weights > 0)
    rows, columns = strong.nonzero().cpu().numpy().T
    (source_spans, source_starts), (target_spans, target_starts) = map(_all_spans, zip(*pairs, strict=True))
    bounds = rows.searchsorted(target_starts)
    ours, theirs = source_spans[source_starts[:-1].repeat(np.diff(bounds)) + columns], target_spans[rows]
    fields = zip(*ours.T.tolist(), *theirs.T.tolist(), weights[strong].tolist(), strict=True)
    links = tuple(map(Link._make, fields))
    return [links[first:last] for first, last in pairwise(bounds.tolist())]


def _all_spans(side: Sequence[Tokenized]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """End to end, as (tokens, 2), with the bounds between the sentences."""
    flat = chain.from_iterable(chain.from_iterable(sentence.spans for sentence in side))
    return np.fromiter(flat, np.int64).reshape(-1, 2), np.cumsum(
        [0, *(len(sentence.ids) for sentence in side)]
    )
