"""A line's baseline and font size, from the height of its letters."""

from statistics import median

import numpy as np
import regex

from formats.ocr.reading.ink import Ink
from formats.ocr.reading.model import Word
from formats.ocr.reading.tokens import SQUARE

# All in ems, and typical of common fonts.
SQUARE_HEIGHT, SQUARE_MIDDLE = 0.93, 0.37
ASCENDER, CAPITAL, SHORT, SMALL = 0.72, 0.7, 0.63, 0.5
HANGUL = regex.compile(r"\p{Hangul}")
# How high a word rises if it has one of these letters. The first that fits counts.
RISES = [
    (regex.compile(letters), rise)
    for letters, rise in (
        (r"\p{Arabic}", 0.65),
        (r"\p{Devanagari}", 0.88),
        (r"ל", 0.75),
        (r"\p{Hebrew}", 0.6),
        (r"[\u0e48-\u0e4cโใไ]", 0.88),
        (r"[\u0e31\u0e34-\u0e37\u0e47ปฝฟ]", 0.78),
        (r"\p{Thai}", 0.55),
        (r"[À-ÅÈ-ÖÙ-ÝČŘŠŽĆŚŹŻİЁЙЇẤấẦầẨẩẪẫẮắẰằẲẳẴẵẾếỀềỂểỄễỐốỒồỔổỖỗ]", 0.88),
        (r"[bdfhklßбфβδζθλξ(\[)\]/]", ASCENDER),
        (r"[\p{Lu}\d?!%&ijà-öù-ÿ\u0100-\u017f\u1ea0-\u1ef9йёіїά-ίόύώ]", CAPITAL),
        (r"t", SHORT),
        (r"\p{Ll}", SMALL),
    )
]
DESCENDS = regex.compile(r"[gjpqyQJ,;()\[\]{}/|@$_çąęşţșț]|[^\p{Latin}\p{Common}]")


def measure(words: list[Word], ink: Ink) -> tuple[float, float]:
    """The baseline and the size, in the strip."""
    squares = [word.box for word in words if SQUARE.match(word.text) or HANGUL.search(word.text)]
    if squares and 4 * len(squares) >= len(words):
        tallest = sorted(squares, key=lambda box: box.height)[len(squares) // 2 :]
        size = median(box.height for box in tallest) / SQUARE_HEIGHT
        if len(squares) < 3:  # Some are flat, such as 一.
            size = max([size, *(word.box.width / SQUARE_HEIGHT for word in words if SQUARE.match(word.text))])
        return median(box.middle for box in tallest) + SQUARE_MIDDLE * size, size
    baseline = _baseline(words, ink)
    rising = [
        (word, rise)
        for word in words
        if word.box.y0 < baseline
        and (rise := next((rise for tall, rise in RISES if tall.search(word.text)), 0))
    ]
    if not rising:  # only marks, which say nothing of their font
        return baseline + 0.1 * len(ink.mask), len(ink.mask) / 2
    # Fonts differ more in their small letters than in their tall ones.
    telling = [(word, rise) for word, rise in rising if rise > SHORT] or rising
    return baseline, median((baseline - word.box.y0) / rise for word, rise in telling for _ in word.text)


def _baseline(words: list[Word], ink: Ink) -> float:
    level = [w for w in words if any(map(str.isalnum, w.text)) and not DESCENDS.search(w.text)]
    if 3 * sum(len(word.text) for word in level) >= sum(len(word.text) for word in words):
        return median(word.box.y1 for word in level for _ in word.text)
    x0, x1 = int(min(word.box.x0 for word in words)), int(max(word.box.x1 for word in words))
    rows = np.append(ink.mask[:, x0:x1].sum(axis=1), [0, 0, 0])
    top, bottom = min(word.box.y0 for word in words), max(word.box.y1 for word in words)
    start = int(top + 0.45 * (bottom - top))
    falls = rows[start:-3] - rows[start + 3 :]  # Ink thins out fastest just under the baseline.
    return start + int(falls.argmax()) + 2
