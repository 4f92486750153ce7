"""Redrawing the words of a form field or a text box, in the look of those that it showed."""

from itertools import groupby

import pikepdf

from formats.pdf.content.interpreter import read_content
from formats.pdf.content.marks import Canvas, Glyph, Mark
from formats.pdf.content.removal import copy_form, without
from formats.pdf.document import Document
from formats.pdf.geometry import Box, Matrix, view_to_frame
from formats.pdf.layout.model import Align, Letters, Line, Paragraph, Style
from formats.pdf.objects import box_of, copy_of, inherited, numbers
from formats.pdf.typeset.fitting import STEPS, Setting, choose_step, set_stack
from formats.pdf.typeset.placing import place
from formats.pdf.typeset.room import Room
from formats.pdf.typeset.shaping import Text
from formats.pdf.writing.fonts import EmbeddedFonts
from formats.pdf.writing.painter import Painter

TO_VIEW: Matrix = (1, 0, 0, -1, 0, 0)
ALIGNMENTS: dict[object, Align] = {1: "centre", 2: "right"}
PADDING = 2.0  # points


def redraw(
    document: Document, annotation: pikepdf.Object, text: str, language: str, fonts: EmbeddedFonts
) -> None:
    """Where the file has no drawing of the words, viewers make their own."""
    looks = annotation.get("/AP")
    old = looks.get("/N") if isinstance(looks, pikepdf.Dictionary) else None
    if not isinstance(old, pikepdf.Stream) or not (bounds := box_of(old.get("/BBox"))):
        return
    canvas = Canvas.of(old, inherited(document.objects.Root.get("/AcroForm"), "/DR") or {})
    content = read_content(canvas, TO_VIEW, bounds.through(TO_VIEW), document.fonts, document.layers)
    if not (inked := [glyph for glyph in content.glyphs if glyph.text != " "]):
        return
    is_button = inherited(annotation, "/FT") == "/Btn"
    paragraph = _paragraph(
        inked, "centre" if is_button else ALIGNMENTS.get(inherited(annotation, "/Q"), "left")
    )
    first = inked[0]
    style = Style(first.font.traits.family, first.bold, first.italic, first.paint.fill, first.paint.opacity)
    settings = [Setting(paragraph, Text.of([Letters(text, style)], language, paragraph.size), 1.0, False)]
    step, room = choose_step(settings, [_room(paragraph, _text_area(annotation, bounds))])
    lines = place(set_stack(settings, room, STEPS[step])[0])
    kept, resources = without(document.objects, content.canvas, set[Mark](content.glyphs))
    added = Painter(resources, fonts, TO_VIEW).paint(lines)
    # Its pressed and hovered looks would show the source's words.
    annotation.AP = copy_of(annotation.AP, ("/D", "/R"))
    annotation.AP.N = copy_form(document.objects, old, kept + b"/Tx BMC\n" + added + b"EMC", resources)


def _paragraph(glyphs: list[Glyph], align: Align) -> Paragraph:
    level = (glyph for glyph in glyphs if glyph.angle == glyphs[0].angle)
    rows = groupby(sorted(level, key=lambda glyph: glyph.baseline), lambda glyph: round(glyph.baseline))
    return Paragraph([Line(list(row)) for _, row in rows], [], align)


def _text_area(annotation: pikepdf.Object, bounds: Box) -> Box:
    """A call-out's bounds take in its arrow."""
    left, bottom, right, top = insets if len(insets := numbers(annotation.get("/RD"))) == 4 else (0, 0, 0, 0)
    return Box(bounds.x0 + left, bounds.y0 + bottom, bounds.x1 - right, bounds.y1 - top).through(TO_VIEW)


def _room(paragraph: Paragraph, area: Box) -> Room:
    area = area.through(view_to_frame(paragraph.angle)).grown(-PADDING, -PADDING / 2)
    box = paragraph.box.clipped(area)
    left = 0 if paragraph.align == "left" else box.x0 - area.x0
    up, down = box.y0 - area.y0, area.y1 - box.y1
    centred = abs(up - down) < 0.5 * paragraph.size
    return Room(box, left, area.x1 - box.x1, up * centred, down, [], centred)
