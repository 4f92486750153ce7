"""Making a paragraph take as many lines in Word as it did on its page, though its font is another."""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from formats.export.word.fonts import NAMES
from formats.export.word.styles import half_points
from formats.ooxml.fitting.fonts import find_widths
from formats.ooxml.target import RIGHT_TO_LEFT
from formats.pdf.structure.model import Run

WIDE = r"\p{Han}\p{Hiragana}\p{Katakana}\u3000-\u303f\uff00-\uffef"
CLOSING = r"\p{Pe}\p{Pf}，。、；：！？"
# What is never broken, and the spaces after it.
UNIT = regex.compile(rf"((?:[（《“【]*[{WIDE}][{CLOSING}]*|[^\s{WIDE}-]*-+|[^\s{WIDE}-]+)?)(\s*)")
IS_WIDE = regex.compile(f"[{WIDE}]")
UNSPACED = regex.compile(r"\p{Thai}|://")  # These are meant to break where there is no space.
RAISED_SIZE = 0.65
JOINED_WIDTH = 0.92  # Arabic letters are narrower in a word than alone.
LONGEST_LABEL = 12  # words; prose does not shrink for the sake of one
SAFETY = 0.994
WIDEST_LETTERS = 115  # percent; any more is made up by spacing them
NARROWEST, WIDEST, SMALLEST = 0.6, 1.3, 0.6


class Fit(NamedTuple):
    stretch: float = 1  # of the letters' width
    tracking: float = 0  # points after each letter
    size: float = 1
    rise: float = 0  # points above the baseline


class Units:
    def __init__(self, runs: Sequence[Run]) -> None:
        self.widths: list[tuple[float, float]] = []  # without and with the spaces after
        self.letters = 0
        is_open = False
        for run in runs:
            font = run.font
            size = half_points(font.size) / 2 * (RAISED_SIZE if font.raised else 1)
            size *= JOINED_WIDTH if RIGHT_TO_LEFT.search(run.text) else 1
            measure = find_widths(NAMES[font.family], font.bold).of
            self.letters += len(run.text) or 1
            for word, spaces in [("x", "")] if run.image else UNIT.findall(run.text)[:-1]:
                wide = bool(IS_WIDE.search(word))
                width = run.image.width if run.image else size * (len(word) if wide else measure(word))
                if is_open and not wide:
                    width += self.widths.pop()[0]
                self.widths.append((width, width + size * measure(spaces)))
                is_open = not (spaces or wide or word.endswith("-"))
        self.total = sum(width for _, width in self.widths)

    def count_lines(self, rooms: Sequence[float], stretch: float) -> int:
        """The last room is that of all later lines."""
        lines, used, room = 1, 0.0, max(rooms[0], 1) * SAFETY / stretch
        for bare, spaced in self.widths:
            if used and used + bare > room:
                room = max(rooms[min(lines, len(rooms) - 1)], 1) * SAFETY / stretch
                lines, used = lines + 1, 0
            if bare > room > 0:
                lines += int(bare / room)
            used += spaced
        return lines


def fit_source(runs: Sequence[Run], rooms: Sequence[float], printed: float) -> Fit:
    """`rooms` has the width of each line that it may take, and `printed` is how long those were in all."""
    units = Units(runs)
    if not units.total:
        return Fit()
    ratio = printed / units.total
    percent = 100 if 0.93 < ratio < 1.12 else round(100 * min(max(ratio, NARROWEST), WIDEST))
    while percent < 100 * min(WIDEST, ratio + 0.02) and units.count_lines(rooms, percent / 100) < len(rooms):
        percent += 1
    while percent > 100 * NARROWEST and units.count_lines(rooms, percent / 100) > len(rooms):
        percent -= 1
    wording = "".join(run.text for run in runs)
    if RIGHT_TO_LEFT.search(wording):  # Its width is only a guess, and its letters are joined.
        return Fit(min(percent / 100, 1))
    letters = min(percent, 100 if IS_WIDE.search(wording) else WIDEST_LETTERS)
    return Fit(letters / 100, int(20 * (percent - letters) / 100 * units.total / units.letters) / 20)


def fit_translation(runs: Sequence[Run], rooms: Sequence[float], is_held: bool = True) -> Fit:
    """A label's words stay whole, and text that is held on its artwork takes no more lines than it had."""
    units, may_cut = Units(runs), any(UNSPACED.search(run.text) for run in runs)
    longest = 0 if may_cut else max((bare for bare, _ in units.widths), default=0)
    if not is_held and (longest * 0.8 * SMALLEST > max(rooms) or len(units.widths) > LONGEST_LABEL):
        return Fit()
    for step in range(round((1 - SMALLEST) / 0.04) + 1):
        size = 1 - 0.04 * step
        for stretch in (1, 0.9):
            scale = size * stretch * 1.02
            if longest * scale <= max(rooms) and (
                not is_held or units.count_lines(rooms, scale) * size <= len(rooms) + 0.01
            ):
                return Fit(stretch, size=size)
    return Fit(0.8, size=SMALLEST)
