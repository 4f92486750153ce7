"""Reading a strip with RapidOCR's recogniser, which knows Chinese, Japanese and most Latin alphabets."""

from typing import NamedTuple

import numpy as np

from formats.ocr.reading import networks
from formats.ocr.reading.ink import HEIGHT
from formats.ocr.reading.model import Pixels
from formats.ocr.reading.strips import Strip
from formats.ocr.reading.tokens import SQUARE, WIDE, Guess, Token

LONGEST = 50 * HEIGHT  # Attention costs the square of the width, so longer strips are read in parts.
SHORT = 10  # characters
REACH, WIDE_REACH = 0.36 * HEIGHT, 0.6 * HEIGHT  # from where a character is seen to the end of its ink


class Character(NamedTuple):
    text: str
    x: float
    confidence: float


def recognise(strip: Strip) -> Guess:
    characters = [
        character._replace(x=character.x + start)
        for start, end in _parts(strip)
        for character in _characters(strip.body[:, start:end])
    ]
    # A letter that the network does not know is dropped without a sign, so ink is what shows it.
    spans = (
        (x - reach, x + reach, confidence)
        for text, x, confidence in characters
        if text != " " and (reach := WIDE_REACH if WIDE.match(text) else REACH)
    )
    return Guess(_tokens(characters), strip.ink.share_under(spans))


def recognise_if_upright(strip: Strip) -> Guess:
    """For a strip that may be upside down. The recogniser reads a short word even so, which would hide it."""
    guess = recognise(strip)
    if len(guess.text) > SHORT or SQUARE.search(guess.text):
        return guess
    padded = np.full((HEIGHT, 4 * HEIGHT, *strip.body.shape[2:]), 128, np.uint8)
    padded[:, : strip.width] = strip.body[:, : 4 * HEIGHT]
    is_flipped = networks.run(networks.FLIP_FINDER, padded)[1] > 0.9
    return guess._replace(score=0.85 * guess.score) if is_flipped else guess


def stands_in_a_column(strip: Strip, guess: Guess) -> bool:
    """Whether these characters stand one under another, and so lie on their sides in the strip.

    The network reads them both upright and lying, but not upside down, as one more turn leaves lying ones.
    """
    squares = [token for token in guess.tokens if SQUARE.match(token.text)][:6]
    if len(squares) < 2 or len(SQUARE.findall(guess.text)) < len(guess.text) / 3:
        return False
    padded = np.pad(
        strip.ink.grey[len(strip.pixels) // 2 - HEIGHT // 2 :][:HEIGHT], HEIGHT, constant_values=255
    )
    lefts = [round(token.start) + HEIGHT // 2 for token in squares]
    cells = [padded[HEIGHT:-HEIGHT, left : left + HEIGHT] for left in lefts]
    wanted = {token.text for token in squares}

    def sureness(turns: int) -> float:
        found = _characters(np.hstack([np.rot90(cell, turns) for cell in cells]))
        return sum(character.confidence for character in found if character.text in wanted)

    return sureness(-1) > sureness(1)


def _parts(strip: Strip) -> list[tuple[int, int]]:
    cuts = [0]
    while strip.width - cuts[-1] > LONGEST:
        start = cuts[-1] + LONGEST // 2
        ink = strip.ink.mask[:, start : start + LONGEST // 4].sum(axis=0)
        cuts.append(start + int(np.convolve(ink, np.ones(9), "valid").argmin()) + 8)
    return list(zip(cuts, [*cuts[1:], strip.width], strict=True))


def _characters(body: Pixels) -> list[Character]:
    chances = networks.run(networks.RECOGNISER, body)  # (steps, alphabet)
    best = chances.argmax(axis=1)
    sure = chances[np.arange(len(best)), best]
    starts = np.flatnonzero(np.diff(best, prepend=-1))
    ends = np.append(starts[1:], len(best))
    step, alphabet = body.shape[1] / len(best), networks.alphabet()
    return [
        Character(alphabet[index], (start + end) / 2 * step, confidence)
        for index, start, end, confidence in zip(
            *(each.tolist() for each in (best[starts], starts, ends, np.maximum.reduceat(sure, starts))),
            strict=True,
        )
        if index
    ]


def _tokens(characters: list[Character]) -> list[Token]:
    tokens: list[Token] = []
    spaced = False
    squares = [character.x for character in characters if SQUARE.match(character.text)]
    pitch = np.median(np.diff(squares)) if len(squares) > 2 else 0
    for text, x, confidence in characters:
        if text.isspace():
            spaced = True
            continue
        last = tokens[-1] if tokens else None
        if last and WIDE.match(text) and WIDE.match(last.text) and x - last.end < 1.25 * pitch:
            tokens.append(Token(text, x, x, confidence, spaced := False))  # It is only loosely set.
            continue
        is_far = last is not None and x - last.end > HEIGHT * (1.5 if WIDE.match(text + last.text) else 1.1)
        if last is None or spaced or is_far or WIDE.match(text) or WIDE.match(last.text):
            tokens.append(Token(text, x, x, confidence, True if spaced else None if is_far else False))
        else:
            tokens[-1] = last._replace(
                text=last.text + text, end=x, confidence=min(last.confidence, confidence)
            )
        spaced = False
    return tokens
