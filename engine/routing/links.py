"""Composing word alignments."""

from collections import defaultdict
from collections.abc import Iterable

from engine.model import Link, Translation

Range = tuple[int, int]


def compose(first: Translation, second: Iterable[Link]) -> tuple[Link, ...]:
    """Links from the source of `first` to the text that `second` links its translation to."""
    origins = _origins(first)
    weights: dict[tuple[Range, Range], float] = defaultdict(float)
    for link in second:
        places = [place for place in range(link.source_start, link.source_end) if first.text[place] != " "]
        for place in places:
            for origin, share in origins[place].items():
                weights[origin, (link.target_start, link.target_end)] += link.weight * share / len(places)
    return tuple(Link(*source, *target, weight) for (source, target), weight in weights.items())


def _origins(translation: Translation) -> list[dict[Range, float]]:
    """For each character of a translation, the share of it that came from each stretch of the source."""
    weights: list[dict[Range, float]] = [defaultdict(float) for _ in translation.text]
    for link in translation.links:
        for place in range(link.target_start, link.target_end):
            weights[place][link.source_start, link.source_end] += link.weight
    totals = [sum(found.values()) or 1.0 for found in weights]
    return [
        {origin: weight / total for origin, weight in found.items()}
        for found, total in zip(weights, totals, strict=True)
    ]
