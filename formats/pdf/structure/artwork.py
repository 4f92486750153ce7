"""What a page shows without its text. It is read from pixels, so a scan is read like any other page."""

from collections.abc import Iterator, Sequence
from io import BytesIO
from typing import Any, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image as Pillow

from formats.pdf.geometry import Box
from formats.pdf.structure.colours import distance, to_hex
from formats.pdf.structure.model import WHITE, Image, Stroke

Pixels = NDArray[Any]
Window = tuple[slice, slice]
RIM = 8  # pixels of paper round a strip
CONTRAST, SCAN_CONTRAST = 9, 45
SHORTEST_LEVEL, SHORTEST_UPRIGHT, THICKEST = 10, 7, 4.5  # points
MOST_PATCHES = 1500
DRAWING_COLOURS = 1500  # More in a small sample, and it is a photograph.


class Patch(NamedTuple):
    """Edges that touch one another."""

    box: Box
    straight: bool  # nothing but rules and the sides of tints
    levels: list[Box]
    uprights: list[Box]


class Artwork:
    def __init__(self, pixels: Pixels, view: Box, scanned: bool) -> None:
        self.pixels, self.view = pixels, view
        self.scale = pixels.shape[1] / view.width
        self._contrast = SCAN_CONTRAST if scanned else CONTRAST
        sample = pixels[::16, ::16]  # A tinted table may cover most of a white page.
        self.paper = WHITE if not scanned and _commonest(_rim(sample)) == WHITE else _commonest(sample)
        self._edges, self._levels, self._uprights = (np.zeros(pixels.shape[:2], np.uint8) for _ in range(3))
        paper = np.array(list(bytes.fromhex(self.paper)))
        marked = cv2.bitwise_not(
            cv2.inRange(pixels, paper - self._contrast // 2, paper + self._contrast // 2)
        )
        self._strips = _strips(marked)
        for strip in self._strips:
            part = pixels[strip]
            downwards = np.pad(self._steps(part[2:], part[:-2]), ((1, 1), (0, 0)))
            sideways = np.pad(self._steps(part[:, 2:], part[:, :-2]), ((0, 0), (1, 1)))
            for end, inner in (
                () if scanned else ((0, 1), (-1, -2))
            ):  # Colour that runs off the page ends there.
                downwards[end] = abs(part[inner] - paper).max(axis=1) > CONTRAST
                sideways[:, end] = abs(part[:, inner] - paper).max(axis=1) > CONTRAST
            self._levels[strip] = self._lines(downwards, SHORTEST_LEVEL, upright=False)
            self._uprights[strip] = self._lines(sideways, SHORTEST_UPRIGHT, upright=True)
            self._edges[strip] = downwards | sideways | self._levels[strip] | self._uprights[strip]

    def patches(self) -> list[Patch]:
        found = [patch for strip in self._strips for patch in self._patches(strip)]
        return sorted(found, key=lambda patch: -patch.box.width - patch.box.height)[:MOST_PATCHES]

    def _patches(self, strip: Window) -> Iterator[Patch]:
        edges, masks = self._edges[strip], (self._levels[strip], self._uprights[strip])
        on_rules: Pixels = cv2.dilate(masks[0] | masks[1], np.ones((5, 5), np.uint8))
        on_rules &= edges
        labels, parts = _components(cv2.dilate(edges, np.ones((3, 3), np.uint8)))
        for label, (x, y, width, height) in parts:
            window = np.s_[y : y + height, x : x + width]
            x, y = x + strip[1].start, y + strip[0].start
            box, own = self._box(x, y, width, height, 1.5), (labels[window] == label).view(np.uint8)
            if np.count_nonzero(on_rules[window] & own) > 0.93 * np.count_nonzero(edges[window] & own):
                levels, uprights = (self._segments(mask[window] & own, x, y) for mask in masks)
                sides = [sorted((rule.width, rule.height)) for rule in levels + uprights]
                slanting = sum(long for short, long in sides if short > 2 * THICKEST)
                if slanting <= 0.1 * sum(long for _, long in sides):
                    yield Patch(box, True, levels, uprights)
                    continue
            yield Patch(box, False, [], [])

    def is_ruled(self, line: Box) -> bool:
        """`line` has no width or no height."""
        upright = line.height > line.width
        window = (self._uprights if upright else self._levels)[self._window(_across(line, 2))]
        return bool(window.size and window.any(axis=int(upright)).mean() > 0.6)

    def stroke(self, line: Box) -> Stroke | None:
        """The rule along it. The side of a tint is none."""
        window = self.pixels[self._window(_across(line, 3))]
        if not window.size or not self.is_ruled(line):
            return None
        if line.height > line.width:
            window = window.swapaxes(0, 1)
        samples = np.sort(window[:, :: max(1, window.shape[1] // 9)], axis=1)
        profile = samples[:, samples.shape[1] // 2].astype(int)  # (across the rule, RGB)
        low, high = np.minimum(profile[0], profile[-1]), np.maximum(profile[0], profile[-1])
        apart = np.maximum(low - profile, profile - high).max(axis=1).clip(0)
        if apart.max() < self._contrast:
            return None
        return Stroke(float(apart.sum() / apart.max() / self.scale * 0.8), to_hex(profile[apart.argmax()]))

    def colour(self, box: Box) -> str:
        window = self.pixels[self._window(box)]
        steps = [max(1, length // 7) for length in window.shape[:2]]
        return _commonest(window[:: steps[0], :: steps[1]]) if window.size else self.paper

    def fill(self, box: Box) -> str:
        colour = self.colour(box.grown(-min(1.5, box.width / 4), -min(1.5, box.height / 4)))
        return colour if distance(colour, self.paper) > self._contrast / 2 else ""

    def erase(self, box: Box) -> bool:
        """Paint it over with the colour round it, if there is just one."""
        window = self.pixels[self._window(box.grown(2, 2))]
        if not window.size:
            return False
        ring = _rim(window)
        colour = np.median(ring, axis=0)
        if (abs(ring - colour).max(axis=1) > self._contrast).mean() > 0.05:
            return False
        window[:] = colour
        return True

    def _steps(self, one: Pixels, other: Pixels) -> Pixels:
        _, differing = cv2.threshold(cv2.absdiff(one, other), self._contrast, 255, cv2.THRESH_BINARY)
        return cv2.threshold(cv2.cvtColor(differing, cv2.COLOR_RGB2GRAY), 0, 1, cv2.THRESH_BINARY)[1]

    def _lines(self, steps: Pixels, shortest: float, upright: bool) -> Pixels:
        def kernel(along: float, thick: float) -> Pixels:
            shape = [round(points * self.scale) | 1 for points in (thick, along)]
            return np.ones(shape[::-1] if upright else shape, np.uint8)

        dashes = cv2.morphologyEx(steps, cv2.MORPH_CLOSE, kernel(2.5, 0))
        long = cv2.morphologyEx(dashes, cv2.MORPH_OPEN, kernel(shortest, 0))
        thin: Pixels = long - cv2.morphologyEx(long, cv2.MORPH_OPEN, kernel(0, THICKEST))
        return thin

    def _segments(self, mask: Pixels, left: int, top: int) -> list[Box]:
        outlines, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE, offset=(left, top))
        return [self._box(x, y, width, height, 0) for x, y, width, height in map(cv2.boundingRect, outlines)]

    def _box(self, x: int, y: int, width: int, height: int, inset: float) -> Box:
        return Box(*(edge / self.scale for edge in Box(x, y, x + width, y + height).grown(-inset, -inset)))

    def _window(self, box: Box) -> Window:
        x0, y0, x1, y1 = (max(0, round(edge * self.scale)) for edge in box)
        return slice(y0, y1), slice(x0, x1)


def encode(picture: Pillow.Image, box: Box) -> Image:
    sample = picture.resize((96, 96), Pillow.Resampling.NEAREST)
    if picture.width * picture.height > 40_000 and not sample.getcolors(DRAWING_COLOURS):
        picture.save(file := BytesIO(), "JPEG", quality=88)
        return Image(file.getvalue(), "jpeg", box.width, box.height)
    picture.save(file := BytesIO(), "PNG", compress_level=2)
    return Image(file.getvalue(), "png", box.width, box.height)


def _strips(marked: Pixels) -> list[Window]:
    """The bands that are not blank paper. On most pages they are a small part."""
    rows = np.flatnonzero(marked.max(axis=1))
    found = []
    for band in np.split(rows, np.flatnonzero(np.diff(rows) > 2 * RIM + 1) + 1) if rows.size else ():
        down = slice(max(0, int(band[0]) - RIM), int(band[-1]) + RIM + 1)
        left, _, width, _ = cv2.boundingRect(marked[down])
        found.append((down, slice(max(0, left - RIM), left + width + RIM)))
    return found if min(marked.shape) > 2 else []


def _components(mask: Pixels) -> tuple[Pixels, list[tuple[int, Sequence[int]]]]:
    """The labels, and the largest with their rectangles. OpenCV's own statistics take far longer."""
    _, labels = cv2.connectedComponents(mask)
    outlines, family = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    outer = (outline for at, outline in enumerate(outlines) if family[0, at, 3] < 0)
    parts = [
        (int(labels[outline[0, 0, 1], outline[0, 0, 0]]), cv2.boundingRect(outline)) for outline in outer
    ]
    return labels, sorted(parts, key=lambda part: -part[1][2] - part[1][3])[:MOST_PATCHES]


def _across(line: Box, reach: float) -> Box:
    """Short of its ends, where other rules cross."""
    end = -min(1.5, max(line.width, line.height) / 4)
    return line.grown(reach, end) if line.height > line.width else line.grown(end, reach)


def _rim(pixels: Pixels) -> Pixels:
    return np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])


def _commonest(pixels: Pixels) -> str:
    colours, counts = np.unique(pixels.reshape(-1, 3) @ np.array([1 << 16, 1 << 8, 1]), return_counts=True)
    return f"{colours[counts.argmax()]:06X}"
