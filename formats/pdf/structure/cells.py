"""What all tables need once their grid is known: empty cells, borders, fills, alignment and a header."""

from collections import defaultdict

from formats.pdf.geometry import Box
from formats.pdf.layout.model import Align
from formats.pdf.structure.artwork import Artwork
from formats.pdf.structure.model import Cell, Table, Text

MOST_COLUMNS = 63  # in Word


def make_cell(
    xs: list[float], ys: list[float], row: int, column: int, rows: int = 1, columns: int = 1
) -> Cell:
    return Cell(Box(xs[column], ys[row], xs[column + columns], ys[row + rows]), row, column, rows, columns)


def places(cell: Cell) -> list[tuple[int, int]]:
    return [(cell.row + r, cell.column + c) for r in range(cell.rows) for c in range(cell.columns)]


def make_table(xs: list[float], ys: list[float], cells: list[Cell]) -> Table:
    taken = {place for cell in cells for place in places(cell)}
    grid = ((row, column) for row in range(len(ys) - 1) for column in range(len(xs) - 1))
    empty = [make_cell(xs, ys, *place) for place in grid if place not in taken]
    table = Table(xs, ys, sorted(cells + empty, key=lambda cell: (cell.row, cell.column)))
    _align(table)
    return table


def explains(table: Table, rules: list[Box]) -> bool:
    """Whether the rules run between its rows. Those of a diagram do not."""
    stray = sum(rule.width for rule in rules if all(abs(rule.middle - y) > 4 for y in table.ys))
    return stray <= 0.3 * sum(rule.width for rule in rules)


def paint(table: Table, artwork: Artwork) -> None:
    known = {}
    for cell in table.cells:
        x0, y0, x1, y1 = cell.box
        cell.fill = artwork.fill(cell.box)
        sides = {
            "top": Box(x0, y0, x1, y0),
            "left": Box(x0, y0, x0, y1),
            "bottom": Box(x0, y1, x1, y1),
            "right": Box(x1, y0, x1, y1),
        }
        for side, line in sides.items():
            if line not in known:
                known[line] = artwork.stroke(line)
            if stroke := known[line]:
                cell.borders[side] = stroke
    table.header_rows = _count_header_rows(table)


def _count_header_rows(table: Table) -> int:
    if len(table.ys) < 4:
        return 0
    rows = max(cell.rows for cell in table.cells if cell.row == 0)
    head, body = ([cell for cell in table.cells if cell.row == row] for row in (0, rows))
    if not body or any(cell.row < rows < cell.row + cell.rows for cell in table.cells):
        return 0

    def look(cells: list[Cell]) -> tuple[object, ...]:
        bold = all(text.font.bold for cell in cells for text in cell.texts)
        return bold, cells[-1].fill, "bottom" in cells[-1].borders

    return rows if look(head) != look(body) and table.ys[rows] - table.ys[0] < 120 else 0


def _align(table: Table) -> None:
    """A short line shows its alignment only by the others in its column."""
    columns: dict[tuple[int, int], list[tuple[Text, Box]]] = defaultdict(list)
    for cell in table.cells:
        texts = (node for node in cell.content if isinstance(node, Text) and not node.angle)
        columns[cell.column, cell.columns] += [(text, cell.box) for text in texts]
    for members in columns.values():
        for at, (text, room) in enumerate(members):
            if len(text.lines) == 1 and not text.marker:
                others = [other.box for other, _ in members[max(0, at - 12) : at + 12]]
                text.align = _alignment(text.box, others, room)


def _alignment(box: Box, others: list[Box], room: Box) -> Align:
    others = [other for other in others if abs(other.width - box.width) > 1.5]
    left, right = box.x0 - room.x0, room.x1 - box.x1
    by_room: Align = (
        "centre" if abs(left - right) < 2.5 else "left" if left < right or right > 12 else "right"
    )
    votes: dict[Align, float] = {
        "left": sum(abs(other.x0 - box.x0) < 0.7 for other in others),
        "centre": sum(abs(other.centre - box.centre) < 0.7 for other in others),
        "right": sum(abs(other.x1 - box.x1) < 0.7 for other in others),
    }
    votes[by_room] += 0.5
    return max(votes, key=votes.__getitem__)
