"""Finding a workbook's formulas: in cells, names, tables, conditional formats and validations."""

import re
from collections.abc import Iterable, Iterator

from formats.ooxml.excel.areas import Area, Spread, enclose, read_area
from formats.ooxml.excel.formulas.flow import Analysis, Reader
from formats.ooxml.excel.formulas.syntax import STRING, shape_of, unquote
from formats.ooxml.excel.formulas.uses import FIXED, Flow, Literal, Rule, Wildcards
from formats.ooxml.excel.strings import unescape
from formats.ooxml.excel.workbook import Cell, Sheet, Table, Workbook
from formats.ooxml.markup import Element, ancestor, child, name_of, number

LIST_ITEM = re.compile(r"([^,\s](?:[^,]*[^,\s])?)")
OPERATORS = {"equal": "=", "notEqual": "<>"}


def read_rules(workbook: Workbook, analysis: Analysis) -> list[Rule]:
    rules = list(analysis.references.names.values())
    for rule in rules:
        analysis.name(rule)
    calculated = [rule for sheet in workbook.sheets for rule in _cell_rules(sheet)]
    calculated += [rule for table in workbook.tables for rule in _table_rules(table)]
    for rule in calculated:
        rule.result = Reader(analysis, rule).result()
    for table in workbook.tables:
        _read_headers(table, workbook, analysis)
        for found in table.root.iter("{*}autoFilter"):
            _read_filter(found, table.area.sheet, analysis)
    for sheet in workbook.sheets:
        for found in sheet.settings("autoFilter"):
            _read_filter(found, sheet.name, analysis)
        for found in sheet.settings("cfRule"):
            rules += _read_condition(found, sheet, analysis)
        for found in sheet.settings("dataValidation"):
            rules += _read_validation(found, sheet, analysis)
    return rules + calculated


def _cell_rules(sheet: Sheet) -> Iterator[Rule]:
    written = [cell for cell in sheet.formulas if cell.text]  # The others share one of these.
    for cell in written:
        if reference := cell.content.get("ref"):
            yield _cell_rule(sheet, [cell], enclose([read_area(sheet.name, reference), sheet.area_of(cell)]))
    single = ((cell.row, cell.column, cell.text, cell) for cell in written if not cell.content.get("ref"))
    yield from (_cell_rule(sheet, run) for run in filled_down(single))


def filled_down[Item](formulas: Iterable[tuple[int, int, str, Item]]) -> Iterator[list[Item]]:
    """Runs of cells that can be read as one rule. Each cell comes after its row, column and formula."""
    runs: dict[int, tuple[tuple[str, int], list[Item]]] = {}
    for row, column, formula, cell in formulas:
        shape = shape_of(formula, row)
        last, run = runs.get(column, (None, []))
        if run and last != (shape, row - 1):
            yield run
            run = []
        run.append(cell)
        runs[column] = (shape, row), run
    yield from (run for _, run in runs.values())


def _cell_rule(sheet: Sheet, cells: list[Cell], area: Area | None = None) -> Rule:
    first = cells[0]
    area = area or sheet.area_of(first)._replace(bottom=cells[-1].row)
    rule = Rule(sheet.part, sheet.name, first.text, [cell.content for cell in cells], [area])
    if first.content.get("t") != "array":
        rule.spread = spread_over(area, first.row, first.column)
    return rule


def spread_over(area: Area, row: int, column: int) -> Spread:
    return Spread(row - area.top, column - area.left, area.bottom - row, area.right - column)


def _table_rules(table: Table) -> Iterator[Rule]:
    """What Excel puts in new rows. The cells have copies of their own."""
    spread = Spread(down=max(0, table.data.bottom - table.data.top))
    for formula in table.root.iter("{*}calculatedColumnFormula", "{*}totalsRowFormula"):
        yield Rule(table.part, table.area.sheet, formula.text or "", [formula], spread=spread)


def _read_headers(table: Table, workbook: Workbook, analysis: Analysis) -> None:
    """Excel calls a file damaged unless the column names differ from each other and equal their cells."""
    names: Flow = frozenset(map(Literal, table.names))
    analysis.uses.distinct.add(names)
    if table.data.top > table.area.top:
        shown = frozenset(map(Literal, workbook.texts.within(table.area.row(0))))
        analysis.uses.spelled |= names ^ shown
    if workbook.is_read_by_code:
        analysis.uses.spelled |= names


def _read_filter(element: Element, sheet: str, analysis: Analysis) -> None:
    area, uses = read_area(sheet, element.get("ref", "")), analysis.uses
    for column in element.iter("{*}filterColumn"):
        cells: Flow = frozenset([area._replace(top=area.top + 1).column(number(column, "colId"))])
        for test in column.iter("{*}filter", "{*}customFilter"):
            value = unescape(test.get("val"))
            if name_of(test) == "filter":
                uses.equated.add((frozenset([Literal(value)]), cells))
                uses.converted.add(Literal(value))
            elif test.get("operator", "equal") in OPERATORS:
                uses.equated.add((frozenset([Literal(value, FIXED)]), cells))
                uses.sought[Wildcards()].add(Literal(value, FIXED))
            elif any(map(str.isalpha, value)):
                uses.spelled |= cells


def _range_rules(element: Element, holder: Element, sheet: Sheet) -> tuple[list[Area], list[Rule]]:
    """The cells that a format or validation covers, and its formulas. Extensions nest both deeper."""
    listing = holder.get("sqref") or holder.findtext("{*}sqref") or ""
    areas = [read_area(sheet.name, reference) for reference in listing.split()] or [Area(sheet.name)]
    whole = enclose(areas)
    # Programs differ in which corner the formula is written for.
    spread = spread_over(whole, areas[0].top, areas[0].left)._replace(
        down=whole.bottom - whole.top, right=whole.right - whole.left
    )
    formulas = element.iter("{*}formula", "{*}formula1", "{*}formula2", "{*}f")
    return areas, [
        Rule(sheet.part, sheet.name, text, [formula], spread=spread)
        for formula in formulas
        if (text := (formula.text or "").strip())
    ]


def _read_condition(element: Element, sheet: Sheet, analysis: Analysis) -> list[Rule]:
    holder = ancestor(element, "conditionalFormatting")
    areas, rules = _range_rules(element, element if holder is None else holder, sheet)
    cells: Flow = frozenset(areas)
    if element.get("type") in ("duplicateValues", "uniqueValues"):
        analysis.uses.equated.add((cells, cells))
    for rule in rules:
        reader = Reader(analysis, rule)
        value = reader.read()
        if element.get("type") == "cellIs":
            reader.compare(value, cells, OPERATORS.get(element.get("operator", ""), "<"))
    return rules


def _read_validation(element: Element, sheet: Sheet, analysis: Analysis) -> list[Rule]:
    """A list's items are what its cells may come to hold, so they count as those cells' text."""
    areas, rules = _range_rules(element, element, sheet)
    is_list = element.get("type") == "list"
    for rule in rules:
        if is_list and re.fullmatch(STRING, rule.formula):
            pieces = rule.phrases[0] = LIST_ITEM.split(unquote(rule.formula))
            rule.result = frozenset(map(Literal, pieces[1::2]))
            analysis.uses.listed.update(pieces[1::2])
            analysis.uses.converted |= rule.result
        else:
            rule.result = Reader(analysis, rule, offers_choices=is_list).result()
        if is_list:
            rule.areas = areas
            analysis.uses.distinct.add(frozenset(areas))
        if child(element, "AlternateContent") is not None:  # A second form of the list, with quoted commas.
            analysis.uses.spelled.update(areas)
    return rules
