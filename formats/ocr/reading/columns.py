"""Chinese and Japanese written downwards. In a column's strip, the characters lie on their sides."""

from dataclasses import replace

import cv2
import numpy as np
import regex

from formats.ocr.reading import rapid
from formats.ocr.reading.characters import characters_in
from formats.ocr.reading.ink import HEIGHT, MARGIN, stretches
from formats.ocr.reading.model import Pixels
from formats.ocr.reading.strips import Strip
from formats.ocr.reading.tokens import SQUARE, Guess, Token

MARKS = set("、。「」『』（）(),，")
JAPANESE_MARKS, CHINESE_MARKS = str.maketrans("(),，", "（）、、"), str.maketrans("(),", "（），")
KANA = regex.compile(r"\p{Hiragana}|\p{Katakana}")
SAMPLE = 6  # characters
TURNS_WITH_THE_LINE = "ー"


def is_column(strip: Strip, guess: Guess) -> bool:
    """Characters can be read upright or lying, but not upside down, as one more turn leaves lying ones."""
    squares = _squares(guess)
    if len(squares) < 2 or len(squares) < len(guess.text) / 3:
        return False
    padded = np.pad(strip.ink.grey[MARGIN:-MARGIN], [(0, 0), (HEIGHT // 2, HEIGHT // 2)], constant_values=255)
    cells = [padded[:, round(token.start) :][:, :HEIGHT] for token in squares[:SAMPLE]]
    wanted = {token.text for token in squares[:SAMPLE]}

    def sureness(turns: int) -> float:
        found = characters_in(np.hstack([np.rot90(cell, turns) for cell in cells]))
        return sum(character.confidence for character in found if character.text in wanted)

    return sureness(-1) > sureness(1)


def punctuated(strip: Strip, guess: Guess) -> Guess:
    """The recogniser skips a column's punctuation, so that is read from the column set as a row."""
    again = rapid.recognise(replace(strip, pixels=_as_a_row(strip, _squares(guess))))
    spelling = JAPANESE_MARKS if KANA.search(guess.text) else CHINESE_MARKS
    marks = [
        mark._replace(text=mark.text.translate(spelling), spaced=False)
        for mark in again.tokens
        if mark.text in MARKS and all(abs(mark.start - token.start) > HEIGHT / 4 for token in guess.tokens)
    ]
    return Guess(sorted(guess.tokens + marks, key=lambda token: token.start), guess.score, vertical=True)


def _squares(guess: Guess) -> list[Token]:
    return [token for token in guess.tokens if SQUARE.match(token.text) and token.text != TURNS_WITH_THE_LINE]


def _as_a_row(strip: Strip, squares: list[Token]) -> Pixels:
    """Characters are stood up in place, and stops moved down. Brackets already look as in a row."""
    page, mask = strip.ink.cleaned, strip.ink.mask.copy()
    row = page.copy()
    columns = mask.sum(axis=0)
    pitch = float(np.median(np.diff([token.start for token in squares])))
    middle = float(np.flatnonzero(mask.any(axis=1))[[0, -1]].mean())

    def edge(x: float) -> int:
        near = np.arange(round(x) - 5, round(x) + 6).clip(0, len(columns) - 1)
        return int(near[(columns[near] + abs(near - x) / 10).argmin()])

    for token in squares:
        start, end = edge(token.start - pitch / 2), edge(token.start + pitch / 2)
        if end > start:
            turn = cv2.getRotationMatrix2D(((end - start) / 2, middle), -90, 1)
            row[:, start:end] = cv2.warpAffine(
                page[:, start:end], turn, (end - start, len(page)), borderValue=255
            )
            mask[:, start:end] = False
    for start, end in stretches(mask.any(axis=0)):
        if not mask[round(middle) :, start:end].any():
            stop = row[:, max(0, start - 1) : end + 1]
            stop[:] = np.roll(stop, round(0.6 * pitch), axis=0)
    return row
