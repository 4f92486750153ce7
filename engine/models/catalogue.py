"""The published models that Verso knows, and the directions that they serve."""

import csv
from collections import defaultdict
from functools import cache
from itertools import permutations
from pathlib import Path

from engine.languages import Direction

# These also translate between any two of the languages that the catalogue lists them for.
MULTILINGUAL = ("facebook/m2m100_418M", "google/flan-t5-base")


def ranked_models(source: str, target: str) -> tuple[str, ...]:
    """The catalogue lists each direction's models best first."""
    return tuple(_catalogue().get(Direction(source, target), ()))


def catalogued_models() -> set[str]:
    return {model for models in _catalogue().values() for model in models}


@cache
def directions_of(model: str) -> frozenset[Direction]:
    """Empty for a model that is not in the catalogue."""
    listed = frozenset(direction for direction, models in _catalogue().items() if model in models)
    if model not in MULTILINGUAL:
        return listed
    languages = {code for direction in listed for code in direction}
    # A model with one code for Chinese reads both scripts, but cannot be asked for the traditional one.
    return frozenset(Direction(*pair) for pair in permutations(languages, 2) if pair[1] != "zh-Hant")


@cache
def _catalogue() -> dict[Direction, list[str]]:
    models = defaultdict(list)
    with Path(__file__).with_name("catalogue.tsv").open(encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file, delimiter="\t"):
            models[Direction(row["source"], row["target"])].append(row["model"])
    return dict(models)
