"""Models garble or copy words in capitals, so they get them in small letters."""

import regex

from engine.text.words import Range

CAPITALS = regex.compile(r"(?<![\p{L}\d])\p{Lu}+(?:(?:[ '’/&-]|, | & )\p{Lu}+)*(?![\p{L}\d])")
# Shorter runs are mostly abbreviations, but for these.
STRESSED = {
    "NOT",
    "ALL",
    "ANY",
    "ONLY",
    "MUST",
    "NEVER",
    "ALWAYS",
    "AND",
    "NOTE",
    "NOTICE",
    "DANGER",
    "BEFORE",
    "DO",
}
TITLED = regex.compile(r"\b\p{Lu}\p{Ll}{3,}\b")
LEAST_LONG_WORD = 7
LEAST_RUN = 10
LEAST_HEADING = 4
VOWEL = regex.compile(r"[AEIOUY\P{ASCII}]")


def find_shouted(text: str) -> list[Range]:
    """Words that are in capitals for stress. Pinned text must have been blanked."""
    letters = "".join(filter(str.isalpha, text))
    if len(text.lower()) != len(text) or (letters and not (letters[0].isupper() or letters[0].islower())):
        return []
    if all(map(str.isupper, letters)):
        return [(0, len(text))] * (len(letters) >= LEAST_HEADING and bool(VOWEL.search(letters)))
    runs = list(CAPITALS.finditer(text))
    if not any(_is_stressed(run[0]) for run in runs):
        return []
    # An author who stresses one word so stresses others, which could else pass for abbreviations.
    return [run.span() for run in runs if _is_stressed(run[0]) or len(run[0]) >= LEAST_HEADING]


def _is_stressed(run: str) -> bool:
    words = regex.findall(r"\p{L}+", run)
    longest = max(map(len, words))
    is_phrase = len(run) >= LEAST_RUN and longest > LEAST_HEADING and "," not in run
    return longest >= LEAST_LONG_WORD or is_phrase or not STRESSED.isdisjoint(words)


def find_titled(text: str) -> list[Range]:
    return [word.span() for word in TITLED.finditer(text)]


def lower(text: str, ranges: list[Range], kept: list[Range]) -> str:
    """As long as the text, and with its first letter as it was."""
    characters = list(text)
    first = next((place for place, character in enumerate(text) if character.isalnum()), 0)
    for start, end in ranges:
        characters[start:end] = (low if len(low := old.lower()) == 1 else old for old in text[start:end])
    for start, end in (*kept, (first, first + 1)):
        characters[start:end] = text[start:end]
    return "".join(characters)
