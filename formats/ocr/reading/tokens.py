"""What a recogniser makes of a strip."""

from typing import NamedTuple

import regex

SQUARE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\u30fc\u3005]")  # characters that fill an em
WIDE = regex.compile(rf"{SQUARE.pattern}|[\u3000-\u303f\u30fb\uff00-\uffef]")  # and their punctuation
READS, READS_WELL, CLEARLY = 0.6, 0.8, 0.9  # scores of a guess


class Token(NamedTuple):
    """A word, and roughly where it lies along the strip."""

    text: str
    start: float
    end: float
    confidence: float
    spaced: bool | None = True  # None leaves it to the gap before it


class Guess(NamedTuple):
    tokens: list[Token]  # in reading order
    score: float  # 0 to 1: how much of the strip's ink was read, and how surely
    vertical: bool = False

    @property
    def text(self) -> str:
        return "".join(" " * (token.spaced is True) + token.text for token in self.tokens).lstrip()
