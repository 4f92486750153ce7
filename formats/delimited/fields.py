"""Where a table's fields are. The csv module reads their values, but not their places or their quoting."""

import re
from collections import Counter
from collections.abc import Iterator
from functools import cache

SEPARATORS = "\t;,|"  # In a tie the first wins, for prose and numbers hold commas.
DECLARATION = re.compile(r'(?i)\s*"?sep=(.)"?[^\w\n]*\n')
SAMPLE_LENGTH = 50_000


@cache
def _field(separator: str, has_quoting: bool) -> re.Pattern[str]:
    """A quotation mark that does not close at the end of its field is only a character."""
    ends = re.escape(separator) + r"\n"
    quoted = rf' *"(?P<quoted>(?:[^"]++|"")*+)" *(?![^{ends}])' if has_quoting else "(?!)(?P<quoted>)"
    return re.compile(rf"(?:{quoted}|(?P<bare>[^{ends}]*+))(?P<end>[{ends}]|\Z)")


def value_of(field: re.Match[str]) -> str:
    return (field["bare"] if field["quoted"] is None else field["quoted"].replace('""', '"')).strip()


def has_stray_quote(field: re.Match[str]) -> bool:
    return (field["bare"] or "").lstrip().startswith('"')


def find_fields(text: str, separator: str, has_quoting: bool = True) -> Iterator[re.Match[str]]:
    declaration = DECLARATION.match(text)
    return _field(separator, has_quoting).finditer(text, declaration.end() if declaration else 0)


def find_separator(text: str) -> str:
    """The one that cuts most rows into equally many fields. Titles and notes do not count against it."""
    if declaration := DECLARATION.match(text):
        return declaration[1]
    sample = text[:SAMPLE_LENGTH]
    scores = {separator: _score(sample, separator) for separator in SEPARATORS}
    best = max(scores, key=scores.__getitem__)
    return best if scores[best] > 0 else "\0"


def _score(sample: str, separator: str) -> float:
    """Zero or less for a table of one column."""
    widths: Counter[int] = Counter()
    width = stray_quotes = spaced = cuts = 0
    for field in find_fields(sample, separator):
        width += 1
        stray_quotes += has_stray_quote(field)
        if field["end"] == separator:
            cuts += 1
            spaced += sample.startswith(" ", field.end())
        else:
            widths[width] += width > 1 or bool(field[0].strip())
            width = 0
    single = widths.pop(1, 0)
    even = max(widths.values(), default=0)
    is_prose = 2 * spaced > cuts and 2 * single >= even
    if not even or is_prose:
        return 0
    return max(0.01, even + widths.total() / 2 - stray_quotes - spaced / cuts)
