"""Finding each of a sentence's numbers in its translation."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from engine.text.numbers import RUN, Conventions, Number
from engine.text.rewording import is_reworded


class Match(NamedTuple):
    start: int
    end: int
    is_right: bool  # If not, this stretch is the number, in the source's notation.


UNSEEN = Match(0, 0, True)  # It is there in other words.


def match_numbers(
    numbers: Sequence[Number], source: str, translation: str, target: Conventions
) -> list[Match | None]:
    """None for each number that is missing. `source` is the text in which they were found."""
    spare = target.find(translation)
    matches: dict[Number, Match | None] = {}

    def pair(is_twin: Callable[[Number, Number], object], is_right: Callable[[Number, Number], bool]) -> None:
        for ours in (number for number in numbers if number not in matches):
            if theirs := next((number for number in spare if is_twin(ours, number)), None):
                spare.remove(theirs)
                has_lost_sign = ours.is_negative and not theirs.is_negative
                matches[ours] = (
                    None if has_lost_sign else Match(theirs.start, theirs.end, is_right(ours, theirs))
                )

    pair(lambda ours, theirs: ours.values & theirs.values, lambda ours, theirs: True)
    pair(
        lambda ours, theirs: (
            RUN.findall(ours.digits) == RUN.findall(theirs.digits)
            and not (ours.is_scaled or theirs.is_scaled)
        ),
        lambda ours, theirs: (
            ours.value is None
            or ":" in theirs.digits
            or (ours.digits == theirs.digits and target.write(ours) is None)
        ),
    )
    if len(matches) == len(numbers):
        return [matches[number] for number in numbers]
    # Dates, times and lists are cut into numbers differently.
    groups = Counter(group for number in spare if not number.is_scaled for group in number.groups)
    for ours in (number for number in numbers if number not in matches):
        if not ours.is_scaled and Counter(ours.groups) <= groups:
            groups -= Counter(ours.groups)
            matches[ours] = UNSEEN
    spare[:] = [
        number for number in spare if number.is_scaled or all(groups[group] for group in number.groups)
    ]
    for ours in (number for number in numbers if number not in matches):
        if is_reworded(ours, source, translation, spare, target):
            matches[ours] = UNSEEN
    return [matches.get(number) for number in numbers]
