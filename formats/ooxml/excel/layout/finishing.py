"""Changes to a whole workbook, once its text is translated."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from formats.ooxml.excel.areas import Area, read_area
from formats.ooxml.excel.layout.cell_fit import Change, SheetFit
from formats.ooxml.excel.layout.floating import Pictures, corner_of, grow_note_boxes
from formats.ooxml.excel.layout.printing import find_first_page, find_print_area, keep_on_page
from formats.ooxml.excel.layout.sizes import SHEET_ORDER, Sizes
from formats.ooxml.excel.layout.styles import Styles
from formats.ooxml.excel.strings import unescape
from formats.ooxml.excel.workbook import Sheet, Workbook
from formats.ooxml.markup import Element, append, ensure, is_on, name_of
from formats.ooxml.slides.finishing import fit_drawings
from formats.ooxml.slots import Edit
from formats.ooxml.target import Target, is_right_to_left

FORMULA_STARTS = ("=", "+", "-", "@")


def finish_workbook(
    workbook: Workbook, edits: list[Edit], followers: Mapping[Element, str], target: Target
) -> None:
    package, styles = workbook.package, Styles(workbook)
    by_element = {edit.element: edit for edit in edits}
    by_part: dict[str, list[Edit]] = defaultdict(list)
    for edit in edits:
        by_part[edit.part].append(edit)
    worksheets = [sheet for sheet in workbook.sheets if name_of(sheet.root) == "worksheet"]
    for sheet in worksheets:
        if changes := list(_find_changes(sheet, by_element, followers)):
            package.edit(sheet.part)
            for cell, _, translation in changes:
                if target.script_font:
                    styles.use_font(cell.element, target.script_font)
                if translation.startswith(FORMULA_STARTS) and cell.element not in followers:
                    styles.mark_as_text(cell.element)
            _fit_sheet(workbook, sheet, styles, changes)
        notes = by_part.get(package.related(sheet.part, "comments") or "")
        for link in package.relationships(sheet.part):
            if notes and link.kind == "vmlDrawing":
                package.replace(link.part, grow_note_boxes(package.read(link.part), notes))
    if target.right_to_left or is_right_to_left(" ".join(edit.original for edit in edits)):
        turned = [_turn(workbook, sheet, target) for sheet in worksheets]
        if 2 * sum(turned) > len(turned):  # The sheets share their formats.
            styles.mirror(target.right_to_left)
    fit_drawings(package, workbook.main, edits, target)


def _find_changes(
    sheet: Sheet, edits: Mapping[Element, Edit], followers: Mapping[Element, str]
) -> Iterator[Change]:
    for cell in sheet.texts:
        if edit := edits.get(cell.content):
            yield Change(cell, edit.original, edit.translation)
    for cell in sheet.formulas:
        if cell.element in followers:
            yield Change(cell, followers[cell.element], unescape(cell.element.findtext("{*}v")))


def _fit_sheet(workbook: Workbook, sheet: Sheet, styles: Styles, changes: list[Change]) -> None:
    package, before = workbook.package, Sizes(sheet, styles.digit_width)
    part = package.related(sheet.part, "drawing")
    anchors = list(package.xml(part).iter("{*}twoCellAnchor")) if part else []
    pictures = Pictures(package.xml(part), before) if part else None
    columns = [filled[-1] for filled in sheet.filled.values() if filled]
    columns += [corner_of(anchor, "to", "col")[0] for anchor in anchors]
    page = find_first_page(sheet, before, find_print_area(workbook, sheet), max(columns))
    SheetFit(sheet, styles, _find_lists(workbook, sheet), page.right).fit(changes)
    after = Sizes(sheet, styles.digit_width)
    keep_on_page(sheet, page._replace(right=min(page.right, max(columns))), before, after)
    if part and pictures and pictures.restore(after):
        package.edit(part)


def _find_lists(workbook: Workbook, sheet: Sheet) -> list[Area]:
    """Tables, filtered ranges, pivot tables and arrays, none of which may hold merged cells."""
    package = workbook.package
    holders = [*sheet.settings("autoFilter"), *(cell.content for cell in sheet.formulas)]
    for link in package.relationships(sheet.part):
        if link.kind in ("table", "pivotTable"):
            holders += package.xml(link.part).iter("{*}table", "{*}location")
    return [read_area(sheet.name, reference) for holder in holders if (reference := holder.get("ref"))]


def _turn(workbook: Workbook, sheet: Sheet, target: Target) -> bool:
    """Return whether the sheet ran the other way."""
    views = ensure(workbook.package.edit(sheet.part), "sheetViews", SHEET_ORDER)
    if len(views) == 0:
        append(views, "sheetView").set("workbookViewId", "0")
    turns = is_on(views[0], "rightToLeft") != target.right_to_left
    for view in views.iterchildren("{*}sheetView"):
        view.set("rightToLeft", "1" if target.right_to_left else "0")
    return turns
