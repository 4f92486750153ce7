"""OpenFormula in Excel's notation, which is the one that Verso can trace."""

import re

from formats.ooxml.excel.formulas.syntax import QUOTED_SHEET, STRING, quote, unquote

DIFFERENCE = re.compile(
    rf"{STRING}|\[(?P<reference>(?:{QUOTED_SHEET}|[^\]'])*+)\]|(?P<vendor>COM\.MICROSOFT\.)|(?P<parting>[|~])"
)
CORNER = re.compile(rf"\$?({QUOTED_SHEET}|[^.:']*+)\.([$A-Z0-9]+)")
UNKNOWN = "[1]!A1"  # a cell of another workbook, which may hold anything


def in_excel_notation(formula: str) -> str:
    return DIFFERENCE.sub(_convert, formula.partition("=")[2])


def _convert(found: re.Match[str]) -> str:
    if found.lastgroup == "reference":
        return excel_reference(found["reference"])
    return {"vendor": "", "parting": ","}.get(found.lastgroup or "", found[0])


def excel_reference(reference: str) -> str:
    """`$Data.A1:.B5` becomes `'Data'!A1:B5`."""
    if not CORNER.match(reference):
        return UNKNOWN
    sheets, cells = zip(*CORNER.findall(reference), strict=True)
    span = ":".join(dict.fromkeys(unquote(sheet) for sheet in sheets if sheet))
    return (quote(span, "'") + "!" if span else "") + ":".join(cells)
