"""Keeping translated text from being read as Markdown, and emphasis from being read as text."""

import re
import unicodedata

from formats.text.splice import Piece

SPECIAL = re.compile(
    r"(?P<address>https?://[\w\-.~:/?#@!$&+,;=%]*[^\W_])|[\\`\[\]]|(?<! )\*|\*(?! )|(?<![^\W_])_|_(?![^\W_])"
    r"|<(?![\s\d=])|&(?=#?\w+;)|~(?=~)|(?<=~)~|(?<= )#(?=#*\Z)"
)
STARTS_A_BLOCK = re.compile(
    r"\d{1,9}(?=[.)](?: |\Z))|(?=#{1,6}(?: |\Z)|>|[-+*:](?: |\Z)|[-=]+\s*\Z|---|:::|!!!)"
)


class Delimiter(str):
    """One side of an emphasis, which knows the tag that can stand in for it."""

    tag: str

    @classmethod
    def of(cls, markup: str, tag: str) -> Delimiter:
        delimiter = cls(markup)
        delimiter.tag = tag
        return delimiter


def escape_inline(text: str) -> str:
    return SPECIAL.sub(lambda found: found[0] if found.lastgroup else "\\" + found[0], text)


def escape_title(text: str) -> str:
    return re.sub(r'["\\|]|&(?=#?\w+;)', r"\\\g<0>", text)


def escape_line_start(text: str) -> str:
    found = STARTS_A_BLOCK.match(text)
    return f"{found[0]}\\{text[found.end() :]}" if found else text


def mend_emphasis(pieces: list[Piece], shown: list[str]) -> None:
    """`**` beside punctuation or `_` inside a word is no emphasis, so a sign or tag that works is used."""
    opened: list[int] = []
    for index, piece in enumerate(pieces):
        if not isinstance(piece, Delimiter):
            continue
        if not piece.tag.startswith("</"):
            opened.append(index)
            continue
        opening = pieces[first := opened.pop()]
        before, after = _neighbour(pieces, shown, first, -1), _neighbour(pieces, shown, index, 1)
        earlier = pieces[first - 1] if first else None
        touches_another = isinstance(earlier, Delimiter) and earlier.tag.startswith("</")
        if isinstance(opening, Delimiter) and (
            touches_another
            or not _flanks(_neighbour(pieces, shown, first, 1), before)
            or not _flanks(_neighbour(pieces, shown, index, -1), after)
        ):
            pieces[first], pieces[index] = shown[first], shown[index] = opening.tag, piece.tag
        elif piece[0] == "_" and (before.isalnum() or after.isalnum()):
            pieces[first] = Delimiter.of("*" * len(piece), piece.tag.replace("/", ""))
            pieces[index] = Delimiter.of("*" * len(piece), piece.tag)


def _neighbour(pieces: list[Piece], shown: list[str], index: int, step: int) -> str:
    """The nearest character that is no delimiter."""
    index += step
    while 0 <= index < len(pieces) and isinstance(pieces[index], Delimiter):
        index += step
    text = shown[index] if 0 <= index < len(pieces) else ""
    return (text[:1] if step > 0 else text[-1:]) or " "


def _flanks(inside: str, outside: str) -> bool:
    return not inside.isspace() and (
        not _is_punctuation(inside) or outside.isspace() or _is_punctuation(outside)
    )


def _is_punctuation(character: str) -> bool:
    return unicodedata.category(character)[0] in "PS"
