"""Latin words among those of another script. Tesseract imagines some, and reads others as numbers."""

from collections.abc import Iterator, Sequence

import regex
from rapidfuzz.fuzz import partial_ratio

from formats.ocr.reading import tesseract
from formats.ocr.reading.characters import Character, characters_in
from formats.ocr.reading.strips import Strip
from formats.ocr.reading.tokens import CLEARLY, READS, Guess, Token

LATIN = regex.compile(r"\p{Latin}")
DIGIT = regex.compile("[0-9]")
WITHOUT_STOPS = regex.compile(r"\w(?:.*\w)?")
REACH = 2 * tesseract.INSET
ALIKE = 75  # per cent


def with_latin_checked(strips: Sequence[Strip], guesses: Sequence[Guess], pack: str) -> list[Guess]:
    """Where RapidOCR sees no Latin letters, the word is read with this pack alone."""
    lines = [
        [_spelt_out(strip, token) for token in guess.tokens]
        for strip, guess in zip(strips, guesses, strict=True)
    ]
    imagined = {
        index: wrong
        for index, tokens in enumerate(lines)
        if (wrong := [token for token in tokens if _is_imagined(strips[index], token)])
    }
    alone = tesseract.recognise([strips[index] for index in imagined], pack)
    for (index, wrong), native in zip(imagined.items(), alone, strict=True):
        lines[index] = list(_replaced(lines[index], wrong, native.tokens))
    return list(map(tesseract.guess_of, strips, lines, strict=True))


def _seen_at(strip: Strip, token: Token) -> list[Character]:
    return characters_in(strip.body[:, max(0, round(token.start) - REACH) : round(token.end) + REACH])


def _spelt_out(strip: Strip, token: Token) -> Token:
    """Among Hebrew words, Tesseract is sure that Google is 600816."""
    if not DIGIT.search(token.text):
        return token
    seen = [each for each in _seen_at(strip, token) if each.text.isalnum()]
    word = "".join(each.text for each in seen)
    if len(LATIN.findall(word)) < 3 or DIGIT.findall(word) == DIGIT.findall(token.text):
        return token
    confidence = min(each.confidence for each in seen)
    if confidence < CLEARLY or not word.isascii():
        return token
    return token._replace(text=WITHOUT_STOPS.sub(word, token.text), confidence=confidence)


def _is_imagined(strip: Strip, token: Token) -> bool:
    if not (wanted := "".join(LATIN.findall(token.text))):
        return False
    found = "".join(each.text for each in _seen_at(strip, token) if LATIN.match(each.text))
    return partial_ratio(wanted, found) < ALIKE or 2 * len(found) <= len(wanted)


def _replaced(tokens: list[Token], wrong: list[Token], native: list[Token]) -> Iterator[Token]:
    right = [token for token in tokens if token not in wrong]
    spare = [
        each for each in native if each.confidence >= READS and not any(_meet(each, token) for token in right)
    ]
    for token in tokens:
        instead = [each for each in spare if _meet(each, token)]
        spare = [each for each in spare if each not in instead]
        yield from instead or [token]


def _meet(one: Token, other: Token) -> bool:
    """The middle of either lies in the other."""
    return any(a.start <= (b.start + b.end) / 2 <= a.end for a, b in ((one, other), (other, one)))
