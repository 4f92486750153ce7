"""Making room for longer text as an author would: a wider column if that is enough, or else more lines."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from formats.ooxml.excel.areas import LAST_COLUMN, Area, Grid, read_area
from formats.ooxml.excel.layout.sizes import SHEET_ORDER, Sizes
from formats.ooxml.excel.layout.styles import Look, Styles
from formats.ooxml.excel.workbook import Cell, Sheet
from formats.ooxml.fitting.layout import Block, measure
from formats.ooxml.markup import append, decimal, ensure

PADDING = 4.0  # points
SAFETY = 1.04  # Programs differ a little in how wide they draw text.
LINE_HEIGHT = 1.25  # ems
MOST_GROWTH, ALWAYS_ALLOWED = 0.6, 80.0  # of a column's width; in points
CLIPPED = 1.3  # Text that overran its room by this much was never meant to be read in full.
CENTRED = ("center", "centerContinuous")


class Change(NamedTuple):
    cell: Cell
    original: str
    translation: str


class SheetFit:
    def __init__(self, sheet: Sheet, styles: Styles, lists: list[Area], edge: float) -> None:
        """`lists` are areas in which cells may not be merged. Text may spill as far as `edge`."""
        self._sheet, self._styles, self._edge = sheet, styles, edge
        self._sizes = self._source_sizes = Sizes(sheet, styles.digit_width)
        merged = [read_area(sheet.name, merge.get("ref", "")) for merge in sheet.settings("mergeCell")]
        self._merged = {(area.top, area.left): area for area in merged}
        self._merges = Grid((area, area) for area in merged)
        self._lists = Grid((area, area) for area in lists)
        self._heights: dict[tuple[str, float, int, float], float] = {}

    def fit(self, changes: Iterable[Change]) -> None:
        extras: dict[int, float] = defaultdict(float)
        wrapping, crowded = [], []
        for change in changes:
            cell, look = change.cell, self._look(change.cell)
            area = self._area(cell)
            if look.fits_itself or not self._sizes.width(area.left, area.right):
                continue
            if (extra := self._shortfall(change, look)) > 0:
                width = self._sizes.width(cell.column, cell.column)
                if area.left == area.right and extra <= max(width * MOST_GROWTH, ALWAYS_ALLOWED):
                    extras[cell.column] = max(extras[cell.column], extra)
                elif not look.wraps:
                    crowded.append(change)
            if look.wraps:
                wrapping.append(change)
        for column, extra in extras.items():
            self._sizes.widen(column, extra + 1)
        self._sizes = Sizes(self._sheet, self._styles.digit_width) if extras else self._sizes
        self._edge += sum(extras.values())
        for change in crowded:
            if self._shortfall(change, look := self._look(change.cell)) > 0:
                self._merge_spill(change, look)
                self._styles.wrap(change.cell.element)
                wrapping.append(change)
        self._grow_rows(wrapping)

    def _area(self, cell: Cell) -> Area:
        return self._merged.get((cell.row, cell.column)) or self._sheet.area_of(cell)

    def _look(self, cell: Cell) -> Look:
        look = self._styles.look(cell.element)
        if len(cell.content) and len(cell.content[0]):  # Rich text states its own sizes.
            return look._replace(
                size=max(decimal(run.find("{*}rPr/{*}sz"), "val", look.size) for run in cell.content)
            )
        return look

    def _shortfall(self, change: Change, look: Look) -> float:
        """How much more width the text needs: for its longest word if it wraps, or else for all of it."""
        area = self._area(change.cell)
        room = self._sizes.width(area.left, area.right)
        needed = _width(change.translation, look)
        if needed <= room or needed <= (had := _width(change.original, look)):
            return 0.0
        if not look.wraps and (area.top, area.left) not in self._merged:
            room += self._spill(change.cell, look, had - room)
        return needed - room if had <= room * CLIPPED else 0.0

    def _spill(self, cell: Cell, look: Look, had: float) -> float:
        """The room in the empty cells beside it."""
        filled, sizes = self._sheet.filled[cell.row], self._sizes
        index = bisect_left(filled, cell.column)
        first = filled[index - 1] + 1 if index else 1
        last = filled[index + 1] - 1 if index + 1 < len(filled) else LAST_COLUMN
        for merge in self._merges.within(Area(self._sheet.name, cell.row, first, cell.row, last)):
            if merge.left > cell.column:
                last = min(last, merge.left - 1)
            else:
                first = max(first, merge.right + 1)
        before = sizes.width(first, cell.column - 1)
        after = min(sizes.width(cell.column + 1, last), max(had, self._edge - sizes.width(1, cell.column), 0))
        if look.alignment in CENTRED:
            return after if look.alignment == "centerContinuous" else 2 * min(before, after)
        return before if look.alignment == "right" else after

    def _merge_spill(self, change: Change, look: Look) -> None:
        """A line that ran across empty cells wraps across the same cells, not within its own."""
        cell, edges = change.cell, self._source_sizes.edges
        if (cell.row, cell.column) in self._merged or look.alignment not in ("general", "left"):
            return
        filled = self._sheet.filled[cell.row]
        following = filled[bisect_right(filled, cell.column) :][:1]
        reach = bisect_left(edges, edges[cell.column - 1] + _width(change.original, look) / SAFETY)
        area = self._sheet.area_of(cell)._replace(
            right=min(reach, LAST_COLUMN, *(at - 1 for at in following))
        )
        if area.right > area.left and not self._merges.has_any(area) and not self._lists.has_any(area):
            listing = ensure(self._sheet.root, "mergeCells", SHEET_ORDER)
            append(listing, "mergeCell").set("ref", area.reference)
            listing.attrib.pop("count", None)
            self._merged[cell.row, cell.column] = area

    def _grow_rows(self, changes: list[Change]) -> None:
        """Excel fits a row that states no height, but leaves merged cells out of account."""
        merged_rows = {change.cell.row for change in changes if change.cell[:2] in self._merged}
        heights: dict[int, float] = defaultdict(float)
        grown: set[int] = set()
        for change in changes:
            row, sizes = change.cell.row, self._sizes
            if (sizes.grows_by_itself(row) and row not in merged_rows) or not sizes.height(row):
                continue
            area, look = self._area(change.cell), self._look(change.cell)
            needed = self._height(change.translation, look, sizes.width(area.left, area.right))
            others = sum(map(sizes.height, range(row + 1, min(area.bottom, row + 100) + 1)))
            heights[row] = max(heights[row], needed - others)
            had = self._height(change.original, look, self._source_sizes.width(area.left, area.right))
            if needed > had and needed - others > sizes.height(row):
                grown.add(row)
        for row in grown:
            self._sizes.set_height(row, heights[row], is_fixed=row in merged_rows)

    def _height(self, text: str, look: Look, width: float) -> float:
        if (key := (text, look.size, id(look.widths), width - look.indent)) not in self._heights:
            block = Block(look.size, line_height=max(LINE_HEIGHT, look.widths.line_height))
            block.add(text, look.size, look.widths)
            self._heights[key] = measure([block], (width - look.indent - PADDING) / SAFETY).height + 2
        return self._heights[key]


def _width(text: str, look: Look) -> float:
    if look.wraps:
        block = Block(look.size)
        block.add(text, 1.0, look.widths)
        ems = max((word.width for word in block.words), default=0.0)
    else:
        ems = max(map(look.widths.of, text.split("\n")))
    return ems * look.size * SAFETY + look.indent + PADDING
