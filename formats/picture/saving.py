"""Saving pages as a picture file."""

from collections.abc import Iterable
from contextlib import nullcontext
from pathlib import Path
from typing import IO, Any

import numpy as np
from PIL import Image, TiffImagePlugin

from formats.errors import DocumentRefused
from formats.ocr.frames import Frame, flattened

KINDS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP", ".bmp": "BMP"}
KINDS |= {".tif": "TIFF", ".tiff": "TIFF", ".heic": "HEIF", ".heif": "HEIF"}
OPTIONS: dict[str, dict[str, Any]] = {
    "JPEG": {"quality": 92, "subsampling": 0},
    "WEBP": {"quality": 92},
    "HEIF": {"quality": 80},
    "PNG": {"compress_level": 4},
    "TIFF": {"compression": "tiff_adobe_deflate"},
}
LONGEST_SIDE = {"WEBP": 16383, "JPEG": 65500, "HEIF": 16384}


def save(pages: Iterable[tuple[Image.Image, Frame]], kind: str, output: Path | IO[bytes]) -> None:
    """Only a TIFF takes more than one page."""
    if kind != "TIFF":
        [(image, frame)] = pages
        _save_page(image, frame, kind, output)
        return
    with output.open("w+b") if isinstance(output, Path) else nullcontext(output) as file:
        _save_tiff(pages, file)


def _save_tiff(pages: Iterable[tuple[Image.Image, Frame]], file: IO[bytes]) -> None:
    """The writer reads the file once more as it goes out of scope, so it must not close it."""
    writer = TiffImagePlugin.AppendingTiffWriter(file)
    for image, frame in pages:
        _save_page(image, frame, "TIFF", writer)
        writer.newFrame()


def _save_page(image: Image.Image, frame: Frame, kind: str, file: Any) -> None:
    if max(image.size) > (most := LONGEST_SIDE.get(kind, max(image.size))):
        raise DocumentRefused(
            f"A {kind} picture may have {most:,} pixels a side at most. Choose PNG, TIFF or PDF."
        )
    options = OPTIONS.get(kind, {}) | ({"dpi": frame.dpi} if frame.dpi else {})
    if kind in ("JPEG", "BMP") and image.mode == "RGBA":
        image = Image.fromarray(flattened(image))
    elif kind in ("TIFF", "PNG", "BMP") and frame.is_bilevel and image.mode == "L" and _is_fine(frame):
        image = Image.fromarray(np.asarray(image) > 127)
        options |= {"compression": "group4"}
    image.info = {}  # Its profile has been applied and its turn made, and where it was taken is private.
    image.save(file, kind, **options)


def _is_fine(frame: Frame) -> bool:
    """Letters need greys at their edges unless the pixels are small."""
    return min(frame.dpi or [0]) >= 200
