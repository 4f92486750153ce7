"""Keeping a spreadsheet from running a cell of a CSV file."""

import re

# Text that has apostrophes already gets one more, so that `as_typed` can tell.
FORMULA = re.compile(r"""'*[\s"]*[=+\-@＝＋－＠]""")


def as_text(cell: str) -> str:
    return f"'{cell}" if FORMULA.match(cell) else cell


def as_typed(cell: str) -> str:
    return cell.removeprefix("'") if FORMULA.match(cell) else cell
