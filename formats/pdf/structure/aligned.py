"""Tables that show their cells only by how the entries line up."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from formats.pdf.geometry import Box
from formats.pdf.structure.boxes import CAPTION, across, apart, are_level, around, down, holds, is_prose
from formats.pdf.structure.cells import MOST_COLUMNS, make_cell, make_table, places
from formats.pdf.structure.model import Block, Cell, Table, Text

Extent = tuple[float, float]
SAME_ENDS = 4  # points


def tabulate(blocks: Sequence[Block], box: Box, rules: Sequence[Box] = ()) -> Table | None:
    """None if they do not fall into rows and columns."""
    widths, heights = [across(block) for block in blocks], [down(block) for block in blocks]
    rows = _tracks(sorted(heights, key=_length))
    in_rows = [_span(rows, height) for height in heights]
    fullness = Counter(in_rows)
    fullest_first = sorted(zip(widths, in_rows, strict=True), key=lambda e: (-fullness[e[1]], _length(e[0])))
    columns = _join_strays(_tracks([width for width, _ in fullest_first]), widths, in_rows)
    if len(rows) < 2 or not 2 <= len(columns) < MOST_COLUMNS:
        return None
    xs = [box.x0, *((a[1] + b[0]) / 2 for a, b in pairwise(columns)), box.x1]
    ys = [box.y0, *(_row_edge(a[1], b[0], rules) for a, b in pairwise(rows)), box.y1]
    owners: dict[tuple[int, int], Cell] = {}
    clashes = 0
    spans = [
        (_span(rows, height), _span(columns, width)) for height, width in zip(heights, widths, strict=True)
    ]
    for block, (high, wide) in sorted(
        zip(blocks, spans, strict=True), key=lambda e: len(e[1][0]) * len(e[1][1])
    ):
        cell = make_cell(xs, ys, high.start, wide.start, len(high), len(wide))
        if owner := next((owners[place] for place in places(cell) if place in owners), None):
            clashes += places(owner) != places(cell)
            cell = owner
        cell.content.append(block)
        owners.update(dict.fromkeys(places(cell), cell))
    cells = list(dict.fromkeys(owners.values()))
    if clashes > 0.04 * len(blocks) or len(owners) < 0.3 * len(rows) * len(columns):
        return None
    return make_table(xs, ys, cells)


def is_tabular(blocks: Sequence[Block]) -> bool:
    bands = apart(blocks, down)
    rows = [band for band in bands if len(apart(band, across)) > 1]
    level = sum(any(a is not b and are_level(a, b) for b in band) for band in rows for a in band)
    columns_of_prose = sum(is_prose(b) and b.box.height > 50 for b in blocks) > 0.4 * len(blocks)
    return len(rows) > 0.4 * len(bands) and level > 0.7 * len(blocks) and not columns_of_prose


def find_between_rules(rules: list[Box], texts: list[Text], art: list[Box]) -> list[Table]:
    """Tables that have a rule above and one as long below, and perhaps more between."""
    tables: list[Table] = []
    waiting = sorted((rule for rule in rules if rule.width > 60), key=lambda rule: -rule.width)
    while waiting:
        first = waiting[0]
        alike = [r for r in waiting if max(abs(r.x0 - first.x0), abs(r.x1 - first.x1)) < SAME_ENDS]
        waiting = [rule for rule in waiting if rule not in alike]
        for box in _stretches(sorted(rule.middle for rule in alike), first, texts, art):
            inside = [text for text in texts if holds(box, text.box)]
            free = not any(table.box.meets(box) for table in tables)
            if free and len(inside) > 3 and is_tabular(inside):
                box = box._replace(x0=min(box.x0, around(inside).x0), x1=max(box.x1, around(inside).x1))
                if table := tabulate(inside, box, [rule for rule in rules if holds(box, rule)]):
                    tables.append(table)
    return tables


def _stretches(ys: list[float], rule: Box, texts: list[Text], art: list[Box]) -> list[Box]:
    found: list[Box] = []
    for top, bottom in pairwise(ys):
        box = Box(rule.x0, top, rule.x1, bottom)
        inside = [text for text in texts if top < text.box.middle < bottom and text.box.meets(box)]
        if any(other.meets(box) and other.height > 25 for other in art) or not _may_be_rows(inside, box):
            continue
        if found and found[-1].y1 == top:
            found[-1] = found[-1]._replace(y1=bottom)
        elif inside:
            found.append(box)
    return found


def _may_be_rows(texts: list[Text], box: Box) -> bool:
    if not texts:
        return box.height < 20
    outer = around(texts)
    if outer.x0 < box.x0 - 6 or outer.x1 > box.x1 + 6 or max(outer.y0 - box.y0, box.y1 - outer.y1) > 30:
        return False
    if any(CAPTION.match(t.text) or (is_prose(t) and t.box.width > 0.85 * box.width) for t in texts):
        return False
    return box.height < 40 or len(apart(texts, down)) == 1 or is_tabular(texts)


def _length(extent: Extent) -> float:
    return extent[1] - extent[0]


def _tracks(extents: list[Extent]) -> list[Extent]:
    """The rows or columns. The first entries found them, and a later one may span several."""
    tracks: list[Extent] = []
    for start, end in extents:
        span = _span(tracks, (start, end))
        if not span:
            tracks.insert(span.start, (start, end))
        elif len(span) == 1:
            tracks[span.start] = min(start, tracks[span.start][0]), max(end, tracks[span.start][1])
    return tracks


def _span(tracks: list[Extent], extent: Extent) -> range:
    first = bisect_left(tracks, extent[0], key=lambda track: track[1])
    return range(first, bisect_right(tracks, extent[1], key=lambda track: track[0]))


def _join_strays(columns: list[Extent], widths: list[Extent], rows: list[range]) -> list[Extent]:
    """A centred title may miss the figures that are set to the right beneath it."""
    used: list[set[int]] = [set() for _ in columns]
    for width, row in zip(widths, rows, strict=True):
        if len(span := _span(columns, width)) == 1:
            used[span.start].update(row)
    for at in sorted(range(1, len(columns)), key=lambda at: columns[at][0] - columns[at - 1][1]):
        before = max(index for index in range(at) if used[index] or not index)
        if used[at] and used[at].isdisjoint(used[before]):
            columns[before] = columns[before][0], columns[at][1]
            used[before] |= used[at]
            used[at] = set()
    return [column for column, rows_used in zip(columns, used, strict=True) if rows_used]


def _row_edge(above: float, below: float, rules: Sequence[Box]) -> float:
    between = [rule for rule in rules if above <= rule.middle <= below]
    return max(between, key=lambda rule: rule.width).middle if between else (above + below) / 2
