"""Dots that lead the eye across a page, told from those that trail off a sentence."""

from itertools import groupby

from formats.pdf.content.marks import Glyph

DOTS = frozenset(".·…․⋯")
LONGEST_ELLIPSIS = 6  # Chinese has six dots.
WIDEST_ELLIPSIS = 0.8  # ems between its dots


def part_leaders(glyphs: list[Glyph]) -> tuple[list[Glyph], list[Glyph]]:
    """The other glyphs, and the dots of leaders."""
    groups = groupby(glyphs, lambda glyph: (glyph.text in DOTS, round(glyph.baseline)))
    runs = [run for (dotted, _), group in groups if dotted and len(run := list(group)) > 1]
    ends = {round(run[-1].x1) for run in runs if _is_plain_leader(run)}
    # A long entry leaves room for only a few dots, but they end where the others do.
    leaders = [
        dot
        for run in runs
        if _is_plain_leader(run) or not ends.isdisjoint(round(run[-1].x1) + off for off in range(-2, 3))
        for dot in run
    ]
    taken = set(leaders)
    return [glyph for glyph in glyphs if glyph not in taken], leaders


def _is_plain_leader(run: list[Glyph]) -> bool:
    return len(run) > LONGEST_ELLIPSIS or run[-1].x0 - run[-2].x1 > WIDEST_ELLIPSIS * run[0].size
