"""Choosing between characters that many fonts draw alike, by the word that they stand in."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import regex

from formats.ocr.reading.model import Line

RULES = [
    (regex.compile(pattern), character)
    for pattern, character in (
        (r"(?<=\b\d[\dO,.]*)O(?=[O,.]*\d[\dO]*\b)", "0"),  # 2OO9
        (r"\b0(?=\p{Ll}{2,}\b)(?<![\d.,]0)(?!(?:mm|cm|km|kg|mg|ml|ms|px|pt|th|min)\b)", "O"),  # 0ct
        (r"(?<=\b[A-Z]+)l(?=[A-Z]+\b)|(?<=\b[A-Z]{2,})l\b", "I"),  # ElC, APl
        (r"(?<=\p{Greek})\xb5|\xb5(?=\p{Greek})", "μ"),  # the micro sign
    )
]
AL = regex.compile(r"(?<=(?<!\p{Latin})A)l(?!\p{Latin})")
AL_AS_A_NOUN = regex.compile(rf"{AL.pattern}[ -]?[\p{{Ll}}\p{{Han}}]")
METALS = regex.compile(r"\b(Fe|Mg|Cu|Zn|Si|Ti|Mn)\b|[Aa]lumin|alloy|铝|鋁|アルミ")


def mended(lines: Iterable[Line], language: str) -> Iterator[Line]:
    lines = list(lines)
    text = "\n".join(line.text for line in lines)
    # "Al" is also a name, a metal, and a word in several languages.
    is_about_ai = language in ("en", "zh", "ja") and AL_AS_A_NOUN.search(text) and not METALS.search(text)
    rules = [*RULES, (AL, "I")] if is_about_ai else RULES

    def mend(word: str) -> str:
        for pattern, character in rules:
            word = pattern.sub(character, word)
        return word

    for line in lines:
        yield replace(line, words=tuple(word._replace(text=mend(word.text)) for word in line.words))
