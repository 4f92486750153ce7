"""Liang's hyphenation with Pyphen's dictionaries, which Pyphen itself takes half a second to load."""

import re
from functools import cache, lru_cache

import pyphen

DICTIONARIES = {"en": "en_US", "de": "de_DE", "pt": "pt_PT"}
FEWEST_LETTERS = 3  # on each side of the hyphen
LONGEST_PATTERN = 40
WITHOUT_DIGITS = str.maketrans("", "", "0123456789")


@lru_cache(maxsize=1 << 14)
def hyphen_places(word: str, language: str) -> list[int]:
    patterns, dotted = _patterns(language), f".{word.lower()}."
    levels = [0] * (len(dotted) + 1)
    for start in range(len(dotted)):
        for end in range(start + 1, min(len(dotted), start + LONGEST_PATTERN) + 1):
            if pattern := patterns.get(dotted[start:end]):
                for at, digit in enumerate(re.split(r"\D", pattern), start):
                    levels[at] = max(levels[at], int(digit or 0))
    return [at for at in range(FEWEST_LETTERS, len(word) - FEWEST_LETTERS + 1) if levels[at + 1] % 2]


@cache
def _patterns(language: str) -> dict[str, str]:
    """Each under its letters. Comments, and patterns that respell their word, match no word."""
    if not (name := pyphen.language_fallback(DICTIONARIES.get(language, language))):
        return {}
    encoding, _, rest = pyphen.LANGUAGES[name].read_bytes().partition(b"\n")
    text = rest.decode(encoding.decode().strip().removeprefix("microsoft-")).replace("\r", "")
    return dict(zip(text.translate(WITHOUT_DIGITS).split("\n"), text.split("\n"), strict=True))
