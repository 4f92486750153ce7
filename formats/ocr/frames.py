"""Decoding a picture file into its pages, as a viewer shows them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from struct import error as StructError
from typing import Any

import numpy as np
from PIL import ExifTags, Image, ImageCms, PngImagePlugin
from pillow_heif import register_heif_opener

from formats.errors import DocumentRefused
from formats.limits import Limits
from formats.ocr.reading.model import Pixels

DAMAGED = "The picture is damaged or cut short, and cannot be read. Save or copy it again."
KINDS = ("PNG", "JPEG", "WEBP", "BMP", "TIFF", "HEIF")
FAULTS = (OSError, SyntaxError, ValueError, EOFError, TypeError, KeyError, RuntimeError, StructError)
USUAL_DPI = 96  # what browsers and PDF tools assume
PLAUSIBLE_DPI = (30, 4800)
PAGE_SIDES = (3, 14400)  # points: the least and the most that PDF allows
NEW_SUBFILE_TYPE, THUMBNAIL_OR_MASK = 254, 5
TURNS = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}

register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # `Limits` decides, before anything is decoded.
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY  # Photoshop writes megabytes of history.


@dataclass(frozen=True)
class Frame:
    """One page of a picture file. It is decoded each time it is asked for."""

    file: Path | bytes
    kind: str
    number: int
    size: tuple[int, int]  # upright
    dpi: tuple[float, float] | None
    is_bilevel: bool
    orientation: int  # as EXIF numbers it

    @property
    def is_turned(self) -> bool:
        return self.orientation in TURNS

    @property
    def points(self) -> tuple[float, float]:
        across, down = self.dpi or (USUAL_DPI, USUAL_DPI)
        width, height = 72 * self.size[0] / across, 72 * self.size[1] / down
        least, most = PAGE_SIDES
        scale = min(1.0, most / max(width, height))
        return max(least, width * scale), max(least, height * scale)

    def image(self) -> Image.Image:
        """Upright, in sRGB, and in mode L, RGB or RGBA."""
        with _opened(self.file) as image:
            image.seek(self.number)
            image.load()
            plain = _in_plain_colours(image)
        # Pillow has already turned a TIFF.
        return plain.transpose(TURNS[self.orientation]) if self.is_turned and self.kind != "TIFF" else plain

    def plain_jpeg(self) -> bytes | None:
        """The file itself, if a PDF can hold it as it is."""
        with _opened(self.file) as image:
            if image.format != "JPEG" or image.mode == "CMYK" or self.is_turned or _has_own_colours(image):
                return None
        return self.file if isinstance(self.file, bytes) else self.file.read_bytes()


def list_frames(file: Path | bytes, limits: Limits) -> list[Frame]:
    """Only a TIFF has pages. Other files' further frames are animations, previews or depth maps."""
    frames: list[Frame] = []
    with _opened(file) as image:
        kind = "JPEG" if image.format == "MPO" else str(image.format)
        count = getattr(image, "n_frames", 1) if kind == "TIFF" else 1
        limits.check_pages(count)
        for number in range(count) if kind == "TIFF" else [image.tell()]:
            image.seek(number)
            limits.check_pixels(image.width * image.height)
            if frames and getattr(image, "tag_v2", {}).get(NEW_SUBFILE_TYPE, 0) & THUMBNAIL_OR_MASK:
                continue
            sideways = (orientation := _orientation(image)) in (5, 6, 7, 8)
            size = image.size[::-1] if sideways and kind != "TIFF" else image.size
            dpi = _dpi(image.info.get("dpi"), sideways)
            frames.append(Frame(file, kind, number, size, dpi, image.mode == "1", orientation))
    return frames


def flattened(image: Image.Image) -> Pixels:
    """On white, unless what is drawn is itself nearly white."""
    if image.mode == "RGBA":
        alpha = image.getchannel("A")
        counts = image.convert("L").histogram(alpha)
        pale = sum(counts[200:]) > 0.8 * sum(counts) and sum(counts) < 0.5 * image.width * image.height
        image = Image.composite(image, Image.new("RGB", image.size, "black" if pale else "white"), alpha)
        image = image.convert("RGB")
    return np.asarray(image)


@contextmanager
def _opened(file: Path | bytes) -> Iterator[Image.Image]:
    try:
        with Image.open(BytesIO(file) if isinstance(file, bytes) else file, formats=KINDS) as image:
            yield image
    except FAULTS as fault:
        raise DocumentRefused(DAMAGED) from fault


def _orientation(image: Image.Image) -> int:
    """Browsers pass over EXIF that is broken, or that follows a PNG's pixels."""
    if image.format == "PNG" and "exif" not in image.info:
        return 1
    try:
        return int(image.getexif().get(ExifTags.Base.Orientation, 1))
    except FAULTS:
        return 1


def _dpi(stated: Any, sideways: bool) -> tuple[float, float] | None:
    least, most = PLAUSIBLE_DPI
    if not stated or not all(least <= value <= most for value in map(float, stated)):
        return None
    across, down = (round(float(value), 1) for value in stated)
    return (down, across) if sideways else (across, down)


def _in_plain_colours(image: Image.Image) -> Image.Image:
    if image.mode[0] in "IF":
        values = np.asarray(image)
        top = float(values.max())
        # Scanners store 12 or 14 bits in 16, and floats run to 1 or to 255.
        white = 2 ** int(top).bit_length() - 1 if top > 255 else 1 if image.mode == "F" and top <= 1 else 255
        return Image.fromarray((values * np.float32(255 / white) + 0.5).clip(0, 255).astype(np.uint8))
    if image.has_transparency_data:
        image = image.convert("RGBA")
        if image.getchannel("A").getextrema()[0] == 255:
            image = image.convert("RGB")
    if _has_own_colours(image):
        profile, mode = BytesIO(image.info["icc_profile"]), image.mode.replace("CMYK", "RGB")
        image = (
            ImageCms.profileToProfile(image, profile, ImageCms.createProfile("sRGB"), outputMode=mode)
            or image
        )
    # Always a copy: a TIFF's own image would bring its tags to the file that it is saved in.
    return image.convert({"1": "L", "L": "L", "RGBA": "RGBA"}.get(image.mode, "RGB"))


def _has_own_colours(image: Image.Image) -> bool:
    """A profile that is broken, or is for other channels, is passed over, as viewers do."""
    try:
        profile = ImageCms.ImageCmsProfile(BytesIO(image.info.get("icc_profile") or b"")).profile
    except OSError:
        return False
    fits = profile.xcolor_space.strip() == image.mode.removesuffix("A")
    return fits and "sRGB" not in (profile.profile_description or "")
