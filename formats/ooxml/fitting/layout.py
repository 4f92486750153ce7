"""Breaking paragraphs into lines, to learn how much room they take. Lengths are in points."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from formats.ooxml.fitting.fonts import Widths

UNSPACED = "\u0e00-\u0e7f\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef"
TOKEN = re.compile(rf"([{UNSPACED}]|[^ \t\n{UNSPACED}-]*-?)([ \t]*)(\n?)")
LINE_HEIGHT = 1.2  # ems
TAB = " " * 8
TIGHTEST_SPACING = 0.85


class Shrink(NamedTuple):
    """Factors for the size of the letters and for the spacing of the lines."""

    font: float = 1.0
    spacing: float = 1.0


UNCHANGED = Shrink()


class Extent(NamedTuple):
    width: float
    height: float
    wraps: bool
    breaks_words: bool


@dataclass(slots=True)
class Word:
    width: float = 0.0
    size: float = 0.0
    space: float = 0.0  # after it
    ends_line: bool = False


@dataclass
class Block:
    """A paragraph, reduced to what decides its extent."""

    size: float  # of an empty line
    margin: float = 0.0
    indent: float = 0.0
    spacing: float = 1.0
    exact_line: float = 0.0
    gap: float = 0.0  # before and after
    fixed_line: float = 0.0  # Unlike the two above, these do not shrink with the letters.
    fixed_gap: float = 0.0
    line_height: float = LINE_HEIGHT
    words: list[Word] = field(default_factory=list)
    _is_in_word: bool = False

    def add(self, text: str, size: float, widths: Widths) -> None:
        for letters, spaces, line_break in filter(any, TOKEN.findall(text)):
            is_unspaced = len(letters) == 1 and bool(re.match(f"[{UNSPACED}]", letters))
            if not self._is_in_word or is_unspaced:
                self.words.append(Word())
            word = self.words[-1]
            word.width += widths.of(letters) * size
            word.size = max(word.size, size)
            word.space = widths[" "] * len(spaces.replace("\t", TAB)) * size
            word.ends_line = bool(line_break)
            self._is_in_word = not (spaces or line_break or is_unspaced or letters.endswith("-"))

    def lines(self, width: float, scale: float) -> Iterator[Extent]:
        """Each line's width and font size."""
        position, end, size, wraps = self.margin + self.indent, 0.0, 0.0, False
        for word in self.words:
            length = word.width * scale
            if size and position + length > width:
                yield Extent(end, size, True, False)
                position, size, wraps = self.margin, 0.0, True
            size = max(size, word.size * scale)
            if length and position + length > width:
                whole_lines, length = divmod(length, max(width - self.margin, size, 1))
                yield Extent(width, size * whole_lines, True, True)
            end = position + length
            position = end + word.space * scale
            if word.ends_line:
                yield Extent(end, size, wraps, False)
                position, end, size = self.margin, 0.0, 0.0
        yield Extent(end, size or self.size * scale, wraps, False)


def tightened(spacing: float, shrink: Shrink) -> float:
    return max(spacing * shrink.spacing, min(spacing, TIGHTEST_SPACING))


def measure(blocks: list[Block], width: float, shrink: Shrink = UNCHANGED) -> Extent:
    widest, height, wraps, breaks_words = 0.0, 0.0, False, False
    for index, block in enumerate(blocks):
        height += block.gap * shrink.font + block.fixed_gap if index else 0
        line_height = block.line_height * tightened(block.spacing, shrink)
        for line in block.lines(width, shrink.font):
            widest = max(widest, line.width)
            height += block.exact_line * shrink.font or max(block.fixed_line, line.height * line_height)
            wraps, breaks_words = wraps or line.wraps, breaks_words or line.breaks_words
    return Extent(widest, height, wraps, breaks_words)
