"""Finding letters on a photograph by their colour, since everything there stands out from its neighbours."""

from dataclasses import replace
from itertools import islice
from typing import Any, NamedTuple

import cv2
import numpy as np
import regex

from formats.ocr.reading.metrics import ASCENDER
from formats.ocr.reading.model import Line, Pixels
from formats.ocr.specimens import thickness_of
from formats.ocr.windows import Window

LEVELS = 8  # of each channel
REACH = 70  # shades from the ink's colour to none of it
OUTLINE_SCORE = 0.55  # of the letters' own
CANDIDATES = 8
ALPHABETIC = regex.compile(r"\P{Lo}*[\p{Lu}bdfhkl]\P{Lo}*")


class Keyed(NamedTuple):
    depth: Pixels  # 255 for the letters' colour
    marked: Pixels  # 1 for them and any outline
    colour: tuple[float, ...]  # that is best read without the outline


def key_letters(pixels: Pixels, inside: tuple[slice, slice]) -> Keyed:
    """Their colour is the one that is commonest within the line's box and rarest round it."""
    channels = pixels.reshape(*pixels.shape[:2], -1)
    paper = np.median(channels[::2, ::2], axis=(0, 1))
    scored = sorted(
        (
            (_score(channels, inside, ink) * min(1, abs(ink - paper).max() / 120), *ink)
            for ink in _likely_inks(channels, inside)
        ),
        reverse=True,
    )
    best, *others = ((score, np.array(ink)) for score, *ink in scored)
    outlines = (
        ink
        for score, ink in others
        if score > OUTLINE_SCORE * best[0] and abs(ink - best[1]).min() > 2 * REACH
    )
    inks = [best[1], *islice(outlines, 1)]
    depths = [_nearness(channels, ink) for ink in inks]
    marked: Any = np.greater(np.max(depths, axis=0), 100).view(np.uint8)
    if min(marked.shape) > 50:
        marked = cv2.morphologyEx(marked, cv2.MORPH_OPEN, np.ones((2, 2), np.uint8))
    depth, colour = max(zip(depths, inks, strict=True), key=lambda ink: thickness_of(ink[0][inside]))
    if abs(colour - paper).mean() < 1.3 * REACH:
        colour = max(inks, key=lambda ink: abs(ink - paper).mean())
    return Keyed(
        depth * cv2.dilate(marked, np.ones((3, 3), np.uint8)), marked, tuple(np.resize(colour, 3).tolist())
    )


def remeasured(line: Line, marked: Pixels, window: Window) -> Line:
    """OCR takes some of the photograph for the letters, and finds them too tall."""
    box = line.box
    letters = [
        (window.y + y, window.y + y + height)
        for _, y, _, height, _ in cv2.connectedComponentsWithStats(marked)[2][1:].tolist()
        if box.y0 < window.y + y + height / 2 < box.y1 and 0.25 * box.height < height < 1.1 * box.height
    ]
    if len(letters) < max(4, 0.4 * len(line.text)) or not ALPHABETIC.fullmatch(line.text):
        return line
    tops, bottoms = zip(*letters, strict=True)
    baseline = float(np.median(bottoms))
    size = (baseline - float(np.quantile(tops, 0.1))) / ASCENDER
    return replace(line, baseline=baseline, size=size) if 0.5 * line.size < size < line.size else line


def _likely_inks(channels: Pixels, inside: tuple[slice, slice]) -> list[list[float]]:
    bins = (channels // (256 // LEVELS)).astype(np.intp) @ LEVELS ** np.arange(channels.shape[2])
    within, everywhere = (np.bincount(one.ravel(), minlength=LEVELS**3) for one in (bins[inside], bins))
    best = np.argsort(-within * (within / (everywhere + 1)) ** 4)[:CANDIDATES]
    found = [np.median(channels[inside][bins[inside] == at], axis=0).tolist() for at in best if within[at]]
    return found + [[shade] * channels.shape[2] for shade in (10.0, 245.0)]


def _score(channels: Pixels, inside: tuple[slice, slice], ink: list[float]) -> float:
    """Ink is denser in the box than round it, is found all along the line, and is in strokes."""
    low, high = (np.clip(np.add(ink, way * REACH / 2), 0, 255) for way in (-1, 1))
    near = cv2.inRange(channels, low, high) > 0
    own = near[inside]
    density, outside = own.mean(), (near.sum() - own.sum()) / max(1, near.size - own.size)
    step = max(1, len(own))
    along = np.mean([own[:, x : x + step].mean() > 0.3 * density for x in range(0, own.shape[1], step)])
    return float((density - outside) / (density + outside + 0.03) * along * (1 if density < 0.5 else 0.3))


def _nearness(channels: Pixels, ink: Any) -> Any:
    apart = np.maximum.reduce(
        [abs(channels[..., at] - shade) for at, shade in enumerate(ink.astype(np.float32))]
    )
    return (255 - np.minimum(apart * (255 / REACH), 255)).astype(np.uint8)
