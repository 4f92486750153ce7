"""Finding the places in a workbook that hold text."""

from collections.abc import Iterator
from typing import NamedTuple

from formats.ooxml.content import Editable
from formats.ooxml.excel.comments import read_notes, read_threads
from formats.ooxml.excel.formulas.pivots import PIVOT_ROOTS, SLICER_ROOTS, find_values
from formats.ooxml.excel.headers import HEADERS, read_sections
from formats.ooxml.excel.strings import LONGEST_CELL, PlainString, read_string
from formats.ooxml.excel.workbook import Sheet, Workbook
from formats.ooxml.markup import Element, name_of
from formats.ooxml.slots import find_slots

# Attributes that only show text, and how much of it Excel allows.
CAPTIONS = {
    "dataValidation": {"promptTitle": 32, "prompt": 255, "errorTitle": 32, "error": 225},
    "hyperlink": {"tooltip": 255},
    "table": {"altText": 25_000, "altTextSummary": 50_000},
    "slicer": {"caption": LONGEST_CELL},
    "timeline": {"caption": LONGEST_CELL},
}
# Attributes that repeat a cell's text.
COPIES = {"tableColumn": ("name", "totalsRowLabel"), "filter": ("val",), "hyperlink": ("display",)}
DRAWING_ROOTS = ("wsDr", "chartSpace", "userShapes", "dataModel", "drawing")


class Place(NamedTuple):
    part: str
    element: Element
    text: Editable
    is_value: bool = False  # whether formulas can read it, or it repeats what they can read


def find_places(workbook: Workbook) -> Iterator[Place]:
    """In reading order, which must not depend on anything but the file."""
    sheets = {sheet.part: sheet for sheet in workbook.sheets}
    unread = dict.fromkeys(workbook.strings, True)
    for part in workbook.parts:
        if part in sheets:
            yield from _sheet_places(sheets[part], workbook.strings_part, unread)
        else:
            yield from _other_places(part, workbook.package.xml(part))
    for string in filter(unread.get, unread):
        yield Place(workbook.strings_part, string, read_string(string), is_value=True)


def _sheet_places(sheet: Sheet, strings_part: str, unread: dict[Element, bool]) -> Iterator[Place]:
    for cell in sheet.texts:
        if cell.content not in unread:
            yield Place(sheet.part, cell.content, read_string(cell.content), is_value=True)
        elif unread[cell.content]:
            unread[cell.content] = False
            yield Place(strings_part, cell.content, read_string(cell.content), is_value=True)
    for element in sheet.settings(*CAPTIONS, *COPIES):
        yield from _attribute_places(sheet.part, element)
    for element in sheet.settings(*HEADERS):
        yield from (Place(sheet.part, element, section) for section in read_sections(element))


def _other_places(part: str, root: Element) -> Iterator[Place]:
    kind = name_of(root)
    if kind in DRAWING_ROOTS:
        for slot in find_slots(root):
            is_cached = name_of(slot.element) in ("v", "pt")
            yield Place(part, slot.element, slot.read(), is_value=is_cached)
        for shown in root.iterfind(".//{*}sp[@textlink]//{*}fld/{*}t"):
            yield Place(part, shown, PlainString(shown), is_value=True)
    elif kind in ("comments", "ThreadedComments"):
        yield from (Place(part, *found) for found in (*read_notes(root), *read_threads(root)))
    elif kind in (*PIVOT_ROOTS, *SLICER_ROOTS):
        for element, name in find_values(root):
            yield Place(part, element, PlainString(element, name), is_value=True)
    else:
        for element in root.iter(*("{*}" + name for name in (*CAPTIONS, *COPIES))):
            yield from _attribute_places(part, element)


def _attribute_places(part: str, element: Element) -> Iterator[Place]:
    for name, limit in CAPTIONS.get(name_of(element), {}).items():
        if element.get(name):
            yield Place(part, element, PlainString(element, name, limit))
    for name in filter(element.get, COPIES.get(name_of(element), ())):
        yield Place(part, element, PlainString(element, name), is_value=True)
