"""Reading a strip with RapidOCR's recogniser, which knows Chinese, Japanese and most Latin alphabets."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import regex

from formats.ocr.reading import networks
from formats.ocr.reading.characters import REACH, WIDE_REACH, Character, characters_in
from formats.ocr.reading.ink import HEIGHT, MARGIN, Ink, stretches
from formats.ocr.reading.skimming import skim
from formats.ocr.reading.strips import Strip
from formats.ocr.reading.tokens import SQUARE, WIDE, Guess, Token

LONGEST = 40 * HEIGHT  # It drops letters from longer strips, so they are read in parts.
SHORT = 10  # characters
SPACE_IN_A_NUMBER = regex.compile(r"(?<=\d,) (?=\d{3}(?!\d))|(?<=\d\.) (?=\d)")
ITEM_NUMBER = regex.compile(r"^[\d.]+ (?=.*\p{L})")


def recognise(strip: Strip, is_latin: bool = False) -> Guess:
    """`is_latin` says what to expect. It makes reading Latin letters quicker, and others slower."""
    characters: list[Character] = []
    for start, end in pairwise([0, *_cuts(strip.ink), strip.width]):
        body = strip.body[:, start:end]
        found = skim(body, strip.ink.mask[:, start:end]) if is_latin else characters_in(body)
        part = [each.moved(start) for each in found]
        if characters and part and not WIDE.search(characters[-1].text + part[0].text):
            characters.append(Character(" ", start, 1))
        characters += part
    characters = _with_long_dashes(characters, strip.ink)
    if not is_latin:
        characters = _with_whole_numbers(characters)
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


def _cuts(ink: Ink) -> Iterator[int]:
    """Each is in the widest gap thereabouts, which is a space if the script has any."""
    columns, cut = ink.mask.sum(axis=0), 0
    while len(columns) - cut > LONGEST:
        start = cut + LONGEST // 2
        thereabouts = columns[start : start + LONGEST // 3]
        gaps = stretches(thereabouts == thereabouts.min())
        cut = start + int(gaps[np.diff(gaps).argmax()].mean())
        yield cut


def _with_long_dashes(characters: list[Character], ink: Ink) -> list[Character]:
    """The network reads an em dash as a hyphen, or not at all."""
    text = "".join(character.text for character in characters)
    if WIDE.search(text) or sum(map(str.isalpha, text)) < SHORT:
        return characters
    thickness = ink.mask.sum(axis=0)
    in_the_middle = ink.mask[MARGIN + 20 : MARGIN + 32].sum(axis=0)
    for start, end in stretches((thickness > 0) & (thickness <= 4) & (thickness == in_the_middle)).tolist():
        near = [each for each in characters if start - 2 < each.x < end + 2 and each.text != " "]
        if 0.5 * HEIGHT < end - start < HEIGHT and all(each.text in "-–—−" for each in near):
            others = [each for each in characters if each not in near]
            characters = sorted([*others, Character("—", (start + end) / 2, 1)], key=lambda each: each.x)
    return characters


def _with_whole_numbers(characters: list[Character]) -> list[Character]:
    """Chinese fonts set the comma of 9,500 so loosely that it seems to have a space after it."""
    text = "".join(each.text for each in characters)
    if any(map(str.isalpha, text)) and not SQUARE.search(text):
        return characters
    start = item.end() if (item := ITEM_NUMBER.match(text)) else 0
    inside = {match.start() for match in SPACE_IN_A_NUMBER.finditer(text, start)}
    return [each for index, each in enumerate(characters) if index not in inside]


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
