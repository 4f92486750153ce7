"""A segment as one string, which is easier to cut and search than a list of parts."""

from dataclasses import dataclass
from itertools import groupby
from typing import Self

from engine.text.segment import Fixed, Part, Segment, Span

OBJECT = "\ufffc"


@dataclass(frozen=True)
class StyledText:
    text: str  # with OBJECT standing for each fixed object
    marks: list[int | Fixed]  # for each character, its style or the object

    @classmethod
    def of(cls, segment: Segment) -> Self:
        text = "".join(part.text if isinstance(part, Span) else OBJECT for part in segment.parts)
        marks: list[int | Fixed] = []
        for part in segment.parts:
            marks += [part.style] * len(part.text) if isinstance(part, Span) else [part]
        return cls(text, marks)

    def __getitem__(self, where: slice) -> Self:
        return type(self)(self.text[where], self.marks[where])

    def parts(self) -> list[Part]:
        parts: list[Part] = []
        start = 0
        for mark, run in groupby(self.marks):
            end = start + len(list(run))
            parts.append(mark if isinstance(mark, Fixed) else Span(self.text[start:end], mark))
            start = end
        return parts
