"""Beam search. A hypothesis scores its mean log-probability per token; a beam of one is greedy."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import torch
from torch import Tensor

from engine.kernels.reference import best_continuations


@dataclass(frozen=True)
class SearchRules:
    start: int
    end: int
    banned: tuple[int, ...] = ()
    renormalise: bool = False  # share the banned tokens' probability among the others


class Hypothesis(NamedTuple):
    score: float
    tokens: list[int]  # without the start and end tokens
    finished: bool  # False if the end was forced at the length limit


class Cache(Protocol):
    def follow(self, parents: Tensor) -> None: ...

    def keep(self, rows: Tensor) -> None: ...


class Network(Protocol):
    @property
    def device(self) -> torch.device: ...

    def start(self, sources: Sequence[Sequence[int]], beam: int) -> Cache: ...

    def step(self, tokens: Tensor, cache: Any) -> Tensor: ...


def beam_search(
    network: Network, rules: SearchRules, sources: Sequence[Sequence[int]], limits: Sequence[int], beam: int
) -> list[Hypothesis]:
    """The best output for each source, of at most its limit in tokens, the end token included."""
    device = network.device
    cache = network.start(sources, beam)
    sentences = list(range(len(sources)))  # those still being searched, by row
    ended: list[list[Hypothesis]] = [[] for _ in sources]  # the best first
    history = torch.full((len(sources), beam, 1), rules.start, device=device)  # (batch, beam, length)
    scores = torch.full((len(sources), beam), -torch.inf, device=device)
    scores[:, 0] = 0  # All beams start alike, so only one may branch.
    while sentences:
        length = history.shape[2]
        at_limit = [row for row, sentence in enumerate(sentences) if length >= limits[sentence]]
        log_probabilities = _apply_rules(network.step(history[..., -1], cache), rules, at_limit)
        # Twice the beam, so that enough go on even if every beam ends here.
        totals, parents, tokens = best_continuations(log_probabilities, scores, 2 * beam)

        ends = tokens == rules.end  # (batch, 2 * beam)
        for row, rank in ends[:, :beam].nonzero().tolist():
            output = history[row, parents[row, rank], 1:].tolist()
            hypothesis = Hypothesis(totals[row, rank].item() / length, output, row not in at_limit)
            ended[sentences[row]] = sorted([*ended[sentences[row]], hypothesis], reverse=True)[:beam]

        scores, going_on = totals.masked_fill(ends, -torch.inf).topk(beam)
        parents, tokens = parents.gather(1, going_on), tokens.gather(1, going_on)
        history = torch.cat([history.take_along_dim(parents[..., None], 1), tokens[..., None]], 2)
        cache.follow(parents)

        leaders = (scores[:, 0] / length).tolist()
        alive = [_may_improve(ended[sentence], beam, leaders[row]) for row, sentence in enumerate(sentences)]
        if not all(alive):
            order = _fill_holes(alive)
            rows = torch.tensor(order, dtype=torch.long, device=device)
            sentences, history, scores = [sentences[row] for row in order], history[rows], scores[rows]
            cache.keep(rows)
    return [hypotheses[0] for hypotheses in ended]


def _apply_rules(logits: Tensor, rules: SearchRules, at_limit: list[int]) -> Tensor:
    if rules.renormalise:
        logits[..., list(rules.banned)] = -torch.inf
    log_probabilities = logits.log_softmax(-1)  # (batch, beam, vocabulary)
    log_probabilities[..., list(rules.banned)] = -torch.inf
    log_probabilities[at_limit] = -torch.inf
    log_probabilities[at_limit, :, rules.end] = 0
    return log_probabilities


def _may_improve(ended: list[Hypothesis], beam: int, leader: float) -> bool:
    return leader > (ended[-1].score if len(ended) == beam else -torch.inf)


def _fill_holes(alive: list[bool]) -> list[int]:
    """The rows to keep, with the last ones moved into the gaps and the others left in place."""
    count = sum(alive)
    movers = (row for row in range(count, len(alive)) if alive[row])
    return [row if alive[row] else next(movers) for row in range(count)]
