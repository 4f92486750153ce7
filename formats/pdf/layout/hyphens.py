"""Joining lines into running text, and telling a broken word from a compound."""

from collections.abc import Callable, Iterable
from itertools import groupby, pairwise

import regex

from formats.pdf.layout.model import UNSPACED, Inline, Letters, Piece

DOUBTFUL = "\u00ad"  # a hyphen at the end of a line, until the whole document has been read
TELLING_VOCABULARY = 400  # With so many words and few seen both broken and whole, none is broken.
HYPHENS = "-\u2010"
BROKEN = regex.compile(rf"(\p{{L}}*){DOUBTFUL}(?=(\p{{L}}*))")
ADDRESS = regex.compile(r"(https?:|www\.)\S*[/.=_?&-]$")


def join_lines(lines: list[list[Piece]]) -> list[Piece]:
    joined: list[Piece] = []
    for line in filter(None, lines):
        if joined:
            _close_line(joined, line[0])
        joined += line
    merged: list[Piece] = []
    for style, group in groupby(joined, lambda piece: piece.style if isinstance(piece, Letters) else None):
        run = list(group)
        merged += [Letters("".join(p.text for p in run if isinstance(p, Letters)), style)] if style else run
    return merged


def _close_line(pieces: list[Piece], following: Piece) -> None:
    last = pieces[-1]
    after = following.text[0] if isinstance(following, Letters) else ""
    if isinstance(last, Inline):
        style = next((p.style for p in [following, *reversed(pieces)] if isinstance(p, Letters)), None)
        if style and not UNSPACED.match(after):
            pieces.append(Letters(" ", style))
        return
    tail = "".join(piece.text if isinstance(piece, Letters) else "x" for piece in pieces[-100:])[-100:]
    attached = len(tail) > 1 and tail[-2] != " "
    if ADDRESS.search(tail) and not after.isupper():
        return
    if last.text[-1] in HYPHENS and attached:
        doubtful = tail[-2].isalpha() and after.isalpha()
        pieces[-1] = Letters(last.text[:-1] + (DOUBTFUL if doubtful else "-"), last.style)
    elif not (
        UNSPACED.match(last.text[-1]) or UNSPACED.match(after) or (last.text[-1] in "—–/" and attached)
    ):
        pieces.append(Letters(" ", last.style))


def hyphen_settler(texts: Iterable[str]) -> Callable[[str], str]:
    """Learn how the document spells its words, and return what settles each doubtful hyphen."""
    words: set[str] = set()
    breaks: list[tuple[str, str]] = []
    for text in map(str.lower, texts):
        if DOUBTFUL in text:
            breaks += BROKEN.findall(text)
        for word in regex.findall(rf"[\p{{L}}{DOUBTFUL}-]+", text):
            if DOUBTFUL not in word:
                parts = word.split("-")
                words.update(parts, map("-".join, pairwise(parts)))
    proven = sum(left + right in words for left, right in breaks)
    # A line seldom happens to end at a compound's own hyphen.
    compounds = sum("-" in word for word in words)
    hyphenates = proven > 0.15 * len(breaks) or len(breaks) > 4 + compounds

    def settle(match: regex.Match[str]) -> str:
        left, right = match[1].lower(), match[2].lower()
        if f"{left}-{right}" in words or (match[2][:1].isupper() and not (match[1] + match[2]).isupper()):
            compound = True
        else:
            known = sum(len(half) > 2 and half in words for half in (left, right))
            needed = 2 if hyphenates else 0 if len(words) > TELLING_VOCABULARY else 1
            compound = left + right not in words and known >= needed
        return match[1] + "-" * compound

    return lambda text: BROKEN.sub(settle, text) if DOUBTFUL in text else text
