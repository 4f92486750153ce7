"""The words of a text. In a script with no spaces, each character counts as one."""

from collections.abc import Iterable

import regex

from engine.model import Link

Range = tuple[int, int]

BLANK = "\0"
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
LETTER = rf"[[\p{{L}}\p{{M}}]--[{UNSPACED}]]"  # for patterns that start with (?V1)
WORD = regex.compile(rf"(?V1){LETTER}+|\d+|(?!\s)\X")  # Each mark and symbol is one too.


def links_in_order(source: str, translation: str) -> tuple[Link, ...]:
    """For want of better: each word is linked to those that are as far through their sentence."""
    ours, theirs, links = list(WORD.finditer(source)), list(WORD.finditer(translation)), []
    for index, word in enumerate(theirs):
        start, end = index * len(ours) / len(theirs), (index + 1) * len(ours) / len(theirs)
        for origin in range(int(start), min(int(end) + 1, len(ours))):
            if (overlap := min(end, origin + 1) - max(start, origin)) > 0:
                links.append(Link(*ours[origin].span(), *word.span(), overlap))
    return tuple(links)


def blank(text: str, ranges: Iterable[Range], filler: str = BLANK) -> str:
    """The text at its full length, with those stretches struck out."""
    pieces, done = [], 0
    for start, end in sorted(ranges):
        pieces += [text[done:start], filler * (end - max(start, done))]
        done = max(done, end)
    return "".join(pieces) + text[done:]
