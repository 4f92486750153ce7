"""Drawing a translation into a picture. Every other pixel stays as it was."""

from collections.abc import Iterator
from io import BytesIO

import numpy as np
import pikepdf
import pymupdf
from PIL import Image

from formats.ocr.scan import BAND
from formats.pdf.document import Document
from formats.pdf.setting import Translation
from formats.pdf.writing.fonts import EmbeddedFonts
from formats.pdf.writing.painter import Painter


def redrawn(document: Document, translation: Translation) -> Image.Image:
    page = translation.page
    frame, scan = document.frames[page.index], page.scan
    assert scan, "a picture has no other words than those that OCR read"
    pixels = np.asarray(frame.image())
    if pixels.shape[2:] == (4,):
        pixels = np.dstack(
            [scan.restored(translation.gone, pixels[..., part].copy()) for part in (slice(3), 3)]
        )
    else:
        pixels = scan.restored(translation.gone, pixels)
    image = Image.fromarray(pixels)
    for top, text in _lettering(translation, frame.points, image.size):
        if image.mode == "RGBA":
            image.alpha_composite(text, (0, top))
        else:
            image.paste(text, (0, top), text)
    return image


def _lettering(
    translation: Translation, points: tuple[float, float], size: tuple[int, int]
) -> Iterator[tuple[int, Image.Image]]:
    """The translation alone, on nothing, in bands with their first rows."""
    with pikepdf.new() as single:
        target, fonts = single.add_blank_page(page_size=points).obj, EmbeddedFonts(single)
        resources = pikepdf.Dictionary()
        painter = Painter(resources, fonts, translation.page.to_view)
        target.Contents = single.make_stream(painter.paint(translation.lines))
        target.Resources = resources
        fonts.finish()
        single.save(file := BytesIO())
    with pymupdf.open("pdf", file) as drawn:
        scale = pymupdf.Matrix(size[0] / points[0], size[1] / points[1])
        drawing = drawn[0].get_displaylist()
        for top in range(0, size[1], BAND):
            band = drawing.get_pixmap(
                scale, alpha=True, clip=pymupdf.Rect(0, top, size[0], top + BAND) * ~scale
            )
            premultiplied = Image.frombytes("RGBa", (band.w, band.h), band.samples_mv)
            yield top, premultiplied.convert("RGBA").crop((0, top - band.y, size[0], top - band.y + BAND))
