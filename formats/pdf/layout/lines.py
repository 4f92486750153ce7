"""Glyphs of one angle into lines, which stop at column gaps and rules."""

from formats.pdf.content.marks import Glyph
from formats.pdf.layout.gaps import is_ruled, join_stretched, split_at_tabs
from formats.pdf.layout.leaders import part_leaders
from formats.pdf.layout.model import Line
from formats.pdf.layout.rows import Rows
from formats.pdf.layout.surface import ART, LETTERING, Surface

# Distances are in ems.
WORD_GAP = 0.8  # Anything wider may part two columns.


def find_lines(glyphs: list[Glyph], surface: Surface) -> tuple[list[Line], list[Glyph]]:
    """The visible lines, and the dots of leaders."""
    inked, leaders = part_leaders(_without_twins([glyph for glyph in glyphs if glyph.text != " "]))
    runs = [run for run in _runs(inked, surface) if surface.share(run.angle, run.box, LETTERING)]
    lines = split_at_tabs(join_stretched(_join_touching(runs, surface), surface))
    rows = Rows((line.baseline, line) for line in lines)
    for blank in (glyph for glyph in glyphs if glyph.text == " "):
        for line in rows.between(blank.baseline - 0.5 * blank.size, blank.baseline + 0.5 * blank.size):
            if line.box.x0 - blank.size <= blank.x0 <= line.box.x1 + 0.5 * blank.size:
                line.blanks.append(blank)
                break
    return lines, leaders


def is_on_picture(line: Line, surface: Surface) -> bool:
    """Behind such a line there are edges everywhere, and none of them is a rule."""
    return surface.share(line.angle, line.box.grown(0, -0.25 * line.size), ART) > 0.3


def _without_twins(glyphs: list[Glyph]) -> list[Glyph]:
    kept: list[Glyph] = []
    spots: dict[tuple[str, int, int], Glyph] = {}
    for glyph in reversed(glyphs):
        column, row = int(glyph.x0 // 3), int(glyph.baseline // 3)
        near = min(0.12 * glyph.size, 0.45 * (glyph.x1 - glyph.x0))
        for spot in ((glyph.text, column + i, row + j) for i in (0, -1, 1) for j in (0, -1, 1)):
            top = spots.get(spot)
            if (
                top
                and abs(top.x0 - glyph.x0) < near
                and abs(top.baseline - glyph.baseline) < 0.12 * glyph.size
            ):
                top.twins += (glyph,)
                break
        else:
            spots[glyph.text, column, row] = glyph
            kept.append(glyph)
    return kept[::-1]


def _runs(glyphs: list[Glyph], surface: Surface) -> list[Line]:
    """Glyphs that were painted one after another, side by side."""
    runs: list[list[Glyph]] = []
    x0 = x1 = 0.0
    for glyph in glyphs:
        if runs and _continues(runs[-1][-1], glyph, x0, x1, surface):
            runs[-1].append(glyph)
            x0, x1 = min(x0, glyph.x0), max(x1, glyph.x1)
        else:
            runs.append([glyph])
            x0, x1 = glyph.x0, glyph.x1
    return [Line(run) for run in runs]


def _continues(last: Glyph, glyph: Glyph, x0: float, x1: float, surface: Surface) -> bool:
    size = min(last.size, glyph.size)
    if abs(glyph.baseline - last.baseline) > 0.15 * size or max(last.size, glyph.size) > 1.6 * size:
        return False
    gap = max(glyph.x0 - x1, x0 - glyph.x1)
    if gap < 0.3 * size:
        return not _meet_at_rule(last, glyph, surface)
    if gap >= WORD_GAP * size:
        return False
    return not (
        _are_walled_off(last, glyph, surface) if glyph.x0 > x1 else is_ruled(surface, glyph, glyph.x1, x0)
    )


def _join_touching(runs: list[Line], surface: Surface) -> list[Line]:
    """Bring in indices, exponents, and whatever was painted out of turn."""
    lines: list[Line] = []
    rows: Rows[Line] = Rows()
    for run in sorted(runs, key=lambda run: run.box.x0):
        near = rows.between(run.baseline - 1.5 * run.size, run.baseline + 1.5 * run.size)
        hosts = [line for line in near if _touches(line, run, surface)]
        if hosts:
            host = min(hosts, key=lambda line: abs(line.box.middle - _middle(run)))
            host.glyphs += run.glyphs
            host.measure()
        else:
            lines.append(run)
            rows.add(run.baseline, run)
    return lines


def _middle(run: Line) -> float:
    """Roots and large operators hang below their baselines."""
    if (
        len(run.glyphs) <= 2
        and run.glyphs[0].font.traits.maths
        and run.glyphs[0].ink.y1 > run.box.y1 + 0.3 * run.size
    ):
        return run.glyphs[0].ink.middle
    return run.box.middle


def _touches(line: Line, run: Line, surface: Surface) -> bool:
    small, large = sorted((line.size, run.size))
    gap = run.box.x0 - line.box.x1
    in_turn = (
        min(abs(run.first - line.last), abs(line.first - run.last)) <= 3 or line.first < run.first < line.last
    )
    if gap > (WORD_GAP if in_turn else 0.55) * min(large, 1.3 * small) or large > 2.3 * small:
        return False
    step = abs(run.baseline - line.baseline)
    if step < 0.2 * small:
        level = large < 1.6 * small or gap < 0.15 * small
    elif small < 0.88 * large:
        shorter = line if line.size < run.size else run
        level = step < 0.62 * large and (len(shorter.glyphs) < 8 or (in_turn and len(shorter.glyphs) < 24))
    else:
        level = abs(_middle(run) - _middle(line)) < (0.45 if in_turn else 0.3) * large
    if not level or (gap < -0.5 * large and not in_turn and _overprints(line, run)):
        return False
    last, first = line.glyphs[-1], run.glyphs[0]
    if gap < 0.2 * small:
        return not _meet_at_rule(last, first, surface)
    return not _are_walled_off(last, first, surface)


def _are_walled_off(left: Glyph, right: Glyph, surface: Surface) -> bool:
    """By a rule, or by the edge of a badge that one of them is printed on."""
    if left.paint.fill != right.paint.fill:
        core = right.box.grown(0, -0.25 * right.size)
        gap = core._replace(x0=left.x1, x1=right.x0)
        if surface.share(right.angle, gap, ART) > 0.1 > surface.share(right.angle, core, ART):
            return True
    return is_ruled(surface, right, left.x1, right.x0)


def _meet_at_rule(last: Glyph, glyph: Glyph, surface: Surface) -> bool:
    """In a table with no padding, a figure may touch the words of the next cell."""
    if last.text.isalpha() == glyph.text.isalpha():
        return False
    figure = any(side.text.isdigit() or side.text == "%" for side in (last, glyph))
    return figure and is_ruled(surface, glyph, last.x1, glyph.x0)


def _overprints(line: Line, run: Line) -> bool:
    covered = sum(
        any(other.x0 < (glyph.x0 + glyph.x1) / 2 < other.x1 for other in line.glyphs) for glyph in run.glyphs
    )
    return covered > max(2, len(run.glyphs) / 2)
