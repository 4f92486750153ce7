"""SpreadsheetML's strings: plain ones, and the runs of rich text."""

import re
from collections.abc import Hashable
from copy import deepcopy

from engine.text.segment import Segment, Span
from formats.ooxml.content import Inline, Piece, Text
from formats.ooxml.markup import XML_SPACE, Element, append, child, discard, fingerprint, name_of, storable
from formats.ooxml.paragraph import Paragraph
from formats.ooxml.target import SYMBOL_FONTS, Target

ESCAPE = re.compile("_x([0-9A-Fa-f]{4})_")
NEEDS_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)|\r")
NEEDS_ESCAPE_IN_ATTRIBUTE = re.compile(NEEDS_ESCAPE.pattern + "|[\n\t]")
NOISE = frozenset(("charset", "family"))
LONGEST_CELL = 32_767


def unescape(text: str | None) -> str:
    if not text or "_x" not in text:
        return text or ""
    units = ESCAPE.sub(lambda found: chr(int(found[1], 16)), text)
    return units.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def escape(text: str, pattern: re.Pattern[str] = NEEDS_ESCAPE) -> str:
    return storable(pattern.sub(lambda found: f"_x{ord(found[0]):04x}_", text))


def string_of(holder: Element) -> str:
    """The value of a shared or inline string, or of a cell's `v`."""
    if len(holder) == 0:
        return unescape(holder.text)
    if len(holder) == 1 and len(holder[0]) == 0:
        return unescape(holder[0].text)
    pieces = (*holder.iterchildren("{*}t"), *holder.iterfind("{*}r/{*}t"))
    return "".join(unescape(piece.text) for piece in pieces)


def shorten(text: str, limit: int) -> str:
    """Excel calls a file damaged if a text is longer than its place allows. It counts in UTF-16."""
    if len(text) * 2 <= limit or len(units := text.encode("utf-16-le")) <= limit * 2:
        return text
    return units[: (limit - 1) * 2].decode("utf-16-le", "ignore").rstrip() + "…"


def plain(text: str) -> Segment:
    return Segment((Span(text),))


class PlainString:
    """An element's text, or one of its attributes."""

    __slots__ = ("_attribute", "_element", "_limit", "segment")

    def __init__(self, element: Element, attribute: str | None = None, limit: int = LONGEST_CELL) -> None:
        self._element, self._attribute, self._limit = element, attribute, limit
        self.segment = plain(unescape(element.get(attribute) if attribute else element.text))

    def write(self, segment: Segment, target: Target) -> None:
        text = shorten(segment.text, self._limit)
        if self._attribute:
            self._element.set(self._attribute, escape(text, NEEDS_ESCAPE_IN_ATTRIBUTE))
        else:
            _set_text(self._element, text)


def read_string(holder: Element, signature: str = "") -> PlainString | Paragraph:
    if len(holder) == 0:
        return PlainString(holder)
    if len(holder) == 1 and name_of(holder[0]) == "t":
        return PlainString(holder[0])
    return Paragraph(holder, SheetDialect(signature))


def set_font(properties: Element, name: str, font: str) -> None:
    """A cell or run has one font for all scripts. A theme's font would override the name."""
    discard(properties, "scheme", "charset")
    if (found := child(properties, name)) is None:
        found = append(properties, name)
    found.set("val", font)


class SheetDialect:
    def __init__(self, signature: str = "") -> None:
        self._signature = signature  # the author's name, with which a comment starts

    def read(self, paragraph: Element) -> list[Text | Inline]:
        content: list[Text | Inline] = []
        for element in paragraph.iterchildren("{*}t", "{*}r"):
            properties = child(element, "rPr")
            text = unescape(element.findtext("{*}t") if name_of(element) == "r" else element.text)
            font = child(properties, "rFont")
            if not content and text and text == self._signature:
                content.append(Inline([Piece(element)], visible=False, opens=True))
            elif text.strip() and font is not None and font.get("val") in SYMBOL_FONTS:
                content.append(Inline([Piece(element)]))
            elif text:
                content.append(Text(text, properties))
        return content

    def style_key(self, properties: Element | None) -> Hashable:
        return fingerprint(properties, NOISE)

    def clear(self, paragraph: Element) -> None:
        del paragraph[:]  # Phonetic guides mean nothing once translated.

    def write_text(self, parent: Element, text: Text, target: Target) -> None:
        run = append(parent, "r")
        if text.properties is not None:
            run.append(deepcopy(text.properties))
            if target.script_font:
                set_font(run[0], "rFont", target.script_font)
        _set_text(append(run, "t"), text.text)

    def write_piece(self, parent: Element, piece: Piece) -> None:
        parent.append(piece.element)

    def finish(self, paragraph: Element, original: str, target: Target) -> None:
        """Direction and language belong to the sheet."""


def _set_text(element: Element, text: str) -> None:
    element.text = escape(text)
    if name_of(element) == "t" and (text != text.strip() or "\n" in text):
        element.set(XML_SPACE, "preserve")
