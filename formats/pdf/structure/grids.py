"""Tables whose cells are drawn, by rules or by tints."""

from bisect import bisect_right
from collections import defaultdict
from statistics import mean

from formats.pdf.geometry import Box
from formats.pdf.structure.artwork import Artwork, Patch
from formats.pdf.structure.boxes import across, apart, core, down, share_inside
from formats.pdf.structure.cells import MOST_COLUMNS, make_cell, make_table, places
from formats.pdf.structure.model import Cell, Table, Text

NARROWEST = 4  # points: two rules any closer are one


def find_grid(patch: Patch, texts: list[Text], artwork: Artwork) -> Table | None:
    """None if the rules do not explain how the texts lie."""
    box = patch.box
    xs = _edges([rule.centre for rule in patch.uprights], box.x0, box.x1)
    ys = _edges([rule.middle for rule in patch.levels], box.y0, box.y1)
    boxed = sum(rule.height for rule in patch.uprights) > 1.8 * box.height and len(ys) > 2
    if not (1 if boxed else 2) < len(xs) <= MOST_COLUMNS or len(ys) < 2:
        return None
    if box.width > artwork.view.width - NARROWEST and (len(xs) == 2 or len(xs) + len(ys) <= 6):
        return None  # the bands of a slide's background
    cells = _fill(xs, ys, texts, artwork)
    if more := _unruled_rows(cells):
        ys = _edges(ys + more, box.y0, box.y1)
        cells = _fill(xs, ys, texts, artwork, more)
    filled = [cell for cell in cells if cell.content]
    astray = sum(share_inside(core(node), cell.box) < 0.8 for cell in filled for node in cell.content)
    crowded = sum(_is_crowded(cell) for cell in filled)
    merged = 1 - len(cells) / ((len(xs) - 1) * (len(ys) - 1))
    if len(cells) < 2 or astray > 0.1 * len(texts) or crowded > 0.25 * len(filled):
        return None
    sparse = len(filled) < 0.3 * len(cells) or len(filled) < 2
    if len(xs) == 2 and sparse:
        return None
    if sparse and (merged > 0.15 or len(filled) < min(len(xs), len(ys)) - 2):
        return None  # a chart
    if (merged > 0.75 and len(xs) > 16) or (merged > 0.5 and len(texts) < len(xs) - 1):
        return None  # a form, or a diagram
    return make_table(xs, ys, cells)


def _edges(found: list[float], start: float, end: float) -> list[float]:
    return [mean(group) for group in apart([start, end, *found], lambda at: (at, at + NARROWEST))]


def _fill(
    xs: list[float], ys: list[float], texts: list[Text], artwork: Artwork, unruled: list[float] | None = None
) -> list[Cell]:
    height, width = len(ys) - 1, len(xs) - 1
    held: dict[tuple[int, int], list[Text]] = defaultdict(list)
    for text in texts:
        row, column = (
            bisect_right(ys, text.box.middle, 1, height),
            bisect_right(xs, text.box.centre, 1, width),
        )
        held[row - 1, column - 1].append(text)
    cuts = {row for row, y in enumerate(ys) if any(abs(y - other) < NARROWEST for other in unruled or ())}
    taken: set[tuple[int, int]] = set()

    def opens_left(row: int, column: int) -> bool:
        wall = Box(xs[column], ys[row], xs[column], ys[row + 1])
        return (row, column) not in taken and not artwork.is_ruled(wall)

    def opens_up(row: int, column: int) -> bool:
        return row not in cuts and not artwork.is_ruled(Box(xs[column], ys[row], xs[column + 1], ys[row]))

    cells = []
    for row, column in ((row, column) for row in range(height) for column in range(width)):
        if (row, column) in taken:
            continue
        right, bottom = column + 1, row + 1
        while right < width and opens_left(row, right):
            right += 1
        while bottom < height and all(
            opens_up(bottom, at) and (at == column or opens_left(bottom, at)) for at in range(column, right)
        ):
            bottom += 1
        whole = make_cell(xs, ys, row, column, bottom - row, right - column)
        taken.update(places(whole))
        for cell in _unmerged(whole, xs, ys, held):
            cell.content = [text for place in places(cell) for text in held.get(place, ())]
            cells.append(cell)
    return cells


def _unmerged(
    whole: Cell, xs: list[float], ys: list[float], held: dict[tuple[int, int], list[Text]]
) -> list[Cell]:
    """A header or a column of names may go without the rules that part the other cells."""
    used = [place for place in places(whole) if place in held]
    if len(used) < 2:
        return [whole]
    boxes = [core(text) for place in used for text in held[place]]
    rows, columns = (
        range(whole.row, whole.row + whole.rows),
        range(whole.column, whole.column + whole.columns),
    )
    tops = [rows[0]] + [row for row in rows[1:] if not any(box.y0 < ys[row] < box.y1 for box in boxes)]
    lefts = [columns[0]] + [at for at in columns[1:] if not any(box.x0 < xs[at] < box.x1 for box in boxes)]
    if len({row for row, _ in used}) < 0.8 * whole.rows:
        del tops[1:]
    if len({column for _, column in used}) < 2:
        del lefts[1:]
    return [
        make_cell(xs, ys, top, left, bottom - top, right - left)
        for top, bottom in zip(tops, [*tops[1:], rows.stop], strict=True)
        for left, right in zip(lefts, [*lefts[1:], columns.stop], strict=True)
    ]


def _is_crowded(cell: Cell) -> bool:
    return any(len(apart(band, across)) > 1 for band in apart(cell.content, down))


def _unruled_rows(cells: list[Cell]) -> list[float]:
    """Where only the columns are ruled, many entries stand level between two rules."""
    rows: dict[int, list[Cell]] = defaultdict(list)
    for cell in cells:
        if cell.content and cell.rows == 1:
            rows[cell.row].append(cell)
    cuts = []
    for row in rows.values():
        bands = apart((node for cell in row for node in cell.content), down)
        full = sum(len(band) >= max(2, 0.7 * len(row)) for band in bands)
        if full >= max(4, 0.6 * len(bands)) and not any(text.marker for cell in row for text in cell.texts):
            cuts += [min(node.box.y0 for node in band) - 0.5 for band in bands[1:]]
    return cuts
