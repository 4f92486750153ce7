"""Where a line ends."""

import unicodedata
from bisect import bisect_right
from typing import Literal, NamedTuple

import regex

from formats.pdf.typeset.hyphenation import hyphen_places
from formats.pdf.typeset.shaping import Text

HYPHEN_WIDTH = 0.34  # ems
LOOSEST_SPACE = 0.65  # ems that justifying may add to each space before a word is broken instead
LOOSEST_RAG = 0.4  # of the line
LONG_WORD = regex.compile(r"[\p{Latin}\p{Cyrillic}\p{Greek}]{6,}")


Hyphenation = Literal["justified", "ragged", "never"]


class Break(NamedTuple):
    end: int  # of what is printed
    following: int  # where the next line starts
    hyphen: bool = False
    reluctant: bool = False  # hyphenated only because the word is longer than the line
    forced: bool = False  # in a word, where no rule allows it


def break_line(text: Text, start: int, width: float, hyphenation: Hyphenation) -> Break:
    """Take as much as fits in `width` ems."""
    string, offsets, breaks = text.string, text.offsets, text.breaks
    limit = max(start, bisect_right(offsets, offsets[start] + width + 1e-6) - 1)
    if (typed := string.find("\n", start, limit + 1)) >= 0:
        return Break(typed, typed + 1)
    while limit < len(string) and string[limit] == " ":
        limit += 1
    index = bisect_right(breaks, limit) - 1
    following = max(start, breaks[index] if index >= 0 else 0)
    end = start + len(string[start:following].rstrip(" "))
    if following == len(string):
        return Break(end, following)
    spare = width - (offsets[end] - offsets[start])
    allowed = (
        LOOSEST_SPACE * max(1, string.count(" ", start, end))
        if hyphenation == "justified"
        else LOOSEST_RAG * width
    )
    if (spare > allowed and hyphenation != "never") or end == start:
        room = offsets[start] + width - HYPHEN_WIDTH
        points = [at for at in _hyphenation_points(text, following, breaks[index + 1]) if offsets[at] <= room]
        if points:
            return Break(points[-1], points[-1], hyphen=True, reluctant=hyphenation == "never")
    if following > start:
        return Break(end, following)
    limit = max(limit, start + 1)
    while limit < len(string) and unicodedata.category(string[limit]).startswith("M"):
        limit += 1
    return Break(limit, limit, forced=True)


def _hyphenation_points(text: Text, start: int, end: int) -> list[int]:
    if regex.search(r"[/@_]|\w\.\w", text.string[start:end]):
        return []
    words = LONG_WORD.finditer(text.string, start, end)
    return [word.start() + at for word in words for at in hyphen_places(word[0], text.language)]
