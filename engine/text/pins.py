"""Pins are the stretches of a sentence whose translation is settled before the model sees it."""

from collections.abc import Iterator, Set
from dataclasses import dataclass
from enum import Enum, auto

from engine.text.glossary import Glossary
from engine.text.numbers import Number, conventions
from engine.text.protection import (
    LEAST_HIDDEN_CODE,
    find_codes,
    find_opaque,
    find_unreadable,
    find_word_objects,
)
from engine.text.words import blank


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


def find_pins(text: str, source: str, target: str, glossary: Glossary, lost: Set[str]) -> list[Pin]:
    """In order. Of two that overlap, the one that is found first stays."""
    pins, taken = [], bytearray(len(text))
    for pin in _candidates(text, source, target, glossary, lost):
        if not any(taken[pin.start : pin.end]):
            taken[pin.start : pin.end] = b"\1" * (pin.end - pin.start)
            pins.append(pin)
    return sorted(pins, key=lambda pin: pin.start)


def _candidates(text: str, source: str, target: str, glossary: Glossary, lost: Set[str]) -> Iterator[Pin]:
    def copy(start: int, end: int, is_hidden: bool = True) -> Pin:
        return Pin(start, end, Kind.COPY, Showing.STAND_IN if is_hidden else Showing.SOURCE, text[start:end])

    opaque = find_opaque(text)
    for start, end, term in glossary.find(text, source):
        if any(first <= start and end <= last and end - start < last - first for first, last in opaque):
            continue
        is_hidden = not lost.isdisjoint(text[start:end])
        if term.source == term.target:
            yield copy(start, end, is_hidden)
        else:
            wanted = term.target.upper() if text.isupper() and not term.source.isupper() else term.target
            yield Pin(start, end, Kind.TERM, Showing.STAND_IN if is_hidden else Showing.SOURCE, wanted)
    yield from (copy(*where) for where in opaque)
    yield from (copy(*where) for where in find_word_objects(text))
    yield from (copy(*where) for where in (find_unreadable(blank(text, opaque), lost) if lost else ()))
    for start, end in find_codes(text):
        if lost.isdisjoint(text[start:end]):
            yield copy(start, end, end - start >= LEAST_HIDDEN_CODE and text[start:end].isascii())
    for number in conventions(source).find(text):
        wanted = conventions(target).write(number) or text[number.start : number.end]
        yield Pin(number.start, number.end, Kind.NUMBER, Showing.SOURCE, wanted, number)
