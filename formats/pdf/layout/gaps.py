"""Telling the gap between two columns from a wide space between two words."""

from itertools import pairwise

from formats.pdf.content.marks import Glyph
from formats.pdf.geometry import Box
from formats.pdf.layout.model import UNSPACED, Line
from formats.pdf.layout.rows import Rows
from formats.pdf.layout.surface import ART, Surface

STRETCHED_GAP = 4.0  # ems: the most that justifying makes of a space
QUAD = 1.25  # ems: the most that is left after a caption's number or a heading that runs in


def is_ruled(surface: Surface, beside: Glyph, left: float, right: float) -> bool:
    box = beside.box
    ruled = surface.has_rule(beside.angle, Box(left - 0.5, box.y0, right + 0.5, box.y1), upright=True)
    return ruled and surface.share(beside.angle, box.grown(0, -0.25 * beside.size), ART) < 0.5


def join_stretched(lines: list[Line], surface: Surface) -> list[Line]:
    """A wide gap parts columns only if it goes on in the lines above and below."""
    lines = _join_justified(lines, surface)
    for _ in range(2):
        rows = Rows((line.baseline, line) for line in lines)
        ordered = sorted(lines, key=lambda line: line.first)
        groups = [[line] for line in ordered[:1]]
        for before, line in pairwise(ordered):
            if _is_stretched(before, line, rows, surface):
                groups[-1].append(line)
            else:
                groups.append([line])
        lines = [
            Line([g for line in group for g in line.glyphs]) if group[1:] else group[0] for group in groups
        ]
    return lines


def _join_justified(lines: list[Line], surface: Surface) -> list[Line]:
    """However loose a justified line is, its spaces are all alike, and it fills its column."""
    rows = Rows((line.baseline, line) for line in lines)
    groups: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.first):
        last = groups[-1][-1] if groups else None
        level = (
            last and max(abs(last.baseline - line.baseline), abs(last.size - line.size) / 2) < 0.1 * line.size
        )
        if (
            last
            and level
            and not is_ruled(surface, line.glyphs[0], *sorted((last.box.centre, line.box.centre)))
        ):
            groups[-1].append(line)
        else:
            groups.append([line])
    joined = []
    for group in groups:
        whole = Line([glyph for line in group for glyph in line.glyphs]) if len(group) > 1 else None
        joined += [whole] if whole and _fills_column(whole, rows) else group
    return joined


def _fills_column(line: Line, rows: Rows[Line]) -> bool:
    box, size = line.box, line.size
    gaps = [b.x0 - a.x1 for a, b in pairwise(line.glyphs) if b.x0 - a.x1 > 0.2 * size]
    if not gaps or max(gaps) > min(1.2 * min(gaps), 10 * size) or not any(map(str.isalpha, line.characters)):
        return False
    reach = (4.5 if len(gaps) == 1 else 12) * size
    return any(
        abs(other.box.x1 - box.x1) < 0.3 * size and abs(other.box.x0 - box.x0) < 3.5 * size
        for other in rows.between(line.baseline - reach, line.baseline + reach)
    )


def _is_stretched(before: Line, after: Line, rows: Rows[Line], surface: Surface) -> bool:
    left, right = sorted((before, after), key=lambda line: line.box.x0)
    size, start, end = max(left.size, right.size), left.box.x1, right.box.x0
    if abs(left.baseline - right.baseline) > 0.1 * size or abs(left.size - right.size) > 0.15 * size:
        return False
    if not 0 < end - start < STRETCHED_GAP * size or is_ruled(surface, right.glyphs[0], start, end):
        return False
    if all(len(line.glyphs) == 1 and UNSPACED.match(line.glyphs[0].text) for line in (left, right)):
        return end - start < 2.2 * size  # Short Chinese labels are spaced out.
    near = rows.between(left.baseline - 1.9 * size, left.baseline + 1.9 * size)
    others = [line for line in near if abs(line.baseline - left.baseline) > 0.6 * size]
    if any(abs(line.box.x0 - end) < 0.05 * size and line.box.x0 > start for line in others):
        return False  # a tab stop
    for other in others:
        if other.box.x0 < start and other.box.x1 > end and abs(other.size - size) < 0.15 * size:
            row = [
                line.box
                for line in near
                if abs(line.baseline - left.baseline) < 0.1 * size and line.box.shared_width(other.box) > 0
            ]
            flush = abs(Box.around([left.box, *row]).x1 - other.box.x1) < 0.2 * size
            gaps = [b.x0 - a.x1 for a, b in pairwise(sorted(row))]
            even = len(gaps) > 1 and max(gaps) < 1.6 * min(gaps)
            if (flush and (even or end - start < 2 * size)) or end - start < QUAD * size:
                return True
    alone = sum(abs(line.baseline - left.baseline) < 0.1 * size for line in near) == 2
    return alone and end - start < QUAD * size and min(len(left.glyphs), len(right.glyphs)) > 5


def split_at_tabs(lines: list[Line]) -> list[Line]:
    """A narrow gap parts columns if it is wide for its line, and the next line has one that ends with it."""
    stops = {line: _wide_gaps(line) for line in lines}
    rows = Rows((line.baseline, line) for line in lines)
    split = []
    for line in lines:
        near = (
            rows.between(line.baseline - 2 * line.size, line.baseline + 2 * line.size) if stops[line] else []
        )
        others = [other for other in near if abs(other.baseline - line.baseline) > 0.6 * line.size]
        starts = [other.glyphs[at].x0 for other in others for at in stops[other]]
        starts += [other.box.x0 for other in others if _has_left_mate(other, line, others)]
        cuts = [
            at for at in stops[line] if any(abs(line.glyphs[at].x0 - x) < 0.04 * line.size for x in starts)
        ]
        cuts = cuts or _after_margin_note(line, rows)
        split += [Line(line.glyphs[a:b]) for a, b in pairwise([0, *cuts, None])] if cuts else [line]
    return split


def _after_margin_note(line: Line, rows: Rows[Line]) -> list[int]:
    """A note in the margin may end just short of the column's edge."""
    size = line.size
    for at, (before, glyph) in enumerate(pairwise(line.glyphs[:24]), 1):
        if glyph.x0 - before.x1 > 0.42 * size and 2 * size < glyph.x0 - line.box.x0 < 10 * size:
            near = rows.between(line.baseline - 50 * size, line.baseline + 50 * size)
            flush = [o for o in near if abs(o.box.x0 - glyph.x0) < 0.02 * size and o.box.width > 12 * size]
            if len(flush) > 2 and before.text not in ".:":
                return [at]
    return []


def _has_left_mate(other: Line, line: Line, near: list[Line]) -> bool:
    return any(
        abs(mate.baseline - other.baseline) < 0.2 * line.size and line.box.x0 < mate.box.x1 < other.box.x0
        for mate in near
    )


def _wide_gaps(line: Line) -> list[int]:
    """The indexes of the glyphs that follow them."""
    gaps = {
        at: b.x0 - a.x1
        for at, (a, b) in enumerate(pairwise(line.glyphs), 1)
        if b.x0 - a.x1 > 0.12 * line.size
    }
    usual = sorted(gaps.values())[(len(gaps) - 1) // 2] if len(gaps) > 1 else 0.25 * line.size
    return [
        at
        for at, gap in gaps.items()
        if gap > max(0.42 * line.size, 1.7 * usual)
        and line.glyphs[at - 1].text not in ".,;:!?"
        and not (UNSPACED.match(line.glyphs[at].text) or UNSPACED.match(line.glyphs[at - 1].text))
    ]
