"""WordprocessingML's paragraphs and runs."""

import re
from collections.abc import Hashable
from copy import deepcopy

from formats.ooxml.content import Inline, Piece, Text
from formats.ooxml.markup import XML_SPACE, Element, append, attribute, fingerprint, name_of, qualify
from formats.ooxml.target import Target
from formats.ooxml.word.language import mark_run, set_direction, split_by_direction
from formats.ooxml.word.reading import read_paragraph
from formats.ooxml.word.wrappers import unbind, write_piece

NOISE = frozenset(("lang", "noProof", "hint", "rtl", "cs", "id", "date"))
ELEMENTS = {"\t": "tab", "\n": "br", "\u2011": "noBreakHyphen"}
AT_ELEMENTS = re.compile(f"([{''.join(ELEMENTS)}])")
RANGE_EDGES = [
    f"{{*}}{kind}{edge}"
    for kind in ("bookmark", "commentRange", "perm", "moveFromRange", "moveToRange")
    for edge in ("Start", "End")
]


class WordDialect:
    def read(self, paragraph: Element) -> list[Text | Inline]:
        return read_paragraph(paragraph)

    def style_key(self, properties: Element | None) -> Hashable:
        if properties is None:
            return ()
        no_fonts = (qualify(properties, "rFonts"), ())
        return tuple(setting for setting in fingerprint(properties, NOISE) if setting != no_fonts)

    def clear(self, paragraph: Element) -> None:
        for element in [other for other in paragraph if name_of(other) != "pPr"]:
            paragraph.remove(element)

    def write_text(self, parent: Element, text: Text, target: Target) -> None:
        for stretch, right_to_left in split_by_direction(text.text, target):
            run = append(parent, "r")
            if text.properties is None:
                append(run, "rPr")
            else:
                run.append(deepcopy(text.properties))
            mark_run(run[0], target, right_to_left)
            for characters in filter(None, AT_ELEMENTS.split(stretch)):
                element = append(run, ELEMENTS.get(characters, "t"))
                if characters not in ELEMENTS:
                    element.text = characters
                    element.set(XML_SPACE, "preserve")

    def write_piece(self, parent: Element, piece: Piece) -> None:
        write_piece(parent, piece)

    def finish(self, paragraph: Element, original: str, target: Target) -> None:
        _put_starts_before_ends(paragraph)
        set_direction(paragraph, original, target)
        for control in paragraph.iterancestors("{*}sdt"):
            unbind(control)


def _put_starts_before_ends(paragraph: Element) -> None:
    started: set[tuple[str, str]] = set()
    early_ends: dict[tuple[str, str], Element] = {}
    for edge in list(paragraph.iter(*RANGE_EDGES)):
        name = name_of(edge)
        key = (name.removesuffix("Start").removesuffix("End"), attribute(edge, "id"))
        if name.endswith("End"):
            if key not in started:
                early_ends[key] = edge
            continue
        started.add(key)
        if key in early_ends:
            _swap(early_ends.pop(key), edge)


def _swap(first: Element, second: Element) -> None:
    gap = first.makeelement("gap")
    first.addprevious(gap)
    second.addprevious(first)
    if (parent := gap.getparent()) is not None:
        parent.replace(gap, second)
