"""Bullets and numbers that Word keeps up by itself."""

from dataclasses import dataclass

import regex

from formats.export.word.markup import quoted, tag
from formats.pdf.layout.model import ROMAN_NUMBER
from formats.pdf.structure.margins import read_number

COUNTED = regex.compile(r"([(\[（]?)([1-9][0-9]{0,2}|[a-z]+|[A-Z]+)([.)\]）、])")
LEVELS = 9
TICKED = "☑☒"  # They are answers, which a new item should not take over.


@dataclass
class Series:
    number: int
    kind: str
    pattern: str
    last: int


class Lists:
    def __init__(self) -> None:
        self._definitions: list[str] = []
        self._bullets: dict[tuple[str, int], int] = {}
        self._open: dict[int, Series] = {}

    def numbering(self, marker: str, level: int) -> str:
        """Empty for a marker that no list could count, which is then typed."""
        level = min(max(level, 1), LEVELS) - 1
        if len(marker) == 1 and marker not in TICKED and (marker == "o" or not marker.isalnum()):
            if (marker, level) not in self._bullets:
                self._bullets[marker, level] = self._define(level, "bullet", marker, 1)
            number = self._bullets[marker, level]
        elif (found := COUNTED.fullmatch(marker)) and (readings := _readings(found[2])):
            number = self._count(level, f"{found[1]}%{level + 1}{found[3]}", readings)
        else:
            return ""
        return tag("numPr", tag("ilvl", val=level) + tag("numId", val=number))

    def definitions(self) -> str:
        numbers = range(1, len(self._definitions) + 1)
        uses = (tag("num", tag("abstractNumId", val=number), numId=number) for number in numbers)
        return "".join([*self._definitions, *uses])

    def _count(self, level: int, pattern: str, readings: dict[str, int]) -> int:
        series = self._open.get(level)
        if series and series.pattern == pattern and readings.get(series.kind) == series.last + 1:
            series.last += 1
            return series.number
        kind = min(readings, key=readings.__getitem__)
        self._open[level] = Series(
            self._define(level, kind, pattern, readings[kind]), kind, pattern, readings[kind]
        )
        return self._open[level].number

    def _define(self, level: int, kind: str, pattern: str, start: int) -> int:
        levels = []
        for at in range(LEVELS):
            shown = pattern if kind == "bullet" else pattern.replace(f"%{level + 1}", f"%{at + 1}")
            content = tag("start", val=start if at == level else 1) + tag("numFmt", val=kind)
            content += tag("lvlText", val=quoted(shown)) + tag("lvlJc", val="left")
            levels.append(
                tag("lvl", content + tag("pPr", tag("ind", left=360 * (at + 1), hanging=360)), ilvl=at)
            )
        number = len(self._definitions) + 1
        self._definitions.append(tag("abstractNum", "".join(levels), abstractNumId=number))
        return number


def _readings(written: str) -> dict[str, int]:
    """The letter i may be the first or the ninth."""
    if written.isdigit():
        return {"decimal": int(written)}
    case = "lower" if written.islower() else "upper"
    found = {f"{case}Roman": read_number(written)} if ROMAN_NUMBER.fullmatch(written) else {}
    return found | ({f"{case}Letter": ord(written.lower()) - ord("a") + 1} if len(written) == 1 else {})
