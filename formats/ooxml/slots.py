"""Finding the places in a part that hold text."""

from collections.abc import Iterator
from dataclasses import dataclass

from formats.ooxml.content import Dialect, Editable
from formats.ooxml.drawing.dialect import DrawingDialect
from formats.ooxml.labels import Label
from formats.ooxml.markup import Element, ancestor, attribute, child, local_name, name_of
from formats.ooxml.paragraph import Paragraph
from formats.ooxml.word.dialect import WordDialect

DIALECTS: dict[str, Dialect] = {
    "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}p": WordDialect(),
    "{http://purl.oclc.org/ooxml/wordprocessingml/main}p": WordDialect(),
    "{http://schemas.openxmlformats.org/drawingml/2006/main}p": DrawingDialect(),
    "{http://purl.oclc.org/ooxml/drawingml/main}p": DrawingDialect(),
}
TEXT_ATTRIBUTES = {
    "docPr": ("descr", "title"),
    "cNvPr": ("descr", "title"),
    "tblCaption": ("val",),
    "tblDescription": ("val",),
    "listItem": ("displayText",),
    "lvlText": ("val",),
    "textpath": ("string",),
}
CHART_STRING_HOLDERS = ("strCache", "strLit", "multiLvlStrCache", "strDim")
TAGS = [*DIALECTS, *("{*}" + name for name in (*TEXT_ATTRIBUTES, "v", "pt", "text"))]
TEMPLATE_PARTS = ("sldLayout", "sldMaster", "notesMaster", "handoutMaster")


@dataclass(frozen=True, slots=True)
class Slot:
    element: Element
    attribute: str | None = None

    @property
    def dialect(self) -> Dialect | None:
        return DIALECTS.get(str(self.element.tag))

    def read(self) -> Editable:
        if dialect := self.dialect:
            return Paragraph(self.element, dialect)
        return Label(self.element, self.attribute)


@dataclass(frozen=True, slots=True)
class Edit:
    """A slot that now holds its translation."""

    part: str
    element: Element
    original: str  # empty for a paragraph that was added
    translation: str


def find_slots(root: Element) -> list[Slot]:
    """In document order. A slot's index is its place, so this must not depend on anything but the part."""
    slots = (slot for element in root.iter(*TAGS) for slot in _slots_of(element, name_of(root)))
    if name_of(root) in TEMPLATE_PARTS:
        return [slot for slot in slots if not _is_prompt(slot.element)]
    return list(slots)


def _slots_of(element: Element, root_name: str) -> Iterator[Slot]:
    name = name_of(element)
    if name in TEXT_ATTRIBUTES:
        if name != "lvlText" or attribute(child(element.getparent(), "numFmt"), "val") != "bullet":
            names = map(str, element.keys())
            yield from (Slot(element, key) for key in names if local_name(key) in TEXT_ATTRIBUTES[name])
    elif (
        name == "p"
        or (name == "text" and root_name == "cmLst")
        or (root_name == "chartSpace" and _is_chart_string(element))
    ):
        yield Slot(element)


def _is_chart_string(element: Element) -> bool:
    holders = [name_of(holder) for holder in element.iterancestors()]
    return len(element) == 0 and (
        holders[0] in ("tx", "txData") or any(holder in CHART_STRING_HOLDERS for holder in holders)
    )


def _is_prompt(element: Element) -> bool:
    """ "Click to add title" never shows on a slide. Headers and footers are copied to new ones."""
    placeholder = child(ancestor(element, "sp"), "nvSpPr", "nvPr", "ph")
    return placeholder is not None and placeholder.get("type") not in ("hdr", "ftr")
