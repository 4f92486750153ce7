"""A paragraph's pieces as a segment, and back. Styles and objects are numbered in the order they occur."""

from engine.text.segment import Fixed, Segment, Span
from formats.pdf.layout.model import Inline, Letters, Piece, Style


def to_segment(pieces: list[Piece]) -> Segment:
    styles = {style: number for number, style in enumerate(_styles(pieces))}
    keys = {inline: key for key, inline in enumerate(_inlines(pieces))}
    return Segment.of(
        Fixed(keys[piece]) if isinstance(piece, Inline) else Span(piece.text, styles[piece.style])
        for piece in pieces
    )


def from_segment(segment: Segment, source: list[Piece]) -> list[Piece]:
    styles, inlines = _styles(source), _inlines(source)
    return [
        inlines[part.key] if isinstance(part, Fixed) else Letters(part.text, styles[part.style])
        for part in segment.parts
    ]


def _styles(pieces: list[Piece]) -> list[Style]:
    return list(dict.fromkeys(piece.style for piece in pieces if isinstance(piece, Letters)))


def _inlines(pieces: list[Piece]) -> list[Inline]:
    return [piece for piece in pieces if isinstance(piece, Inline)]
