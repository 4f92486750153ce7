"""Which model serves a direction."""

import csv
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from engine.errors import ModelUnavailable
from engine.languages import Language
from engine.models.store import ModelStore


@dataclass(frozen=True)
class Choice:
    model: str
    passed_over: tuple[str, ...] = ()  # better models that could not be had


@cache
def ranked_models(source: str, target: str) -> tuple[str, ...]:
    """The catalogue lists each direction's models best first."""
    with Path(__file__).with_name("catalogue.tsv").open(encoding="utf-8", newline="") as file:
        rows = csv.DictReader(file, delimiter="\t")
        return tuple(row["model"] for row in rows if (row["source"], row["target"]) == (source, target))


def choose_model(source: Language, target: Language, store: ModelStore) -> Choice:
    """The site's own model for the direction, or else the best in the catalogue that can be had."""
    own = f"{source.code}-{target.code}"
    if (store.folder / own).is_dir():
        return Choice(own)
    ranked = ranked_models(source.code, target.code)
    for rank, name in enumerate(ranked):
        if store.can_fetch(name):
            return Choice(name, ranked[:rank])
    tried = f" ({' and '.join(ranked)} could not be downloaded)" if ranked else ""
    raise ModelUnavailable(
        f"There is no model for {source.name} to {target.name}{tried}. "
        f"To add one, put a Marian (OPUS-MT) or T5 checkpoint in the folder {store.folder / own}."
    )
