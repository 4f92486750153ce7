"""Setting a picture upright."""

import cv2
import numpy as np

from formats.ocr.reading.model import Pixels, Reading
from formats.pdf.geometry import Matrix


def view_of(pixels: Pixels, reading: Reading) -> Pixels:
    """The picture as the reading's boxes see it."""
    if reading.skew:
        return resampled(pixels, reading.view_to_picture, reading.width, reading.height)
    return np.ascontiguousarray(np.rot90(pixels, -reading.turn // 90))


def resampled(pixels: Pixels, to_picture: Matrix, width: int, height: int) -> Pixels:
    """A new picture, whose points `to_picture` takes to those of the old one."""
    a, b, c, d, e, f = to_picture
    # OpenCV puts whole numbers at the centres of pixels, and we put them at the corners.
    matrix = np.array([[a, c, e + (a + c - 1) / 2], [b, d, f + (b + d - 1) / 2]])
    flags = cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP
    warped = cv2.warpAffine(pixels, matrix, (width, height), flags=flags, borderMode=cv2.BORDER_REPLICATE)
    return np.asarray(warped, np.uint8)


def resized(pixels: Pixels, width: int, height: int) -> Pixels:
    method = cv2.INTER_AREA if height < pixels.shape[0] else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(pixels, (width, height), interpolation=method), np.uint8)
