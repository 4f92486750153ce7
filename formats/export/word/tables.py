"""Tables. The caller writes what is in the cells."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from formats.export.word.markup import Paragraph, border, shading, tag, twips
from formats.pdf.geometry import Box
from formats.pdf.structure.cells import make_cell
from formats.pdf.structure.model import Cell, Columns, Table, blocks_in, texts_in

DIRECTIONS = {90.0: "tbRl", 270.0: "btLr"}
SIDES = ("top", "left", "bottom", "right")
WIDEST_PADDING = 5.4  # points
UNSPLIT_HEIGHT = 45


@dataclass(eq=False)
class Grid:
    """It is written last, because the next page may add rows."""

    table: Table
    head: str
    rows: list[tuple[str, str]]  # properties and cells
    height: float
    repeated: int = 0  # rows that head each page

    def __str__(self) -> str:
        rows = (
            tag("tr", tag("trPr", properties + "<w:tblHeader/>" * (at < self.repeated)) + cells)
            for at, (properties, cells) in enumerate(self.rows)
        )
        return tag("tbl", self.head + "".join(rows))

    def is_continued_by(self, table: Table) -> bool:
        ours, theirs = ([x - one.xs[0] for x in one.xs] for one in (self.table, table))
        return len(ours) == len(theirs) and all(abs(a - b) < 3 for a, b in zip(ours, theirs, strict=True))

    def extend(self, other: Grid) -> None:
        rows = self.table.header_rows or 1
        ours, theirs = (
            [(cell.rows, [text.text for text in cell.texts]) for cell in grid.table.cells if cell.row < rows]
            for grid in (self, other)
        )
        whole = all(cell.row + cell.rows <= rows for cell in other.table.cells if cell.row < rows)
        if ours == theirs and whole and len(other.rows) > rows:
            self.repeated = rows
            del other.rows[:rows]
        self.rows += other.rows


def side_by_side(columns: Columns, left: float, right: float, top: float) -> Table:
    """A table of one row and no rules, for columns that do not flow into one another."""
    boxes = [Box.around(node.box for node in column) for column in columns.columns]
    inner = [b.x0 - min(2, (b.x0 - a.x1) / 2) for a, b in pairwise(boxes)]
    xs, ys = [min(left, boxes[0].x0), *inner, max(right, boxes[-1].x1)], [top, columns.box.y1]
    cells = [make_cell(xs, ys, 0, at) for at in range(len(boxes))]
    for cell, column in zip(cells, columns.columns, strict=True):
        cell.content = column
    return Table(xs, ys, cells)


def turn_of(cell: Cell) -> float:
    """The angle of a cell that holds only text on its side."""
    angles = {getattr(block, "angle", 0.0) for block in blocks_in(cell.content)}
    return angles.pop() if len(angles) == 1 and angles <= DIRECTIONS.keys() else 0.0


def write_table(
    table: Table,
    left: float,
    fill: Callable[[Cell, Box], tuple[str, float]],
    mirrored: bool = False,
    keeps_height: bool = True,
) -> Grid:
    """`fill` is given each cell, and the room inside its borders and padding. It tells where it ended."""
    gaps = [min(t.box.x0 - c.box.x0, c.box.x1 - t.box.x1) for c in table.cells for t in texts_in(c.content)]
    padding = min(max(sorted(gaps)[len(gaps) // 10] - 0.5, 0), WIDEST_PADDING) if gaps else 0
    edges = [twips(x - table.xs[0]) for x in table.xs]
    properties = (
        "<w:bidiVisual/>" * mirrored,
        tag("tblW", w=edges[-1], type="dxa"),
        tag("tblInd", w=twips(table.xs[0] - left), type="dxa"),
        tag("tblLayout", type="fixed"),
        tag("tblCellMar", "".join(tag(side, w=twips(padding), type="dxa") for side in ("left", "right"))),
    )
    head = tag("tblPr", "".join(properties))
    head += tag("tblGrid", "".join(tag("gridCol", w=end - start) for start, end in pairwise(edges)))
    rows: list[list[Cell]] = [[] for _ in table.ys[1:]]
    for cell in table.cells:
        for row in range(cell.row, cell.row + cell.rows):
            rows[row].append(cell)
    written, y = [], table.ys[0]
    for at, cells in enumerate(rows):
        rule = max((cell.borders["top"].width for cell in cells if "top" in cell.borders), default=0)
        height = table.ys[at + 1] - y - rule if keeps_height else 0
        content = ""
        for cell in sorted(cells, key=lambda cell: cell.column):
            room = cell.box.grown(-padding, 0)._replace(y0=y + rule)
            width = edges[cell.column + cell.columns] - edges[cell.column]
            inside, end = fill(cell, room) if cell.row == at else (str(Paragraph()), y)
            height = max(height, end - y - rule) if cell.rows == 1 and not turn_of(cell) else height
            content += tag("tc", _cell_properties(cell, at, width) + inside)
        exact = any(turn_of(cell) for cell in cells)
        size = tag(
            "trHeight", val=twips(max(height * keeps_height, 1)), hRule="exact" if exact else "atLeast"
        )
        written.append(("<w:cantSplit/>" * (height < UNSPLIT_HEIGHT) + size, content))
        y += height + rule
    return Grid(table, head, written, y - table.ys[0])


def _cell_properties(cell: Cell, row: int, width: int) -> str:
    borders = "".join(border(side, cell.borders[side]) for side in SIDES if side in cell.borders)
    properties = (
        tag("tcW", w=width, type="dxa"),
        tag("gridSpan", val=cell.columns) if cell.columns > 1 else "",
        tag("vMerge", val="restart" if cell.row == row else None) if cell.rows > 1 else "",
        borders and tag("tcBorders", borders),
        shading(cell.fill),
        tag("textDirection", val=DIRECTIONS[turn]) if (turn := turn_of(cell)) else "",
    )
    return tag("tcPr", "".join(properties))
