"""A PDF's colours as a screen shows them."""

from collections.abc import Iterable

import pymupdf
from pymupdf import mupdf

from formats.pdf.content.marks import Colour
from formats.pdf.document import Document
from formats.pdf.structure.model import BLACK

DEVICE_SPACES = {1: mupdf.fz_device_gray, 3: mupdf.fz_device_rgb, 4: mupdf.fz_device_cmyk}


def to_hex(channels: Iterable[float]) -> str:
    return "".join(f"{min(255, max(0, round(channel))):02X}" for channel in channels)


def distance(one: str, other: str) -> int:
    return max(abs(a - b) for a, b in zip(bytes.fromhex(one), bytes.fromhex(other), strict=True))


class Colours(dict[Colour, str]):
    """For one page, because pages may give one name to different colour spaces."""

    def __init__(self, document: Document) -> None:
        self._drawn = document.drawn

    def __missing__(self, colour: Colour) -> str:
        try:
            self[colour] = self._convert(colour)
        except KeyError, mupdf.FzErrorBase:  # a pattern, or a broken colour space
            self[colour] = BLACK
        return self[colour]

    def _convert(self, colour: Colour) -> str:
        if colour.space is None:
            space = DEVICE_SPACES[len(colour.values)]()
        else:
            written = colour.space.unparse(resolved=True).decode("latin-1")
            space = mupdf.pdf_load_colorspace(
                pymupdf.JM_pdf_obj_from_str(pymupdf._as_pdf_document(self._drawn), written)
            )
        if mupdf.fz_colorspace_n(space) != len(colour.values) or colour.values == (0, 0, 0, 1):
            return BLACK
        shown = mupdf.fz_convert_color(
            space, list(colour.values), mupdf.fz_device_rgb(), mupdf.FzColorspace(), mupdf.FzColorParams()
        )
        found = to_hex(255 * channel for channel in shown[:3])
        return BLACK if distance(found, "231F20") < 4 else found  # black ink
