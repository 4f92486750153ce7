"""Bytes to text and back. Formats see only Unix line ends; the file's own are kept."""

import re
from bisect import bisect_left
from collections.abc import Iterable

import chardet

from formats.errors import DocumentRefused
from formats.text.splice import Copy, Edit, Piece, splice

BYTE_ORDER_MARK = "\ufeff"
# A Windows file that went through one conversion too many has two returns.
LINE_END = re.compile(r"\r\r?\n|\r|\n")


def find_encoding(data: bytes) -> str | None:
    """None for binary data."""
    # Plain ASCII can pass for the two that are left out, which nobody saves.
    return chardet.detect(data, max_bytes=len(data), exclude_encodings=["hz", "utf-7"])["encoding"]


class TextFile:
    def __init__(self, data: bytes) -> None:
        if (encoding := find_encoding(data)) is None:
            raise DocumentRefused(
                "The file is named as text, but holds binary data. Save it again as UTF-8 text."
            )
        try:
            self._original = data.decode(encoding).removeprefix(BYTE_ORDER_MARK)
        except UnicodeError as error:
            raise DocumentRefused(
                f"The text is damaged, or is not all in one encoding ({encoding}). Save it again as UTF-8."
            ) from error
        self.is_plain_utf8 = encoding.lower() in ("ascii", "utf-8")
        self.is_marked = data.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff"))
        self.text, self._line_end = self._original, "\n"
        self._dropped: list[int] = []  # where in `text` each return was taken out
        if "\r" in self._original:
            self.text = LINE_END.sub(self._note_line_end, self._original)
            self._line_end = next(LINE_END.finditer(self._original))[0]

    def _note_line_end(self, line_end: re.Match[str]) -> str:
        self._dropped += [line_end.start() - len(self._dropped)] * (len(line_end[0]) - 1)
        return "\n"

    def edited(self, edits: Iterable[Edit], marked: bool) -> bytes:
        """Always UTF-8, for the source's encoding may lack the target's letters."""
        moved = (
            Edit(self._offset(start), self._offset(end), [self._piece(piece) for piece in pieces])
            for start, end, pieces in edits
        )
        return (BYTE_ORDER_MARK * marked + splice(self._original, moved)).encode(errors="replace")

    def _offset(self, position: int) -> int:
        return position + bisect_left(self._dropped, position)

    def _piece(self, piece: Piece) -> Piece:
        if isinstance(piece, str):
            return piece.replace("\n", self._line_end)
        return Copy(self._offset(piece.start), self._offset(piece.end))
