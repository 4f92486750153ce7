"""Beam search. A hypothesis scores its mean log-probability per token; a beam of one is greedy.

All state is in tensors that a step changes in place, without waiting for the device, so a step can be
replayed as a CUDA graph. Keys and values are written once and never moved: each beam has a list of the
places where its ancestors' are, and all of a sentence's beams share those of its source.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, inf

from engine.kernels.reference import Sight
from engine.models.packing import Packed, Sentences
from engine.models.transformer import Encoded, Transformer

# When pruning, a beam is hopeless once it trails the leader by this much log-probability, or could not beat
# an ended hypothesis even with so many more tokens for free.
MARGIN = 1.0
FREE_TOKENS = 1


@dataclass(frozen=True)
class SearchRules:
    start: int
    end: int
    banned: int | None = None
    stop_early: bool = False  # as soon as a sentence has one ended hypothesis for each beam
    prune: bool = False


class Hypothesis(NamedTuple):
    score: float
    tokens: list[int]  # without the start and end tokens
    finished: bool  # False if the end was forced at the length limit, or the numbers overflowed
    encoded: Encoded  # until the next search


@dataclass(frozen=True)
class Task:
    sources: Sentences
    limits: Sequence[int]  # on each output's tokens, its end included
    first: int | None = None  # a token that every output must start with


@dataclass(frozen=True)
class Room:
    """The largest task that a search can hold."""

    sentences: int
    beam: int
    longest_source: int
    longest_output: int
    places: int

    @classmethod
    def of(cls, task: Task, beam: int) -> Room:
        lengths = [len(source) for source in task.sources]
        return cls(
            len(lengths), beam, max(lengths), max(task.limits), 1 + sum(lengths) + beam * sum(task.limits)
        )


class BeamSearch:
    def __init__(self, network: Transformer, rules: SearchRules, room: Room) -> None:
        self.network, self.rules, self.room = network, rules, room
        device, decoder = network.kernels.device, network.architecture.decoder

        def state(*shape: int, dtype: torch.dtype = torch.int32) -> Tensor:
            return torch.zeros(shape, dtype=dtype, device=device)

        # Place 0 takes what dead beams write. The sources come next, and then the outputs as they grow.
        self._memory = network.kernels.memory(decoder.layers, room.places, 2 * decoder.inner_width)
        self._token_at, self._used = state(room.places, dtype=torch.int64), state(1, dtype=torch.int64)
        self._position, self._first = state(1, dtype=torch.int64), state(1, dtype=torch.int64)
        self._starts, self._lengths, self._limits = state(3, room.sentences)
        self._scores, self._ended = state(2, room.sentences, room.beam, dtype=torch.float32)  # the best first
        self._tokens = state(room.sentences, room.beam, dtype=torch.int64)
        self._ancestry = state(room.sentences, room.beam, room.longest_output)
        self._best_ancestry = state(room.sentences, room.longest_output)
        self._best_length = state(room.sentences, dtype=torch.int64)
        self._source_positions = torch.arange(room.longest_source, dtype=torch.int32, device=device)
        self._count = 0

    def run(self, task: Task) -> list[Hypothesis]:
        self.begin(task)
        while beams := int(self.live().sum()):
            self.step(beams)
        return self.results()

    def begin(self, task: Task) -> None:
        self._count = count = len(task.sources)
        self.network.encode(task.sources, self._memory[:, 1:])
        source = Packed.of(task.sources, self._memory.device)
        self._starts[:count], self._lengths[:count] = 1 + source.starts, source.lengths
        self._limits[:count] = torch.tensor(task.limits)
        self._used.fill_(1 + len(source.tokens))
        self._position.zero_()
        self._first.fill_(-1 if task.first is None else task.first)
        self._tokens.fill_(self.rules.start)
        self._ended.fill_(-inf)
        self._best_length.zero_()  # A sentence that overflows never ends, and must not get an earlier result.
        self._scores.fill_(-inf)
        self._scores[:count, 0] = 0  # All beams start alike, so only one may branch.

    def live(self) -> Tensor:
        """Which beams are still searched, as (sentences, beam)."""
        return self._scores > -inf

    def step(self, rows: int) -> None:
        """Add a token to every live beam. `rows` is their number, or more."""
        beam, length = self.room.beam, self._position + 1
        totals, tokens = self._candidates(rows)  # (sentences, beam * count)
        count = totals.shape[1] // beam
        # Twice the beam, so that enough go on even if every beam ends here.
        totals, ranked = totals.topk(2 * beam)
        tokens, parents = tokens.gather(1, ranked), ranked // count
        ends = tokens == self.rules.end
        self._record_ends(torch.where(ends, totals / length, -inf)[:, :beam], parents, length)

        scores, going_on = totals.masked_fill(ends, -inf).topk(beam)
        self._tokens.copy_(tokens.gather(1, going_on))
        parents = parents.gather(1, going_on)
        self._ancestry.copy_(self._ancestry.take_along_dim(parents[..., None], 1))
        worst_ended = self._ended[:, -1:]
        is_over = worst_ended > -inf if self.rules.stop_early else scores[:, :1] / length <= worst_ended
        if self.rules.prune:
            is_over = is_over | (scores < totals[:, :1] - MARGIN)
            is_over |= scores / (length + FREE_TOKENS) < self._ended[:, :1]
        self._scores.copy_(scores.masked_fill(is_over, -inf))
        # Steps that are replayed after the last beam has ended must stay inside the tables.
        self._position.copy_(length.clamp(max=self.room.longest_output - 1))

    def _candidates(self, rows: int) -> tuple[Tensor, Tensor]:
        """Run the network on the live beams, and give each sentence's continuations: scores and tokens."""
        room, position = self.room, self._position
        # The live beams first. Some CUDA builds cannot sort booleans.
        beams = self.live().view(-1).view(torch.uint8).argsort(descending=True, stable=True)[:rows]
        sentences, scores, latest = beams // room.beam, self._scores.take(beams), self._tokens.take(beams)
        is_live = scores > -inf
        places = (self._used - 1 + is_live.cumsum(0)) * is_live
        self._used += is_live.sum()
        self._token_at[places] = latest
        ancestry = self._ancestry.flatten(0, 1)
        ancestry[beams, position] = places.int()

        positions = position.int().repeat(rows)
        past = Sight(ancestry[beams], (positions + 1) * is_live, positions)
        source = Sight(
            self._starts[sentences, None] + self._source_positions,
            self._lengths[sentences] * is_live,
            positions,
            consecutive=True,
        )
        count = room.beam + 1 + (self.rules.banned is not None)  # enough besides the end and the banned token
        gains, tokens = self.network.step(latest, past, source, self._memory, places, count)

        if self.rules.banned is not None:
            gains = gains.masked_fill(tokens == self.rules.banned, -inf)
        forced = torch.where(position == 0, self._first, -1)
        forced = torch.where(position + 1 >= self._limits[sentences], self.rules.end, forced)[:, None]
        only_the_first = torch.where(torch.arange(count, device=gains.device) == 0, 0, -inf)
        totals = torch.where(forced < 0, gains, only_the_first) + scores[:, None]
        all_totals = totals.new_full((room.sentences * room.beam, count), -inf)
        all_totals[beams] = totals.masked_fill(~is_live[:, None], -inf)
        all_tokens = tokens.new_zeros(all_totals.shape)
        all_tokens[beams] = torch.where(forced < 0, tokens, forced)
        return all_totals.view(room.sentences, -1), all_tokens.view(room.sentences, -1)

    def _record_ends(self, scores: Tensor, parents: Tensor, length: Tensor) -> None:
        best, rank = scores.max(1, keepdim=True)
        is_new_best = best > self._ended[:, :1]
        ancestry = self._ancestry.take_along_dim(parents.gather(1, rank)[..., None], 1)[:, 0]
        self._best_ancestry.copy_(torch.where(is_new_best, ancestry, self._best_ancestry))
        self._best_length.copy_(torch.where(is_new_best[:, 0], length, self._best_length))
        self._ended.copy_(torch.cat([self._ended, scores], 1).topk(self.room.beam).values)

    def results(self) -> list[Hypothesis]:
        count = self._count
        lengths = self._best_length[:count].tolist()
        outputs = self._token_at[self._best_ancestry[:count, : max(lengths)]].cpu().numpy()
        scores, limits = self._ended[:count, 0].tolist(), self._limits[:count].tolist()
        starts = self._starts[:count].tolist()
        return [
            Hypothesis(score, output[1:length].tolist(), 0 < length < limit, Encoded(self._memory, start))
            for score, output, length, limit, start in zip(
                scores, outputs, lengths, limits, starts, strict=True
            )
        ]
