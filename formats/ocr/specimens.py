"""How a word would look in the fonts that stand in for a scan's, to compare its ink with."""

from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np
import regex
import uharfbuzz as hb

from formats.ocr.reading.model import Pixels
from formats.pdf.content.traits import Family
from formats.pdf.geometry import Box
from formats.pdf.typeset.faces import typeface_for

EM = 40  # pixels
LEVEL_EDGES = 0.3  # Stems show weight best: bars and serifs stay thin in bold.
GRAPHEME = regex.compile(r"\X")


class Specimen(NamedTuple):
    """A letter at size 1, with y downwards from the baseline."""

    advance: float
    ink: Box
    area: float
    thickness: float
    bitmap: Pixels
    corner: tuple[int, int]  # of the bitmap


@lru_cache(maxsize=1 << 14)
def specimen(letter: str, family: Family, bold: bool = False) -> Specimen:
    typeface = typeface_for(letter[0], family, bold, False, "zh")
    glyph = typeface.font.get_nominal_glyph(ord(letter[0])) if typeface else 0
    if typeface:
        em, rasteriser = typeface.face.upem, hb.RasterDraw()
        rasteriser.transform = (EM / em, 0, 0, -EM / em, 0, 0)
        rasteriser.draw_glyph(typeface.font, glyph)
        drawn = rasteriser.render()
    if not typeface or not drawn.extents.width:
        return Specimen(0.5, Box(0.05, -0.7, 0.45, 0), 0.1, 0.08, np.zeros((1, 1), np.uint8), (0, 0))
    left, top, width, height = (value / em for value in typeface.font.get_glyph_extents(glyph))
    at = drawn.extents
    bitmap = np.frombuffer(drawn.buffer, np.uint8).reshape(at.height, at.stride)[:, : at.width]
    return Specimen(
        max(0.05, typeface.font.get_glyph_h_advance(glyph) / em),
        Box(left, -top, left + width, -top - height),
        float(bitmap.sum()) / 255 / EM**2,
        thickness_of(bitmap) / EM,
        bitmap,
        (at.x_origin, at.y_origin),
    )


def thickness_of(ink: Pixels) -> float:
    """The mean width of strokes: twice their area over their outline. Blur hardly changes it."""
    padded = cv2.copyMakeBorder(ink, 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    across, down = (
        cv2.norm(padded[:, 1:], padded[:, :-1], cv2.NORM_L1),
        cv2.norm(padded[1:], padded[:-1], cv2.NORM_L1),
    )
    return 2 * cv2.sumElems(padded)[0] / max(1, across + LEVEL_EDGES * down)


@lru_cache(maxsize=1 << 12)
def specimens(text: str, family: Family, bold: bool = False) -> list[Specimen]:
    return [specimen(letter, family, bold) for letter in GRAPHEME.findall(text)]


@lru_cache(maxsize=1 << 13)
def ink_of(text: str, family: Family) -> Box:
    return _ink_of(specimens(text, family))


def _ink_of(letters: list[Specimen]) -> Box:
    end = sum(letter.advance for letter in letters[:-1]) + letters[-1].ink.x1
    return Box(letters[0].ink.x0, min(one.ink.y0 for one in letters), end, max(one.ink.y1 for one in letters))


def printed(letters: list[Specimen]) -> Pixels:
    """Cut to the ink."""
    canvas = np.zeros((4 * EM, round(EM * (4 + sum(letter.advance for letter in letters)))), np.uint8)
    pen = 2.0 * EM
    for letter in letters:
        x, y = max(0, round(pen) + letter.corner[0]), max(0, 2 * EM + letter.corner[1])
        place = canvas[y : y + letter.bitmap.shape[0], x : x + letter.bitmap.shape[1]]
        np.maximum(place, letter.bitmap[: place.shape[0], : place.shape[1]], out=place)
        pen += EM * letter.advance
    x0, y0, x1, y1 = (max(0, round(EM * (2 + edge))) for edge in _ink_of(letters))
    return canvas[y0 : max(y1, y0 + 1), x0 : max(x1, x0 + 1)]
