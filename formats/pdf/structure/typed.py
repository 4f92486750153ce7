"""What was typed into a form's fields or onto a page. It lies in annotations, outside the page's content."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby

import pikepdf

from formats.base import Passage
from formats.pdf.content.interpreter import read_content
from formats.pdf.content.marks import Canvas, Glyph, Mark
from formats.pdf.content.removal import copy_form, without
from formats.pdf.document import Document
from formats.pdf.geometry import Box, frame_to_view, matrix_of, multiply
from formats.pdf.labels import PASSWORD, find_labels
from formats.pdf.layout.model import Line, Page
from formats.pdf.objects import annotations, box_of, inherited, numbers
from formats.pdf.structure.colours import Colours
from formats.pdf.structure.model import Font, Run, Text
from formats.pdf.structure.view import View

UNSEEN = 2 | 32  # an annotation's flags
USUAL_SIZE = 10  # points, where the file leaves the drawing of a value to the viewer
TICK = "✓"


class Typed:
    def __init__(
        self, document: Document, chosen: list[int], passages: Sequence[Passage], pictures: bool
    ) -> None:
        self._document, self._pictures, self._colours = document, pictures, Colours(document)
        translations = {one.place["label"]: one.segment.text for one in passages if "label" in one.place}
        self._wordings = {  # by the annotation's name: its words, and their translation
            name.rpartition(" ")[0]: (label.text, translations.get(name))
            for name, label in find_labels(document, document.page_objects(chosen)).items()
            if label.shown_by is not None
        }

    def take(self, page: Page, view: View) -> Iterator[Text]:
        """The annotations lose these words, so that the page's pictures do not show them too."""
        for at, annotation in annotations(self._document.pages[page.index].obj):
            area, kind = box_of(annotation.get("/Rect")), inherited(annotation, "/FT")
            is_typed = annotation.get("/Subtype") == "/FreeText" or kind in ("/Tx", "/Ch")
            is_ticked = kind == "/Btn" and annotation.get("/AS", "/Off") != "/Off"
            if not (is_typed or is_ticked) or not _is_shown(annotation):
                continue
            if not area or min(area.width, area.height) <= 0:
                continue
            lines = self._take_lines(annotation, area, page)
            if is_ticked and not lines and self._pictures:  # Its tick is a drawing, and stays one.
                continue
            value = TICK if is_ticked else "\n".join(line.characters for line in lines) or _value(annotation)
            words, translation = self._wordings.get(f"annotation {page.index} {at}", (value, None))
            if words.strip():
                text = self._text(lines, area.through(page.to_view), view)
                text.runs = [Run((translation or words).strip(), text.font)]
                text.original = [Run(words.strip(), text.font)] if translation else None
                yield text

    def _take_lines(self, annotation: pikepdf.Dictionary, area: Box, page: Page) -> list[Line]:
        document, looks, glyphs = self._document, annotation.get("/AP"), list[Glyph]()
        form = looks.get("/N") if isinstance(looks, pikepdf.Dictionary) else None
        if isinstance(form, pikepdf.Dictionary):  # of a box's states
            form = form.get(str(annotation.get("/AS", "/Off")))
        if isinstance(form, pikepdf.Stream) and (bounds := box_of(form.get("/BBox"))):
            with suppress(pikepdf.PdfError, ArithmeticError, TypeError, ValueError):  # It stays a picture.
                own = matrix_of(numbers(form.get("/Matrix")) or (1, 0, 0, 1, 0, 0))
                bounds = bounds.through(own)
                across, down = area.width / bounds.width, area.height / bounds.height
                placed = (across, 0, 0, down, area.x0 - across * bounds.x0, area.y0 - down * bounds.y0)
                canvas = Canvas.of(form, inherited(document.objects.Root.get("/AcroForm"), "/DR") or {})
                to_view = multiply(multiply(own, placed), page.to_view)
                glyphs = read_content(canvas, to_view, page.view, document.fonts, document.layers).glyphs
                bare = copy_form(
                    document.objects, form, *without(document.objects, canvas, set[Mark](glyphs))
                )
                annotation.AP = pikepdf.Dictionary(N=bare)
        level = sorted((one for one in glyphs if one.angle == glyphs[0].angle), key=lambda one: one.baseline)
        return [Line(list(row)) for _, row in groupby(level, lambda glyph: round(glyph.baseline))]

    def _text(self, lines: list[Line], area: Box, view: View) -> Text:
        if not lines:
            box = area.through(multiply(view.frame(0), frame_to_view(-view.turn)))
            return Text(box, Font("sans", max(1, min(USUAL_SIZE, round(box.height, 1)))))
        first = lines[0].glyphs[0]
        angle, size = (first.angle - view.turn) % 360, max(0.5, round(first.size * view.scale, 1))
        boxes = [line.box.through(view.frame(first.angle)) for line in lines]
        return Text(
            Box.around(boxes).through(frame_to_view(angle)),
            Font(first.font.traits.family, size, first.bold, first.italic, self._colours[first.paint.fill]),
            lines=boxes,
            pitch=(boxes[-1].y0 - boxes[0].y0) / max(1, len(boxes) - 1),
            angle=angle,
            right_to_left=lines[0].right_to_left,
        )


def _is_shown(annotation: pikepdf.Dictionary) -> bool:
    flags = ((annotation.get("/F"), UNSEEN), (inherited(annotation, "/Ff"), PASSWORD))
    return not any(isinstance(value, int) and value & mask for value, mask in flags)


def _value(annotation: pikepdf.Dictionary) -> str:
    return str(value) if isinstance(value := inherited(annotation, "/V"), pikepdf.String) else ""
