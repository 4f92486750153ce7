"""A page as the pixels that OCR reads."""

from typing import NamedTuple

import cv2
import numpy as np
import pymupdf

from formats.ocr.frames import flattened
from formats.ocr.reading.model import Picture, Pixels
from formats.ocr.reading.view import resized
from formats.pdf.document import Document
from formats.pdf.geometry import Box
from formats.pdf.layout.model import Page
from formats.pdf.layout.needs import Need
from formats.pdf.layout.surface import draw

TYPED_DPI = 250
LEAST_DPI, MOST_DPI = 150, 420
SHORTEST_SIDE = 1500  # pixels: a page that has as many may be of any size
MOST_PIXELS = 40e6
MOST_PIXELS_OF_A_PHOTO = 16e6
TINT = 12  # Channels that differ by no more are grey.


class Sheet(NamedTuple):
    pixels: Pixels
    dpi: float | None
    need: Need

    def to_read(self, language: str) -> Picture:
        return Picture(self.pixels, self.dpi, language)


def sheet_of(document: Document, page: Page, need: Need) -> Sheet:
    if document.frames:
        frame = document.frames[page.index]
        pixels = flattened(frame.image())
        dpi = max(frame.dpi) if frame.dpi and min(frame.dpi) > 96 else None  # Cameras say 72.
        native = max(frame.size[0] / page.view.width, frame.size[1] / page.view.height)
        scale = _reduced(native, page.view, MOST_PIXELS if dpi else MOST_PIXELS_OF_A_PHOTO)
        size = max(1, round(page.view.width * scale)), max(1, round(page.view.height * scale))
        pixels = pixels if size == pixels.shape[1::-1] else resized(pixels, *size)
        return Sheet(_grey_if_so(pixels), dpi and 72 * scale, need)
    scale = _reduced(_finest_scale(page, need), page.view, MOST_PIXELS)
    # Whole numbers of pixels, so that a scan's own are not resampled.
    width, height = (max(1, round(side * scale)) for side in (page.view.width, page.view.height))
    matrix = pymupdf.Matrix(width / page.view.width, height / page.view.height)
    drawing = document.drawn[page.index].get_displaylist(annots=False)
    pixels = draw(drawing, matrix, text=need is not Need.ARTWORK)[:height, :width]
    return Sheet(_grey_if_so(pixels), 72 * scale, need)


def _finest_scale(page: Page, need: Need) -> float:
    """Pixels to a point. A compressed scan has a coarse picture of the paper and a fine one of the ink."""
    pictures = [one for one in page.content.pictures if one.area > 0]
    if need is not Need.SCAN or not pictures:
        return TYPED_DPI / 72
    largest = max(one.area for one in pictures)
    native = max(one.pixels / one.area for one in pictures if one.area > 0.2 * largest) ** 0.5
    return max(native, min(LEAST_DPI / 72, SHORTEST_SIDE / max(page.view.width, page.view.height)))


def _reduced(scale: float, view: Box, most_pixels: float) -> float:
    while 72 * scale > MOST_DPI and scale * max(view.width, view.height) > 2 * SHORTEST_SIDE:
        scale /= 2
    return min(scale, (most_pixels / (view.width * view.height)) ** 0.5)


def _grey_if_so(pixels: Pixels) -> Pixels:
    if pixels.ndim == 2:
        return pixels
    red, green, blue = cv2.split(np.ascontiguousarray(pixels[::2]))
    tinted = max(cv2.absdiff(red, green).max(), cv2.absdiff(green, blue).max()) > TINT
    return np.ascontiguousarray(pixels if tinted else pixels[..., 1])
