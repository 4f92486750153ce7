"""Lines into paragraphs in reading order, whether a PDF's operators or OCR gave them."""

from functools import partial

from formats.pdf.geometry import Box, view_to_frame
from formats.pdf.layout.alignment import set_alignments
from formats.pdf.layout.formulas import FontUse
from formats.pdf.layout.model import Line, Paragraph
from formats.pdf.layout.order import in_reading_order
from formats.pdf.layout.paragraphs import find_paragraphs
from formats.pdf.layout.surface import TEXT, Surface
from formats.pdf.layout.words import read_line


def arrange(
    lines: dict[float, list[Line]], page: int, view: Box, surface: Surface, use: FontUse
) -> list[Paragraph]:
    """`lines` are by angle."""
    read = partial(read_line, page=page, use=use)
    for line in (line for found in lines.values() for line in found):
        read(line)
        _mark_line(surface, line)
    paragraphs: list[Paragraph] = []
    for angle, found in sorted(lines.items(), key=lambda entry: -len(entry[1])):
        grouped = find_paragraphs(found, surface, read)
        set_alignments(grouped, view.through(view_to_frame(angle)), surface)
        paragraphs += in_reading_order(grouped)
    return paragraphs


def _mark_line(surface: Surface, line: Line) -> None:
    if not line.is_watermark:
        surface.mark(line.angle, line.outer, TEXT)
    if line.kept:
        for glyph in line.glyphs:
            surface.mark(line.angle, glyph.ink, TEXT)
