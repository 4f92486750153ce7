"""Putting a page's blocks in order: from the top down, in columns, or in tables that have no rules."""

from collections.abc import Sequence
from itertools import pairwise

from formats.pdf.structure.aligned import tabulate
from formats.pdf.structure.boxes import across, apart, are_level, area, around, core, down, is_prose
from formats.pdf.structure.contents import join_leaders
from formats.pdf.structure.figures import lies_under
from formats.pdf.structure.model import Block, Columns, Figure, Node, Rule, Table, Text, blocks_in, texts_in

ICON = 24  # points
DEEPEST = 6


class Arranger:
    """What fits no order is left in `floating`."""

    def __init__(self, floor: float | None = None) -> None:
        """A designed page has a floor. Its figures float, and so does text that is lower."""
        self._floor = floor
        self.floating: list[Block] = []

    def arrange(self, blocks: Sequence[Block]) -> list[Node]:
        upright: list[Block] = []
        for block in blocks:
            (self.floating if self._floats(block) else upright).append(block)
        for table in (block for block in blocks if isinstance(block, Table)):
            self._arrange_cells(table)
        nodes = self._stack(join_leaders(self._unwrap(upright)), 0)
        texts = list(texts_in(block for block in blocks if not isinstance(block, Figure)))
        for figure in (block for block in self.floating if isinstance(block, Figure)):
            figure.behind = any(lies_under(figure.box, text) for text in texts)
        return nodes

    def _floats(self, block: Block) -> bool:
        if isinstance(block, Text):
            return bool(block.angle) or (self._floor is not None and block.box.y1 > self._floor)
        return (
            isinstance(block, Figure)
            and not block.formula
            and (self._floor is not None or block.box.width < ICON)
        )

    def _arrange_cells(self, table: Table) -> None:
        for cell in table.cells:
            blocks = list(blocks_in(cell.content))
            if all(isinstance(block, Text) and block.angle for block in blocks):
                continue
            if len(blocks) > 1 or not isinstance(blocks[0], Text):
                cell.content = self.arrange(blocks)

    def _unwrap(self, blocks: list[Block]) -> list[Block]:
        """Float the figures that text runs round or over."""
        texts = [core(block) for block in blocks if isinstance(block, Text)]
        wrapped = [
            block
            for block in blocks
            if isinstance(block, Figure)
            and not block.formula
            and any(min(overlap.width, overlap.height) > 4 for overlap in map(block.box.clipped, texts))
        ]
        self.floating += wrapped
        return [block for block in blocks if block not in wrapped]

    def _stack(self, blocks: list[Block], depth: int) -> list[Node]:
        bands = [part for band in apart(blocks, down) for part in self._untangle(band)]
        nodes: list[Node] = []
        start = done = 0
        while start < len(bands):
            if len(bands[start]) == 1:
                start += 1
                continue
            start, end = _extent(bands, start, done)
            nodes += [band[0] for band in bands[done:start]]
            nodes += self._side_by_side([block for band in bands[start:end] for block in band], depth)
            start = done = end
        return nodes + [band[0] for band in bands[done:]]

    def _untangle(self, band: list[Block]) -> list[list[Block]]:
        """Bands that each have one block, or a gutter."""
        done, waiting = [], [band]
        while waiting:
            band = waiting.pop()
            if len(band) == 1 or len(apart(band, across)) > 1:
                done.append(band)
            elif (
                len(band) < 12
                and all(isinstance(b, Text) or (isinstance(b, Figure) and b.formula) for b in band)
                and _are_stacked(band)
            ):
                done += [[block] for block in sorted(band, key=lambda block: block.box.middle)]
            elif len(parts := apart(band, _well_down)) > 1:
                waiting += reversed(parts)
            else:
                loose = min(band, key=lambda block: _cost_of_floating(block, band))
                self.floating.append(loose)
                waiting += reversed(apart([block for block in band if block is not loose], down))
        return done

    def _side_by_side(self, blocks: list[Block], depth: int) -> list[Node]:
        rules = [block for block in blocks if isinstance(block, Rule)]
        solid: list[Block] = [block for block in blocks if not isinstance(block, Rule)]
        strips = apart(blocks, across)
        if len(strips) == 1:  # Only rules cross its gutters.
            if table := self._table(solid, rules):
                return [table]
            self.floating += rules
            return self._stack(solid, depth)
        columns = [list(strips[0])]
        for left, right in pairwise(strips):
            if _is_gutter(left, right):
                columns.append([])
            columns[-1] += right
        if len(columns) == 1:
            if table := self._table(solid, rules):
                return [table]
            columns = strips
        notes = [column for column in (columns[0], columns[-1]) if _are_margin_notes(column, blocks)]
        if depth > DEEPEST:
            notes = sorted(columns, key=lambda column: sum(area(block.box) for block in column))[:-1]
        if notes:
            loose = [block for column in notes for block in column]
            self.floating += loose
            return self._stack([block for block in blocks if block not in loose], depth)
        texts = [block for block in blocks if isinstance(block, Text)]
        backwards = 2 * sum(text.right_to_left for text in texts) > len(texts)
        return [Columns(around(blocks), [self._stack(column, depth + 1) for column in columns], backwards)]

    def _table(self, blocks: list[Block], rules: list[Rule]) -> Table | None:
        if len(blocks) < 3 or not (table := tabulate(blocks, around(blocks), [rule.box for rule in rules])):
            return None
        for rule, cell in ((rule, cell) for rule in rules for cell in table.cells):
            if (
                rule.box.shared_width(cell.box) > 0.5 * cell.box.width
                and abs(cell.box.y0 - rule.box.middle) < 3
            ):
                cell.borders["top"] = rule.stroke
        for cell in table.cells:
            cell.content.sort(key=lambda node: node.box.y0)
        return table


def _well_down(block: Block) -> tuple[float, float]:
    """Less the half line by which a tall block may overlap the next."""
    top, bottom = down(block)
    slack = 4 * (bottom - top > 30)
    return top + slack, bottom - slack


def _are_stacked(band: list[Block]) -> bool:
    """Though they overlap a little."""
    boxes = sorted((block.box for block in band), key=lambda box: box.middle)
    return all(a.shared_height(b) < min(7, 0.6 * a.height, 0.6 * b.height) for a, b in pairwise(boxes))


def _cost_of_floating(block: Block, band: list[Block]) -> float:
    box = core(block)
    overlaps = sum(box.meets(core(other)) for other in band) - 1 if len(band) < 100 else 0
    weight = len(block.text) + 20 if isinstance(block, Text) else 1e4 if isinstance(block, Table) else 1
    return weight / (1 + 10 * overlaps) / (1 + box.width / 100)


def _extent(bands: list[list[Block]], start: int, earliest: int) -> tuple[int, int]:
    """The bands round this one that share a gutter with it."""
    group, end = list(bands[start]), start + 1
    spans = [
        (min(across(b)[0] for b in strip), max(across(b)[1] for b in strip)) for strip in apart(group, across)
    ]
    last_shared, flowing = end, any(map(is_prose, group))
    while end < len(bands):
        band = bands[end]
        gap = around(band).y0 - around(bands[end - 1]).y1
        wider = [
            (min(s for s, _ in part), max(e for _, e in part))
            for part in apart(spans + [across(b) for b in band], lambda span: span)
        ]
        if isinstance(band[0], Rule) and len(band) == 1 and len(wider) == 1 and not flowing and gap < 12:
            end += 1
            continue
        narrowed = (
            len(wider) < len(spans)
            and len(band) == 1
            and (is_prose(band[0]) or not isinstance(band[0], Text))
        )
        if len(wider) < 2 or narrowed or (gap > 30 and not flowing):
            break
        if flowing and len(band) > 1 and not _keeps_gutter(spans, wider):
            break
        spans, end, flowing = wider, end + 1, flowing or any(map(is_prose, band))
        tall = around(band).y0 - around(bands[start]).y0 > 60
        if len(band) > 1 or band[0].box.x0 > spans[0][1] or (flowing and _goes_on(band[0], group, tall)):
            last_shared = end
    while start > earliest and any(
        x0 - 3 <= bands[start - 1][0].box.x0 and bands[start - 1][0].box.x1 <= x1 + 3 for x0, x1 in spans[1:]
    ):
        if around(bands[start]).y0 - bands[start - 1][0].box.y1 > 30:
            break
        start -= 1
    return start, last_shared


def _keeps_gutter(before: list[tuple[float, float]], after: list[tuple[float, float]]) -> bool:
    return max(b[0] - a[1] for a, b in pairwise(after)) > min(
        6, 0.5 * max(b[0] - a[1] for a, b in pairwise(before))
    )


def _goes_on(block: Block, tops: list[Block], tall: bool) -> bool:
    """Whether what lies under the left column, and lower than the others, is still part of that column."""
    if not isinstance(block, Text):
        return tall
    read_first = any(text.rank > block.rank and is_prose(text) for text in texts_in(tops))
    return read_first or (tall and (len(block.lines) > 1 or block.right_to_left))


def _is_gutter(left: list[Block], right: list[Block]) -> bool:
    """Rather than the gap between two columns of a table."""
    if any(isinstance(block, Table) for block in left + right):
        return True
    fewer, more = sorted(([b for b in side if not isinstance(b, Rule)] for side in (left, right)), key=len)
    level = sum(any(are_level(block, other) for other in more) for block in fewer)
    if any(map(is_prose, left)) and any(map(is_prose, right)):
        return level < max(3, 0.9 * len(more))
    if sum(map(is_prose, more)) > 1 and level < 0.6 * len(more):
        return True
    return level < 0.6 * len(fewer)


def _are_margin_notes(column: list[Block], blocks: list[Block]) -> bool:
    whole = around(blocks)
    sparse = sum(block.box.height for block in column) < 0.35 * whole.height
    narrow = around(column).width < 0.25 * whole.width
    short = all(isinstance(block, Text) and len(block.text) < 60 for block in column)
    return sparse and narrow and short and len(column) > 1 and any(map(is_prose, blocks))
