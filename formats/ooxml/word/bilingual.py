"""Following each Word paragraph with its translation. What may occur only once stays with the source."""

import re
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, field
from functools import partial

from engine.text.segment import Segment
from formats.base import Passage
from formats.ooxml.markup import (
    Element,
    ancestor,
    attribute,
    child,
    discard,
    ensure,
    local_name,
    name_of,
    qualify,
)
from formats.ooxml.package import Package
from formats.ooxml.passages import replace_text, write_passages
from formats.ooxml.slots import Edit, Slot
from formats.ooxml.target import Target
from formats.ooxml.word.dialect import RANGE_EDGES, WordDialect
from formats.ooxml.word.language import PARAGRAPH_ORDER, set_value
from formats.ooxml.word.reading import FIELD_PIECES
from formats.ooxml.word.styles import Styles
from formats.ooxml.word.wrappers import PROPERTIES, unbind

ONCE_ONLY = (
    "AlternateContent", "drawing", "pict", "object", "contentPart", "footnoteReference", "endnoteReference",
    "commentReference", "footnoteRef", "endnoteRef", "annotationRef", "del", "moveFrom", "pPrChange",
    "numberingChange", "oMathPara", "subDoc", "customXmlInsRangeStart", "customXmlInsRangeEnd",
    "customXmlDelRangeStart", "customXmlDelRangeEnd",
)  # fmt: skip
# Any other field might count, collect or ask twice, so the translation shows only its result.
REPEATABLE_FIELD = re.compile(
    r"\s*(\w*DATE|HYPERLINK|NUMPAGES|PAGE|PAGEREF|SECTIONPAGES|TIME)\b", re.IGNORECASE
)
FULL_ORDER = (*PARAGRAPH_ORDER, "adjustRightInd", "snapToGrid", "spacing", "ind")


def add_translations(package: Package, passages: Sequence[Passage], target: Target) -> list[Edit]:
    styles = Styles.of(package, package.related("", "officeDocument") or "")
    return write_passages(package, passages, target, partial(_add_translation, styles))


def _add_translation(styles: Styles, part: str, slot: Slot, segment: Segment, target: Target) -> Edit | None:
    source = slot.element
    if not isinstance(slot.dialect, WordDialect):  # Charts and diagrams have room for one language.
        is_source_text = name_of(source) in ("lvlText", "listItem")
        return None if is_source_text else replace_text(part, slot, segment, target)
    copy = deepcopy(source)
    if not replace_text(part, Slot(copy), segment, target):
        return None
    _strip(copy)
    # Replies find a comment by the id of its last paragraph.
    anonymous = copy if ancestor(source, "comment") is None else source
    for key in [key for key in anonymous.attrib if local_name(key) in ("paraId", "textId")]:
        del anonymous.attrib[key]
    _continue_from(source, copy, styles)
    _last_holder(source).addnext(copy)
    for control in copy.iterancestors("{*}sdt"):
        unbind(control)
    return Edit(part, copy, "", segment.text)


def _strip(copy: Element) -> None:
    unwanted = list(copy.iter(*RANGE_EDGES, *("{*}" + name for name in ONCE_ONLY)))
    unwanted += [
        control for control in copy.iter("{*}sdt") if child(control, "sdtPr", "checkbox") is not None
    ]
    for element in (*unwanted, *_page_breaks(copy)):
        _remove(element)
    for element in _unrepeatable_field_pieces(copy):
        _remove(element)
    for wrapper in list(copy.iter("{*}sdt", "{*}sdtContent", "{*}customXml", "{*}fldSimple", "{*}moveTo")):
        if not REPEATABLE_FIELD.match(attribute(wrapper, "instr")):
            for inner in [inner for inner in wrapper if name_of(inner) not in PROPERTIES]:
                wrapper.addprevious(inner)
            _remove(wrapper)


@dataclass
class _Field:
    pieces: list[Element] = field(default_factory=list)
    is_in_code: bool = True


def _unrepeatable_field_pieces(copy: Element) -> list[Element]:
    """Also those of a field that starts or ends in another paragraph."""
    stack = [_Field(is_in_code=False)]
    for piece in copy.iter(*("{*}" + name for name in FIELD_PIECES)):
        mark = attribute(piece, "fldCharType")
        if mark == "begin":
            stack.append(_Field())
        stack[-1].pieces.append(piece)
        stack[-1].is_in_code &= mark != "separate"
        if mark == "end" and len(stack) > 1:
            pieces = stack.pop().pieces
            if stack[-1].is_in_code or not REPEATABLE_FIELD.match(
                "".join(part.text or "" for part in pieces)
            ):
                stack[0].pieces += pieces
    return [piece for unfinished in stack for piece in unfinished.pieces]


def _continue_from(source: Element, copy: Element, styles: Styles) -> None:
    """The translation stands under its source's text, on the same page and in the same section."""
    properties = ensure(copy, "pPr")
    if styles.paragraph_setting(source, "numPr/numId", "val") not in ("", "0"):
        indent = styles.list_indent(source)
        discard(properties, "numPr")
        set_value(ensure(ensure(properties, "numPr", FULL_ORDER), "numId"), "0")
        margins = ensure(properties, "ind", FULL_ORDER)
        for name in ("hanging", "hangingChars", "firstLineChars"):
            margins.attrib.pop(qualify(margins, name), None)
        set_value(margins, "0", "firstLine")
        if indent:
            set_value(margins, indent, "start" if "purl.oclc.org" in str(copy.tag) else "left")
    if styles.starts_page(source):
        set_value(ensure(properties, "pageBreakBefore", FULL_ORDER), "0")
    discard(child(source, "pPr"), "sectPr")
    for page_break in _closing_breaks(source):
        _remove(page_break)
        copy.append(run := copy.makeelement(qualify(copy, "r")))
        run.append(page_break)


def _page_breaks(paragraph: Element) -> list[Element]:
    return [found for found in paragraph.iter("{*}br") if attribute(found, "type") in ("page", "column")]


def _closing_breaks(paragraph: Element) -> list[Element]:
    breaks, closing = _page_breaks(paragraph), []
    for element in paragraph.iter("{*}br", "{*}t") if breaks else ():
        if element in breaks:
            closing.append(element)
        elif (element.text or "").strip():
            closing.clear()
    return closing


def _last_holder(paragraph: Element) -> Element:
    """A control that holds just this paragraph may allow no second one."""
    content = paragraph.getparent()
    control = None if content is None or name_of(content) != "sdtContent" else content.getparent()
    return paragraph if control is None or content is None or len(content) > 1 else _last_holder(control)


def _remove(element: Element) -> None:
    """With its run, if nothing else is in that."""
    if (parent := element.getparent()) is not None:
        parent.remove(element)
        if name_of(parent) == "r" and all(name_of(other) == "rPr" for other in parent):
            _remove(parent)
