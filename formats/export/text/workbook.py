"""The outline of a workbook: each visible sheet's name, and its values as a table."""

import re
import warnings
from collections.abc import Iterator
from contextlib import nullcontext
from datetime import datetime, time, timedelta
from pathlib import Path
from typing import Any, NamedTuple

import openpyxl
from openpyxl.utils.escape import unescape

from formats.exchange.workbook import FAULTS, LAST_ROW
from formats.export.packages import OfficeFile
from formats.export.text.figures import formatted
from formats.export.text.outline import Block, Hidden, Remark, plain, titled_table
from formats.ooxml.package import damaged

HIDING = re.compile(rb"""<(?:\w+:)?(row|col)\s[^>]*?\bhidden=["'](?:1|true)[^>]*""")
PLACE = re.compile(rb"""\s(r|min|max)=["'](\d{1,7})""")
LAST_COLUMN = 16_384
UNCALCULATED = re.compile(rb'<c (?![^>]*t="str")[^>]*+><f[^>]*+>[^<]*+</f>(?:<v ?/>|<v></v>)?</c>')
NO_VALUES = (
    "Some formulas have no saved value, so their cells are empty. Open the workbook and save it again."
)


class _Places(NamedTuple):
    rows: set[int]
    columns: set[int]


def read(file: OfficeFile) -> Iterator[Block]:
    count = 0
    # openpyxl would judge a path by its extension.
    with file.content.open("rb") if isinstance(file.content, Path) else nullcontext(file.content) as stream:
        try:
            with warnings.catch_warnings(action="ignore"):  # about features that openpyxl would not save
                book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
                sheets = {}
                for sheet in book.worksheets:
                    if sheet.sheet_state != "visible":
                        yield Hidden("sheets")
                        continue
                    markup = file.package.read(sheet._worksheet_path)  # type: ignore[attr-defined]
                    if UNCALCULATED.search(markup):
                        yield Remark(NO_VALUES)
                    hidden = _find_hidden(markup)
                    yield from (Hidden(what) for what, places in hidden._asdict().items() if places)
                    sheets[sheet.title] = rows = list[dict[int, str]]()
                    for row in _rows(sheet, hidden):
                        rows.append(row)
                        file.package.limits.check_cells(count := count + len(row))
        except FAULTS as fault:
            raise damaged("its sheets cannot be read") from fault
    for title, rows in sheets.items():
        columns = sorted({column for row in rows for column in row})
        file.package.limits.check_cells(len(rows) * len(columns))
        if rows:
            yield plain(title, heading=2)
            yield from titled_table([[row.get(column, "") for column in columns] for row in rows])


def _find_hidden(sheet: bytes) -> _Places:
    """openpyxl tells this only if it holds the whole workbook."""
    hidden = _Places(set(), set())
    for tag in HIDING.finditer(sheet) if b"hidden=" in sheet else ():
        places = {name: int(value) for name, value in PLACE.findall(tag[0])}
        if tag[1] == b"row":
            hidden.rows.add(places.get(b"r", 0))
        else:
            hidden.columns.update(range(places.get(b"min", 1), min(places.get(b"max", 0), LAST_COLUMN) + 1))
    return hidden


def _rows(sheet: Any, hidden: _Places) -> Iterator[dict[int, str]]:
    sheet.reset_dimensions()  # Some programs state a size that is too small.
    for row in sheet.iter_rows(max_row=LAST_ROW):
        cells = (cell for cell in row if cell.value is not None)
        seen = (cell for cell in cells if cell.row not in hidden.rows and cell.column not in hidden.columns)
        if filled := {cell.column: text for cell in seen if (text := _shown(cell))}:
            yield filled


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        return str(value.date()) if value.time() == time() else value.isoformat(" ", "seconds")
    if isinstance(value, int | float):
        return formatted(value, cell.number_format)
    if isinstance(value, timedelta):
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return unescape(str(value)).strip()
