"""Telling language from what a recogniser makes of formulas, artwork and scripts that it does not know."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np
import regex

from formats.ocr.reading.ink import Ink, stretches
from formats.ocr.reading.model import Line, Word
from formats.ocr.reading.tokens import CLEARLY, SQUARE

REAL_WORD = regex.compile(rf"[\p{{L}}\p{{M}}]{{4,}}|\p{{Greek}}{{3}}|\p{{Hangul}}|{SQUARE.pattern}")
PACK_WORD = regex.compile(r"(?:[\p{Arabic}\p{Devanagari}\p{Hebrew}\p{Thai}]\p{M}*){2,}|\p{Greek}{4,}")
MATHEMATICS = regex.compile(r"[=^_{}|∑∏∫√∂∇∈∀∃≈≠≡\p{Greek}]")
ICON = regex.compile(rf"{SQUARE.pattern}|[\]□]")
MARKER = regex.compile(r"\w[.)]")
FUNCTIONS = regex.compile(r"\b(arg ?)?(max|min)|softmax|sinh|cosh|tanh|sqrt|frac")


def is_noise(words: Sequence[Word], score: float, ink: Ink, is_turned: bool) -> bool:
    """`score` is that of the whole strip, and counts the ink that was not read."""
    text = " ".join(word.text for word in words)
    letters = sum(len(word.text) for word in words)
    confidence = sum(word.confidence * len(word.text) for word in words) / letters
    if sum(map(len, PACK_WORD.findall(text))) > max(8, 0.6 * letters):
        return min(confidence, score) < 0.45  # Tesseract is seldom sure of these scripts, even when right.
    worded = sum(map(len, REAL_WORD.findall(FUNCTIONS.sub("", text))))
    if not worded and _is_fraction(words[0], ink):
        return True
    if MATHEMATICS.search(text) and worded < 0.3 * letters and any(map(str.isalpha, text)):
        return True
    if len(words) == letters > 2 and text.isascii() and text.replace(" ", "").isalpha() and is_turned:
        return True  # letters stacked down a margin
    if letters <= 2 and not MARKER.fullmatch(text):
        return confidence < 0.8 or score < 0.6
    if confidence < 0.7 and score < CLEARLY:
        return True
    return confidence < 0.5 or score < (0.4 if worded > letters / 2 and confidence > 0.9 else 0.6)


def without_icons(lines: Sequence[Line]) -> Iterator[Line]:
    """Icons and tick boxes are read as 田 or 口. Where no line is Chinese or Japanese, they become noise."""
    has_squares = any(len(SQUARE.findall(line.text)) > 1 and not line.noise for line in lines)
    has_words = any(len(line.text) > 3 for line in lines)
    for line in lines:
        if has_squares or not has_words:
            yield line
            continue
        dashed = [word._replace(text="–") if word.text == "一" else word for word in line.words]
        for is_icon, words in groupby(dashed, key=lambda word: bool(ICON.fullmatch(word.text))):
            yield replace(line, words=tuple(words), noise=line.noise or is_icon)


def _is_fraction(word: Word, ink: Ink) -> bool:
    """Two rows of figures with a bar between them, lying either way."""
    x0, y0, x1, y1 = map(int, word.box)
    for axis in (0, 1):
        bands = np.diff(stretches(ink.mask[y0:y1, x0:x1].any(axis=axis))).ravel()
        if len(bands) == 3 and 4 * bands[1] < min(bands[0], bands[2]) and (axis or len(word.text) < 3):
            return True
    return False
