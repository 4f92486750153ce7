"""Pictures of a page, or of parts of it, with chosen marks left out."""

from collections.abc import Iterable
from io import BytesIO

import pikepdf
import pymupdf
from PIL import Image

from formats.pdf.content.marks import Mark
from formats.pdf.content.removal import without as without_marks
from formats.pdf.document import Document
from formats.pdf.geometry import Box
from formats.pdf.layout.model import Page
from formats.pdf.objects import annotations

MOST_PIXELS = 25e6
PAGE_KEYS = ("/MediaBox", "/CropBox", "/Rotate", "/UserUnit", "/Group")
ANNOTATION_KEYS = ("/Subtype", "/Rect", "/AP", "/AS", "/F")


class Drawing:
    def __init__(self, document: Document, page: Page, without: Iterable[Mark] = ()) -> None:
        self._view = page.view
        self._typed = _copy_page(document, page, set(without))[0].get_displaylist()

    def picture(self, box: Box | None = None, dpi: float = 150) -> Image.Image:
        """`box` is in the page's view."""
        box = box or self._view
        box = box._replace(x1=max(box.x1, box.x0 + 1), y1=max(box.y1, box.y0 + 1))
        scale = min(dpi / 72, (MOST_PIXELS / (box.width * box.height)) ** 0.5)
        drawn = self._typed.get_pixmap(pymupdf.Matrix(scale, scale), pymupdf.csRGB, False, pymupdf.Rect(box))
        return Image.frombytes("RGB", (drawn.w, drawn.h), drawn.samples)


def _copy_page(document: Document, page: Page, marks: set[Mark]) -> pymupdf.Document:
    objects, source = document.objects, document.pages[page.index].obj
    kept, resources = without_marks(objects, page.content.canvas, marks)
    entries = pikepdf.Dictionary({key: source[key] for key in PAGE_KEYS if key in source})
    entries.Resources = resources
    entries.Annots = [
        pikepdf.Dictionary({key: shown[key] for key in ANNOTATION_KEYS if key in shown})
        for _, shown in annotations(source)
        if "/AP" in shown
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
