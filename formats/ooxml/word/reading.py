"""Flattening a Word paragraph into text and objects."""

from collections.abc import Hashable, Iterator

from formats.ooxml.content import Inline, Piece, Text, Wrapper
from formats.ooxml.markup import Element, attribute, child, fingerprint, name_of, qualify
from formats.ooxml.target import SYMBOL_FONTS
from formats.ooxml.word.fields import group_fields, shows_prose
from formats.ooxml.word.wrappers import PROPERTIES, ElementWrapper

CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "\u2011"}
DROPPED = frozenset((*PROPERTIES, "proofErr", "lastRenderedPageBreak", "softHyphen"))
REVISIONS = ("ins", "moveTo")
REPEATABLE = (*REVISIONS, "hyperlink", "smartTag")
UNSEEN = ("del", "moveFrom", "commentReference", "annotationRef", "footnoteRef", "endnoteRef")
FIELD_PIECES = ("fldChar", "instrText", "delInstrText")
LINE_ENDS_AS_SPACES = str.maketrans("\r\n", "  ")


def read_paragraph(paragraph: Element) -> list[Text | Inline]:
    content: list[Text | Inline] = []
    for item in group_fields(list(_pieces(paragraph, (), {}))):
        if isinstance(item, Inline):
            content.append(item)
            continue
        properties = child(item.run, "rPr")
        if (text := _text(item, properties)) is None:
            content.append(_inline(item))
        elif text:
            content.append(Text(text, properties, item.wrappers))
    return content


def _pieces(
    parent: Element, wrappers: tuple[Wrapper, ...], known: dict[Hashable, Wrapper]
) -> Iterator[Piece]:
    for element in parent:
        name = name_of(element)
        if element.tag == qualify(parent, "r"):
            for inner in element:
                if (inner_name := name_of(inner)) == "ruby":  # A reading aid means nothing once translated.
                    for base in inner.iterchildren("{*}rubyBase"):
                        yield from _pieces(base, wrappers, known)
                elif inner_name not in DROPPED:
                    yield Piece(inner, wrappers, element)
        elif name in ("dir", "bdo", "sdtContent"):  # Direction follows the target language.
            yield from _pieces(element, wrappers, known)
        elif _wraps_text(element, name):
            yield from _pieces(element, (*wrappers, _wrapper(element, name, known)), known)
        elif name not in DROPPED:
            yield Piece(element, wrappers)


def _wraps_text(element: Element, name: str) -> bool:
    if name in REPEATABLE:
        return len(element) > 0
    if name not in ("sdt", "customXml", "fldSimple") or child(element, "sdtPr", "citation") is not None:
        return False
    shown = "".join(text.text or "" for text in element.iter("{*}t"))
    return shows_prose(attribute(element, "instr"), shown)


def _wrapper(element: Element, name: str, known: dict[Hashable, Wrapper]) -> Wrapper:
    """One author's insertions count as one, or each burst of typing would be a style of its own."""
    if name not in REPEATABLE:
        return ElementWrapper(element, single=True)
    identity = attribute(element, "author") if name in REVISIONS else tuple(element.items())
    key = (name, identity, fingerprint(child(element, "smartTagPr"), ()))
    return known.setdefault(key, ElementWrapper(element, single=False))


def _text(piece: Piece, properties: Element | None) -> str | None:
    name = name_of(piece.element)
    if name == "t":
        is_symbol = attribute(child(properties, "rFonts"), "ascii") in SYMBOL_FONTS
        text = (piece.element.text or "").translate(LINE_ENDS_AS_SPACES)
        return None if is_symbol and text.strip() else text
    if name == "br" and any(value not in ("textWrapping", "none") for value in piece.element.values()):
        return None
    return CHARACTERS.get(name) if piece.run is not None else None


def _inline(piece: Piece) -> Inline:
    element, name = piece.element, name_of(piece.element)
    if name.endswith(("Start", "End")):
        return Inline([piece], visible=False, opens=name.endswith("Start"), marker=True)
    if name in FIELD_PIECES:
        return Inline([piece], visible=False, ordered=True)
    if name in UNSEEN:
        return Inline([piece], visible=False, ordered=element.find(".//{*}fldChar") is not None)
    return Inline([piece], visible=not _floats(element))


def _floats(element: Element) -> bool:
    drawing = child(element, "Choice", "drawing") if name_of(element) == "AlternateContent" else element
    return child(drawing, "anchor") is not None or (
        name_of(element) == "pict" and any("position:absolute" in shape.get("style", "") for shape in element)
    )
