"""Cutting a text into shares or lines, where a reader would pause."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate, pairwise
from math import ceil

import regex
from icu4py.breakers import LineBreaker

from formats.text.lines import UNSPACED, columns

STOP = regex.compile(r"(?:[.!?…]+[\"'”’»“)]*(?: +|\Z)|[。！？]+[」”）]* *)")
PAUSE = regex.compile(r"(?r)[.!?…,;:，、；：。！？–—][\"'”’»“)」]* *\Z")
SMALL_WORD = regex.compile(r"(?r)(?<!\w)\p{Ll}{1,4} \Z")
LABEL = regex.compile(r"(?:[B-HJ-Z]|\d+)\b")  # as in "model B"
BREAKS_ANYWHERE = regex.compile(rf"{UNSPACED.pattern}|\p{{Thai}}")
# What a place is worth, as a part of the mean length of a share.
PAUSE_WORTH, SMALL_WORD_COST = 0.3, 0.12
LINE_PAUSE_WORTH = 0.2
OVERLONG = 1.2  # Two lines may be this much too long before a third is used.

Range = tuple[int, int]


def share_out(translation: str, sources: Sequence[str]) -> list[Range]:
    """A range for each source. With too few words to go round, a cue repeats the one before."""
    if len(sources) == 1:
        return [(0, len(translation))]
    whole = " ".join(sources)
    # Where the two have equally many sentences, each sentence stays with its own cues.
    old, new = (
        [stop.end() for stop in STOP.finditer(text) if stop.end() < len(text)]
        for text in (whole, translation)
    )
    anchors = [
        (0, 0),
        *(zip(old, new, strict=True) if len(old) == len(new) else ()),
        (len(whole), len(translation)),
    ]
    ideals = []
    for end in accumulate(len(source) + 1 for source in sources[:-1]):
        (old_start, new_start), (old_end, new_end) = next(
            pair for pair in pairwise(anchors) if end <= pair[1][0]
        )
        ideals.append(new_start + (end - old_start) * (new_end - new_start) / (old_end - old_start))
    ranges = _cut(translation, ideals, PAUSE_WORTH)
    return [ranges[index * len(ranges) // len(sources)] for index in range(len(sources))]


def break_lines(text: str, width: int) -> list[Range]:
    """Lines of like length."""
    length = columns(text)
    count = 1 if length <= width else max(2, ceil(length / (width * OVERLONG)))
    return _cut(text, [len(text) * line / count for line in range(1, count)], LINE_PAUSE_WORTH)


def _cut(text: str, ideals: Sequence[float], pause_worth: float) -> list[Range]:
    places = _places(text) if ideals else []
    mean = len(text) / (len(ideals) + 1)

    def cost(place: int, ideal: float) -> float:
        before = text[max(0, place - 6) : place]
        worth = pause_worth if PAUSE.search(before) else -SMALL_WORD_COST if SMALL_WORD.search(before) else 0
        worth -= SMALL_WORD_COST if LABEL.match(text, place) else 0
        return abs(place - ideal) - worth * mean

    cuts = places
    if len(places) > len(ideals):
        cuts = [0]
        for index, ideal in enumerate(ideals):
            free = places[bisect_right(places, cuts[-1]) : len(places) - (len(ideals) - index - 1)]
            near = bisect_left(free, ideal)
            cuts.append(min(free[max(0, near - 6) : near + 6], key=lambda place: cost(place, ideal)))
        del cuts[0]
    return [
        (start, start + len(text[start:end].rstrip(" "))) for start, end in pairwise([0, *cuts, len(text)])
    ]


def _places(text: str) -> list[int]:
    """After a space, or wherever a script without spaces may break."""
    ends = accumulate(map(len, LineBreaker(text, "en")))
    return [
        end
        for end in ends
        if end < len(text) and (text[end - 1] == " " or BREAKS_ANYWHERE.search(text, end - 1, end + 1))
    ]
