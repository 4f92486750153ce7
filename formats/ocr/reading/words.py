"""Fitting a strip's tokens to its ink."""

from itertools import pairwise

import numpy as np
import regex

from formats.ocr.reading.ink import HEIGHT, Ink, stretches
from formats.ocr.reading.model import DOUBT, Word
from formats.ocr.reading.tokens import WIDE, Token
from formats.pdf.geometry import Box

REACH, WIDE_REACH = 0.3 * HEIGHT, 0.45 * HEIGHT  # from a token to the farthest stroke that starts as its own
LEANS_LEFT = regex.compile("[，。、：；！？）》」』】]")  # Their ink is at the left of their em.
SPACE = 0.17 * HEIGHT


def place_words(tokens: list[Token], ink: Ink) -> list[Word]:
    """Words with boxes in the strip, in the tokens' order. An unsure token over no ink was imagined."""
    order = sorted(range(len(tokens)), key=lambda index: tokens[index].start + tokens[index].end)
    columns = ink.mask.sum(axis=0)
    cuts = [0, *(_cut(tokens[left], tokens[right], columns) for left, right in pairwise(order)), len(columns)]
    runs = ink.runs
    boxes = {
        index: _box(tokens[index], runs.clip(start, max(start, end)), ink)
        for index, (start, end) in zip(order, pairwise(cuts), strict=False)
    }
    words: list[Word] = []
    for index, token in enumerate(tokens):
        box = boxes[index]
        if not box and words and token.confidence >= DOUBT:  # such as a faint comma
            box = words[-1].box._replace(x0=token.start - 2, x1=token.end + 2)
        if box:
            is_apart = not words or -box.shared_width(words[-1].box) > SPACE
            words.append(
                Word(token.text, box, token.confidence, is_apart if token.spaced is None else token.spaced)
            )
    return words


def _cut(left: Token, right: Token, columns: np.ndarray) -> int:
    """The middle of the widest gap between two tokens, or else where the ink is thinnest."""
    start, end = sorted((round(left.end), round(right.start)))
    middle = (start + end) / 2
    if WIDE.match(left.text) and WIDE.match(right.text) and end - start < 1.2 * HEIGHT:
        # A character such as 川 has wider gaps inside it than around it.
        start, end = round(middle - (end - start) / 5), round(middle + (end - start) / 5)
    if LEANS_LEFT.fullmatch(right.text):
        end = round(start + 0.6 * (end - start))
    start = max(0, start)
    between = columns[start : max(start, end) + 1]
    if not len(between):
        return start
    gaps = stretches(between == between.min())
    merit = gaps[:, 1] - gaps[:, 0] - abs(start + gaps.mean(axis=1) - middle) / 10
    return start + int(gaps[merit.argmax()].mean())


def _box(token: Token, runs: np.ndarray, ink: Ink) -> Box | None:
    reach = WIDE_REACH if WIDE.match(token.text) else REACH
    own = runs[
        (runs[:, 1] > runs[:, 0]) & (runs[:, 1] > token.start - reach) & (runs[:, 0] < token.end + reach)
    ]
    if not len(own):
        return None
    x0, x1 = int(own[0, 0]), int(own[-1, 1])
    rows = np.flatnonzero(ink.mask[:, x0:x1].any(axis=1))
    return Box(x0, int(rows[0]), x1, int(rows[-1]) + 1)
