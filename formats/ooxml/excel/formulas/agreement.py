"""Choosing the translations under which every comparison comes out as it did."""

import fnmatch
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import count

from formats.ooxml.excel.formulas.constraints import CONVERTIBLE, WILDCARD, Constraints
from formats.ooxml.excel.formulas.rewriting import fill_phrase
from formats.ooxml.excel.formulas.uses import Wildcards
from formats.ooxml.markup import storable

LONGEST = 255  # for a string in a formula, a key, or the name of a column
MOST_TESTS = 2_000_000  # Beyond this, the text that wildcards search is kept unchecked.


def agree(proposed: dict[str, str], constraints: Constraints) -> dict[str, str]:
    """Texts that were equal get one translation, and texts that differed get different ones.

    A text that cannot be translated on those terms is left out.
    """
    groups: dict[str, set[int]] = defaultdict(set)
    spellings: dict[str, set[str]] = defaultdict(set)
    for index, texts in enumerate(constraints.groups):
        for text in texts:
            groups[text.casefold()].add(index)
            spellings[text.casefold()].add(text)
    # Source texts stay reserved, so that withdrawing a translation never makes two texts equal.
    taken = {(index, key) for key, indexes in groups.items() for index in indexes}
    sought = set().union(*constraints.sought.values())
    accepted: dict[str, str] = {}
    numbers: dict[str, Iterator[int]] = defaultdict(lambda: count(2))
    for text, translation in proposed.items():
        if (key := text.casefold()) in constraints.kept or text in accepted:
            continue
        if key not in groups:
            accepted[text] = translation
            continue
        alike, chosen = spellings[key] | {text}, translation
        while chosen.casefold() != key and any((index, chosen.casefold()) in taken for index in groups[key]):
            chosen = numbered(translation, next(numbers[translation.casefold()]))
        if (
            _is_still_text(text, chosen)
            and not (alike & sought and WILDCARD.search(chosen))
            and not (alike & constraints.listed and "," in chosen)
        ):
            taken.update((index, chosen.casefold()) for index in groups[key])
            for spelling in alike:
                own = proposed.get(spelling, "")
                accepted[spelling] = own if own.casefold() == chosen.casefold() else chosen
    while faulty := {text.casefold() for text in _find_faults(accepted, constraints) if text in accepted}:
        accepted = {text: new for text, new in accepted.items() if text.casefold() not in faulty}
    return accepted


def numbered(translation: str, number: int) -> str:
    return f"{translation.rstrip()} ({number})"


def is_numbered(chosen: str, translation: str) -> bool:
    return chosen != translation and chosen.startswith(translation.rstrip() + " (")


def _is_still_text(text: str, translation: str) -> bool:
    return (
        any(map(str.isalpha, translation))
        and translation == storable(translation)
        and (len(translation) <= LONGEST or len(text) > LONGEST)
        and (translation[0] not in "<>=" or translation[0] == text[0])
        and not CONVERTIBLE.fullmatch(translation)
    )


def _find_faults(accepted: dict[str, str], constraints: Constraints) -> Iterator[str]:
    for rule in constraints.rules:
        for pieces in rule.phrases.values():
            if len(fill_phrase(pieces, accepted)) > LONGEST:
                yield from pieces[1::2]
    for around, sought in constraints.sought.items():
        patterns = sought if any(around) else set(filter(WILDCARD.search, sought))
        for texts in constraints.groups if patterns else ():
            if len(here := patterns & texts) * len(texts) > MOST_TESTS:
                yield from texts
                continue
            for words in here:
                before, after = _matcher(words, around), _matcher(accepted.get(words, words), around)
                changed = [text for text in texts if before(text) != after(accepted.get(text, text))]
                # With the pattern left as it was, only the texts that it finds need to stay.
                yield from [words] if changed and words in accepted else changed


def _matcher(words: str, around: Wildcards) -> Callable[[str], bool]:
    pattern = re.sub(
        r"~([*?~])|(\[)", lambda found: f"[{found[1] or found[2]}]", around.before + words + around.after
    )
    compiled = re.compile(fnmatch.translate(pattern), re.IGNORECASE)
    return lambda text: compiled.match(text) is not None
