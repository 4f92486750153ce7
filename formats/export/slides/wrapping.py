"""A text box is a rectangle, so a paragraph that runs round a picture is cut where its width changes."""

from bisect import bisect_left
from dataclasses import replace
from itertools import accumulate, groupby, pairwise

import regex

from formats.export.slides.pieces import widths_of
from formats.pdf.geometry import Box
from formats.pdf.structure.model import Run, Text

# How far lines must keep from an edge, in ems. Ragged ones end short of it anyway.
STRAIGHT_GAP, RAGGED_GAP = 1.5, 7
WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}]\p{P}*\s*|[^\s\p{Han}\p{Hiragana}\p{Katakana}]+\s*|\s+"
)


def unwrapped(text: Text) -> list[Text]:
    """Its parts from the top down, each with as much of the words as it had of the lines."""
    is_typed_in_lines = any(sign in run.text for run in text.runs for sign in "\n\t")
    if text.angle or text.align == "centre" or text.role in ("heading", "code") or is_typed_in_lines:
        return [text]
    bands = _bands(text) if len(text.lines) > 2 else []
    if len(bands) < 2:
        return [text]
    lengths = [sum(line.width for line in band) for band in bands]
    runs, originals = (_shared_out(version, lengths) for version in (text.runs, text.original or []))
    parts = [
        replace(
            text, box=Box.around(band), lines=band, runs=own, original=text.original and original, marker=""
        )
        for band, own, original in zip(bands, runs, originals, strict=True)
    ]
    if text.marker:
        first, start = parts[0], {"x1": text.box.x1} if text.right_to_left else {"x0": text.box.x0}
        first.marker, first.box = text.marker, first.box._replace(**start)
    return parts


def _bands(text: Text) -> list[list[Box]]:
    """One short line makes no band, nor does the indent of a first line or the end of a last."""
    whole, size = Box.around(text.lines[1:] if _hangs(text) else text.lines), text.font.size
    gaps = [(line.x0 - whole.x0, whole.x1 - line.x1) for line in text.lines]
    starts, ends = zip(*(gap[::-1] if text.right_to_left else gap for gap in gaps), strict=True)
    is_flush = text.align == "justify" or (text.align == "right") == text.right_to_left
    late = [gap > (STRAIGHT_GAP if is_flush else RAGGED_GAP) * size for gap in starts]
    early = [gap > (STRAIGHT_GAP if text.align == "justify" else RAGGED_GAP) * size for gap in ends[:-1]]
    shapes = zip(_lasting(late), [*(lasting := _lasting(early)), lasting[-1]], strict=True)
    shaped = groupby(zip(shapes, text.lines, strict=True), key=lambda pair: pair[0])
    return [[line for _, line in band] for _, band in shaped]


def _hangs(text: Text) -> bool:
    """Its first line starts a little before the others, which a text box can do."""
    first, rest = text.lines[0], Box.around(text.lines[1:])
    return max(rest.x0 - first.x0, first.x1 - rest.x1) < RAGGED_GAP * text.font.size


def _lasting(marks: list[bool]) -> list[bool]:
    padded = [False, *marks, False]
    return [mark and (padded[at] or padded[at + 2]) for at, mark in enumerate(marks)]


def _shared_out(runs: list[Run], lengths: list[float]) -> list[list[Run]]:
    words = [
        run._replace(text=word)
        for run in runs
        for word in ([run.text] if run.image else WORD.findall(run.text))
    ]
    widths = [
        word.image.width if word.image else widths_of(word.font).of(word.text) * word.font.size
        for word in words
    ]
    middles = [end - width / 2 for end, width in zip(accumulate(widths), widths, strict=True)]
    cuts = [bisect_left(middles, sum(widths) * length / sum(lengths)) for length in accumulate(lengths[:-1])]
    cuts = [_next_break(words, cut) for cut in cuts]
    return [words[start:end] for start, end in pairwise([0, *cuts, len(words)])]


def _next_break(words: list[Run], at: int) -> int:
    """A word whose style changes lies in two runs."""
    while 0 < at < len(words) and len(WORD.findall(words[at - 1].text + words[at].text)) == 1:
        at += 1
    return at
