"""Making room for longer text as an author would: a wider column if that is enough, or else more lines."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable
from math import inf
from typing import NamedTuple

from formats.ooxml.excel.areas import LAST_COLUMN, Area, Grid, read_area
from formats.ooxml.excel.layout.sizes import SHEET_ORDER, Sizes
from formats.ooxml.excel.layout.styles import Look, Styles
from formats.ooxml.excel.workbook import Cell, Sheet
from formats.ooxml.fitting.layout import TOKEN, Block, measure
from formats.ooxml.markup import append, decimal, ensure

PADDING = 4.0  # points
SAFETY = 1.04  # Programs differ a little in how wide they draw text.
LINE_HEIGHT = 1.25  # ems
MOST_GROWTH = 0.6  # of a column's width
SMALL_STEP, LARGEST_STEP = 80.0, 130.0  # by which a column may always grow, and at most
PROSE_WIDTH = 300.0  # In a column this wide, text is meant to wrap.
LIST_LENGTH = 3
CLIPPED = 1.3  # Text that overran its room by this much was never meant to be read in full.
CENTRED = ("center", "centerContinuous")


class Change(NamedTuple):
    cell: Cell
    original: str
    translation: str


class SheetFit:
    def __init__(self, sheet: Sheet, styles: Styles, lists: list[Area], edge: int) -> None:
        """`lists` are areas in which cells may not be merged. Text may spill up to column `edge`."""
        self._sheet, self._styles, self._edge = sheet, styles, edge
        self._sizes = self._source_sizes = Sizes(sheet, styles.digit_width)
        merged = [read_area(sheet.name, merge.get("ref", "")) for merge in sheet.settings("mergeCell")]
        self._merged = {(area.top, area.left): area for area in merged}
        self._merges = Grid((area, area) for area in merged)
        self._lists = Grid((area, area) for area in lists)
        self._ems: dict[tuple[str, bool, int], float] = {}
        self._heights: dict[tuple[str, float, int, float], float] = {}

    def fit(self, changes: Iterable[Change]) -> None:
        looks = ((change, self._look(change.cell)) for change in changes)
        shown = [(change, look) for change, look in looks if not look.fits_itself and self._room(change.cell)]
        shortfalls = [self._shortfall(change, look) for change, look in shown]
        self._widen_columns(shown, shortfalls)
        wrapping = []
        for (change, look), shortfall in zip(shown, shortfalls, strict=True):
            if look.wraps:
                wrapping.append(change)
            elif shortfall > 0 and self._shortfall(change, look) > 0:
                self._merge_spill(change, look)
                self._styles.wrap(change.cell.element)
                wrapping.append(change)
        self._grow_rows(wrapping)

    def _widen_columns(self, changes: list[tuple[Change, Look]], shortfalls: list[float]) -> None:
        extras: dict[int, float] = defaultdict(float)
        unwrapped: dict[int, list[float]] = defaultdict(list)
        for (change, look), shortfall in zip(changes, shortfalls, strict=True):
            if shortfall <= 0 and not look.wraps:
                continue
            cell, width = change.cell, self._room(change.cell)
            if width != self._sizes.width(cell.column, cell.column):
                continue
            if shortfall <= min(max(width * MOST_GROWTH, SMALL_STEP), LARGEST_STEP):
                extras[cell.column] = max(extras[cell.column], shortfall)
            if look.wraps and width < PROSE_WIDTH:
                in_line = look._replace(wraps=False)
                extra = self._width(change.translation, in_line) - width
                if self._width(change.original, in_line) <= width and 0 < extra <= SMALL_STEP:
                    unwrapped[cell.column].append(extra)
        for column, wishes in unwrapped.items():
            if len(wishes) >= LIST_LENGTH:  # A heading may wrap, but a list of one-line entries stays one.
                extras[column] = max(extras[column], *wishes)
        for column, extra in extras.items():
            if extra:
                self._sizes.widen(column, extra + 1)
        self._sizes = Sizes(self._sheet, self._styles.digit_width)

    def _room(self, cell: Cell) -> float:
        area = self._merged.get((cell.row, cell.column))
        return self._sizes.width(cell.column, area.right if area else cell.column)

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
        room = self._room(change.cell)
        needed = self._width(change.translation, look)
        if needed <= room or needed <= (had := self._width(change.original, look)):
            return 0.0
        if not look.wraps and change.cell[:2] not in self._merged:
            room += self._spill(change.cell, look, had - room)
        return needed - room if had <= room * CLIPPED else 0.0

    def _spill(self, cell: Cell, look: Look, had: float) -> float:
        """The room in the empty cells beside it. What ended on the page stays on it."""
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
        after = sizes.width(cell.column + 1, last)
        if cell.column <= self._edge and had <= (on_page := sizes.width(cell.column + 1, self._edge)):
            after = min(after, on_page)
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
        reach = bisect_left(edges, edges[cell.column - 1] + self._width(change.original, look) / SAFETY)
        area = self._sheet.area_of(cell)._replace(
            right=min(reach, LAST_COLUMN, *(at - 1 for at in following))
        )
        if area.right > area.left and not self._merges.has_any(area) and not self._lists.has_any(area):
            listing = ensure(self._sheet.root, "mergeCells", SHEET_ORDER)
            append(listing, "mergeCell").set("ref", area.reference)
            listing.attrib.pop("count", None)
            self._merged[cell.row, cell.column] = area

    def _grow_rows(self, changes: list[Change]) -> None:
        """Not every program fits a row on opening, and none takes merged cells into account."""
        heights: dict[int, float] = {}
        for cell, original, translation in changes:
            needed = self._row_height(cell, translation, self._sizes)
            if (
                0
                < self._sizes.height(cell.row)
                < needed
                > self._row_height(cell, original, self._source_sizes)
            ):
                heights[cell.row] = max(heights.get(cell.row, 0), needed)
        texts = {change.cell.element: change.translation for change in changes}
        for cell in self._sheet.texts:
            if cell.row in heights and self._sizes.grows_by_itself(cell.row):
                needed = self._row_height(cell, texts.get(cell.element, cell.text), self._sizes)
                heights[cell.row] = max(heights[cell.row], needed)
        merged_rows = {row for row, _ in self._merged}
        for row, height in heights.items():
            self._sizes.set_height(row, height, is_fixed=row in merged_rows)

    def _row_height(self, cell: Cell, text: str, sizes: Sizes) -> float:
        """What the cell's first row must give it."""
        area, look = self._area(cell), self._look(cell)
        others = sum(map(sizes.height, range(cell.row + 1, min(area.bottom, cell.row + 100) + 1)))
        return self._height(text, look, sizes.width(area.left, area.right) if look.wraps else inf) - others

    def _height(self, text: str, look: Look, width: float) -> float:
        if (key := (text, look.size, id(look.widths), width - look.indent)) not in self._heights:
            block = Block(look.size, line_height=max(LINE_HEIGHT, look.widths.line_height))
            block.add(text, look.size, look.widths)
            self._heights[key] = measure([block], (width - look.indent - PADDING) / SAFETY).height + 2
        return self._heights[key]

    def _width(self, text: str, look: Look) -> float:
        """Of its longest word if it wraps, or else of its longest line."""
        if (key := (text, look.wraps, id(look.widths))) not in self._ems:
            pieces = (word for word, _, _ in TOKEN.findall(text)) if look.wraps else text.split("\n")
            self._ems[key] = max(map(look.widths.of, pieces))
        return self._ems[key] * look.size * SAFETY + look.indent + PADDING
