"""A line cut out of the picture, levelled, and scaled to the height that the recognisers like."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from formats.ocr.reading.finding import Core
from formats.ocr.reading.ink import HEIGHT, MARGIN, Ink, find_ink
from formats.ocr.reading.model import Pixels
from formats.ocr.reading.view import resampled, resized
from formats.pdf.geometry import Box, Matrix, frame_to_view, multiply, view_to_frame

GROWTH = 1.6  # The detector shrinks a line to its core by this many times its area over its perimeter.


@dataclass(frozen=True)
class Strip:
    pixels: Pixels  # HEIGHT rows, with MARGIN more above and below
    to_picture: Matrix
    angle: float  # in the picture

    @cached_property
    def ink(self) -> Ink:
        return find_ink(self.pixels)

    @property
    def width(self) -> int:
        return self.pixels.shape[1]

    @property
    def body(self) -> Pixels:
        return self.pixels[MARGIN:-MARGIN]


def cut(pixels: Pixels, core: Core, angle: float, longest: float = math.inf) -> Strip:
    """The strip that reads along `angle`, or the middle of it if it is more than `longest` heights long."""
    box = Box.of_points(core.outline.tolist(), view_to_frame(angle))
    growth = GROWTH * box.width * box.height / (2 * (box.width + box.height))
    box = box.grown(growth, growth)
    box = box.grown(min(0, longest * box.height - box.width) / 2, box.height * MARGIN / HEIGHT)
    x0, y0 = math.floor(box.x0), math.floor(box.y0)
    across, down = math.ceil(box.x1) - x0, math.ceil(box.y1) - y0
    to_picture = multiply((1, 0, 0, 1, x0, y0), frame_to_view(angle))
    height = HEIGHT + 2 * MARGIN
    width = max(16, round(across * height / down))
    level = resized(resampled(pixels, to_picture, across, down), width, height)
    return Strip(
        np.ascontiguousarray(level), multiply((across / width, 0, 0, down / height, 0, 0), to_picture), angle
    )
