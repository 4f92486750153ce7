"""Setting paragraphs one under another, as large as their room allows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from formats.export.slides.pieces import BELOW_BASELINE, Piece
from formats.ooxml.fitting.layout import LINE_HEIGHT, Block, Shrink, tightened
from formats.ooxml.fitting.steps import STEPS
from formats.pdf.geometry import Box
from formats.pdf.structure.model import Image

SAFETY = 0.995  # of a width, for programs round differently
TINY = 0.6


class Fit(NamedTuple):
    font: float = 1.0
    spacing: float = 1.0
    squeeze: float = 1.0  # of the width, by setting the letters closer


# The fonts that stand in for a page's own are often a little wider.
SAME_LINES = (
    *(Fit(squeeze=squeeze) for squeeze in (1, 0.98, 0.96)),
    *(Fit(percent / 100, squeeze=0.96) for percent in (96, 92, 88, 84, 80, 75, 70)),
)
ANY_LINES = tuple(Fit(*step) for step in (*STEPS, *(Shrink(font, 0.85) for font in (0.42, 0.35, 0.25))))


@dataclass
class Setting:
    piece: Piece
    fit: Fit
    top: float
    gap: float  # after the paragraph before
    pitch: float
    margin: float
    indent: float
    lines: int
    breaks_words: bool
    left: float
    right: float

    @property
    def bottom(self) -> float:
        return self.top + self.lines * self.pitch

    def end_of(self, count: int) -> tuple[float, float]:
        """The point on the baseline at which the first so many runs end."""
        piece, width = self.piece, self.right - self.left
        before, whole = (
            list(_indented(block, piece, self.margin, self.indent).lines(width * SAFETY, self.scale))
            for block in (piece.block(piece.runs[:count]), piece.measured)
        )
        slack = width - whole[min(len(before), len(whole)) - 1].width
        x = self.left + before[-1].width + slack * {"centre": 0.5, "right": 1}.get(piece.align, 0)
        return x, self.top + len(before) * self.pitch - BELOW_BASELINE * piece.size * self.fit.font

    @property
    def scale(self) -> float:
        return self.fit.font * self.fit.squeeze

    def formulas(self) -> Iterator[tuple[Image, Box]]:
        """Each in the gap that was left for it."""
        for count, run in enumerate(self.piece.runs, 1):
            if image := run.image:
                end, baseline = self.end_of(count)
                foot = baseline + image.depth * self.scale
                yield image, Box(end - image.width * self.scale, foot - image.height * self.scale, end, foot)


def fit_text(pieces: Sequence[Piece], rooms: Sequence[Box], may_rise: bool = False) -> list[Setting]:
    """The first room that takes the text at its largest. Text that is not translated keeps its lines.

    If it may rise, as in a cell, it also uses the room above it.
    """
    if not any(piece.is_translated for piece in pieces):
        for fit in SAME_LINES:
            settings = _stack(pieces, rooms[0], fit, keeps_pitch=True)
            has_same_lines = all(one.lines <= len(one.piece.lines) for one in settings)
            if has_same_lines and _fits(_risen(settings, rooms[0]) if may_rise else settings, rooms[0]):
                return settings
    for fit in ANY_LINES:
        for room in rooms:
            settings = _stack(pieces, room, fit, keeps_pitch=False)
            if _fits(_risen(settings, room) if may_rise else settings, room):
                return settings
    return settings


def _risen(settings: list[Setting], room: Box) -> list[Setting]:
    """Text that runs out at the bottom is moved to the middle."""
    above, over = settings[0].top - room.y0, settings[-1].bottom - room.y1
    for setting in settings if over > 0 else ():
        setting.top -= min(above, (above + over) / 2)
    return settings


def _fits(settings: list[Setting], room: Box) -> bool:
    return settings[-1].bottom <= room.y1 + 0.01 and not any(one.breaks_words for one in settings)


def _stack(pieces: Sequence[Piece], room: Box, fit: Fit, keeps_pitch: bool) -> list[Setting]:
    """A paragraph starts where it did, unless those above it have grown."""
    settings: list[Setting] = []
    for piece in pieces:
        margin, indent = piece.indents(room.x0, room.x1)
        block = _indented(piece.measured, piece, margin, indent)
        extents = list(block.lines(room.width * SAFETY, fit.font * fit.squeeze))
        breaks_words = any(extent.breaks_words for extent in extents)
        lines = len(extents) + breaks_words
        above = settings[-1] if settings else None
        pitch = min(piece.pitch, max(piece.size, room.height / len(piece.lines)))  # A row may be tight.
        if not keeps_pitch:
            single = LINE_HEIGHT * piece.size
            pitch = tightened(pitch / single, Shrink(fit.font, fit.spacing)) * single * fit.font
        # Lines stay on their baselines, where there is room above.
        top = piece.baseline + BELOW_BASELINE * piece.size * fit.font - pitch
        top = top if lines <= len(piece.lines) else min(top, piece.top)
        earliest = above.bottom + max(0, piece.top - above.piece.bottom) * fit.font**2 if above else room.y0
        if lines == 1 and top < earliest:  # Lone lines may be closer than a slide's own spacing.
            pitch = max(0.85 * piece.size * fit.font, pitch - (earliest - top))
        top = max(top, earliest)
        gap = top - above.bottom if above else 0
        settings.append(
            Setting(piece, fit, top, gap, pitch, margin, indent, lines, breaks_words, room.x0, room.x1)
        )
    return settings


def _indented(block: Block, piece: Piece, margin: float, indent: float) -> Block:
    """A marker fills the hanging indent, and pushes the text on if it is wider."""
    if piece.text.marker:
        indent = max(0, indent + piece.marker_width + 0.1 * piece.size)
    return replace(block, margin=margin, indent=indent)
