"""Finding a table's header row, and what each of its columns holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from formats.errors import DocumentRefused
from formats.exchange.concepts import SOURCE, TARGET
from formats.exchange.headings import Column, Role, column_for, language_in
from formats.exchange.languages import language_of_tag
from formats.quoting import quoted

SAMPLE_ROWS = 200
HEADER_WITHIN_ROWS = 20
MOST_WIDE_TITLE_ROWS = 3  # With more, they are terms, and what looks like a header is a term too.
NUMBER = re.compile(r"[\W\d]+")
CODE = re.compile(r"[^\s\d]*\d\S*")
SHORT_TAG = re.compile(r"[a-z]{2}([-_][a-z]{2,4})?", re.IGNORECASE)
ONE_HEADING = re.compile(r"[\w ()-]+")  # and not two, with a separator that has yet to be found
BARE_TERM = Column(Role.TERM)
ADD_A_HEADER = (
    "Head each column with its language, such as “English”, or a list of names with “Do not translate”."
)


@dataclass(frozen=True, slots=True)
class Row:
    number: int
    cells: list[str]

    def cell(self, index: int) -> str:
        return self.cells[index] if index < len(self.cells) else ""

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]


@dataclass(frozen=True)
class Header:
    index: int  # among the rows
    columns: list[Column]


def find_header(rows: Sequence[Row]) -> Header | None:
    """`rows` are the first of a table, without the empty ones."""
    wide_rows = 0
    for index, row in enumerate(rows[:HEADER_WITHIN_ROWS]):
        if columns := _as_header(row, rows[index + 1 :], is_first=not wide_rows):
            return Header(index, columns)
        wide_rows += len(row.filled) > 1
        if wide_rows > MOST_WIDE_TITLE_ROWS:
            break
    return None


def _as_header(row: Row, below: Sequence[Row], is_first: bool) -> list[Column] | None:
    if _has_row_languages([row, *below]) and language_of_tag(row.cell(2)):
        return None
    columns = _settle_sides([_column(cell, _values(below, index)) for index, cell in enumerate(row.cells)])
    languages = {column.language for column in columns if column.role is Role.TERM}
    if len(languages) > 1:
        return columns
    roles = {column.role for column, cell in zip(columns, row.cells, strict=True) if cell}
    if [column.role for column in columns] == [Role.TERM] and all(len(other.cells) == 1 for other in below):
        return (
            [Column(Role.UNTRANSLATABLE)] if row.number == 1 and ONE_HEADING.fullmatch(row.cells[0]) else None
        )
    # "Verso, do not translate" is an entry, and a title may say "Do not translate" too.
    is_list = Role.UNTRANSLATABLE in roles and (languages or roles <= {Role.UNTRANSLATABLE, Role.NOTE})
    is_title = len(row.filled) == 1 and _mostly([len(other.filled) > 1 for other in below])
    return columns if is_list and is_first and not is_title else None


def _values(rows: Sequence[Row], index: int) -> list[str]:
    return [cell for row in rows if (cell := row.cell(index))]


def _column(heading: str, values: list[str]) -> Column:
    column = column_for(heading)
    if heading.lower() == "id" and _mostly([bool(CODE.fullmatch(value)) for value in values]):
        return Column(Role.UNKNOWN)  # and not Indonesian
    if column.role is Role.LANGUAGE and not _mostly([bool(language_in(value)) for value in values]):
        return Column(Role.TERM, column.language)  # "Source language" above the terms themselves
    return column


def _settle_sides(columns: list[Column]) -> list[Column]:
    """Decide what the headings "Source" and "Term" mean beside the others."""
    sides = [column.language for column in columns if column.role is Role.TERM]
    if len(set(sides) - {SOURCE, ""}) > 1 and sides[0] not in (SOURCE, ""):
        # After the languages, "Source" tells where the entry was found.
        spare = (Column(Role.TERM, SOURCE), BARE_TERM)
        return [Column(Role.UNKNOWN) if column in spare else column for column in columns]
    settled = list(columns)
    if BARE_TERM in settled:
        settled[settled.index(BARE_TERM)] = Column(Role.TERM, TARGET if SOURCE in sides else SOURCE)
    return [Column(Role.UNKNOWN) if column == BARE_TERM else column for column in settled]


def _has_row_languages(rows: Sequence[Row]) -> bool:
    """As DeepL has it: the source, the target, and then the tag of each."""
    return all(_mostly([bool(SHORT_TAG.fullmatch(tag)) for tag in _values(rows, index)]) for index in (2, 3))


def _mostly(findings: list[bool]) -> bool:
    return 2 * sum(findings) > len(findings)


def guess_columns(rows: Sequence[Row]) -> list[Column]:
    """With no header: the source, the target, and then notes or the row's two languages."""
    columns = [Column(Role.UNKNOWN)] * max(len(row.cells) for row in rows)
    entries = [row for row in rows if len(row.filled) > 1] or rows
    if 2 * len(entries) < len(rows):
        raise DocumentRefused(
            f"Most rows have one cell, but row {entries[0].number} has more. {ADD_A_HEADER}"
        )
    used = [i for i in range(len(columns)) if not all(map(NUMBER.fullmatch, _values(entries, i)))]
    meanings = [Column(Role.TERM, SOURCE), Column(Role.TERM, TARGET)]
    if len(used) == 1:
        meanings = [Column(Role.UNTRANSLATABLE)]
    if _has_row_languages(entries):
        meanings += [Column(Role.LANGUAGE, SOURCE), Column(Role.LANGUAGE, TARGET)]
    else:
        _check_is_no_header(entries[0])
    for place, index in enumerate(used):
        columns[index] = meanings[place] if place < len(meanings) else Column(Role.NOTE)
    return columns


def _check_is_no_header(first: Row) -> None:
    """A header that is half understood must not pass for an entry: the languages would be wrong."""
    columns = {cell: column_for(cell) for cell in first.filled}
    named = [cell for cell, column in columns.items() if column.language not in ("", SOURCE, TARGET)]
    others = [cell for cell in columns if cell not in named]
    if not named and {column.role for column in columns.values()} == {Role.TERM, Role.NOTE}:
        raise DocumentRefused(
            f"Row {first.number} heads terms and notes, but no translations: {quoted(others)}. {ADD_A_HEADER}"
        )
    if len(named) == 1 and others:
        raise DocumentRefused(
            f"Row {first.number} names the language {quoted(named)}, but no second one that Verso knows: "
            f"{quoted(others)}. {ADD_A_HEADER}"
        )
