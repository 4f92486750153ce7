"""Glossaries as CSV and TSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Literal

from formats.errors import DocumentRefused
from formats.exchange.columns import SAMPLE_ROWS, Row, find_header
from formats.exchange.concepts import Concept
from formats.exchange.headings import Role
from formats.exchange.notes import Omissions
from formats.exchange.tables import Table, filled_rows, open_table
from formats.text.file import TextFile

SEPARATORS = "\t;,|，"
SEPARATOR_LINE = re.compile(r'\s*"?sep=(.)"?[^\w\n]*\n', re.IGNORECASE)
SAMPLE_CHARACTERS = 100_000
FORMULA = re.compile(r"'*[=+\-@＝＋－＠]")


def read(path: Path, omissions: Omissions) -> Iterator[Concept]:
    text = TextFile(path.read_bytes()).text
    if declared := SEPARATOR_LINE.match(text):
        separator, text = declared[1], "\n" * declared[0].count("\n") + text[declared.end() :]
    else:
        separator = _find_separator(text[:SAMPLE_CHARACTERS])
    if table := open_table(_rows(text, separator)):
        omissions.remarks += table.notes
        table.rows = _no_wider_than_header(table, table.rows)
        yield from table.concepts(omissions)


def _rows(text: str, separator: str) -> Iterator[Row]:
    text = re.sub(f'" +(?={re.escape(separator)}|$)', '"', text, flags=re.MULTILINE)
    # DeepL's TSV has no quoting, so a term may start with a quotation mark. Excel's has it.
    has_quoting = separator != "\t" or _is_well_quoted(text)
    return filled_rows(_records(text, separator, has_quoting))


def _is_well_quoted(text: str) -> bool:
    try:
        for _ in _records(text, "\t", has_quoting=True):
            pass
    except DocumentRefused:
        return False
    return True


def _records(text: str, separator: str, has_quoting: bool) -> Iterator[tuple[int, list[str]]]:
    quoting: Literal[0, 3] = csv.QUOTE_MINIMAL if has_quoting else csv.QUOTE_NONE
    lines = io.StringIO(text)
    reader = csv.reader(lines, delimiter=separator, quoting=quoting, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, [cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise DocumentRefused(
            f"Row {line} has a quotation mark that does not enclose a whole cell, or a cell that is far too "
            "long. Correct it, or save the file again from a spreadsheet."
        ) from error


def _find_separator(text: str) -> str:
    """The one that gives a header or, failing that, splits most rows."""
    scores = {}
    for separator in SEPARATORS:
        rows: list[Row] = []
        with suppress(DocumentRefused):  # A wrong separator, or the sample's end, breaks the quoting.
            rows.extend(islice(_rows(text, separator), SAMPLE_ROWS))
        header = find_header(rows)
        understood = sum(column.role is not Role.UNKNOWN for column in header.columns) if header else 0
        split = sum(len(row.filled) > 1 for row in rows)
        # A list of names is not split at the comma of "Acme, Inc.".
        scores[separator] = (understood, 0 if understood == 1 else split)
    best, second, *_ = sorted(scores, key=scores.__getitem__, reverse=True)
    understood, split = scores[best]
    if split and not understood and best != "\t" and scores[best] == scores[second]:
        raise DocumentRefused(
            f"Either “{best}” or “{second}” may part the columns. "
            f"Add “sep={best}” or “sep={second}” as the first line."
        )
    return best if split or understood else next((mark for mark in SEPARATORS if mark in text), best)


def _no_wider_than_header(table: Table, rows: Iterator[Row]) -> Iterator[Row]:
    """A stray separator would move terms into the wrong language."""
    last_role = table.columns[-1].role
    for row in rows:
        if len(row.cells) > len(table.columns) and last_role is not Role.NOTE:
            raise DocumentRefused(
                f"Row {row.number} has {len(row.cells)} cells, where {len(table.columns)} are expected. "
                "Give every column a heading, and put quotation marks around a term that holds the separator."
            )
        yield row


def write(rows: Iterable[list[str]], separator: str) -> Iterator[bytes]:
    """Excel needs the byte-order mark to read UTF-8, and the apostrophe to take a cell as text."""
    text = io.StringIO()
    guarded = ([f"'{cell}" if FORMULA.match(cell) else cell for cell in row] for row in rows)
    csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL).writerows(guarded)
    yield text.getvalue().encode("utf-8-sig")
