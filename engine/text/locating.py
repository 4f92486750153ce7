"""Finding each pin in a translation."""

from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz import fuzz

from engine.text.attempt import Attempt
from engine.text.glossary import find_rendering
from engine.text.number_check import match_numbers
from engine.text.numbers import MINUS_SIGNS, conventions
from engine.text.pins import Kind, Pin, Showing
from engine.text.words import BLANK, WORD, Range, blank

LEAST_LIKENESS = 80  # of a garbled copy
LEAST_GARBLED_LENGTH = 5


class Spot(NamedTuple):
    start: int
    end: int
    stays: bool = False  # The model's own wording is right. Otherwise the pin's takes its place.


class Located(NamedTuple):
    spots: list[Spot | None]  # for each pin
    surplus: list[Range]  # stand-ins that the model wrote again


def locate(attempt: Attempt, translation: str, source: str, target: str) -> Located:
    spots: dict[int, Spot | None] = {}
    surplus: list[Range] = []
    rest = translation  # with blanks for what is accounted for
    order = sorted(
        enumerate(attempt.pins),
        key=lambda pair: (pair[1].showing is not Showing.STAND_IN, -len(pair[1].wanted)),
    )
    for index, pin in order:
        if pin.kind is Kind.NUMBER and pin.showing is Showing.SOURCE:
            continue
        found = list(_spots(pin, attempt.shown[index], rest, target))
        spots[index] = found[0] if found else None
        taken = found if pin.showing is Showing.STAND_IN else found[:1]
        surplus += [spot[:2] for spot in taken[1:]]
        rest = blank(rest, (spot[:2] for spot in taken))
    for index, pin in order:
        if index in spots and not spots[index] and pin.showing is not Showing.STAND_IN:
            spots[index] = garbled = _garbled_copy(pin.wanted, rest)
            rest = blank(rest, [garbled[:2]] if garbled else [])
    numbers = {
        index: pin.number for index, pin in enumerate(attempt.pins) if index not in spots and pin.number
    }
    matches = (
        match_numbers(list(numbers.values()), attempt.sentence.text, rest, conventions(target))
        if numbers
        else []
    )
    for index, match in zip(numbers, matches, strict=True):
        signed = attempt.pins[index].start < numbers[index].start  # What replaces it brings the sign.
        spots[index] = match and Spot(
            match.start - (signed and rest[match.start - 1] in MINUS_SIGNS), *match[1:]
        )
    return Located([spots[index] for index in range(len(attempt.pins))], surplus)


def _spots(pin: Pin, shown: str, text: str, language: str) -> Iterator[Spot]:
    if pin.kind is Kind.TERM and pin.showing is not Showing.STAND_IN:
        return (Spot(*rendering) for rendering in find_rendering(pin.wanted, text, language))
    return (Spot(*where) for where in _copies(shown, text))


def _copies(wanted: str, text: str) -> Iterator[Range]:
    """Not those inside a longer word or number. A genitive or a plural may follow."""
    start = text.find(wanted) if wanted else -1
    while start >= 0:
        end = start + len(wanted)
        if not (_joins(text[start - 1 : start], wanted[0]) or _joins(text[end : end + 1], wanted[-1])):
            yield start, end
        start = text.find(wanted, end)


def _joins(neighbour: str, edge: str) -> bool:
    if edge.isdigit():
        return neighbour.isdigit()
    return (edge.isupper() and neighbour.isupper()) or (
        edge.islower() and neighbour.islower() and neighbour != "s"
    )


def _garbled_copy(wanted: str, text: str) -> Spot | None:
    if len(wanted) < LEAST_GARBLED_LENGTH or len(text.lower()) != len(text):
        return None
    if not (best := fuzz.partial_ratio_alignment(wanted.lower(), text.lower(), score_cutoff=LEAST_LIKENESS)):
        return None
    words = [word.span() for word in WORD.finditer(text) if word[0].isalnum()]
    touched = [(start, end) for start, end in words if start < best.dest_end and best.dest_start < end]
    # The window may reach into a neighbouring word.
    runs = [(start, end) for start, _ in touched[:2] for _, end in touched[-2:] if start < end]
    start, end = max(
        runs, key=lambda run: fuzz.ratio(wanted.lower(), text[slice(*run)].lower()), default=(0, 0)
    )
    is_alike = fuzz.ratio(wanted.lower(), text[start:end].lower()) >= LEAST_LIKENESS
    return Spot(start, end) if is_alike and BLANK not in text[start:end] else None
