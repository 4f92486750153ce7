"""Reading Latin letters quickly: from a lower strip, and again in full where that is unsure."""

from collections.abc import Iterator
from itertools import chain, groupby, pairwise
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from formats.ocr.reading import networks
from formats.ocr.reading.characters import REACH, Character, characters_in
from formats.ocr.reading.ink import HEIGHT, MARGIN, stretches
from formats.ocr.reading.model import Pixels
from formats.ocr.reading.view import resized

TRIM = 3  # rows of paper, above and below
STROKE_PITCH = 11.2  # pixels. Any closer, and the network has too few steps for all the letters.
SHORTEST = 3 * HEIGHT  # A word or two has too little context to be sure by.
SURE, SURE_OF_A_SPACE = 0.95, 0.6
SPACE_REACH = 0.3 * HEIGHT
CONTEXT, PAD = HEIGHT // 2, HEIGHT // 6


class Space(NamedTuple):
    place: int  # among the characters
    x: int  # the middle of its gap


def skim(body: Pixels, mask: NDArray[np.bool_]) -> list[Character]:
    """`mask` is the ink of the same columns."""
    width = body.shape[1]
    if width < SHORTEST:
        return characters_in(body)
    narrow = round(width * np.clip(STROKE_PITCH / _stroke_pitch(mask), 0.6, 1.3))
    low = resized(body[TRIM:-TRIM], narrow, networks.SKIMMER_HEIGHT)
    found = [each._replace(x=each.x * width / narrow) for each in characters_in(low, networks.SKIMMER)]
    return _checked(found, body, mask.any(axis=0))


def _checked(found: list[Character], body: Pixels, inked: NDArray[np.bool_]) -> list[Character]:
    """The words round each doubt are read again."""
    doubts = _doubts(found, inked)
    if not doubts.any():
        return found
    words = pairwise([Space(-1, 0), *_spaces(found, inked), Space(len(found), len(inked))])
    checked = []
    for is_unsure, run in groupby(
        words, key=lambda word: doubts[max(0, word[0].x - CONTEXT) : word[1].x + CONTEXT].any()
    ):
        bounds = list(chain(*run))
        first, last = bounds[0], bounds[-1]
        if is_unsure and last.x > first.x:
            left, right = PAD * (first.x > 0), PAD * (last.x < len(inked))
            padded = cv2.copyMakeBorder(body[:, first.x : last.x], 0, 0, left, right, cv2.BORDER_REPLICATE)
            again = characters_in(np.asarray(padded, np.uint8))
            checked += [each.moved(first.x - left) for each in again]
        else:
            checked += found[first.place + 1 : last.place]
        checked += found[last.place : last.place + 1]
    return checked


def _spaces(found: list[Character], inked: NDArray[np.bool_]) -> Iterator[Space]:
    """Each stands for the widest gap thereabouts."""
    gaps = stretches(~inked)
    for place, (text, x, _) in enumerate(found[1:-1], 1):
        if text == " ":
            near = np.diff(gaps.clip(x - SPACE_REACH, x + SPACE_REACH)).ravel()
            if near.any():
                yield Space(place, int(gaps[near.argmax()].mean()))


def _stroke_pitch(mask: NDArray[np.bool_]) -> float:
    """How far apart the strokes are, along the middle of the line."""
    rows = mask[MARGIN + 20 : MARGIN + 32 : 2]
    steps = np.diff(np.nonzero(rows[:, 1:] & ~rows[:, :-1])[1])
    steps = steps[(steps > 0) & (steps < HEIGHT)]
    return float(steps.mean()) if len(steps) else HEIGHT


def _doubts(found: list[Character], inked: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The columns that have an unsure character, or ink that no character accounts for."""
    doubts = inked.copy()
    for text, x, _ in found:
        if text != " ":
            doubts[max(0, round(x - REACH)) : round(x + REACH)] = False
    doubts[[int(x) for text, x, sure in found if sure < (SURE_OF_A_SPACE if text == " " else SURE)]] = True
    return doubts
