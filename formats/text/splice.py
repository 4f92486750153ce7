"""Changing some stretches of a string, and copying the rest."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple


class Copy(NamedTuple):
    """A stretch of the source, with the edits strictly inside it: a picture moves with its new alt text."""

    start: int
    end: int


Piece = str | Copy


class Edit(NamedTuple):
    start: int
    end: int
    pieces: Sequence[Piece]


def insertion(position: int, *pieces: Piece) -> Edit:
    return Edit(position, position, pieces)


def splice(text: str, edits: Iterable[Edit], within: Copy | None = None) -> str:
    """Edits may nest. Insertions at one position keep their order."""
    ordered = sorted(edits, key=lambda edit: (edit.start, edit.end > edit.start, -edit.end))
    starts = [edit.start for edit in ordered]

    def write(done: int, end: int, index: int, stop: int) -> Iterator[str]:
        while index < stop:
            edit = ordered[index]
            yield text[done : edit.start]
            for piece in edit.pieces:
                if isinstance(piece, str):
                    yield piece
                else:
                    yield from write(
                        *piece, bisect_right(starts, piece.start), bisect_left(starts, piece.end)
                    )
            done = edit.end
            index = max(index + 1, bisect_left(starts, done))
        yield text[done:end]

    start, end = within or (0, len(text))
    return "".join(write(start, end, 0, len(ordered)))
