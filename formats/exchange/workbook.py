"""Glossaries as Excel workbooks."""

import io
import re
import warnings
import zlib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import openpyxl
from openpyxl.cell import Cell, WriteOnlyCell
from openpyxl.utils import get_column_letter
from openpyxl.utils.escape import unescape

from formats.errors import DocumentRefused
from formats.exchange.columns import Row
from formats.exchange.concepts import SOURCE, TARGET, Concept
from formats.exchange.headings import Column, Role, language_in, says_untranslatable
from formats.exchange.languages import language_of_name
from formats.exchange.limits import ExchangeLimits
from formats.exchange.notes import Omissions
from formats.exchange.tables import Table, filled_rows, open_table
from formats.ooxml.package import open_package
from formats.quoting import quoted

LAST_ROW = 1_048_576  # Excel's own
COLUMN_WIDTH = 32
DIRECTION = re.compile(r"(.+?)\s*(?:->|→|>| to |[-–_])\s*(.+)")
# openpyxl lets through whatever a broken part causes.
FAULTS = (BadZipFile, zlib.error, OSError, SyntaxError, LookupError, ValueError, TypeError, AttributeError)


def read(path: Path, omissions: Omissions, limits: ExchangeLimits) -> Iterator[Concept]:
    with _opened(path, limits) as book:
        tables, skipped = {}, []
        for sheet in book.worksheets:
            try:
                table = open_table(_rows(sheet))
            except DocumentRefused as error:
                if len(book.worksheets) == 1:
                    raise
                omissions.remarks.append(f"The sheet “{sheet.title}” is left out. {error}")
                continue
            if table and sheet.sheet_state == "visible":
                tables[sheet.title] = table
            elif table:
                skipped.append(sheet.title)
        named = {title: table for title, table in tables.items() if _name_columns(table, title)}
        # Beside a sheet that says what it holds, one that does not is a cover page or instructions.
        paired = {title: table for title, table in tables.items() if len(table.columns) > 1}
        chosen = named or paired or tables
        if skipped := skipped + [title for title in tables if title not in chosen]:
            omissions.remarks.append(
                f"Sheets that are hidden or have no header are left out: {quoted(skipped)}."
            )
        for title, table in chosen.items():
            omissions.remarks += table.notes
            yield from table.concepts(omissions, sheet=title if len(tables) > 1 else "")


@contextmanager
def _opened(path: Path, limits: ExchangeLimits) -> Iterator[Any]:
    with open_package(path, limits), path.open("rb") as file:  # The first refuses ZIP bombs.
        try:
            with warnings.catch_warnings(action="ignore"):  # about features that openpyxl would not save
                book = openpyxl.load_workbook(file, read_only=True, data_only=True, keep_links=False)
            yield book
        except FAULTS as fault:
            raise DocumentRefused(
                "The file is not an Excel workbook, is damaged, or declares XML entities. "
                "Save it again as XLSX or CSV."
            ) from fault


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # Some programs state a size that is too small.
    rows = sheet.iter_rows(max_row=LAST_ROW, values_only=True)
    return filled_rows(
        (number, ["" if value is None else unescape(str(value)) for value in row])
        for number, row in enumerate(rows, 1)
    )


def _name_columns(table: Table, title: str) -> bool:
    """Take languages from a title such as "en-de" or "German". True if the sheet says what it holds."""
    if says_untranslatable(title) and Column(Role.UNTRANSLATABLE) in table.columns:
        return True
    match = DIRECTION.fullmatch(title)
    source, target = map(language_in, match.groups()) if match else (None, None)
    if not (source and target and source != target):
        source, target = SOURCE, language_of_name(title)
    if not target or Column(Role.TERM, TARGET) not in table.columns:
        return table.header is not None
    names = {Column(Role.TERM, SOURCE): source, Column(Role.TERM, TARGET): target}
    table.columns = [
        Column(Role.TERM, names[column]) if column in names else column for column in table.columns
    ]
    return True


def write(rows: Iterable[list[str]]) -> Iterator[bytes]:
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Glossary")
    sheet.freeze_panes = "A2"

    def text_cell(text: str) -> Cell:
        cell = WriteOnlyCell(sheet, text)
        cell.data_type, cell.number_format = "s", "@"  # Else "=1+1" is a formula, now or once it is edited.
        return cell

    for number, row in enumerate(rows):
        if number == 0:
            for column in range(1, len(row) + 1):
                sheet.column_dimensions[get_column_letter(column)].width = COLUMN_WIDTH
        sheet.append([text_cell(text) if text else None for text in row])
    content = io.BytesIO()
    book.save(content)
    yield content.getvalue()
