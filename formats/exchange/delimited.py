"""Glossaries as CSV and TSV."""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from formats.delimited import fields
from formats.delimited.formulas import as_text, as_typed
from formats.errors import DocumentRefused
from formats.exchange.columns import SAMPLE_ROWS, Row, find_header
from formats.exchange.concepts import Concept
from formats.exchange.headings import Role
from formats.exchange.notes import Omissions
from formats.exchange.tables import Table, filled_rows, open_table
from formats.text.file import TextFile

SEPARATORS = fields.SEPARATORS + "，"


def read(path: Path, omissions: Omissions) -> Iterator[Concept]:
    text = TextFile(path.read_bytes()).text
    declared = fields.DECLARATION.match(text)
    separator = declared[1] if declared else _find_separator(text[: fields.SAMPLE_LENGTH])
    if table := open_table(_rows(text, separator)):
        omissions.remarks += table.notes
        table.rows = _no_wider_than_header(table, table.rows)
        yield from table.concepts(omissions)


def _rows(text: str, separator: str) -> Iterator[Row]:
    # DeepL's TSV has no quoting, so a term may start with a quotation mark. Excel's has it.
    has_quoting = separator != "\t" or not any(map(fields.has_stray_quote, fields.find_fields(text, "\t")))
    return filled_rows(_records(text, separator, has_quoting))


def _records(text: str, separator: str, has_quoting: bool) -> Iterator[tuple[int, list[str]]]:
    line, counted, cells = 1, 0, list[str]()
    for field in fields.find_fields(text, separator, has_quoting):
        if not cells:
            line, counted = line + text.count("\n", counted, field.start()), field.start()
        if has_quoting and fields.has_stray_quote(field):
            raise DocumentRefused(
                f"Row {line} has a quotation mark that does not enclose a whole cell. "
                "Correct it, or save the file again from a spreadsheet."
            )
        cells.append(as_typed(fields.value_of(field)))
        if field["end"] != separator:
            yield line, cells
            cells = []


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
    guarded = (map(as_text, row) for row in rows)
    csv.writer(text, delimiter=separator, quoting=csv.QUOTE_ALL).writerows(guarded)
    yield text.getvalue().encode("utf-8-sig")
