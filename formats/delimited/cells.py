"""The cells that people read, and writing them so that they stay text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from engine.text.segment import Segment
from formats.delimited.fields import SEPARATORS, find_fields, find_separator, value_of
from formats.delimited.formulas import as_text
from formats.text.document import BESIDE
from formats.text.inline import Inline
from formats.text.placeholders import EMBEDDED, split_placeholders
from formats.text.splice import Copy, Edit, Piece, insertion

LETTER = re.compile(r"[^\W\d_]")
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
DATA = re.compile(
    "|".join(
        [
            r"=.*|\{\s*\".*\}|\[\s*[\"{].*\]",  # formulas and JSON
            r"(?i:true|false|null|nan|-?inf|n/a)|NA|#[A-Z/0]+[!?]?",
            # Codes, paths and names in code
            r"(?!\d+-[a-z]{3})(?=[!-~]*[\d_@\\])[!-~]+|[\w/:-]++\.[a-z][!-~]++|[a-z]++(?:[A-Z][a-z]*+)++",
            r"[A-Z]{1,3}|[A-Z]{3} ?[-\d., ]+|[-\d., ]+ ?[A-Z]{3}",
            rf"(?i:\d+[ ./-]+{_MONTH}[ .,/-]+\d+|{_MONTH}[ .]+\d+,? \d+|[\d ./:-]+(?:[ap]m|utc|gmt))",
        ]
    ),
    re.DOTALL | re.ASCII,
)


@dataclass(frozen=True, slots=True)
class Cell:
    start: int  # of its text, inside any quotation marks and spaces
    end: int
    outer_start: int
    outer_end: int
    is_quoted: bool
    value: str
    separator: str
    line_end: Piece  # Excel ends rows one way, and lines in a cell another.
    inline: Inline

    @property
    def segment(self) -> Segment:
        return self.inline.segment

    def replace(self, translation: Segment) -> list[Edit]:
        return self._write(self._text(translation))

    def follow(self, translation: Segment, language: str) -> list[Edit]:
        return self._write(self.value + BESIDE + self._text(translation))

    def _text(self, translation: Segment) -> str:
        return "".join(piece for piece in self.inline.write(translation, str) if isinstance(piece, str))

    def _write(self, text: str) -> list[Edit]:
        text = text if text.startswith("'") else as_text(text)
        # Another program may guess another separator, which must not start a formula either.
        signs = '"\n' + (SEPARATORS if self.separator == "\0" or "=" in text else self.separator)
        adds_quotes = not self.is_quoted and any(sign in text for sign in signs)
        first, *lines = (text.replace('"', '""') if self.is_quoted or adds_quotes else text).split("\n")
        edit = Edit(
            self.start, self.end, [first, *(piece for line in lines for piece in (self.line_end, line))]
        )
        quotes = [insertion(self.outer_start, '"'), insertion(self.outer_end, '"')]
        return [edit, *quotes] if adds_quotes else [edit]


def worded_fields(text: str, separator: str = "") -> Iterator[re.Match[str]]:
    for field in find_fields(text, separator or find_separator(text)):
        if LETTER.search(value := value_of(field)) and not DATA.fullmatch(value):
            yield field


def find_cells(text: str) -> Iterator[Cell]:
    separator = find_separator(text)
    for field in worded_fields(text, separator):
        is_quoted, value = field["quoted"] is not None, value_of(field)
        outer_start, outer_end = field.span("quoted" if is_quoted else "bare")
        typed = text[outer_start:outer_end]
        start, end = outer_end - len(typed.lstrip()), outer_start + len(typed.rstrip())
        inline = Inline(split_placeholders(value, EMBEDDED, str))
        found = text.find("\n", start, end)
        line_end: Piece = Copy(found, found + 1) if found >= 0 else "\n"
        yield Cell(start, end, outer_start, outer_end, is_quoted, value, separator, line_end, inline)
