"""A segment as one string, which is easier to cut and search than a list of parts."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple, Self

import regex

from engine.text.segment import Fixed, Part, Segment, Span

OBJECT = "\ufffc"
Mark = int | Fixed


@dataclass(frozen=True)
class StyledText:
    text: str  # with OBJECT standing for each fixed object
    marks: list[Mark]  # for each character, its style or the object

    @classmethod
    def of(cls, segment: Segment) -> Self:
        text = "".join(part.text if isinstance(part, Span) else OBJECT for part in segment.parts)
        marks: list[Mark] = []
        for part in segment.parts:
            marks += [part.style] * len(part.text) if isinstance(part, Span) else [part]
        return cls(text, marks)

    @classmethod
    def plain(cls, text: str, mark: Mark) -> Self:
        return cls(text, [mark] * len(text))

    def __getitem__(self, where: slice) -> Self:
        return type(self)(self.text[where], self.marks[where])

    def __add__(self, other: StyledText) -> Self:
        return type(self)(self.text + other.text, self.marks + other.marks)

    def style_at(self, place: int) -> int:
        """That of the character, or else of the nearest one after or before it."""
        if place < len(self.marks) and isinstance(mark := self.marks[place], int):
            return mark
        nearby = (*self.marks[place:], *reversed(self.marks[:place]))
        return next((mark for mark in nearby if isinstance(mark, int)), 0)

    def edited(self, edits: Iterable[Edit]) -> StyledText:
        """An edit that starts inside an earlier one follows it."""
        text, marks, done = "", list[Mark](), 0
        for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
            text += self.text[done:start] + new.text
            marks += self.marks[done:start] + new.marks
            done = max(done, end)
        return StyledText(text + self.text[done:], marks + self.marks[done:]) if text or done else self

    def sub(self, pattern: regex.Pattern[str], new: str | Callable[[str], str]) -> StyledText:
        """Each replacement takes the style of what it replaces. The pattern must match no object."""
        edits = [
            Edit(*old.span(), self.plain(new(old[0]) if callable(new) else new, self.style_at(old.start())))
            for old in pattern.finditer(self.text)
        ]
        return self.edited(edits)

    def parts(self) -> list[Part]:
        parts: list[Part] = []
        start = 0
        for mark, run in groupby(self.marks):
            end = start + len(list(run))
            parts.append(mark if isinstance(mark, Fixed) else Span(self.text[start:end], mark))
            start = end
        return parts


class Edit(NamedTuple):
    start: int
    end: int
    new: StyledText
