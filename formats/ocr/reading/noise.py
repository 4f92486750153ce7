"""Telling language from what a recogniser makes of formulas, artwork and scripts that it does not know."""

from collections.abc import Sequence

import regex

from formats.ocr.reading.model import Word
from formats.ocr.reading.tokens import SQUARE

REAL_WORD = regex.compile(rf"[\p{{L}}\p{{M}}]{{4,}}|\p{{Hangul}}|{SQUARE.pattern}")
MATHEMATICS = regex.compile(r"[=^_{}|∑∏∫√∂∇∈∀∃≈≠≡\p{Greek}]")
FUNCTIONS = regex.compile(r"\b(arg ?)?(max|min)|softmax|sinh|cosh|tanh|sqrt|frac")


def is_noise(words: Sequence[Word], score: float) -> bool:
    """`score` is that of the whole strip, and counts the ink that was not read."""
    text = " ".join(word.text for word in words)
    letters = sum(len(word.text) for word in words)
    confidence = sum(word.confidence * len(word.text) for word in words) / letters
    worded = sum(map(len, REAL_WORD.findall(FUNCTIONS.sub("", text))))
    if MATHEMATICS.search(text) and worded < 0.3 * letters and any(map(str.isalpha, text)):
        return True
    if letters <= 2:
        return confidence < 0.8 or score < 0.6
    return confidence < 0.5 or score < (0.4 if worded > letters / 2 and confidence > 0.9 else 0.6)
