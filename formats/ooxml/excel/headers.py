"""A sheet's printed header or footer: three sections of text in one string of codes."""

import re

from engine.text.segment import Fixed, Part, Segment, Span
from formats.ooxml.excel.strings import escape, unescape
from formats.ooxml.markup import Element
from formats.ooxml.target import Target

HEADERS = ("oddHeader", "oddFooter", "evenHeader", "evenFooter", "firstHeader", "firstFooter")
CODE = re.compile(
    r'(&(?:"[^"]*"|[0-9]+|K[0-9A-Fa-f]{2}[-+0-9A-Fa-f][0-9A-Fa-f]{3}|P[-+][0-9]+|.))', re.DOTALL
)
SECTION_STARTS = ("&L", "&C", "&R")
FIELDS = tuple("&" + letter for letter in "PNDTZFAG")
LONGEST = 255


class Section:
    def __init__(self, element: Element, siblings: list[Section], pieces: list[str]) -> None:
        self._element, self._siblings, self.coded = element, siblings, "".join(pieces)
        shown = [
            index for index, piece in enumerate(pieces) if not _is_code(piece) or piece.startswith(FIELDS)
        ]
        start, end = (shown[0], shown[-1] + 1) if shown else (0, 0)
        self._before, self._after = "".join(pieces[:start]), "".join(pieces[end:])
        self._codes = pieces[start:end]
        self.segment = Segment.of(
            Fixed(key) if _is_code(piece) else Span(piece.replace("&&", "&"))
            for key, piece in enumerate(self._codes)
        )

    def write(self, segment: Segment, target: Target) -> None:
        """A translation for which Excel has no room is left out."""
        coded = self._before
        for part in segment.parts:
            piece = self._encode(part)
            # A digit would run into the font size before it.
            coded += " " + piece if piece[:1].isdecimal() and re.search(r"&[0-9]+$", coded) else piece
        sections = [coded + self._after if other is self else other.coded for other in self._siblings]
        if len("".join(sections)) <= LONGEST:
            self.coded = coded + self._after
            self._element.text = escape("".join(sections))

    def _encode(self, part: Part) -> str:
        return part.text.replace("&", "&&") if isinstance(part, Span) else self._codes[part.key]


def read_sections(element: Element) -> list[Section]:
    groups: list[list[str]] = [[]]
    for piece in filter(None, CODE.split(unescape(element.text))):
        if piece in SECTION_STARTS:
            groups.append([])
        groups[-1].append(piece)
    sections: list[Section] = []
    sections += [Section(element, sections, pieces) for pieces in groups]
    return sections


def _is_code(piece: str) -> bool:
    return piece.startswith("&") and piece != "&&"
