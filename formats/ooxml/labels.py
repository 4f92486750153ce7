"""Text that has no runs: a chart's category, a picture's description, the word in "Chapter 1"."""

import re

from engine.text.segment import Fixed, Part, Segment, Span
from formats.ooxml.markup import Element, name_of, storable
from formats.ooxml.target import Target

LIST_NUMBERS = re.compile(r"(%[1-9](?:[.\-]%[1-9])*)")
FILE_OR_ADDRESS = re.compile(r"^\w+://|^[A-Za-z]:\\|\.(bmp|emf|gif|jpe?g|png|svg|tiff?|wmf)$", re.IGNORECASE)


class Label:
    """An element's text, or one of its attributes."""

    def __init__(self, element: Element, attribute: str | None) -> None:
        self._element, self._attribute = element, attribute
        text = (element.get(attribute) if attribute else element.text) or ""
        if attribute and FILE_OR_ADDRESS.search(text):
            text = ""
        pieces = LIST_NUMBERS.split(text) if name_of(element) == "lvlText" else [text]
        self._numbers = pieces[1::2]
        parts: list[Part] = [Fixed(at // 2) if at % 2 else Span(piece) for at, piece in enumerate(pieces)]
        self.segment = Segment.of(parts)

    def write(self, segment: Segment, target: Target) -> None:
        pieces = (part.text if isinstance(part, Span) else self._numbers[part.key] for part in segment.parts)
        text = storable("".join(pieces))
        if self._attribute:
            self._element.set(self._attribute, text)
        else:
            self._element.text = text
