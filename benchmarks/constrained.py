"""Constrained decoding by dynamic beam allocation (Post and Vilar, 2018), to compare with substitution."""

from dataclasses import dataclass
from itertools import groupby, zip_longest
from unittest.mock import patch

import torch

import engine
from engine.kernels.cpu.float32 import CpuKernels
from engine.kernels.reference import BestTokens, Kernels, Sight, Weights
from engine.languages import LANGUAGES
from engine.models.neural import NeuralModel, output_limit

BEAM = 8  # Constraints share the beam, so it is twice the usual.


@dataclass(frozen=True)
class Beam:
    score: float
    tokens: tuple[int, ...]
    places: tuple[int, ...]  # of the keys and values of all tokens but the last


def progress(tokens: tuple[int, ...], phrase: tuple[int, ...]) -> int:
    """How many of the phrase's tokens are written: all of them anywhere, or the first few at the end."""
    if any(tokens[start : start + len(phrase)] == phrase for start in range(len(tokens))):
        return len(phrase)
    return max(count for count in range(len(phrase)) if tokens[len(tokens) - count :] == phrase[:count])


def load_scoring_all_tokens(name: str) -> NeuralModel:
    """The engine's own kernels give only the likeliest few."""

    def all_tokens(kernels: Kernels, weights: Weights, name: str) -> BestTokens:
        logits = kernels.linear(weights, name)
        return lambda states, count: (logits(states).log_softmax(-1), torch.arange(0))

    with patch.object(CpuKernels, "best_tokens", all_tokens):
        return engine.load(name, "cpu")


@torch.inference_mode()
def constrained_search(model: NeuralModel, sentence: str, terms: list[str]) -> str:
    """From English to German."""
    network, tokenizer, end = model.network, model.tokenizer, model.rules.end
    phrases = [tuple(tokenizer.encode_target(term).ids) for term in terms]
    source = [*tokenizer.prompt(LANGUAGES["en"], LANGUAGES["de"]), *tokenizer.encode(sentence).ids, end]
    limit, shape = output_limit(len(source)), network.architecture.decoder
    memory = network.kernels.memory(shape.layers, len(source) + BEAM * limit, 2 * shape.inner_width)
    network.encode([source], memory)
    beams, ended = [Beam(0, (model.rules.start,), ())], []
    for position in range(limit):
        places = len(source) + BEAM * position + torch.arange(len(beams))
        seen = [(*beam.places, place) for beam, place in zip(beams, places.tolist(), strict=True)]
        gains = next_gains(model, beams, seen, len(source), memory, places)
        candidates = []
        for beam, own, row in zip(beams, seen, gains, strict=True):
            wanted = {
                phrase[done] for phrase in phrases if (done := progress(beam.tokens, phrase)) < len(phrase)
            }
            for token in wanted.union(row.topk(BEAM // 2).indices.tolist()):
                grown = Beam(beam.score + float(row[token]), (*beam.tokens, token), own)
                if token != end:
                    candidates.append(grown)
                elif not wanted:
                    ended.append(grown)
        beams = allocate(candidates, phrases)
        best = max(ended, key=mean_score, default=None)
        if best and all(mean_score(beam) < mean_score(best) for beam in beams if is_met(beam, phrases)):
            break
    return tokenizer.decode((best or beams[0]).tokens[1:]).text


def mean_score(beam: Beam) -> float:
    return beam.score / (len(beam.tokens) - 1)


def is_met(beam: Beam, phrases: list[tuple[int, ...]]) -> bool:
    return all(progress(beam.tokens, phrase) == len(phrase) for phrase in phrases)


def allocate(candidates: list[Beam], phrases: list[tuple[int, ...]]) -> list[Beam]:
    """Hypotheses compete only with those that have met as much of the constraints."""
    met = {beam: sum(progress(beam.tokens, phrase) for phrase in phrases) for beam in candidates}
    ranked = sorted(candidates, key=lambda beam: (-met[beam], -beam.score))
    banks = [list(bank) for _, bank in groupby(ranked, key=met.get)]
    return [beam for rank in zip_longest(*banks) for beam in rank if beam][:BEAM]


def next_gains(
    model: NeuralModel,
    beams: list[Beam],
    seen: list[tuple[int, ...]],
    source_length: int,
    memory: torch.Tensor,
    places: torch.Tensor,
) -> torch.Tensor:
    """Every token's log-probability after each beam."""
    positions = torch.full((len(beams),), len(seen[0]) - 1, dtype=torch.int32)
    past = Sight(torch.tensor(seen, dtype=torch.int32), positions + 1, positions)
    whole = torch.arange(source_length, dtype=torch.int32).repeat(len(beams), 1)
    source = Sight(whole, torch.full_like(positions, source_length), positions)
    latest = torch.tensor([beam.tokens[-1] for beam in beams])
    return model.network.step(latest, past, source, memory, places, count=0)[0]
