"""Finding fields, which Word stores as loose begin, separate and end marks among the runs."""

import re
from dataclasses import dataclass, field, replace

from formats.ooxml.content import Inline, Piece
from formats.ooxml.markup import attribute, name_of
from formats.ooxml.word.wrappers import FieldWrapper

# What these show is a number, a name or a citation, not prose.
COMPUTED = re.compile(
    r"\s*(=|(ADDIN|AUTHOR|AUTONUM\w*|CITATION|\w*DATE|EQ|FILENAME|LASTSAVEDBY|LISTNUM|MERGEFIELD|NOTEREF"
    r"|NUM\w+|PAGE|PAGEREF|SECTION\w*|SEQ|SYMBOL|TIME|USER\w+)\b)",
    re.IGNORECASE,
)
Item = Piece | Inline


@dataclass
class OpenField:
    code: list[Item]  # from the begin mark to the separator
    result: list[Item] = field(default_factory=list)
    separated: bool = False


def shows_prose(code: str, result: str) -> bool:
    return not COMPUTED.match(code) and sum(map(str.isalpha, result)) > 1


def group_fields(pieces: list[Piece]) -> list[Item]:
    """Turn each field into one object, or into a wrapper round its words."""
    outside = OpenField([], separated=True)
    stack = [outside]
    for piece in pieces:
        mark = attribute(piece.element, "fldCharType") if name_of(piece.element) == "fldChar" else ""
        items: list[Item] = [piece]
        if mark == "begin":
            stack.append(OpenField([]))
        elif mark == "end" and len(stack) > 1:
            items = _close(stack.pop(), piece)
        current = stack[-1]
        (current.result if current.separated else current.code).extend(items)
        current.separated |= mark == "separate"
    # A table of contents, for one, ends in a later paragraph.
    for unfinished in stack[1:]:
        outside.result += [_start(unfinished.code), *unfinished.result]
    return outside.result


def _close(opened: OpenField, end: Piece) -> list[Item]:
    code, result = _pieces(opened.code), _pieces(opened.result)
    if not shows_prose(_text(code, "instrText"), _text(result, "t")):
        return [Inline([*code, *result, end], visible=bool(result))]
    depth = len(end.wrappers)
    if any(piece.wrappers != end.wrappers for piece in code) or any(
        piece.wrappers[:depth] != end.wrappers for piece in result
    ):
        return [_start(opened.code), *opened.result, end]
    around = (*end.wrappers, FieldWrapper(code, end))

    def wrap(piece: Piece) -> Piece:
        return replace(piece, wrappers=around + piece.wrappers[depth:])

    return [
        wrap(item) if isinstance(item, Piece) else replace(item, pieces=list(map(wrap, item.pieces)))
        for item in opened.result
    ]


def _start(code: list[Item]) -> Inline:
    return Inline(_pieces(code), visible=False, opens=True, ordered=True)


def _pieces(items: list[Item]) -> list[Piece]:
    return [piece for item in items for piece in (item.pieces if isinstance(item, Inline) else [item])]


def _text(pieces: list[Piece], name: str) -> str:
    return "".join(piece.element.text or "" for piece in pieces if name_of(piece.element) == name)
