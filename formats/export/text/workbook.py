"""The outline of a workbook: each visible sheet's name, and its values as a table."""

import re
import warnings
from collections.abc import Iterator
from contextlib import nullcontext
from datetime import datetime, time
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape

from formats.exchange.workbook import FAULTS, LAST_ROW
from formats.export.packages import OfficeFile
from formats.export.text.outline import Block, plain, titled_table
from formats.ooxml.package import damaged

DECORATION = re.compile(r'"[^"]*"|\[[^\]]*\]|[_*\\].')
DIGITS = re.compile(r"(?P<whole>[#0][#0,]*)(?:\.(?P<places>[0#]+))?(?P<scientific>[Ee][+-])?")
CURRENCY = re.compile(r"\[\$([^\]-]*)[^\]]*\]|([$€£¥￥])")


def read(file: OfficeFile) -> Iterator[Block]:
    count = 0
    # openpyxl would judge a path by its extension.
    with file.content.open("rb") if isinstance(file.content, Path) else nullcontext(file.content) as stream:
        try:
            with warnings.catch_warnings(action="ignore"):  # about features that openpyxl would not save
                book = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False)
                sheets = {}
                for sheet in (one for one in book.worksheets if one.sheet_state == "visible"):
                    sheets[sheet.title] = rows = list[dict[int, str]]()
                    for row in _rows(sheet):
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


def _rows(sheet: Any) -> Iterator[dict[int, str]]:
    sheet.reset_dimensions()  # Some programs state a size that is too small.
    for row in sheet.iter_rows(max_row=LAST_ROW):
        if filled := {cell.column: text for cell in row if cell.value is not None and (text := _shown(cell))}:
            yield filled


def _shown(cell: Any) -> str:
    value = cell.value
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        return str(value.date()) if value.time() == time() else value.isoformat(" ", "seconds")
    if isinstance(value, int | float):
        return _number(value, (cell.number_format or "").partition(";")[0])
    return unescape(str(value)).strip()


def _number(value: float, pattern: str) -> str:
    """With the places, grouping, percent sign and currency that the sheet shows."""
    bare = DECORATION.sub("", pattern)
    if not (digits := DIGITS.search(bare)) or digits["scientific"] or "/" in bare:
        return f"{value:.15g}"
    percent, places = "%" * ("%" in bare), len(digits["places"] or "")
    form = "," if "," in digits["whole"] else f"0{digits['whole'].count('0')}" if not places else ""
    figure = (
        f"{abs(value) * (100 if percent else 1) * (1 + 1e-15):{form}.{places}f}"  # Excel rounds a half up.
    )
    currency = next((named or sign for named, sign in CURRENCY.findall(pattern) if named or sign), "")
    return f"{'-' * (value < 0)}{currency}{figure}{percent}"
