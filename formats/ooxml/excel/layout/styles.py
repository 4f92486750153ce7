"""Reading cell formats, and deriving new ones from them."""

from collections.abc import Callable
from copy import deepcopy
from typing import NamedTuple

from formats.ooxml.excel.strings import set_font
from formats.ooxml.excel.workbook import Workbook
from formats.ooxml.fitting.fonts import Widths, find_widths
from formats.ooxml.markup import Element, attribute, child, decimal, ensure, is_on, number
from formats.ooxml.target import MIRRORED, SYMBOL_FONTS

MOST_FORMATS = 64_000
INDENT = 7.5  # points


class Look(NamedTuple):
    widths: Widths
    size: float
    wraps: bool
    alignment: str
    indent: float
    fits_itself: bool  # It shrinks, repeats or is turned, so its column's width says little.


class Styles:
    def __init__(self, workbook: Workbook) -> None:
        self._package = workbook.package
        self._part = workbook.package.related(workbook.main, "styles") or ""
        root = workbook.package.xml(self._part) if self._part else None
        self._font_list, self._format_list = child(root, "fonts"), child(root, "cellXfs")
        self._fonts = dict(enumerate([] if self._font_list is None else self._font_list))
        self._formats = dict(enumerate([] if self._format_list is None else self._format_list))
        self._looks: dict[int, Look] = {}
        self._variants: dict[tuple[int, str], int] = {}
        self._script_fonts: dict[int, int] = {}

    @property
    def digit_width(self) -> float:
        """In points. Column widths count in digits of the first font, each a whole number of pixels."""
        font = self._fonts.get(0)
        widths = find_widths(attribute(child(font, "name"), "val", "Calibri"), False)
        return max(1, round(widths["0"] * decimal(child(font, "sz"), "val", 11) / 0.75)) * 0.75

    def look(self, cell: Element) -> Look:
        if (index := number(cell, "s")) not in self._looks:
            font = self._fonts.get(number(self._formats.get(index), "fontId"))
            alignment = child(self._formats.get(index), "alignment")
            horizontal = attribute(alignment, "horizontal", "general")
            is_bold = is_on(child(font, "b"), "val", default=True)
            self._looks[index] = Look(
                find_widths(attribute(child(font, "name"), "val", "Calibri"), is_bold),
                decimal(child(font, "sz"), "val", 11),
                is_on(alignment, "wrapText") or horizontal in ("justify", "distributed"),
                horizontal,
                number(alignment, "indent") * INDENT,
                is_on(alignment, "shrinkToFit")
                or number(alignment, "textRotation") > 0
                or horizontal == "fill",
            )
        return self._looks[index]

    def wrap(self, cell: Element) -> None:
        def change(variant: Element) -> None:
            ensure(variant, "alignment").set("wrapText", "1")
            variant.set("applyAlignment", "1")

        self._vary(cell, "wrap", change)

    def mark_as_text(self, cell: Element) -> None:
        """Text that starts like a formula then stays text when someone edits the cell."""
        self._vary(cell, "text", lambda variant: variant.set("quotePrefix", "1"))

    def use_font(self, cell: Element, name: str) -> None:
        def change(variant: Element) -> None:
            index = number(variant, "fontId")
            if (font := self._fonts.get(index)) is None or attribute(
                child(font, "name"), "val"
            ) in SYMBOL_FONTS:
                return
            if index not in self._script_fonts:
                set_font(font := deepcopy(font), "name", name)
                self._script_fonts[index] = _add(self._font_list, self._fonts, font)
            variant.attrib.update({"fontId": str(self._script_fonts[index]), "applyFont": "1"})

        self._vary(cell, "font", change)

    def mirror(self, right_to_left: bool) -> None:
        """Excel means the left by "left" in either direction."""
        for alignment in (child(format_, "alignment") for format_ in self._formats.values()):
            if alignment is not None:
                alignment.attrib.pop("readingOrder", None)
                if (side := alignment.get("horizontal", "")) in MIRRORED:
                    alignment.set("horizontal", MIRRORED[side])
                elif right_to_left and side == "justify":  # or its last line would start at the left
                    alignment.set("readingOrder", "2")
                self._package.edit(self._part)

    def _vary(self, cell: Element, kind: str, change: Callable[[Element], None]) -> None:
        if (key := (number(cell, "s"), kind)) not in self._variants:
            if key[0] not in self._formats or len(self._formats) >= MOST_FORMATS:
                return
            change(variant := deepcopy(self._formats[key[0]]))
            self._variants[key] = _add(self._format_list, self._formats, variant)
            self._package.edit(self._part)
        cell.set("s", str(self._variants[key]))


def _add(listing: Element | None, known: dict[int, Element], entry: Element) -> int:
    assert listing is not None
    listing.append(entry)
    known[index := len(known)] = entry
    listing.set("count", str(len(known)))
    return index
