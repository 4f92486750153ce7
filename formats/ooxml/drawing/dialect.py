"""DrawingML's paragraphs and runs: the text of slides, shapes, charts and SmartArt."""

from collections.abc import Hashable
from copy import deepcopy

from formats.ooxml.content import Inline, Piece, Text
from formats.ooxml.markup import Element, append, attribute, child, discard, ensure, fingerprint, name_of
from formats.ooxml.target import RIGHT_TO_LEFT, SYMBOL_FONTS, Target

PROOFING = ("lang", "altLang", "dirty", "err", "noProof", "smtClean", "smtId")
NOISE = frozenset((*PROOFING, "rtl", "panose", "pitchFamily", "charset"))
RUN_ORDER = (
    "ln", "noFill", "solidFill", "gradFill", "blipFill", "pattFill", "grpFill", "effectLst", "effectDag",
    "highlight", "uLnTx", "uLn", "uFillTx", "uFill", "latin", "ea", "cs",
)  # fmt: skip
PARAGRAPH_PROPERTIES = ("pPr", "endParaRPr")


class DrawingDialect:
    def read(self, paragraph: Element) -> list[Text | Inline]:
        content: list[Text | Inline] = []
        for element in paragraph:
            name, properties = name_of(element), child(element, "rPr")
            text = (element.findtext("{*}t") or "") if name == "r" else ""
            if name == "br":
                content.append(Text("\n", properties))
            elif name == "r" and not (text.strip() and _is_symbol(properties)):
                content += [Text(text, properties)] if text else []
            elif name not in PARAGRAPH_PROPERTIES:
                content.append(Inline([Piece(element)]))
        return content

    def style_key(self, properties: Element | None) -> Hashable:
        return fingerprint(properties, NOISE)

    def clear(self, paragraph: Element) -> None:
        for element in [other for other in paragraph if name_of(other) not in PARAGRAPH_PROPERTIES]:
            paragraph.remove(element)

    def write_text(self, parent: Element, text: Text, target: Target) -> None:
        for index, line in enumerate(text.text.split("\n")):
            if index:
                _add_run(parent, "br", text.properties, target)
            if line:
                append(_add_run(parent, "r", text.properties, target), "t").text = line

    def write_piece(self, parent: Element, piece: Piece) -> None:
        parent.append(piece.element)

    def finish(self, paragraph: Element, original: str, target: Target) -> None:
        if (end := child(paragraph, "endParaRPr")) is not None:
            paragraph.append(end)
            end.set("lang", target.tag)
        if target.right_to_left or RIGHT_TO_LEFT.search(original):
            ensure(paragraph, "pPr").set("rtl", "1" if target.right_to_left else "0")


def _is_symbol(properties: Element | None) -> bool:
    return attribute(child(properties, "latin"), "typeface") in SYMBOL_FONTS


def _add_run(paragraph: Element, name: str, properties: Element | None, target: Target) -> Element:
    run = append(paragraph, name)
    if properties is not None:
        run.append(deepcopy(properties))
    marked = ensure(run, "rPr")
    for setting in PROOFING:
        marked.attrib.pop(setting, None)
    marked.set("lang", target.tag)
    if not target.right_to_left:
        discard(marked, "rtl")
    for script, font in (("ea", target.east_asian_font), ("cs", target.complex_script_font)):
        if font:
            discard(marked, script)
            ensure(marked, script, RUN_ORDER).set("typeface", font)
    return run
