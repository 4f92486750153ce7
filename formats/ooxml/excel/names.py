"""Renaming sheets and table columns, with every reference to them."""

import re
from collections.abc import Mapping
from html import unescape as unescape_markup
from itertools import chain, count
from urllib.parse import unquote as unquote_address

from formats.ooxml.excel.formulas.agreement import numbered
from formats.ooxml.excel.formulas.references import OWN_WORKBOOK
from formats.ooxml.excel.formulas.rewriting import rename
from formats.ooxml.excel.strings import escape, shorten, unescape
from formats.ooxml.excel.workbook import Workbook
from formats.ooxml.markup import Element, name_of, storable
from formats.ooxml.package import listing_of

LONGEST_NAME = 31
FORBIDDEN = str.maketrans({"[": "(", "]": ")", "/": "-", "\\": "-", ":": " ", "*": "", "?": ""})
FORMULA_ELEMENTS = (
    "f", "formula", "formula1", "formula2", "definedName", "calculatedColumnFormula", "totalsRowFormula",
    "sqref", "nf",
)  # fmt: skip
FORMULA_ATTRIBUTES = {
    "hyperlink": ("location",),
    "cfvo": ("val",),
    "sp": ("textlink",),
    "cameraTool": ("cellRange",),
    "controlPr": ("linkedCell", "listFillRange"),
    "formControlPr": ("fmlaLink", "fmlaRange", "fmlaGroup", "fmlaTxbx"),
}
SHEET_HOLDERS = ("worksheetSource", "rangeSet", "dataRef")
TAGS = ["{*}" + name for name in (*FORMULA_ELEMENTS, *FORMULA_ATTRIBUTES, *SHEET_HOLDERS, "pivotSource")]
PIVOT_SOURCE = re.compile(r"(\[[^\]]*\])?(.*)(![^!]*)", re.DOTALL)
# Parts that may cite cells, but that are not rewritten.
OPAQUE = re.compile(r"\.vml$|/(activeX|webextensions|revisions)/.*\.xml$", re.IGNORECASE)


def choose_sheet_names(workbook: Workbook, proposed: Mapping[str, str]) -> dict[str, str]:
    """Names that Excel accepts, for the sheets whose references can all follow."""
    package = workbook.package
    opaque = (package.read(part).decode(errors="ignore") for part in package.parts if OPAQUE.search(part))
    cited = unescape_markup("".join(opaque)).casefold().replace("'", "")
    taken = {"history", *(sheet.name.casefold() for sheet in workbook.sheets)}  # Excel reserves "History".
    names = {}
    for old, translation in proposed.items():
        wanted = " ".join(storable(translation).translate(FORBIDDEN).split()).strip("' ") or old
        if old.casefold().replace("'", "") + "!" not in cited:
            others = (numbered(shorten(wanted, LONGEST_NAME - 7), number) for number in count(2))
            choices = chain([shorten(wanted, LONGEST_NAME)], others)
            names[old] = next(
                new for new in choices if new.casefold() == old.casefold() or new.casefold() not in taken
            )
            taken.add(names[old].casefold())
    return names


def follow_renaming(workbook: Workbook, sheet_names: Mapping[str, str], values: Mapping[str, str]) -> None:
    package = workbook.package
    sheets = {old.casefold(): new for old, new in sheet_names.items()}
    columns = {
        old.casefold(): values[old] for table in workbook.tables for old in table.names if old in values
    }
    if not sheets and not columns:
        return
    for sheet in workbook.sheets:
        if sheet.name in sheet_names:
            sheet.entry.set("name", escape(sheet_names[sheet.name]))
            package.edit(workbook.main)
    for part in (workbook.main, *workbook.parts):
        for element in package.xml(part).iter(*TAGS):
            if _follow(element, sheets, columns):
                package.edit(part)
        listing = listing_of(part)
        for link in package.xml(listing) if listing in package else ():
            if (address := unquote_address(link.get("Target", ""))).startswith("#") and (
                new := rename(address[1:], sheets, columns)
            ) != address[1:]:
                link.set("Target", "#" + new.replace("%", "%25").replace(" ", "%20").replace("#", "%23"))
                package.edit(listing)
    if properties := package.related("", "extended-properties") or package.related("", "extendedProperties"):
        for title in package.edit(properties).iterfind("{*}TitlesOfParts//{*}lpstr"):
            text = title.text or ""
            title.text = sheets.get(text.casefold()) or rename(text, sheets, {})


def _follow(element: Element, sheets: Mapping[str, str], columns: Mapping[str, str]) -> bool:
    """Return whether anything changed."""
    name = name_of(element)
    if name in FORMULA_ELEMENTS:
        return _set_text(element, rename(element.text or "", sheets, columns))
    if name == "pivotSource":
        return any(_set_text(source, _pivot_source(source.text or "", sheets)) for source in element[:1])
    before = element.items()
    for key in FORMULA_ATTRIBUTES.get(name, ()):
        if (formula := element.get(key)) and not _is_external(element):
            mark = "#" * (name == "hyperlink" and formula.startswith("#"))
            element.set(key, mark + rename(formula.removeprefix(mark), sheets, columns))
    if (new := sheets.get(unescape(element.get("sheet")).casefold())) and not _is_external(element):
        element.set("sheet", escape(new))
    return element.items() != before


def _is_external(element: Element) -> bool:
    return any(str(key).endswith("relationships}id") for key in element.attrib) and (
        name_of(element) != "controlPr"  # Its link leads to its picture.
    )


def _pivot_source(source: str, sheets: Mapping[str, str]) -> str:
    """A pivot chart names its table as [Book.xlsx]Sheet!Table, and does not quote the sheet."""
    if not (found := PIVOT_SOURCE.fullmatch(source)) or not (new := sheets.get(found[2].casefold())):
        return source
    return (found[1] or OWN_WORKBOOK) + new + found[3]


def _set_text(element: Element, text: str) -> bool:
    if changed := text != (element.text or ""):
        element.text = text
    return changed
