"""Giving each run of a set paragraph its exact place on the page."""

from dataclasses import dataclass

from formats.pdf.content.marks import ASCENT, DESCENT, Paint
from formats.pdf.geometry import Box
from formats.pdf.layout.model import UNSPACED, Anchor, Inline
from formats.pdf.typeset.fitting import SetLine, SetParagraph
from formats.pdf.typeset.shaping import Run

WIDEST_STRETCH = 1.1  # ems added to a space; a looser line is left ragged
WIDEST_TRACKING = 0.3  # ems added between two Chinese or Japanese characters


@dataclass(frozen=True)
class Placed:
    item: Run | Inline
    angle: float
    x: float
    baseline: float
    width: float
    size: float  # the font size of a run; that of the paragraph for an object
    scale: float
    squeeze: float
    stretch: list[float]  # in points, after each glyph of a run

    @property
    def box(self) -> Box:
        top, bottom = self.baseline - ASCENT * self.size, self.baseline + DESCENT * self.size
        return Box(self.x, top, self.x + self.width, bottom)

    @property
    def shade(self) -> Paint | None:
        return self.item.shade if isinstance(self.item, Inline) else self.item.style.shade

    @property
    def anchors(self) -> tuple[Anchor, ...]:
        return self.item.anchors if isinstance(self.item, Inline) else self.item.style.anchors


def place(paragraph: SetParagraph) -> list[list[Placed]]:
    """Line by line, and each from the side where it is read, which is the order that viewers copy in."""
    lines = [_place_line(paragraph, line) for line in paragraph.lines]
    source = paragraph.setting.paragraph
    if (marker := source.lines[0].marker) and lines[0]:
        measure, width = paragraph.measure, marker.box.width * paragraph.scale
        start, end = lines[0][0].x, lines[0][-1].box.x1
        reach = measure.marker_gap + (width if measure.align == "centre" else marker.box.width)
        on_right = measure.right_to_left and (measure.align != "left")
        x = end + reach - width if on_right else start - reach
        baseline, scale = paragraph.lines[0].baseline, paragraph.scale
        placed = Placed(marker, source.angle, x, baseline, width, paragraph.size, scale, 1, [])
        lines[0].insert(len(lines[0]) if on_right else 0, placed)
    return [line[::-1] if paragraph.measure.right_to_left else line for line in lines if line]


def _place_line(paragraph: SetParagraph, line: SetLine) -> list[Placed]:
    text, measure, squeeze = paragraph.setting.text, paragraph.measure, paragraph.squeeze
    items = text.line(line.start, line.stop.end, line.stop.hyphen)
    widths = [
        item.box.width * paragraph.scale * squeeze
        if isinstance(item, Inline)
        else sum(glyph.advance for glyph in item.glyphs) * item.style.scale * paragraph.size * squeeze
        for item in items
    ]
    spare = line.right - line.left - sum(widths)
    gaps = _gaps(items)
    count = sum(map(sum, gaps))
    last = line is paragraph.lines[-1] and not paragraph.setting.runs_on
    ended = last or text.string[line.stop.end : line.stop.following] == "\n"
    extra = 0.0
    spaced = text.string.count(" ", line.start, line.stop.end) >= count
    widest = (WIDEST_STRETCH if spaced else WIDEST_TRACKING) * paragraph.size
    if measure.align == "justify" and count and not ended and spare / count < widest:
        extra, spare = spare / count, 0.0
    shares = {"left": 0, "centre": 0.5, "right": 1, "justify": int(measure.right_to_left)}
    x = line.left + spare * shares[measure.align]
    placed = []
    for item, width, stretchy in zip(items, widths, gaps, strict=True):
        stretch = [extra * gap for gap in stretchy]
        size = paragraph.size * (item.style.scale if isinstance(item, Run) else 1)
        angle, width = paragraph.setting.paragraph.angle, width + sum(stretch)
        placed.append(Placed(item, angle, x, line.baseline, width, size, paragraph.scale, squeeze, stretch))
        x += width
    return placed


def _gaps(items: list[Run | Inline]) -> list[list[bool]]:
    """For each glyph, whether justifying may add room after it."""
    gaps = [
        [_stretches(item.text[glyph.cluster]) for glyph in item.glyphs] if isinstance(item, Run) else []
        for item in items
    ]
    if gaps and gaps[-1]:
        gaps[-1][-1] = False
    return gaps


def _stretches(character: str) -> bool:
    return character == " " or (character >= "\u2e80" and bool(UNSPACED.match(character)))
