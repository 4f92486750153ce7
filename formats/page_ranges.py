"""A choice of pages, as people type it: `1-3, 7, 10-`."""

import re
import sys
import unicodedata

from formats.errors import DocumentRefused

EXAMPLE = "Give page numbers and ranges, such as 1-3, 7, 10-."
NO_PAGES_TO_CHOOSE = "Pages can be chosen only in a PDF, so the whole file is translated."
DASH = re.compile(r"\s*(?:[-‐‑‒–—−~〜]|\.\.)\s*")
SEPARATOR = re.compile(r"[,;、\s]+")
RANGE = re.compile(r"([0-9]{1,9})?(-)?([0-9]{1,9})?")


def parse_ranges(typed: str) -> list[range]:
    """The page numbers, counted from 1. An empty choice is every page."""
    if not typed.strip():
        return [range(1, sys.maxsize)]
    parts = SEPARATOR.split(DASH.sub("-", unicodedata.normalize("NFKC", typed)))
    return [_parse_range(part) for part in list(filter(None, parts)) or [typed.strip()]]


def chosen_pages(typed: str, count: int) -> list[int]:
    """The indexes, counted from 0, in a file of `count` pages. A range may run past its end."""
    numbers = {n for pages in parse_ranges(typed) for n in range(pages.start, min(pages.stop, count + 1))}
    if not numbers:
        raise DocumentRefused(
            f"{_length(count)}, so it has none of the pages “{typed.strip()}”. "
            "Choose pages that it has, counting its first as 1."
        )
    return [number - 1 for number in sorted(numbers)]


def note_missing_pages(typed: str, count: int) -> list[str]:
    missing = [pages.start for pages in parse_ranges(typed) if pages.start > count]
    return [f"{_length(count)}, so there is no page {min(missing)} to translate."] if missing else []


def _length(count: int) -> str:
    return f"The file has {count:,} page{'s' * (count != 1)}"


def _parse_range(part: str) -> range:
    found = RANGE.fullmatch(part)
    if not found or not (found[1] or found[3]) or (found[3] and not found[2]):
        raise DocumentRefused(f"“{part}” is not a page or a range of pages. {EXAMPLE}")
    first = int(found[1] or 1)
    last = int(found[3] or sys.maxsize - 1) if found[2] else first
    if 0 in (first, last):
        raise DocumentRefused(f"There is no page 0: the first page is 1. {EXAMPLE}")
    if last < first:
        raise DocumentRefused(f"The range {part} runs backwards. Write it as {last}-{first}.")
    return range(first, last + 1)
