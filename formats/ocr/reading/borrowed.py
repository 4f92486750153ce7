"""Latin words among those of another script. Given both packs, Tesseract sees some that are not there."""

from collections.abc import Iterator, Sequence

import regex
from rapidfuzz.fuzz import partial_ratio

from formats.ocr.reading import tesseract
from formats.ocr.reading.characters import characters_in
from formats.ocr.reading.strips import Strip
from formats.ocr.reading.tokens import READS, Guess, Token

LATIN = regex.compile(r"\p{Latin}")
REACH = 2 * tesseract.INSET
ALIKE = 75  # per cent


def without_imagined_latin(strips: Sequence[Strip], guesses: Sequence[Guess], pack: str) -> list[Guess]:
    """Where RapidOCR sees no Latin letters, the word is read with this pack alone."""
    imagined = {
        index: found
        for index, pair in enumerate(zip(strips, guesses, strict=True))
        if (found := _imagined(*pair))
    }
    alone = tesseract.recognise([strips[index] for index in imagined], pack)
    mended = list(guesses)
    for (index, wrong), native in zip(imagined.items(), alone, strict=True):
        tokens = list(_replaced(guesses[index].tokens, wrong, native.tokens))
        mended[index] = tesseract.guess_of(strips[index], tokens)
    return mended


def _imagined(strip: Strip, guess: Guess) -> list[Token]:
    return [token for token in guess.tokens if LATIN.search(token.text) and not _is_there(strip, token)]


def _is_there(strip: Strip, token: Token) -> bool:
    word = strip.body[:, max(0, round(token.start) - REACH) : round(token.end) + REACH]
    seen = "".join(each.text for each in characters_in(word))
    wanted, found = ("".join(LATIN.findall(text)) for text in (token.text, seen))
    return partial_ratio(wanted, found) >= ALIKE and 2 * len(found) > len(wanted)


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
