"""A document with no layout: its headings, paragraphs, lists and tables, in reading order."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from formats.export.text.symbols import as_index

BULLET = "-"
LETTER_BULLETS = frozenset("lnoquv")  # as symbol fonts draw them
TELLING_SIGNS = "☐☑☒□✓✔✗✘†‡"


class Phrase(NamedTuple):
    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    link: str = ""
    is_note: bool = False  # The text is the number of a footnote.
    struck: bool = False
    raised: int = 0  # 1 for a superscript and -1 for a subscript


@dataclass
class Paragraph:
    phrases: list[Phrase]
    heading: int = 0  # its level, from 1
    depth: int = 0  # in a list, from 1
    marker: str = ""  # the bullet or number of an item or a heading
    is_quoted: bool = False
    note: str = ""  # its number, if it is a footnote

    @property
    def text(self) -> str:
        return "".join(phrase.text for phrase in self.phrases)


@dataclass
class Code:
    text: str


@dataclass
class Table:
    rows: list[list[list[Phrase]]]  # A merged cell is in its first place, and its other places are empty.


@dataclass
class Hidden:
    """Stands where something that its author hid is left out."""

    what: str  # such as "slides"


@dataclass
class Remark:
    note: str  # for the user


Block = Paragraph | Code | Table | Hidden | Remark


def plain(text: str, heading: int = 0) -> Paragraph:
    return Paragraph([Phrase(text)], heading)


def plain_table(rows: Iterable[Iterable[str]]) -> Table:
    return Table([[[Phrase(text)] if text else [] for text in row] for row in rows])


def titled_table(rows: list[list[str]]) -> Iterator[Block]:
    """In a sheet, lone cells above the table are its titles, not its header."""
    titles = next((index for index, row in enumerate(rows) if sum(map(bool, row)) > 1), 0)
    is_corner_empty = (
        titles > 0 and len(rows[titles - 1]) > 1 and not rows[titles - 1][0] and any(rows[titles - 1])
    )
    titles -= is_corner_empty
    yield from (plain(text) for row in rows[:titles] for text in row)
    yield plain_table(rows[titles:])


def shown_marker(marker: str) -> str:
    """Every kind of bullet is one sign. A number, a tick box or a note's sign says more, and stays."""
    marker = marker.strip()
    is_bullet = marker in LETTER_BULLETS or not any(
        sign.isalnum() or sign in TELLING_SIGNS for sign in marker
    )
    return BULLET if marker and is_bullet else marker


def in_one_cell(blocks: Iterable[Block]) -> list[Phrase]:
    """A cell has only lines, so lists and tables in it are spelled out."""
    return [phrase for line in _lines(blocks) for phrase in (Phrase("\n"), *line)][1:]


def _lines(blocks: Iterable[Block]) -> Iterator[list[Phrase]]:
    for block in blocks:
        if isinstance(block, Code):
            yield [Phrase(block.text, code=True)]
        elif isinstance(block, Table):
            for row in block.rows:
                yield [phrase for cell in row if cell for phrase in (Phrase("; "), *cell)][1:]
        elif isinstance(block, Paragraph) and block.text.strip():
            yield [Phrase(f"{block.marker} "), *block.phrases] if block.marker else block.phrases


def merged(phrases: Iterable[Phrase]) -> list[Phrase]:
    """Neighbours of one style as one phrase, with what is raised or lowered spelled out."""
    return _joined(
        one._replace(text=as_index(one.text, one.raised), raised=0) if one.raised else one
        for one in _joined(phrases)
    )


def _joined(phrases: Iterable[Phrase]) -> list[Phrase]:
    result = []
    for style, group in groupby((one for one in phrases if one.text), key=lambda phrase: phrase[1:]):
        alike = list(group)
        result += alike if alike[0].is_note else [Phrase("".join(one.text for one in alike), *style)]
    return result
