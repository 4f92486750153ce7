"""Rectangles of cells, and finding what stands in them."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple, Self

LAST_ROW, LAST_COLUMN = 1_048_576, 16_384
CORNER = re.compile(r"(?:(\$?)([A-Za-z]{1,3}))?(?:(\$?)([0-9]{1,7}))?")


class Area(NamedTuple):
    """Rows and columns count from 1, and both ends are included."""

    sheet: str
    top: int = 1
    left: int = 1
    bottom: int = LAST_ROW
    right: int = LAST_COLUMN

    def column(self, index: int) -> Self:
        return self._replace(left=self.left + index, right=self.left + index)

    def row(self, index: int) -> Self:
        return self._replace(top=self.top + index, bottom=self.top + index)

    @property
    def reference(self) -> str:
        return f"{column_letters(self.left)}{self.top}:{column_letters(self.right)}{self.bottom}"


class Spread(NamedTuple):
    """How far a formula's copies stand from it. Its relative references move as far."""

    up: int = 0
    left: int = 0
    down: int = 0
    right: int = 0


IN_PLACE = Spread()


@lru_cache(maxsize=LAST_COLUMN)
def column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(letters[:3].upper()[::-1]))


def column_letters(number: int) -> str:
    rest, last = divmod(number - 1, 26)
    return (column_letters(rest) if rest > 0 else "") + chr(65 + last)


def read_area(sheet: str, reference: str, spread: Spread = IN_PLACE) -> Area:
    """What cannot be read counts as the whole sheet."""
    rows: list[int] = []
    columns: list[int] = []
    for corner in map(CORNER.fullmatch, reference.split(":")):
        if corner and corner[2]:
            column = column_number(corner[2])
            columns += [column] if corner[1] else [column - spread.left, column + spread.right]
        if corner and corner[4]:
            row = int(corner[4])
            rows += [row] if corner[3] else [row - spread.up, row + spread.down]
    return Area(
        sheet,
        max(1, min(rows, default=1)),
        max(1, min(columns, default=1)),
        min(LAST_ROW, max(rows, default=LAST_ROW)),
        min(LAST_COLUMN, max(columns, default=LAST_COLUMN)),
    )


def enclose(areas: Iterable[Area]) -> Area:
    sheets, tops, lefts, bottoms, rights = zip(*areas, strict=True)
    return Area(sheets[0], min(tops), min(lefts), max(bottoms), max(rights))


class _Strip[Item]:
    """The items that span the same columns, from the top down."""

    def __init__(self, entries: list[tuple[int, int, Item]]) -> None:
        entries.sort(key=lambda entry: entry[0])
        self._entries = entries
        self._tops = [top for top, _, _ in entries]
        self._lowest = list(accumulate((bottom for _, bottom, _ in entries), max))

    def within(self, top: int, bottom: int) -> Iterator[Item]:
        for index in range(bisect_left(self._lowest, top), bisect_right(self._tops, bottom)):
            if self._entries[index][1] >= top:
                yield self._entries[index][2]


class Grid[Item]:
    """Items that each stand on an area."""

    def __init__(self, items: Iterable[tuple[Area, Item]]) -> None:
        entries = defaultdict(list)
        for area, item in items:
            entries[area.sheet, area.left, area.right].append((area.top, area.bottom, item))
        self._strips = {key: _Strip(strip) for key, strip in entries.items()}
        self._narrow: dict[str, list[int]] = defaultdict(list)
        self._wide: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for sheet, left, right in sorted(entries):
            if left == right:
                self._narrow[sheet].append(left)
            else:
                self._wide[sheet].append((left, right))

    def within(self, area: Area) -> Iterator[Item]:
        columns = self._narrow[area.sheet]
        narrow = columns[bisect_left(columns, area.left) : bisect_right(columns, area.right)]
        wide = [span for span in self._wide[area.sheet] if span[0] <= area.right and span[1] >= area.left]
        for left, right in (*zip(narrow, narrow, strict=True), *wide):
            yield from self._strips[area.sheet, left, right].within(area.top, area.bottom)

    def has_any(self, area: Area) -> bool:
        return any(True for _ in self.within(area))

    def within_any(self, areas: Iterable[Area]) -> Iterator[Item]:
        """Rows that many areas share, as those of a running total do, are visited once."""
        done: dict[tuple[str, int, int], int] = defaultdict(int)
        for area in sorted(areas):
            columns = (area.sheet, area.left, area.right)
            if area.bottom > done[columns]:
                yield from self.within(area._replace(top=max(area.top, done[columns] + 1)))
                done[columns] = area.bottom
