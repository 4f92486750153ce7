"""The unit that formats hand to the engine and get back: one whole paragraph."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from itertools import groupby
from typing import Any, Self


@dataclass(frozen=True, slots=True)
class Span:
    """Text in one style. Only the format knows what the number stands for."""

    text: str
    style: int = 0


@dataclass(frozen=True, slots=True)
class Fixed:
    """An object that moves with the words and comes out exactly once: a field, a formula, a footnote mark."""

    key: int


Part = Span | Fixed


@dataclass(frozen=True, slots=True)
class Segment:
    """A paragraph, cell or title. A tab or a line break that its author typed is a character of a span."""

    parts: tuple[Part, ...]

    @classmethod
    def of(cls, parts: Iterable[Part]) -> Self:
        """Build a segment with no empty span, and no two neighbouring spans in one style."""
        merged: list[Part] = []
        filled = (part for part in parts if isinstance(part, Fixed) or part.text)
        for style, group in groupby(filled, key=lambda part: part.style if isinstance(part, Span) else None):
            if style is None:
                merged += group
            else:
                merged.append(Span("".join(part.text for part in group if isinstance(part, Span)), style))
        return cls(tuple(merged))

    @classmethod
    def from_json(cls, parts: list[dict[str, Any]]) -> Self:
        return cls(tuple(Fixed(**part) if "key" in part else Span(**part) for part in parts))

    def to_json(self) -> list[dict[str, Any]]:
        return [asdict(part) for part in self.parts]

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.parts if isinstance(part, Span))

    @property
    def has_words(self) -> bool:
        return any(map(str.isalpha, self.text))
