"""From a strip and what was read in it to lines in the view."""

import math
from collections.abc import Iterator, Sequence

from formats.ocr.reading.ink import HEIGHT
from formats.ocr.reading.metrics import measure
from formats.ocr.reading.model import Line, Reading, Word
from formats.ocr.reading.noise import is_noise
from formats.ocr.reading.orientation import SAME, apart
from formats.ocr.reading.strips import Strip
from formats.ocr.reading.tokens import WIDE, Guess
from formats.ocr.reading.words import place_words
from formats.pdf.geometry import Box, invert, multiply, view_to_frame

COLUMN_GAP, WIDE_COLUMN_GAP = 1.3, 1.7  # ems


def frame_angles(strips: Sequence[Strip], view: Reading) -> list[float]:
    """Lines that run nearly the same way share the longest one's frame, so that they can form paragraphs."""
    known, angles = [0.0, 90.0, 180.0, 270.0], {}
    for index, strip in sorted(enumerate(strips), key=lambda each: -each[1].width):
        angle = round(strip.angle - view.skew, 1) % 360
        slack = max(SAME, math.degrees(HEIGHT / 4 / strip.width))
        angles[index] = next((other for other in known if abs(apart(angle, other)) < slack), angle)
        if angles[index] not in known:
            known.append(angle)
    return [angles[index] for index in range(len(strips))]


def lines_of(strip: Strip, guess: Guess, angle: float, view: Reading) -> Iterator[Line]:
    words = _without_slivers(place_words(guess.tokens, strip.ink), strip.width)
    if not words:
        return
    to_frame = multiply(multiply(strip.to_picture, invert(view.view_to_picture)), view_to_frame(angle))
    scale = math.hypot(*to_frame[2:4])
    whole = measure(words, strip.ink)
    for group in _groups(words, whole[1], strip.ink.walls):
        baseline, size = whole if group == words else measure(group, strip.ink)
        middle = Box.around(word.box for word in group).centre
        yield Line(
            tuple(word._replace(box=word.box.through(to_frame)) for word in group),
            Box.of_points([(middle, baseline)], to_frame).y0,
            size * scale,
            angle,
            vertical=guess.vertical and angle == 90,
            noise=is_noise(group, guess.score, strip.ink, is_turned=angle in (90, 270)),
        )


def _without_slivers(words: list[Word], width: int) -> list[Word]:
    """A strip that reaches across a gutter may end in a piece of the next column's letter."""

    def is_sliver(word: Word, neighbour: Word) -> bool:
        is_cut = (word.box.x0 <= 0 or word.box.x1 >= width) and word.box.width < HEIGHT / 2
        return is_cut and -word.box.shared_width(neighbour.box) > HEIGHT / 2

    if len(words) < 3:
        return words
    return words[is_sliver(words[0], words[1]) : len(words) - is_sliver(words[-1], words[-2])]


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
