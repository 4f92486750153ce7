"""From a strip and what was read in it to lines in the view."""

import math
from collections.abc import Iterator

from formats.ocr.reading.metrics import measure
from formats.ocr.reading.model import Line, Reading, Word
from formats.ocr.reading.noise import is_noise
from formats.ocr.reading.orientation import SAME, apart
from formats.ocr.reading.rapid import stands_in_a_column
from formats.ocr.reading.strips import Strip
from formats.ocr.reading.tokens import WIDE, Guess
from formats.ocr.reading.words import place_words
from formats.pdf.geometry import Box, invert, multiply, view_to_frame

COLUMN_GAP, WIDE_COLUMN_GAP = 1.3, 1.7  # ems


def lines_of(strip: Strip, guess: Guess, view: Reading) -> Iterator[Line]:
    words = place_words(guess.tokens, strip.ink)
    if not words:
        return
    angle = strip.angle + view.turn - view.skew
    vertical = abs(apart(angle, 90)) < 3 * SAME and stands_in_a_column(strip, guess)
    if abs(apart(angle, 0, 90)) < (3 * SAME if vertical else SAME):
        angle -= apart(angle, 0, 90)
    angle = round(angle, 1) % 360
    to_frame = multiply(multiply(strip.to_picture, invert(view.view_to_picture)), view_to_frame(angle))
    scale = math.hypot(*to_frame[2:4])
    for group in _groups(words, measure(words, strip.ink)[1], strip.ink.walls):
        baseline, size = measure(group, strip.ink)
        middle = Box.around(word.box for word in group).centre
        yield Line(
            tuple(word._replace(box=word.box.through(to_frame)) for word in group),
            Box.of_points([(middle, baseline)], to_frame).y0,
            size * scale,
            angle,
            vertical=vertical,
            noise=is_noise(group, guess.score, strip.ink, is_turned=angle in (90, 270)),
        )


def _groups(words: list[Word], size: float, walls: list[int]) -> list[list[Word]]:
    """The detector joins cells and columns that lie close."""
    groups = [[words[0]]]
    for word in words[1:]:
        last = groups[-1][-1]
        start, end = min(last.box.x1, word.box.x1), max(last.box.x0, word.box.x0)
        widest = WIDE_COLUMN_GAP if WIDE.search(last.text + word.text) else COLUMN_GAP
        if end - start > widest * size or any(start <= wall < end for wall in walls):
            groups.append([])
        groups[-1].append(word)
    return groups
