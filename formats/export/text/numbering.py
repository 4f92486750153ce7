"""Counting the items of Office's lists, which store how to count but not the numbers."""

import re
from collections import defaultdict

from formats.export.text.outline import BULLET
from formats.ooxml.markup import Element, attribute, child

ROMAN = (
    (1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l"), (40, "xl"),
    (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i"),
)  # fmt: skip
HAN_DIGITS = "〇一二三四五六七八九"


def spelled(number: int, system: str) -> str:
    """`system` is a name of Word's, such as lowerRoman, or of PowerPoint's, such as alphaUcPeriod."""
    system, text = system.lower(), str(number)
    if "roman" in system and 0 < number < 4000:
        text = ""
        for value, letters in ROMAN:
            count, number = divmod(number, value)
            text += letters * count
    elif ("letter" in system or "alpha" in system) and 0 < number < 800:
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif system.startswith(("chinese", "japanesecounting", "taiwanese", "ea1")) and 0 < number < 100:
        tens, ones = divmod(number, 10)
        text = HAN_DIGITS[tens] * (tens > 1) + "十" * (tens > 0) + HAN_DIGITS[ones] * (ones > 0)
    elif system == "decimalzero":
        text = text.zfill(2)
    return text.upper() if "upper" in system or "uc" in system else text


class WordLists:
    def __init__(self, numbering: Element | None) -> None:
        entries = [] if numbering is None else list(numbering)
        self._schemes = {attribute(entry, "abstractNumId"): entry for entry in entries}
        self._lists = {attribute(entry, "numId"): entry for entry in entries if attribute(entry, "numId")}
        self._levels: dict[str, dict[int, Element]] = {}
        self._counts: dict[str, dict[int, int]] = defaultdict(dict)  # Lists of one scheme count together.

    def next_marker(self, identity: str, depth: int) -> str:
        if (entry := self._lists.get(identity)) is None:
            return ""
        scheme = attribute(child(entry, "abstractNumId"), "val")
        counts = self._counts[scheme]
        if identity not in self._levels:
            holders = (self._schemes.get(scheme, entry), entry)
            self._levels[identity] = {
                whole(one, "ilvl"): one for holder in holders for one in holder.iter("{*}lvl")
            }
            for override in entry.iterchildren("{*}lvlOverride"):
                if (start := child(override, "startOverride")) is not None:
                    counts[whole(override, "ilvl")] = whole(start) - 1
        levels = self._levels[identity]

        def count(at: int) -> int:
            return counts.get(at, whole(child(levels.get(at), "start")))

        def shown(found: re.Match[str]) -> str:
            at = int(found[1]) - 1
            system = attribute(child(levels.get(at), "numFmt"), "val")
            return "" if system == "none" else spelled(count(at), system)

        counts[depth] = count(depth) + (depth in counts)
        for deeper in [at for at in counts if at > depth]:
            del counts[deeper]
        if attribute(child(levels.get(depth), "numFmt"), "val") == "bullet":
            return BULLET
        return re.sub("%([1-9])", shown, attribute(child(levels.get(depth), "lvlText"), "val")).strip()


def whole(element: Element | None, name: str = "val") -> int:
    value = attribute(element, name)
    return int(value) if value.isdecimal() and len(value) < 9 else 0
