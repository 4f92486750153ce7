"""The characters that RapidOCR's recogniser sees in some pixels."""

from typing import NamedTuple

import numpy as np

from formats.ocr.reading import networks
from formats.ocr.reading.ink import HEIGHT
from formats.ocr.reading.model import Pixels

REACH, WIDE_REACH = 0.36 * HEIGHT, 0.6 * HEIGHT  # from where a character is seen to the end of its ink


class Character(NamedTuple):
    text: str
    x: float
    confidence: float

    def moved(self, by: float) -> Character:
        return self._replace(x=self.x + by)


def characters_in(body: Pixels, network: str = networks.RECOGNISER) -> list[Character]:
    chances = networks.run(network, body)  # (steps, alphabet)
    best = chances.argmax(axis=1)
    sure = chances[np.arange(len(best)), best]
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    ends = np.append(starts[1:], len(best))
    step, alphabet = body.shape[1] / len(best), networks.alphabet(network)
    return [
        Character(alphabet[index], (start + end) / 2 * step, confidence)
        for index, start, end, confidence in zip(
            *(each.tolist() for each in (best[starts], starts, ends, np.maximum.reduceat(sure, starts))),
            strict=True,
        )
        if index
    ]
