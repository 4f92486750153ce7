"""Following Word's fields, whose marks lie loose among the runs and may span paragraphs."""

import re
from dataclasses import dataclass

LINK = re.compile(r'\s*HYPERLINK\s+"?([^"\s\\][^"]*?)"?(?:\s+\\|\s*\Z)')


@dataclass
class _Field:
    code: str = ""
    shows_result: bool = False


class OpenFields:
    def __init__(self) -> None:
        self._open: list[_Field] = []

    def mark(self, kind: str) -> None:
        if kind == "begin":
            self._open.append(_Field())
        elif self._open and kind == "separate":
            self._open[-1].shows_result = True
        elif self._open:
            self._open.pop()

    def add_code(self, code: str) -> None:
        if self._open:
            self._open[-1].code += code

    def end_paragraph(self) -> None:
        """A field that is never closed must not hide the rest of the file."""
        for field in self._open:
            field.shows_result = True

    @property
    def hide_text(self) -> bool:
        """The result of a field inside another's code is not shown."""
        return not all(field.shows_result for field in self._open)

    @property
    def link(self) -> str:
        return next(filter(None, (link_in(field.code) for field in self._open)), "")


def link_in(code: str) -> str:
    return found[1] if (found := LINK.match(code)) else ""
