"""A spreadsheet's cells, and where they stand."""

from collections.abc import Iterator
from typing import NamedTuple

from formats.ooxml.excel.areas import Area
from formats.opendocument.dialect import CELLS
from formats.opendocument.formulas import in_excel_notation
from formats.tagged.attributes import attribute_values
from formats.tagged.tokens import Node

ROW = "table:table-row"
ROW_GROUPS = ("table:table-header-rows", "table:table-row-group", "table:table-rows")


class Cell(NamedTuple):
    area: Area  # Equal neighbours are stored once.
    node: Node
    formula: str  # in Excel's notation
    is_text: bool

    @property
    def row(self) -> int:
        return self.area.top

    @property
    def column(self) -> int:
        return self.area.left

    @property
    def paragraphs(self) -> list[Node]:
        return [child for child in self.node.children if child.name == "text:p"]


def find_cells(text: str, table: Node, sheet: str) -> Iterator[Cell]:
    """Those that hold anything, row by row."""
    bottom = 0
    for row in _rows(table):
        top, bottom, right = bottom + 1, bottom + _repeats(attribute_values(text, row), "rows"), 0
        for node in (node for node in row.children if node.name in CELLS):
            values = attribute_values(text, node)
            left, right = right + 1, right + _repeats(values, "columns")
            formula = in_excel_notation(values.get("table:formula", ""))
            if formula or node.children:
                is_text = values.get("office:value-type", "string") == "string"
                yield Cell(Area(sheet, top, left, bottom, right), node, formula, is_text)


def _rows(parent: Node) -> Iterator[Node]:
    for node in parent.children:
        if node.name == ROW:
            yield node
        elif node.name in ROW_GROUPS:
            yield from _rows(node)


def _repeats(values: dict[str, str], direction: str) -> int:
    count = values.get(f"table:number-{direction}-repeated", "")
    return int(count[:9]) if count.isdecimal() else 1
