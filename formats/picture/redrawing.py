"""Drawing a translation into a picture. Every other pixel stays as it was."""

from io import BytesIO

import numpy as np
import pikepdf
import pymupdf
from PIL import Image

from formats.pdf.document import Document
from formats.pdf.setting import Translation
from formats.pdf.writing.fonts import EmbeddedFonts
from formats.pdf.writing.painter import Painter


def redrawn(document: Document, translation: Translation) -> Image.Image:
    page = translation.page
    frame, scan = document.frames[page.index], page.scan
    assert scan, "a picture has no other words than those that OCR read"
    original = frame.image()
    colours = np.asarray(original.convert(original.mode.removesuffix("A")))
    image = Image.fromarray(scan.restored(translation.gone, colours))
    text = _lettering(translation, frame.points, image.size)
    if original.mode == "RGBA":
        image.putalpha(Image.fromarray(scan.restored(translation.gone, np.asarray(original.getchannel("A")))))
        return Image.alpha_composite(image, text)
    image.paste(text, mask=text)
    return image


def _lettering(translation: Translation, points: tuple[float, float], size: tuple[int, int]) -> Image.Image:
    """The translation alone, on nothing."""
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
        pixels = drawn[0].get_pixmap(matrix=scale, alpha=True)
    premultiplied = Image.frombytes("RGBa", (pixels.w, pixels.h), pixels.samples_mv)
    return premultiplied.convert("RGBA").crop((0, 0, *size))
