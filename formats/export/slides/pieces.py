"""A paragraph as a slide holds it: its words, and the measures that it had on the page."""

from collections.abc import Iterable
from functools import cached_property

from formats.export.word.fonts import NAMES
from formats.ooxml.fitting.fonts import Widths, find_widths
from formats.ooxml.fitting.layout import LINE_HEIGHT, Block
from formats.ooxml.target import is_right_to_left
from formats.pdf.content.marks import DESCENT
from formats.pdf.geometry import Box, view_to_frame
from formats.pdf.layout.model import Align
from formats.pdf.structure.model import Font, Run, Text

BELOW_BASELINE = 0.2  # ems of a slide's line
RAISED_SIZE = 2 / 3
BLANK = "\u00a0"
MIRRORED: dict[Align, Align] = {"left": "right", "right": "left"}


class Piece:
    """Lengths are in points, in the frame of the text's angle."""

    def __init__(self, text: Text, translated: bool) -> None:
        self.text, self.size = text, text.font.size
        self.is_translated = translated and text.original is not None
        runs = text.runs if translated or text.original is None else text.original
        tab = next((index for index, run in enumerate(runs) if run.text == "\t"), len(runs))
        runs, number = runs[:tab], runs[tab + 1 :]
        self.runs = [_with_blank(run) if run.image else run for run in runs if run.text or run.image]
        self.words = "".join(run.text for run in self.runs)
        self.pictures = [run.image for run in self.runs if run.image]
        self.lines = text.lines or [text.box.through(view_to_frame(text.angle))]
        self.box = Box.around(self.lines)
        self.outer = Box.around([self.box, text.box]) if not text.angle else self.box
        # Programs disagree on where a tab stops, so the page number after a leader is set apart.
        self.number = Piece(_number(text, number), translated=False) if number else None
        if self.number:
            self.outer = self.box._replace(x0=self.outer.x0)
        if text.marker and text.angle:
            self.outer = self.box._replace(x0=self.box.x0 - 1.2 * self.size)
        self.pitch = text.pitch if len(self.lines) > 1 and text.pitch > 0 else LINE_HEIGHT * self.size
        self.baseline = self.lines[0].y1 - DESCENT * self.size
        self.bottom = self.baseline + (len(self.lines) - 1) * self.pitch + BELOW_BASELINE * self.size
        self.right_to_left = is_right_to_left(self.words) if self.is_translated else text.right_to_left

    @property
    def is_drawn(self) -> bool:
        """Each of its lines is one picture."""
        return len(self.pictures) == len(self.lines) and not (self.words.strip() or self.text.marker)

    @property
    def top(self) -> float:
        """A slide puts a line's leading above it."""
        return self.baseline + BELOW_BASELINE * self.size - self.pitch

    @cached_property
    def align(self) -> Align:
        """Formulas are placed by measure, which justified lines would upset."""
        align = self.text.align
        if align == "justify" and (len(self.lines) == 1 or self.pictures):
            align = "right" if self.text.right_to_left else "left"
        is_turned = self.right_to_left != self.text.right_to_left and (
            len(self.lines) > 1 or self.text.marker
        )
        return MIRRORED.get(align, align) if is_turned else align

    @property
    def hangs(self) -> bool:
        """Whether its lines start at a margin, in the direction in which the source is read."""
        return self.text.align in ("justify", "right" if self.text.right_to_left else "left")

    @property
    def marker_font(self) -> Font:
        return self.text.font._replace(raised=int(self.text.role == "footnote"))

    @property
    def marker_width(self) -> float:
        font = self.marker_font
        return widths_of(font).of(self.text.marker) * font.size * (RAISED_SIZE if font.raised else 1)

    def indents(self, left: float, right: float) -> tuple[float, float]:
        """The margin at the side where lines start, and the first line's indent from it."""
        if not self.hangs:
            hang = self.size if self.text.marker else 0
            return hang, -hang

        def start(box: Box) -> float:
            return max(0, right - box.x1 if self.text.right_to_left else box.x0 - left)

        first = start(self.lines[0])
        if self.text.marker:
            return first, start(self.outer) - first
        margin = min(map(start, self.lines[1:]), default=first)
        return margin, first - margin

    def block(self, runs: Iterable[Run]) -> Block:
        block = Block(self.size)
        for run in runs:
            size = run.font.size * (RAISED_SIZE if run.font.raised else 1)
            block.add(run.text.replace("\t", " "), size, widths_of(run.font))
        return block

    @cached_property
    def measured(self) -> Block:
        return self.block(self.runs)

    @cached_property
    def length(self) -> float:
        """On one line."""
        words = self.measured.words
        return sum(word.width + word.space for word in words) - (words[-1].space if words else 0)


def widths_of(font: Font) -> Widths:
    return find_widths(NAMES[font.family], font.bold)


def _number(entry: Text, runs: list[Run]) -> Text:
    width = sum(widths_of(run.font).of(run.text) * run.font.size for run in runs)
    box = entry.lines[-1]._replace(x0=entry.box.x1 - width, x1=entry.box.x1)
    return Text(box, runs[0].font, runs, align="right", lines=[box])


def _with_blank(run: Run) -> Run:
    """A slide has no pictures in its lines, so a formula is laid over a gap."""
    width = run.image.width if run.image else 0
    return run._replace(text=BLANK * max(1, round(width / (widths_of(run.font)[BLANK] * run.font.size))))
