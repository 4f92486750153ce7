"""One way of putting a sentence to the model."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import count, product

import regex

from engine.text.capitals import find_shouted, find_titled, lower
from engine.text.clean import CleanSentence, clean_sentence
from engine.text.pins import Kind, Pin, Showing
from engine.text.segment import Fixed
from engine.text.styled import OBJECT, Edit, StyledText
from engine.text.words import Range, blank

PAUSE = regex.compile(r"[,;:][\"”’»]?\s|\s[-–—]+\s|[，；：][”」]?|[.!?][\"”’»]?\s(?=\W?\p{Lu})")
LEAST_CLAUSE_BYTES = 20
ENDS_IN_WORD = regex.compile(r"[\w)）]\Z")


@dataclass(frozen=True)
class Attempt:
    sentence: StyledText
    pins: Sequence[Pin]
    lost: Set[str]  # characters that the model must not get
    numbered: bool = False  # Stand-ins are numbers, which survive in any script.
    lowered: bool = False  # Title Case, which a model takes for a name, is in small letters.
    beam: int = 4
    in_clauses: bool = False
    with_stop: bool = False  # A fragment is made to look like a sentence.

    @cached_property
    def shown(self) -> list[str]:
        """What the model gets for each pin."""
        text = self.sentence.text
        numbers, names = (
            (name for name in series if name not in text.upper()) for series in (_numbers(), _names())
        )

        def show(pin: Pin) -> str:
            if pin.showing is Showing.STAND_IN:
                return next(numbers if self.numbered or pin.kind is Kind.NUMBER else names)
            return pin.wanted if pin.showing is Showing.TARGET else text[pin.start : pin.end]

        return list(map(show, self.pins))

    @cached_property
    def _masked(self) -> tuple[CleanSentence, list[Range]]:
        edits, places, shift = [], [], 0
        for pin, shown in zip(self.pins, self.shown, strict=True):
            new = self._dressed(pin, shown)
            lead, trail = (
                StyledText.plain(" " * self._touches(pin, side), new.style_at(0))
                for side in (pin.start - 1, pin.end)
            )
            edits.append(Edit(pin.start, pin.end, lead + new + trail))
            start = pin.start + shift + len(lead.text)
            places.append((start, start + len(new.text)))
            shift += len(edits[-1].new.text) - (pin.end - pin.start)
        clean = clean_sentence(self.sentence.edited(edits), self.lost - set("".join(self.shown)))
        return clean, [
            (bisect_left(clean.origins, start), bisect_left(clean.origins, end)) for start, end in places
        ]

    def _touches(self, pin: Pin, place: int) -> bool:
        """Whether what replaces a word of Chinese would run into Latin letters or digits, as in 附录B."""
        neighbour = self.sentence.text[place : place + 1] if place >= 0 else ""
        is_replaced = pin.showing is not Showing.SOURCE and pin.kind is not Kind.COPY
        return (
            is_replaced
            and neighbour.isascii()
            and neighbour.isalnum()
            and not self.sentence.text[pin.start : pin.end].isascii()
        )

    def _dressed(self, pin: Pin, shown: str) -> StyledText:
        sentence, own = self.sentence, self.sentence[pin.start : pin.end]
        style = sentence.style_at(pin.start)
        if pin.kind is Kind.COPY:
            # A copy brings its own styles. With a neighbour's in their place, it often needs no links.
            before, after = sentence.style_at(max(0, pin.start - 1)), sentence.style_at(pin.end)
            return StyledText.plain(
                shown.replace(OBJECT, ""), after if style == after or not pin.start else before
            )
        if pin.showing is Showing.SOURCE:
            return own
        objects = [mark for mark in own.marks if isinstance(mark, Fixed)]
        return StyledText.plain(shown, style) + StyledText(OBJECT * len(objects), [*objects])

    @property
    def clean(self) -> CleanSentence:
        return self._masked[0]

    @property
    def places(self) -> list[Range]:
        """Of the pins, in the clean text."""
        return self._masked[1]

    @cached_property
    def _verbatim(self) -> list[Range]:
        pairs = zip(self.pins, self.places, strict=True)
        return [place for pin, place in pairs if pin.kind is Kind.COPY or pin.showing is not Showing.SOURCE]

    @cached_property
    def prose(self) -> str:
        """The clean text, with blanks for what the model has only to copy."""
        return blank(self.clean.text, self._verbatim, " ")

    @cached_property
    def shouted(self) -> list[Range]:
        return find_shouted(self.prose)

    @cached_property
    def text(self) -> str:
        """For the model. It has the clean text's characters in their places."""
        text = self.clean.text
        if ranges := self.shouted + (find_titled(text) if self.lowered else []):
            text = lower(text, ranges, self._verbatim)
        return text + (self.with_stop and self.is_fragment) * ("." if text[-1:] < "\u3000" else "。")

    @property
    def is_fragment(self) -> bool:
        return bool(ENDS_IN_WORD.search(self.clean.text))

    @cached_property
    def clauses(self) -> list[Range]:
        """Cut at pauses, but not in a pin, nor so that any part but a label is too short to make sense."""
        starts = [0]
        for pause in PAUSE.finditer(self.text):
            sides = self.text[starts[-1] : pause.end()], self.text[pause.end() :]
            is_in_pin = any(start < pause.end() < end for start, end in self.places)
            sizes = [len(side.encode(errors="replace")) for side in sides[pause[0][0] in ":：" :]]
            is_in_brackets = sides[0].count("(") > sides[0].count(")")
            if min(sizes) >= LEAST_CLAUSE_BYTES and not (is_in_pin or is_in_brackets):
                starts.append(pause.end())
        return list(zip(starts, [*starts[1:], len(self.text)], strict=True))

    @property
    def parts(self) -> list[Range]:
        """Of the text, each to be translated alone."""
        return self.clauses if self.in_clauses else [(0, len(self.text))]


def _numbers() -> Iterator[str]:
    return map(str, count(137, 214))


def _names() -> Iterator[str]:
    """Two letters or more, since X alone is a Roman ten. No language has these words."""
    return ("X" + "".join(rest) for length in count(1) for rest in product("KJWHGBFP", repeat=length))
