"""A pivot table keeps its own copy of the names and values that it sums up."""

import re
from collections.abc import Iterator

from formats.ooxml.excel.areas import read_area
from formats.ooxml.excel.formulas.flow import Analysis, Reader
from formats.ooxml.excel.formulas.uses import NO_TEXT, Flow, Literal, Rule, areas_in
from formats.ooxml.excel.strings import unescape
from formats.ooxml.excel.workbook import Workbook
from formats.ooxml.markup import Element, attribute, child, name_of

PIVOT_ROOTS = ("pivotCacheDefinition", "pivotCacheRecords", "pivotTableDefinition")
SLICER_ROOTS = ("slicerCacheDefinition", "timelineCacheDefinition")
VALUES = {
    "cacheField": ("name", "caption"),
    "s": ("v",),
    "pivotTableDefinition": ("dataCaption", "grandTotalCaption", "rowHeaderCaption", "colHeaderCaption"),
    "pivotField": ("name", "subtotalCaption"),
    "dataField": ("name",),
    "item": ("n",),
    **dict.fromkeys(SLICER_ROOTS, ("sourceName",)),
}
CITED = re.compile(r"'((?:[^']|'')+)'|([^\W\d][\w.]*)")


def find_values(root: Element) -> Iterator[tuple[Element, str]]:
    for element in root.iter(*("{*}" + name for name in VALUES)):
        yield from ((element, name) for name in VALUES[name_of(element)] if element.get(name))


def read_pivots(workbook: Workbook, analysis: Analysis) -> None:
    package, terms = workbook.package, NO_TEXT
    for part in workbook.parts:
        root = package.xml(part)
        if name_of(root) == "pivotCacheDefinition":
            terms |= _read_cache(root, analysis)
        elif name_of(root) == "pivotTableDefinition" and (
            cache := package.related(part, "pivotCacheDefinition")
        ):
            terms |= _read_table(root, package.xml(cache), analysis)
    analysis.references.pivot_terms.result = terms


def _literals(root: Element, *names: str) -> Flow:
    values = (pair for pair in find_values(root) if not names or name_of(pair[0]) in names)
    return frozenset(Literal(unescape(element.get(name))) for element, name in values)


def _read_cache(cache: Element, analysis: Analysis) -> Flow:
    """Two items with one translation would be summed together at the next refresh."""
    uses, sources = analysis.uses, areas_in(_find_source(cache, analysis))
    if not sources:  # A refresh would bring the outside data's own words back.
        uses.spelled |= _literals(cache)
    names = _literals(cache, "cacheField")
    uses.equated.add((names, frozenset(area.row(0) for area in sources)))
    for index, field in enumerate(cache.iter("{*}cacheField")):
        if field.get("databaseField", "1") in ("1", "true"):
            cells = frozenset(area._replace(top=area.top + 1).column(index) for area in sources)
            uses.equated.add((_literals(field, "s"), cells))
        else:
            uses.distinct.add(_literals(field, "s"))
        if child(field, "fieldGroup", "rangePr") is not None:  # Excel words months and quarters itself.
            uses.spelled |= _literals(field, "s")
    for calculated in cache.iter("{*}cacheField", "{*}calculatedItem"):
        cited = CITED.findall(calculated.get("formula", ""))
        uses.spelled.update(Literal(quoted.replace("''", "'") or bare) for quoted, bare in cited)
    return _literals(cache)


def _find_source(cache: Element, analysis: Analysis) -> Flow:
    source = child(cache, "cacheSource", "worksheetSource")
    if source is None or attribute(source, "id"):
        return NO_TEXT
    if reference := source.get("ref"):
        sheets = analysis.references.find_sheets(unescape(source.get("sheet")), "")
        return frozenset(read_area(sheet, reference) for sheet in sheets)
    name = source.get("name", "")
    whole_table, named = (Reader(analysis, Rule("", "", text, [])).read() for text in (f"{name}[#All]", name))
    return whole_table if areas_in(whole_table) else named


def _read_table(table: Element, cache: Element, analysis: Analysis) -> Flow:
    uses = analysis.uses
    uses.distinct.add(_literals(table, "dataField", "pivotField") | _literals(cache, "cacheField"))
    filtered = {test.get("fld") for test in table.iter("{*}filter") if test.get("stringValue1")}
    fields = zip(table.iter("{*}pivotField"), cache.iter("{*}cacheField"), strict=False)
    for index, (shown, stored) in enumerate(fields):
        if renamed := _literals(shown, "item"):
            uses.distinct.add(renamed | _literals(stored, "s"))
        if str(index) in filtered:
            uses.spelled |= renamed | _literals(stored, "s")
    return _literals(table)
