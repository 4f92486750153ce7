"""Pictures of a page, or of parts of it, with chosen marks left out."""

from collections.abc import Iterable
from io import BytesIO

import pikepdf
import pymupdf
from PIL import Image, ImageDraw

from formats.pdf.content.marks import Mark
from formats.pdf.content.removal import without as without_marks
from formats.pdf.document import Document
from formats.pdf.geometry import Box, invert, multiply
from formats.pdf.layout.model import Page
from formats.pdf.objects import annotations

MOST_PIXELS = 25e6
PAGE_KEYS = ("/MediaBox", "/CropBox", "/Rotate", "/UserUnit", "/Group")
ANNOTATION_KEYS = ("/Rect", "/AP", "/AS", "/F")
AS_STAMP = {"/Subtype": pikepdf.Name.Stamp}  # Only an annotation's look is wanted.


class Drawing:
    def __init__(self, document: Document, page: Page, without: Iterable[Mark] = ()) -> None:
        marks, scan = set(without), page.scan
        self._view, self._scan = page.view, scan
        self._typed: pymupdf.DisplayList | None = None
        if scan:
            self._patches = scan.patches(marks)
            self._bare = Image.fromarray(scan.without(marks))
            marks |= scan.operators_of(marks)
        if not (scan and scan.is_whole):
            self._typed = _copy_page(document, page, marks)[0].get_displaylist()

    def picture(self, box: Box | None = None, dpi: float = 150) -> Image.Image:
        """`box` is in the page's view."""
        box = box or self._view
        box = box._replace(x1=max(box.x1, box.x0 + 1), y1=max(box.y1, box.y0 + 1))
        scale = min(dpi / 72, (MOST_PIXELS / (box.width * box.height)) ** 0.5)
        if not self._typed:
            size = max(1, round(box.width * scale)), max(1, round(box.height * scale))
            return self._from_scan(self._bare, box, size).convert("RGB")
        drawn = self._typed.get_pixmap(pymupdf.Matrix(scale, scale), pymupdf.csRGB, False, pymupdf.Rect(box))
        image = Image.frombytes("RGB", (drawn.w, drawn.h), drawn.samples)
        if self._scan and self._patches:
            mask = Image.new("L", self._bare.size)
            for patch in self._patches:
                ImageDraw.Draw(mask).rectangle(patch, fill=255)
            image.paste(
                self._from_scan(self._bare, box, image.size), mask=self._from_scan(mask, box, image.size)
            )
        return image

    def _from_scan(self, pixels: Image.Image, box: Box, size: tuple[int, int]) -> Image.Image:
        assert self._scan
        to_view = (box.width / size[0], 0, 0, box.height / size[1], box.x0, box.y0)
        a, b, c, d, e, f = multiply(to_view, invert(self._scan.to_view))
        within = Box(e, f, e + a * size[0], f + d * size[1]).clipped(Box(0, 0, *pixels.size))
        if self._scan.is_whole and min(within.width, within.height) > 0:  # Only resizing averages pixels.
            return pixels.resize(size, Image.Resampling.HAMMING, within)
        return pixels.transform(size, Image.Transform.AFFINE, (a, c, e, b, d, f), Image.Resampling.BILINEAR)


def _copy_page(document: Document, page: Page, marks: set[Mark]) -> pymupdf.Document:
    objects, source = document.objects, document.pages[page.index].obj
    kept, resources = without_marks(objects, page.content.canvas, marks)
    entries = pikepdf.Dictionary({key: source[key] for key in PAGE_KEYS if key in source})
    entries.Resources = resources
    entries.Annots = [
        pikepdf.Dictionary({key: shown[key] for key in ANNOTATION_KEYS if key in shown} | AS_STAMP)
        for _, shown in annotations(source)
        if _has_look(shown)
    ]
    entries.Layers = objects.Root.get("/OCProperties", pikepdf.Dictionary())
    with pikepdf.new() as single:
        copied, target = single.copy_foreign(objects.make_indirect(entries)), single.add_blank_page().obj
        single.Root.OCProperties = copied.Layers
        for key, value in copied.items():
            target[key] = value
        target.Contents = single.make_stream(kept)
        single.save(file := BytesIO(), compress_streams=False)
    return pymupdf.open("pdf", file)


def _has_look(annotation: pikepdf.Object) -> bool:
    """An empty tick box may have none, and MuPDF would make up a stamp for it."""
    looks = annotation.get("/AP")
    look = looks.get("/N") if isinstance(looks, pikepdf.Dictionary) else None
    if isinstance(look, pikepdf.Dictionary):
        look = look.get(str(annotation.get("/AS", "/Off")))
    return isinstance(look, pikepdf.Stream)
