"""Choosing between characters that many fonts draw alike, by the word that they stand in."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from unicodedata import normalize

import regex

from formats.ocr.reading.model import Line, Word

RULES = [
    (regex.compile(pattern), character)
    for pattern, character in (
        (r"(?<=\b\d[\dO,.]*)O(?=[O,.]*\d[\dO]*\b)", "0"),  # 2OO9
        (r"(?<!\p{L})l(?=\d)|(?<=\d)l(?=\d)|(?<=\d-)l\b", "1"),  # A typewriter has one key for both.
        (r"\b0(?=\p{Ll}{2,}\b)(?<![\d.,]0)(?!(?:mm|cm|km|kg|mg|ml|ms|px|pt|th|min)\b)", "O"),  # 0ct
        (r"(?<=\b[A-Z]+)l(?=[A-Z]+\b)|(?<=\b[A-Z]{2,})l\b", "I"),  # ElC, APl
        (r"(?<=\p{Greek})\xb5|\xb5(?=\p{Greek})", "μ"),  # the micro sign
    )
]
OWN_RULES = {
    language: [(regex.compile(pattern), character) for pattern, character in pairs]
    for language, pairs in {
        "ar": [(r"(?<=\p{Arabic}\W*),$", "،")],
        "cs": [(r"(?<=\p{Ll})d['’]", "ď"), (r"(?<=\p{Ll})t['’]", "ť")],
        "el": list(zip("ἈἉἘἙἨἩἸἹὈὉὙ", "ΑΑΕΕΗΗΙΙΟΟΥ", strict=True)),  # Its pack knows the old breathings too.
        "fa": [(r"(?<=\p{Arabic}\W*),$", "،")],
        "hi": [(r"\|$", "।")],
    }.items()
}
ACCENTED = regex.compile(r"(?![a-z])\p{Latin}")
AL = regex.compile(r"(?<=(?<!\p{Latin})A)l(?!\p{Latin})")
AL_AS_A_NOUN = regex.compile(rf"{AL.pattern}[ -]?[\p{{Ll}}\p{{Han}}]")
METALS = regex.compile(r"\b(Fe|Mg|Cu|Zn|Si|Ti|Mn)\b|[Aa]lumin|alloy|铝|鋁|アルミ")


def mended(lines: Iterable[Line], language: str) -> Iterator[Line]:
    lines = list(lines)
    text = "\n".join(line.text for line in lines)
    # "Al" is also a name, a metal, and a word in several languages.
    is_about_ai = language in ("en", "zh", "ja") and AL_AS_A_NOUN.search(text) and not METALS.search(text)
    rules = [*RULES, *OWN_RULES.get(language, ()), *([(AL, "I")] if is_about_ai else ())]

    def mend(word: Word) -> Word:
        text = word.text
        if language == "en" and word.doubtful and text.islower():  # A speck is read as an accent.
            text = ACCENTED.sub(lambda letter: normalize("NFD", letter[0].replace("ı", "i"))[0], text)
        for pattern, character in rules:
            text = pattern.sub(character, text)
        return word._replace(text=text)

    for line in lines:
        yield replace(line, words=tuple(map(mend, line.words)))
