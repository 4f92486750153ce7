"""Keeping a sheet as many pages wide as it was."""

from bisect import bisect_right
from math import floor

from formats.ooxml.excel.areas import LAST_COLUMN, Area, enclose, read_area
from formats.ooxml.excel.formulas.syntax import tokenise
from formats.ooxml.excel.layout.sizes import SHEET_ORDER, Sizes
from formats.ooxml.excel.workbook import Sheet, Workbook
from formats.ooxml.markup import attribute, child, decimal, ensure, is_on, number

A4 = (595.0, 842.0)  # points
PAPERS = {1: (612.0, 792.0), 3: (792.0, 1224.0), 5: (612.0, 1008.0), 8: (842.0, 1191.0), 11: (420.0, 595.0)}
SLACK = 1.08  # Programs differ in how wide they print a column.
SMALLEST_SCALE = 50


def find_print_area(workbook: Workbook, sheet: Sheet) -> Area | None:
    position = str(workbook.sheets.index(sheet))
    areas = [
        read_area(sheet.name, token.text)
        for name in workbook.root.iterfind("{*}definedNames/{*}definedName[@name='_xlnm.Print_Area']")
        if name.get("localSheetId") == position
        for token in tokenise(name.text or "")
        if token.kind == "area"
    ]
    return enclose(areas) if areas else None


def page_width(sheet: Sheet) -> float:
    """How much of the sheet one page shows."""
    setup, margins = child(sheet.root, "pageSetup"), child(sheet.root, "pageMargins")
    paper = PAPERS.get(number(setup, "paperSize"), A4)[attribute(setup, "orientation") == "landscape"]
    width = paper - 72 * (decimal(margins, "left", 0.7) + decimal(margins, "right", 0.7))
    return width * 100 / (number(setup, "scale") or 100)


def find_first_page(sheet: Sheet, sizes: Sizes, print_area: Area | None, last_used: int) -> Area:
    """The columns that are printed together on the first page."""
    area = print_area or Area(sheet.name, right=last_used)
    start, page = sizes.width(1, area.left - 1), page_width(sheet)
    last_fitting = min(LAST_COLUMN, bisect_right(sizes.edges, start + page) - 1)
    if _fits_itself(sheet) or sizes.width(area.left, area.right) <= page * SLACK:
        return print_area or area._replace(right=max(last_used, last_fitting))
    return area._replace(right=last_fitting)


def keep_on_page(sheet: Sheet, printed: Area, before: Sizes, after: Sizes) -> None:
    had, has = (sizes.width(printed.left, printed.right) for sizes in (before, after))
    if not _fits_itself(sheet) and has > (room := max(had, page_width(sheet) / SLACK)):
        setup = ensure(sheet.root, "pageSetup", SHEET_ORDER)
        scale = number(setup, "scale") or 100
        setup.set("scale", str(max(floor(scale * room / has), min(SMALLEST_SCALE, scale))))


def _fits_itself(sheet: Sheet) -> bool:
    return is_on(child(sheet.root, "sheetPr", "pageSetUpPr"), "fitToPage")
