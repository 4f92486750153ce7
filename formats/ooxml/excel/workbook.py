"""A workbook's sheets and tables, and the cells that hold text or formulas."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from formats.ooxml.excel.areas import Area, Grid, column_number, read_area
from formats.ooxml.excel.strings import string_of, unescape
from formats.ooxml.markup import Element, attribute, child, number, qualify
from formats.ooxml.package import Package
from formats.ooxml.parts import workbook_parts

CELL_TAG = re.compile(rb"<(?:\w+:)?c[\s>/]")


class Cell(NamedTuple):
    row: int
    column: int
    element: Element
    content: Element  # its string, or its formula
    text: str


@dataclass(eq=False)
class Sheet:
    name: str
    part: str
    root: Element
    entry: Element  # in the workbook's list
    texts: list[Cell] = field(default_factory=list)
    formulas: list[Cell] = field(default_factory=list)
    rows: dict[int, Element] = field(default_factory=dict)
    filled: dict[int, list[int]] = field(default_factory=dict)  # each row's columns that hold anything

    def area_of(self, cell: Cell) -> Area:
        return Area(self.name, cell.row, cell.column, cell.row, cell.column)

    def settings(self, *names: str) -> Iterator[Element]:
        """Elements outside the cells, which are too many to search."""
        tags, cells = ["{*}" + name for name in names], qualify(self.root, "sheetData")
        return (found for section in self.root if section.tag != cells for found in section.iter(*tags))


@dataclass(eq=False)
class Table:
    part: str
    root: Element
    area: Area

    @cached_property
    def columns(self) -> list[Element]:
        return list(self.root.iter("{*}tableColumn"))

    @cached_property
    def names(self) -> list[str]:
        return [unescape(column.get("name")) for column in self.columns]

    @property
    def data(self) -> Area:
        above, below = number(self.root, "headerRowCount", 1), number(self.root, "totalsRowCount")
        return self.area._replace(top=self.area.top + above, bottom=self.area.bottom - below)


class Workbook:
    def __init__(self, package: Package, main: str) -> None:
        self.package, self.main, self.root = package, main, package.xml(main)
        _check_cells(package, {link.part for link in package.relationships(main) if link.kind == "worksheet"})
        self.strings_part = package.related(main, "sharedStrings") or ""
        self.strings = list(package.xml(self.strings_part).iterchildren("{*}si")) if self.strings_part else []
        shared = {str(index): (string, string_of(string)) for index, string in enumerate(self.strings)}
        parts = {link.id: link.part for link in package.relationships(main)}
        self.sheets = [
            Sheet(unescape(entry.get("name")), part, package.xml(part), entry)
            for entry in self.root.iterfind("{*}sheets/{*}sheet")
            if (part := parts.get(attribute(entry, "id")))
        ]
        for sheet in self.sheets:
            _read_cells(sheet, shared)
        self.tables = [
            Table(link.part, root, read_area(sheet.name, root.get("ref", "")))
            for sheet in self.sheets
            for link in package.relationships(sheet.part)
            if link.kind == "table"
            for root in [package.xml(link.part)]
        ]
        self.parts = workbook_parts(package, main, [sheet.part for sheet in self.sheets])

    @cached_property
    def texts(self) -> Grid[str]:
        return Grid((sheet.area_of(cell), cell.text) for sheet in self.sheets for cell in sheet.texts)

    def has(self, *kinds: str) -> bool:
        return any(link.kind in kinds for link in self.package.relationships(self.main))

    @property
    def has_macros(self) -> bool:
        return self.has("vbaProject", "xlMacrosheet", "xlIntlMacrosheet")

    @property
    def is_read_by_code(self) -> bool:
        """Macros and queries name sheets and columns in code that cannot be rewritten."""
        return self.has_macros or self.has("connections")


def _check_cells(package: Package, sheets: Iterable[str]) -> None:
    """Counted before anything is parsed. A cell that holds only a format takes memory too."""
    cells = size = 0
    for chunk in (chunk for sheet in sheets for chunk in package.chunks(sheet)):
        cells += len(CELL_TAG.findall(chunk))
        size += len(chunk)
        package.limits.check_cells(cells)
        package.limits.check_xml_size(size)


def _read_cells(sheet: Sheet, shared: dict[str, tuple[Element, str]]) -> None:
    formula, value, inline = (qualify(sheet.root, name) for name in ("f", "v", "is"))
    rows = child(sheet.root, "sheetData")
    row = 0
    for line in () if rows is None else rows:
        row, column = number(line, "r", row + 1), 0
        sheet.rows[row] = line
        filled = sheet.filled[row] = []
        for cell in line:
            address = cell.get("r")
            column = column_number(address.rstrip("0123456789")) if address else column + 1
            if len(cell) == 0:
                continue
            filled.append(column)
            first, kind = cell[0], cell.get("t")
            if first.tag == formula:
                sheet.formulas.append(Cell(row, column, cell, first, first.text or ""))
            elif kind == "s":
                if found := shared.get((first.text or "").strip()):
                    sheet.texts.append(Cell(row, column, cell, *found))
            elif kind in ("inlineStr", "str") and cell[-1].tag in (inline, value):
                sheet.texts.append(Cell(row, column, cell, cell[-1], string_of(cell[-1])))
