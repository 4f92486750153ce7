"""The way from one language to another."""

from dataclasses import asdict, dataclass
from typing import Self

from engine.languages import LANGUAGES, Direction


@dataclass(frozen=True)
class Leg:
    source: str
    target: str
    model: str


@dataclass(frozen=True)
class Route:
    legs: tuple[Leg, ...]  # one, or two that meet in English

    @classmethod
    def direct(cls, direction: Direction, model: str) -> Self:
        return cls((Leg(*direction, model),))

    @classmethod
    def from_json(cls, legs: list[dict[str, str]]) -> Self:
        return cls(tuple(Leg(**leg) for leg in legs))

    def to_json(self) -> list[dict[str, str]]:
        return [asdict(leg) for leg in self.legs]

    @property
    def direction(self) -> Direction:
        return Direction(self.legs[0].source, self.legs[-1].target)

    @property
    def through(self) -> str:
        """The name of the language in the middle; empty for a direct route."""
        return LANGUAGES[self.legs[0].target].name if len(self.legs) > 1 else ""

    @property
    def models(self) -> list[str]:
        return [leg.model for leg in self.legs]

    def __str__(self) -> str:
        through = f" through {self.through}" if self.through else ""
        return f"{self.direction.in_words}{through} by {', then '.join(self.models)}"
