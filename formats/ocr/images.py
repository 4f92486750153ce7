"""Pixels as a PDF's image, packed in the way that suits them."""

import struct
from io import BytesIO
from typing import Any

import cv2
import numpy as np
import pikepdf
from pikepdf import Dictionary, Name
from PIL import Image, TiffImagePlugin

from formats.ocr.reading.model import Pixels

JPEG_QUALITY = 85
FLAT_SHARE = 0.85  # With so many pixels like their neighbours, lossless packing may be as small.
SMALL_ENOUGH = 50_000  # bytes
STRIP_OFFSETS, ROWS_PER_STRIP, STRIP_BYTE_COUNTS = 273, 278, 279
PNG_PREDICTORS = 15


def is_bilevel(pixels: Pixels) -> bool:
    """Drawing a page at a slightly different size than its scan's leaves a few greys."""
    return pixels.ndim == 2 and cv2.countNonZero(cv2.inRange(pixels, (8,), (247,))) < 0.002 * pixels.size


def pack(document: pikepdf.Pdf, pixels: Pixels, bilevel: bool = False) -> pikepdf.Stream:
    (height, width), colours = pixels.shape[:2], pixels[0, 0].size
    if bilevel:
        fax = Dictionary(K=-1, Columns=width, Rows=height, BlackIs1=True)
        return _image(document, _fax(pixels), (width, height), 1, 1, Name.CCITTFaxDecode, fax)
    Image.fromarray(pixels).save(file := BytesIO(), "JPEG", quality=JPEG_QUALITY)
    sample = pixels[::4]
    is_flat = np.mean(sample == np.roll(sample, 1, axis=1)) > FLAT_SHARE
    if (
        is_flat
        and _seems_small(pixels, file.tell())
        and len(lossless := _png_data(pixels)) < 1.5 * file.tell() + SMALL_ENOUGH
    ):
        rows = Dictionary(Predictor=PNG_PREDICTORS, Colors=colours, Columns=width)
        return _image(document, lossless, (width, height), colours, 8, Name.FlateDecode, rows)
    return pack_jpeg(document, file.getvalue())


def pack_jpeg(document: pikepdf.Pdf, data: bytes) -> pikepdf.Stream:
    with Image.open(BytesIO(data)) as image:
        return _image(document, data, image.size, len(image.mode), 8, Name.DCTDecode, None)


def _image(
    document: pikepdf.Pdf,
    data: bytes,
    size: tuple[int, int],
    colours: int,
    bits: int,
    packing: Name,
    how: Any,
) -> pikepdf.Stream:
    image = document.make_stream(b"")
    image.write(data, filter=packing, decode_parms=how, type_check=False)
    image.Type, image.Subtype, image.BitsPerComponent = Name.XObject, Name.Image, bits
    image.Width, image.Height = size
    image.ColorSpace = Name.DeviceGray if colours == 1 else Name.DeviceRGB
    return image


def _fax(pixels: Pixels) -> bytes:
    """The one strip of a Group 4 TIFF."""
    file = BytesIO()
    Image.fromarray(pixels > 127).save(
        file, "TIFF", compression="group4", tiffinfo={ROWS_PER_STRIP: len(pixels)}
    )
    file.seek(0)
    with TiffImagePlugin.TiffImageFile(file) as tiff:
        (start,), (length,) = (tiff.tag_v2[tag] for tag in (STRIP_OFFSETS, STRIP_BYTE_COUNTS))
        return file.getvalue()[start : start + length]


def _seems_small(pixels: Pixels, as_jpeg: int) -> bool:
    """Packing a whole scan, only to throw it away, is slow."""
    return 16 * len(_png_data(pixels[::16])) < 4 * as_jpeg + 2 * SMALL_ENOUGH


def _png_data(pixels: Pixels) -> bytes:
    """A PNG's data chunks are a PDF stream as they are."""
    ordered = pixels if pixels.ndim == 2 else cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR)
    png, at, chunks = cv2.imencode(".png", ordered)[1].tobytes(), 8, []
    while at < len(png):
        length, kind = struct.unpack_from(">I4s", png, at)
        if kind == b"IDAT":
            chunks.append(png[at + 8 : at + 8 + length])
        at += length + 12
    return b"".join(chunks)
