"""Finding where the lines of text are, at any angle and on any background."""

import math
from functools import reduce
from itertools import product
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from formats.ocr.reading import networks
from formats.ocr.reading.ink import FAINTEST
from formats.ocr.reading.model import Picture, Pixels
from formats.ocr.reading.view import resized

FIRST_LOOK = 1_000_000  # pixels: a page at 100 dpi
LEAST_LOOK = 100_000
LOOK_DPI, UNKNOWN_SCALE = 80, 0.28  # the least, for large sheets
TILE = 1344  # The detector needs hundreds of bytes a pixel, so it takes large pictures in parts.
OVERLAP = 64
RIM = 128  # of blank paper. With less, it joins columns more often.
THIN = 3.0  # A core thinner than this, in the detector's pixels, is print too small for it.
THICK_ENOUGH, THICK = 4.5, 40
RAGGED = 1.4  # a core's outline over its own area
EDGE, SURE = 0.25, 0.45  # probabilities: where a core ends, and its least mean


class Core(NamedTuple):
    """The middle of a line, without its ascenders and descenders."""

    outline: NDArray[np.float32]  # (points, 2)
    length: float
    thickness: float
    angle: float  # of its long side, from 0 to 180 degrees clockwise

    @property
    def is_oblong(self) -> bool:
        """More than a letter or two."""
        return self.length > 2.5 * self.thickness

    @property
    def is_long(self) -> bool:
        """Enough to show which way it runs."""
        return self.length > 4 * self.thickness


def find_cores(picture: Picture) -> list[Core]:
    """Looks at a small copy first, and again at a larger one if the print is small."""
    pixels = picture.pixels
    area = pixels.shape[0] * pixels.shape[1]
    # Cameras and screens claim 72 or 96 dpi whatever they show.
    by_size = LOOK_DPI / picture.dpi if picture.dpi and picture.dpi >= 150 else UNKNOWN_SCALE
    scale = max(by_size, min(3, math.sqrt(min(max(area, LEAST_LOOK), FIRST_LOOK) / area)))
    cores = _cores_at(pixels, scale)
    if scale < 1 and cores and (thickness := _small_print(cores)) * scale < THIN:
        scale = min(1, THICK_ENOUGH / thickness)
        cores = _cores_at(pixels, scale)
    if any(core.thickness * scale > THICK for core in cores):
        cores = _with_large_print(cores, _cores_at(pixels, scale / 4), THICK / scale)
    return [line for core in cores for line in _untangled(pixels, core, scale)]


def _untangled(pixels: Pixels, core: Core, scale: float) -> list[Core]:
    """The cores of tightly set lines run together, and part when they are seen from closer."""
    x, y, width, height = cv2.boundingRect(core.outline)
    is_ragged = cv2.contourArea(core.outline) > RAGGED * core.length * core.thickness
    if not (is_ragged and core.is_long) or width * height * scale**2 > FIRST_LOOK / 30:
        return [core]
    margin = round(16 / scale)
    left, top = max(0, x - margin), max(0, y - margin)
    found = _cores_at(pixels[top : y + height + margin, left : x + width + margin], 1.7 * scale)
    moved = (each._replace(outline=each.outline + np.array([left, top], np.float32)) for each in found)
    parts = [each for each in moved if _depth(each, core) > 0]
    return parts if len(parts) > 1 else [core]


def _depth(core: Core, other: Core) -> float:
    """How far the middle of the one lies inside the other."""
    middle = (core.outline.min(axis=0) + core.outline.max(axis=0)) / 2
    return cv2.pointPolygonTest(other.outline, middle.tolist(), measureDist=True)


def _with_large_print(cores: list[Core], from_afar: list[Core], thick: float) -> list[Core]:
    """Huge letters fall to pieces unless they are seen from further off."""

    def is_part(core: Core, whole: Core) -> bool:
        return _depth(core, whole) > (-0.8 * whole.thickness if core.thickness > thick / 2 else 0)

    pieces = [core for core in cores if core.thickness > thick]
    wholes = [
        whole for whole in from_afar if whole.thickness > thick and any(is_part(c, whole) for c in pieces)
    ]
    return wholes + [core for core in cores if not any(is_part(core, whole) for whole in wholes)]


def _small_print(cores: list[Core]) -> float:
    thicknesses, lengths = [core.thickness for core in cores], [core.length for core in cores]
    return float(np.quantile(thicknesses, 0.3, weights=lengths, method="inverted_cdf"))


def _cores_at(pixels: Pixels, scale: float) -> list[Core]:
    height, width = (max(1, round(side * scale)) for side in pixels.shape[:2])
    chances = _chances(resized(pixels, width, height))
    stretch = np.array([pixels.shape[1] / width, pixels.shape[0] / height], np.float32)
    mask = (chances > EDGE).astype(np.uint8)
    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    cores = []
    for contour in contours:
        x, y, across, down = cv2.boundingRect(contour)
        inside = np.zeros((down, across), np.uint8)
        cv2.drawContours(inside, [contour], 0, 1, cv2.FILLED, offset=(-x, -y))
        window = chances[y : y + down, x : x + across]
        if min(across, down) >= 2 and window[inside > 0].mean() > SURE:
            cores.append(_core(contour[:, 0], inside, stretch))
    return cores


def _core(contour: NDArray[np.generic], inside: Pixels, stretch: NDArray[np.float32]) -> Core:
    moments = cv2.moments(inside, binaryImage=True)
    angle = math.atan2(2 * moments["mu11"], moments["mu20"] - moments["mu02"]) / 2
    centres = contour.astype(np.float32) + 0.5
    length = float(np.ptp(centres @ np.array([math.cos(angle), math.sin(angle)]))) + 1
    corners = np.concatenate([centres + step for step in product((-0.5, 0.5), repeat=2)]).astype(np.float32)
    outline = np.asarray(cv2.convexHull(corners), np.float32)[:, 0] * stretch
    unit = float(stretch.mean())
    return Core(outline, length * unit, moments["m00"] / length * unit, math.degrees(angle) % 180)


def _chances(pixels: Pixels) -> NDArray[np.float32]:
    """For each pixel, the probability that it lies in the core of a line."""
    height, width = pixels.shape[:2]
    chances = np.empty((height, width), np.float32)
    for (top, bottom), (left, right) in product(_parts(height), _parts(width)):
        y, x = max(0, top - OVERLAP), max(0, left - OVERLAP)
        found = _chances_in_tile(pixels[y : bottom + OVERLAP, x : right + OVERLAP])
        chances[top:bottom, left:right] = found[top - y : bottom - y, left - x : right - x]
    return chances


def _chances_in_tile(pixels: Pixels) -> NDArray[np.float32]:
    """Wide blank margins are not looked at."""
    chances = np.zeros(pixels.shape[:2], np.float32)
    edges = cv2.morphologyEx(pixels, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8))
    x, y, width, height = cv2.boundingRect((reduce(np.maximum, cv2.split(edges)) > FAINTEST).view(np.uint8))
    if width:
        window = np.s_[max(0, y - RIM) : y + height + RIM, max(0, x - RIM) : x + width + RIM]
        rows, columns = chances[window].shape
        padding = [(0, -rows % 32), (0, -columns % 32)] + [(0, 0)] * (pixels.ndim - 2)
        found = networks.run(networks.DETECTOR, np.pad(pixels[window], padding, mode="edge"))
        chances[window] = found[0, :rows, :columns]
    return chances


def _parts(side: int) -> list[tuple[int, int]]:
    step = math.ceil(side / math.ceil(side / TILE))
    return [(start, min(side, start + step)) for start in range(0, side, step)]
