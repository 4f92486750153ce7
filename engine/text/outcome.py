"""Judging an attempt's translation, and choosing another way if it has faults."""

from dataclasses import dataclass, replace
from functools import cached_property

from engine.languages import base_of
from engine.model import Link, Translation
from engine.text import checks
from engine.text.attempt import Attempt
from engine.text.flags import Flag
from engine.text.locating import Located, locate
from engine.text.negation import find_unanswered, has_own_word
from engine.text.pins import Kind, Pin, Showing
from engine.text.word_links import WordLinks
from engine.text.words import Range

FLAG_FOR_MISSING = {Kind.COPY: Flag.DROPPED, Kind.TERM: Flag.TERM, Kind.NUMBER: Flag.NUMBER}
GRAVITY = {
    Flag.FAILED: 100,
    Flag.UNTRANSLATED: 20,
    Flag.ADDED: 10,
    Flag.NEGATION: 10,
    Flag.LOOP: 5,
    Flag.DROPPED: 5,
    Flag.NUMBER: 3,
    Flag.TERM: 1,
}


@dataclass(frozen=True)
class Outcome:
    attempt: Attempt
    translation: Translation
    source: str
    target: str

    def with_links(self, links: tuple[Link, ...]) -> Outcome:
        return replace(self, translation=replace(self.translation, links=links))

    @property
    def has_failed(self) -> bool:
        return not (self.translation.finished and self.translation.text.strip())

    @cached_property
    def located(self) -> Located:
        return locate(self.attempt, self.translation.text, self.source, self.target)

    @cached_property
    def missing(self) -> list[Pin]:
        return [pin for pin, spot in zip(self.attempt.pins, self.located.spots, strict=True) if not spot]

    @cached_property
    def links(self) -> WordLinks:
        pairs = zip(self.attempt.places, self.located.spots, strict=True)
        sure = [(place, spot[:2]) for place, spot in pairs if spot]
        return WordLinks(self.attempt.clean.text, self.translation.text, self.translation.links, sure)

    @property
    def lacks_links(self) -> bool:
        """Whether it cannot be judged or finished without them."""
        if self.has_failed or self.translation.links:
            return False
        return bool(
            wants_links(self.attempt)
            or self.missing
            or self._repeats
            or self._negation
            or checks.is_short(*self._sizes)
        )

    @cached_property
    def _sizes(self) -> tuple[float, float]:
        return checks.size_of(self.attempt.text, self.source), checks.size_of(
            self.translation.text, self.target
        )

    @cached_property
    def _negation(self) -> Range | None:
        return find_unanswered(self.attempt.prose, self.translation.text, self.source, self.target)

    @cached_property
    def _repeats(self) -> list[list[Range]]:
        """Those of a source that repeats itself are no loops."""
        repeats = list(checks.find_repeats(self.translation.text))
        allowed = max(map(len, checks.find_repeats(self.attempt.text)), default=0) if repeats else 0
        return [copies for copies in repeats if len(copies) > allowed]

    @cached_property
    def loops(self) -> list[Range]:
        return [copy for copies in self._repeats for copy in checks.surplus_copies(copies, self.links)]

    @cached_property
    def faults(self) -> list[Flag]:
        if self.has_failed:
            return [Flag.FAILED]
        is_conversion = base_of(self.source) == base_of(self.target)
        found = {
            Flag.UNTRANSLATED: not is_conversion
            and checks.is_untranslated(self.attempt.prose, self.translation.text, self.source, self.target),
            Flag.NEGATION: self._negation and not has_own_word(self._negation, self.links),
            Flag.LOOP: self.loops or self.located.surplus,
            Flag.ADDED: checks.is_inflated(*self._sizes) and not self.loops,
            Flag.DROPPED: checks.is_stunted(*self._sizes)
            or (checks.is_short(*self._sizes) and checks.has_dropped(self.links, self.source)),
        }
        if found[Flag.UNTRANSLATED]:  # Its "not" is there, in the source language.
            del found[Flag.NEGATION]
        return [flag for flag in found if found[flag]] + [FLAG_FOR_MISSING[pin.kind] for pin in self.missing]

    @property
    def flags(self) -> list[Flag]:
        """The faults, and any term that was written in for another form of it."""
        pins = self.attempt.pins
        return self.faults + [Flag.TERM] * any(
            pin.is_inflected and pin.showing is not Showing.SOURCE for pin in pins
        )

    @property
    def gravity(self) -> int:
        return sum(GRAVITY[flag] for flag in self.faults)


def wants_links(attempt: Attempt) -> bool:
    return attempt.clean.needs_links or attempt.shouted not in ([], [(0, len(attempt.clean.text))])


def another_way(outcome: Outcome, readable: set[str]) -> Attempt | None:
    """None if there is no fault, or nothing left to try. `readable` has the terms that the model can read."""
    attempt, faults = outcome.attempt, set(outcome.faults)
    if not faults:
        return None
    missing = [] if outcome.has_failed else outcome.missing
    is_garbled = bool(faults - {Flag.NUMBER, Flag.TERM} - {FLAG_FOR_MISSING[pin.kind] for pin in missing})
    lost_stand_in = any(pin.showing is Showing.STAND_IN for pin in missing) or bool(
        not outcome.has_failed and outcome.located.surplus
    )
    # A greedy search seldom repeats a wide one's fault, and keeps the sentence whole, so it comes first.
    tries_greedy = attempt.beam > 1 and not faults.isdisjoint(
        (Flag.FAILED, Flag.LOOP, Flag.NEGATION, Flag.ADDED)
    )
    is_lossy = (is_garbled or Flag.DROPPED in faults or lost_stand_in) and not tries_greedy
    # One number at a wrong scale may have passed for another, so all that have a scale are hidden.
    doubted = [pin for pin in attempt.pins if Flag.NUMBER in faults and pin.number and pin.number.is_scaled]
    changed = replace(
        attempt,
        pins=[
            _shown_otherwise(pin, readable) if pin in (*missing, *doubted) else pin for pin in attempt.pins
        ],
        numbered=attempt.numbered or lost_stand_in,
        lowered=attempt.lowered or Flag.UNTRANSLATED in faults,
        beam=1 if tries_greedy else attempt.beam,
        in_clauses=attempt.in_clauses or is_lossy,
        with_stop=attempt.with_stop or is_garbled,
    )
    return changed if tries_greedy or (changed.text, changed.parts) != (attempt.text, attempt.parts) else None


def _shown_otherwise(pin: Pin, readable: set[str]) -> Pin:
    shows_target = pin.kind is Kind.TERM and pin.showing is Showing.SOURCE and pin.wanted in readable
    return replace(pin, showing=Showing.TARGET if shows_target else Showing.STAND_IN)
