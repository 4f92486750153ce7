"""Pins are the stretches of a sentence whose translation is settled before the model sees it."""

from collections.abc import Iterator, Set
from dataclasses import dataclass
from enum import Enum, auto

from engine.text.glossary import Glossary, in_fitting_case
from engine.text.numbers import MINUS_SIGNS, Number, conventions
from engine.text.protection import (
    LEAST_HIDDEN_CODE,
    find_codes,
    find_labels,
    find_opaque,
    find_unreadable,
    find_word_objects,
    whole_words,
)
from engine.text.words import blank

OR_MORE = frozenset("多余餘")


class Kind(Enum):
    COPY = auto()  # It comes out as it is, with its own styles and objects.
    TERM = auto()
    NUMBER = auto()


class Showing(Enum):
    """What the model gets in a pin's place."""

    SOURCE = auto()
    TARGET = auto()
    STAND_IN = auto()  # a short name that it copies


@dataclass(frozen=True)
class Pin:
    start: int
    end: int
    kind: Kind
    showing: Showing
    wanted: str  # in the translation
    number: Number | None = None
    is_inflected: bool = False  # The source has the term in another form, which its translation may lack.


def find_pins(text: str, source: str, target: str, glossary: Glossary, lost: Set[str]) -> list[Pin]:
    """In order. Of two that overlap, the one that is found first stays."""
    pins, taken = list[Pin](), bytearray(len(text))
    for pin in _candidates(text, source, target, glossary, lost):
        if not any(taken[pin.start : pin.end]):
            taken[pin.start : pin.end] = b"\1" * (pin.end - pin.start)
            pins.append(pin)
    return sorted(pins, key=lambda pin: pin.start)


def _candidates(text: str, source: str, target: str, glossary: Glossary, lost: Set[str]) -> Iterator[Pin]:
    def copy(start: int, end: int, is_hidden: bool = True) -> Pin:
        return Pin(start, end, Kind.COPY, Showing.STAND_IN if is_hidden else Showing.SOURCE, text[start:end])

    opaque = find_opaque(text)
    for found in glossary.find(text, source):
        start, end, term, is_inflected = found
        if any(first <= start and end <= last and end - start < last - first for first, last in opaque):
            continue
        showing = Showing.SOURCE if lost.isdisjoint(text[start:end]) else Showing.STAND_IN
        if term.source == term.target:
            yield copy(start, end, showing is Showing.STAND_IN)
        else:
            yield Pin(
                start, end, Kind.TERM, showing, in_fitting_case(found, text, target), None, is_inflected
            )
    unreadable = find_unreadable(blank(text, opaque), lost) if lost else []
    yield from (copy(*where) for where in whole_words(text, [*opaque, *find_word_objects(text), *unreadable]))
    yield from (copy(*where, is_hidden=False) for where in find_labels(text))
    for start, end in find_codes(text):
        if lost.isdisjoint(text[start:end]):
            yield copy(start, end, end - start >= LEAST_HIDDEN_CODE and text[start:end].isascii())
    for number in conventions(source).find(text):
        wanted = conventions(target).write(number) or text[number.start : number.end]
        wanted += "+" * bool(number.is_scaled and OR_MORE.intersection(text[number.start : number.end]))
        start = number.start - (number.is_negative and text[number.start - 1] in MINUS_SIGNS)
        yield Pin(start, number.end, Kind.NUMBER, Showing.SOURCE, text[start : number.start] + wanted, number)
