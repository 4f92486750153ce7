"""Finding each of a sentence's numbers in its translation."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from engine.text.numbers import Conventions, Number

MONTH_SIGNS = ("月", "월", " 月")
CENTURY_SIGNS = ("世纪", "世紀", "세기", " 世纪")


class Match(NamedTuple):
    start: int
    end: int
    is_right: bool  # If not, this stretch is the number, at a wrong scale or in the source's notation.


UNSEEN = Match(0, 0, True)  # It is there in other words.


def match_numbers(
    numbers: Sequence[Number], source: str, translation: str, target: Conventions
) -> list[Match | None]:
    """None for each number that is missing. `source` is the text in which they were found."""
    spare = target.find(translation)
    matches: dict[Number, Match] = {}

    def pair(is_twin: Callable[[Number, Number], object], is_right: Callable[[Number], bool]) -> None:
        for ours in (number for number in numbers if number not in matches):
            if theirs := next((number for number in spare if is_twin(ours, number)), None):
                spare.remove(theirs)
                matches[ours] = Match(theirs.start, theirs.end, is_right(ours))

    pair(lambda ours, theirs: ours.values & theirs.values, lambda ours: True)
    pair(
        lambda ours, theirs: ours.digits == theirs.digits and not (ours.is_scaled or theirs.is_scaled),
        lambda ours: target.write(ours) is None,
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
        if _is_reworded(ours, source, translation.lower(), spare, target):
            matches[ours] = UNSEEN
    if len(spare) == len(numbers) - len(matches):
        pair(_differs_in_scale, lambda ours: False)
    return [matches.get(number) for number in numbers]


def _is_reworded(
    number: Number, source: str, translation: str, spare: list[Number], target: Conventions
) -> bool:
    if number.is_scaled or not number.groups:
        return False
    first, others = int(number.groups[0][:9]), {other.groups[0] for other in spare if other.groups}
    is_hour = first <= 24 and not others.isdisjoint((str(first + 12), str(first - 12)))
    is_month = first <= 12 and (source.startswith(MONTH_SIGNS, number.end) or not _is_alone(number, source))
    # The 1990s are the 90s, and 20世纪90年代.
    years = [(other, str(first)) for other in others if {len(other), len(str(first))} == {2, 4}]
    is_year = any(one[-2:] == other[-2:] for one, other in years) or source.startswith(
        CENTURY_SIGNS, number.end
    )
    is_article = number.value == 1 and not spare
    is_spelled = number.value is not None and any(
        word in translation for word in target.spellings(number.value)
    )
    return is_hour or (is_month and not spare) or is_year or is_article or is_spelled


def _is_alone(number: Number, source: str) -> bool:
    """Whether it is no part of a date or a fraction, such as 2024-05-03 or 1/2."""
    around = source[max(0, number.start - 1) : number.start] + source[number.end : number.end + 1]
    return "/" not in around and around != "--"


def _differs_in_scale(ours: Number, theirs: Number) -> bool:
    """Any other difference may come with another unit, as when 40 miles become 64 km."""
    true, written = ("".join(filter(str.isdigit, number.digits)).strip("0") for number in (ours, theirs))
    return true == written
