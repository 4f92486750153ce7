"""The widths of a sheet's columns and the heights of its rows, in points."""

from copy import deepcopy
from itertools import accumulate

from formats.ooxml.excel.areas import LAST_COLUMN
from formats.ooxml.excel.workbook import Sheet
from formats.ooxml.markup import Element, append, child, decimal, ensure, is_on, number

SHEET_ORDER = (
    "sheetPr", "dimension", "sheetViews", "sheetFormatPr", "cols", "sheetData", "sheetCalcPr",
    "sheetProtection", "protectedRanges", "scenarios", "autoFilter", "sortState", "dataConsolidate",
    "customSheetViews", "mergeCells", "phoneticPr", "conditionalFormatting", "dataValidations", "hyperlinks",
    "printOptions", "pageMargins", "pageSetup",
)  # fmt: skip
TALLEST_ROW = 409.0
WIDEST_COLUMN = 255.0  # digits


class Sizes:
    """As they were when it was made. The changes that it writes show in a new one."""

    def __init__(self, sheet: Sheet, digit_width: float) -> None:
        self._sheet, self._digit_width = sheet, digit_width
        defaults = child(sheet.root, "sheetFormatPr")
        self._row_height = decimal(defaults, "defaultRowHeight", 15) or 15
        self._has_fixed_rows = is_on(defaults, "customHeight")
        base = (decimal(defaults, "baseColWidth", 8) + 1.14) * digit_width
        widths = [0.0] + [decimal(defaults, "defaultColWidth") * digit_width or base] * LAST_COLUMN
        self._columns: dict[int, Element] = {}
        for element in sheet.root.iterfind("{*}cols/{*}col"):
            first, last = max(1, number(element, "min")), min(LAST_COLUMN, number(element, "max"))
            width = 0.0 if is_on(element, "hidden") else decimal(element, "width") * digit_width or base
            widths[first : last + 1] = [width] * (last + 1 - first)
            self._columns[first] = element
        self.edges = list(accumulate(widths))  # the right edge of each column

    def width(self, left: int, right: int) -> float:
        return self.edges[min(right, LAST_COLUMN)] - self.edges[min(max(left - 1, 0), LAST_COLUMN)]

    def height(self, row: int) -> float:
        element = self._sheet.rows.get(row)
        return 0.0 if is_on(element, "hidden") else decimal(element, "ht", self._row_height)

    def grows_by_itself(self, row: int) -> bool:
        return not self._has_fixed_rows and self._sheet.rows[row].get("ht") is None

    def set_height(self, row: int, height: float, is_fixed: bool) -> None:
        element = self._sheet.rows[row]
        element.set("ht", f"{min(height, TALLEST_ROW):.2f}")
        if is_fixed or self._has_fixed_rows:
            element.set("customHeight", "1")

    def widen(self, column: int, extra: float) -> None:
        width = min(WIDEST_COLUMN, (self.width(column, column) + extra) / self._digit_width)
        self._isolate(column).attrib.update({"width": f"{width:.2f}", "customWidth": "1"})

    def _isolate(self, column: int) -> Element:
        """One element may describe many columns."""
        first = max((start for start in self._columns if start <= column), default=0)
        earlier = self._columns.get(first)
        if earlier is None or (last := number(earlier, "max")) < column:
            listing = ensure(self._sheet.root, "cols", SHEET_ORDER)
            own = append(listing, "col")
            listing.insert(0 if earlier is None else listing.index(earlier) + 1, own)
            return self._cover(own, column, column)
        for start, end in ((column + 1, last), (column, column), (first, column - 1)):
            if start <= end:
                earlier.addnext(self._cover(deepcopy(earlier), start, end))
        ensure(self._sheet.root, "cols").remove(earlier)
        return self._columns[column]

    def _cover(self, element: Element, first: int, last: int) -> Element:
        element.attrib.update({"min": str(first), "max": str(last)})
        self._columns[first] = element
        return element
