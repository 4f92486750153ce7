"""A page as it is read, and pictures of it. A sideways page is turned upright, and a poster reduced."""

from collections import Counter
from functools import cached_property

from PIL import Image as Pillow

from formats.pdf.document import Document
from formats.pdf.drawing import Drawing
from formats.pdf.geometry import Box, Matrix, frame_to_view, invert, multiply, view_to_frame
from formats.pdf.layout.model import Page
from formats.pdf.structure.artwork import encode
from formats.pdf.structure.model import Image

FIGURE_DPI, FORMULA_DPI = 200, 300
MOSTLY = 0.8
LARGEST = 1584  # points: Word has no larger page


class View:
    def __init__(self, document: Document, page: Page, pictures: bool) -> None:
        self._document, self._page, self._pictures = document, page, pictures
        self.turn = _find_turn(page)
        turned = page.view.through(view_to_frame(self.turn))
        self.scale = scale = min(1, LARGEST / max(turned.width, turned.height))
        self._matrix = multiply(
            view_to_frame(self.turn), (scale, 0, 0, scale, -scale * turned.x0, -scale * turned.y0)
        )
        self.box = page.view.through(self._matrix)
        self.pictures = [picture.box.through(self._matrix) for picture in page.content.pictures]

    def frame(self, angle: float) -> Matrix:
        """From the page's frame at this angle to the same frame of the turned page."""
        return multiply(multiply(frame_to_view(angle), self._matrix), view_to_frame(angle - self.turn))

    def bare(self, dpi: float) -> Pillow.Image:
        return self._draw(self._bare, self.box, dpi)

    def figure(self, box: Box) -> Image | None:
        return encode(self._draw(self._bare, box, FIGURE_DPI), box) if self._pictures else None

    def formula(self, box: Box) -> Image | None:
        return encode(self._draw(self._whole, box, FORMULA_DPI), box) if self._pictures else None

    def _draw(self, drawing: Drawing, box: Box, dpi: float) -> Pillow.Image:
        picture = drawing.picture(box.clipped(self.box).through(invert(self._matrix)), dpi * self.scale)
        return picture.rotate(self.turn, expand=True) if self.turn else picture

    @cached_property
    def _bare(self) -> Drawing:
        page = self._page
        marks = [mark for paragraph in page.paragraphs if paragraph.pieces for mark in paragraph.marks]
        return Drawing(self._document, page, [*marks, *page.leaders, *page.replaced])

    @cached_property
    def _whole(self) -> Drawing:
        return Drawing(self._document, self._page)


def _find_turn(page: Page) -> float:
    lengths: Counter[float] = Counter()
    for paragraph in page.paragraphs:
        angle = 0 if paragraph.is_vertical or paragraph.angle % 90 else paragraph.angle
        lengths[angle] += sum(len(line.glyphs) for line in paragraph.lines)
    return next(
        (angle for angle, length in lengths.items() if length > max(100, MOSTLY * lengths.total())), 0
    )
