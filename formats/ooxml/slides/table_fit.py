"""Fitting a table's translation: its rows grow into free room, then all its text shrinks alike."""

from collections import defaultdict
from dataclasses import dataclass
from math import inf

from formats.ooxml.drawing.text_body import POINT, TextBody
from formats.ooxml.fitting.layout import UNCHANGED, Block, Extent, Shrink, measure
from formats.ooxml.fitting.steps import READABLE, SMALLEST, first_that_fits
from formats.ooxml.markup import Element, child, number
from formats.ooxml.slides.geometry import Box, free_height
from formats.ooxml.slides.inheritance import Inheritance
from formats.ooxml.slides.shape_fit import SAFETY, TOLERANCE
from formats.ooxml.slides.shapes import Shape

MOST_GIVEN = 0.1  # of a full column's width, to a neighbour that needs it


@dataclass
class Cell:
    body: TextBody
    blocks: list[Block]
    width: float
    margins: float  # above and below
    rows: int
    column: int
    columns: int

    @property
    def has_words(self) -> bool:
        return any(map(str.isalpha, "".join(self.body.element.itertext())))

    def extent(self, shrink: Shrink) -> Extent:
        return measure(self.blocks, self.width, shrink)

    def keeps_words_whole(self, shrink: Shrink) -> bool:
        return not self.extent(shrink).breaks_words


@dataclass(eq=False)
class Row:
    least_height: float
    cells: list[Cell]

    def height(self, shrink: Shrink) -> float:
        needs = ((cell.extent(shrink).height + cell.margins) / cell.rows for cell in self.cells)
        return max([self.least_height, *needs])

    def has_grown(self, original: Row) -> bool:
        return self.height(UNCHANGED) > original.height(UNCHANGED) + TOLERANCE


def table_of(shape: Shape) -> Element | None:
    return child(shape.element, "graphic", "graphicData", "tbl")


def fit_table(
    shape: Shape, original: Shape, inheritance: Inheritance, page: Box, neighbours: list[Box]
) -> bool:
    """Return whether it fits."""
    _share_widths(shape, _read_rows(shape, inheritance, SAFETY))
    rows, had = _read_rows(shape, inheritance, SAFETY), _read_rows(original, inheritance, 1.0)
    room = free_height(shape.box.with_height(_height(had, UNCHANGED), 0), 0, page, neighbours)
    grown = [row for row, source_row in zip(rows, had, strict=True) if row.has_grown(source_row)]
    shrinking = rows
    shrink = first_that_fits(lambda step: _height(rows, step) <= room + TOLERANCE)
    if shrink is None or shrink < READABLE:  # The rows that caused no trouble stay readable.
        shrinking = grown
        left = room + TOLERANCE - _height(rows, UNCHANGED) + _height(grown, UNCHANGED)
        shrink = first_that_fits(lambda step: _height(grown, step) <= left)
    for_words, shrinks = _shrink_for_whole_words(rows), set(shrinking)
    height = 0.0
    for row in rows:
        step = (shrink or SMALLEST) if row in shrinks else UNCHANGED
        height += row.height(step)
        for cell in row.cells:
            cell_step = min(step, for_words[cell.column]) if cell.has_words else step
            if cell_step != UNCHANGED:
                cell.body.resize(cell_step)
    if height > shape.box.height + TOLERANCE:
        shape.move(shape.box.with_height(height, 0))
    return shrink is not None


def _share_widths(shape: Shape, rows: list[Row]) -> None:
    """A column that is too narrow for a word takes width from those that can spare it."""
    columns = list(shape.element.iter("{*}gridCol"))
    slack: dict[int, float] = {}
    for cell in (
        cell for row in rows for cell in row.cells if cell.columns == 1 and cell.column < len(columns)
    ):
        longest = max((block.margin + word.width for block in cell.blocks for word in block.words), default=0)
        unused = cell.width - measure(cell.blocks, inf).width
        spare = min(cell.width - longest - TOLERANCE, max(unused, cell.width * MOST_GIVEN))
        slack[cell.column] = min(slack.get(cell.column, inf), spare)
    wanted = -sum(min(0, spare) for spare in slack.values())
    offered = sum(max(0, spare) for spare in slack.values())
    if moved := min(wanted, offered):
        for index, spare in slack.items():
            change = -spare * moved / (offered if spare > 0 else wanted)
            columns[index].set("w", str(number(columns[index], "w") + round(change * POINT)))


def _shrink_for_whole_words(rows: list[Row]) -> dict[int, Shrink]:
    """For each column, what keeps its long words on one line, where that leaves it readable."""
    columns: dict[int, Shrink] = defaultdict(Shrink)
    for cell in (cell for row in rows for cell in row.cells):
        if (step := first_that_fits(cell.keeps_words_whole)) and step >= READABLE:
            columns[cell.column] = min(columns[cell.column], Shrink(step.font))
    return columns


def _height(rows: list[Row], shrink: Shrink) -> float:
    return sum(row.height(shrink) for row in rows)


def _read_rows(shape: Shape, inheritance: Inheritance, safety: float) -> list[Row]:
    table = table_of(shape)
    assert table is not None
    columns = [number(column, "w") for column in table.iter("{*}gridCol")]
    rows = []
    for row in table.iterchildren("{*}tr"):
        cells = []
        for index, cell in enumerate(row.iterchildren("{*}tc")):
            is_covered = {cell.get("hMerge"), cell.get("vMerge")} & {"1", "true"}
            if (text := child(cell, "txBody")) is None or is_covered:
                continue
            body, properties = inheritance.text_body(text, []), child(cell, "tcPr")
            body.follows_font = True
            width = sum(columns[index : index + number(cell, "gridSpan", 1)])
            width -= number(properties, "marL", 91_440) + number(properties, "marR", 91_440)
            margins = number(properties, "marT", 45_720) + number(properties, "marB", 45_720)
            if properties is not None and properties.get("vert", "horz") != "horz":
                continue
            spanned = max(1, number(cell, "rowSpan", 1))
            span = number(cell, "gridSpan", 1)
            cells.append(
                Cell(body, body.blocks(), width / POINT * safety, margins / POINT, spanned, index, span)
            )
        rows.append(Row(number(row, "h") / POINT, cells))
    return rows
