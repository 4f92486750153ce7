"""Reading and writing numbers by each language's conventions, which come from ICU."""

import unicodedata
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache
from itertools import product

import regex
from icu4py.messageformat import MessageFormat

from engine.languages import base_of
from engine.text.words import LETTER

DIGITS = r"\d\d?(?::\d\d)+(?!\d)|\d{1,3}(?:[ \u00a0\u202f\u2009]\d{3})+(?!\d)(?:[.,]\d+)?|\d+(?:[.,'’٫٬]\d+)*"
RUN = regex.compile(r"\d+")
PLAIN_MARKS = str.maketrans("\u00a0\u202f\u2009'’٬٫", "      .")
MYRIADS = {"百": 2, "千": 3} | {
    factor + myriad: power + more
    for myriad, power in (("万", 4), ("亿", 8))
    for factor, more in (("", 0), ("十", 1), ("百", 2), ("千", 3), ("万", 4))
}
MYRIADS |= {
    word.translate(str.maketrans("万亿", other)): power
    for word, power in MYRIADS.items()
    for other in ("萬億", "万億")
}
OTHER_SCALES = {
    "en": {"m": 6, "mn": 6, "bn": 9, "tn": 12},
    "ja": MYRIADS,
    "ko": {"천": 3, "백만": 6, "천만": 7, "십억": 9},
    "zh": MYRIADS,
}
MILLION = 10**6
MOST_DIGITS = 15  # ICU formats doubles.
# 千 also begins the names of units, such as 千伏, and 万 some nouns.
NO_MYRIAD = regex.compile("[百千](?![万萬亿億元人名个個家户次美欧円])|[万萬][科用向能兆达一分]")
MINUS_SIGNS = "-–−"
MINUS = regex.compile(
    r"(?r)(?:(?<![\w.,)%] ?)[-–−]|(?<=\p{L} |\p{Han})[-–−]|−|负|負|零下|minus |moins )\p{Sc}?\Z"
)
RANGE_SIGN = regex.compile(r"\s?(?:[-–—~～至到或]|to|or|bis|oder|à|ou|a|до)\s?\p{Sc}?")


@dataclass(frozen=True)
class Number:
    start: int
    end: int  # after its scale word, if it surely has one
    digits: str  # as written, but in ASCII
    value: Decimal | None  # with the scale; None for a date, a version and the like
    is_scaled: bool = False
    other_value: Decimal | None = None  # if a doubtful scale applies, as in 5m
    is_negative: bool = False

    @property
    def values(self) -> set[Decimal]:
        return {value for value in (self.value, self.other_value) if value is not None}

    @property
    def groups(self) -> list[str]:
        """The runs of digits, which a date or a time keeps in any language."""
        return [group for run in RUN.findall(self.digits) if (group := run.lstrip("0"))]


class Conventions:
    def __init__(self, language: str) -> None:
        self.language = language
        self._locale = f"{language.replace('-', '_')}@numbers=latn"
        self._decimal_mark = self._format("number", 1.5)[1]
        mark = regex.escape(self._decimal_mark)
        self._well_formed = regex.compile(
            rf"(?:\d+|[1-9]\d{{0,2}}([^\d:{mark}])(?:\d{{2,3}}\1)*\d{{3}})(?:{mark}\d+)?"
        )
        self._powers = self._scale_words() | OTHER_SCALES.get(base_of(language), {})
        self._counts_myriads = 4 in self._powers.values()
        # A long scale word may be inflected.
        words = "|".join(
            rf"({regex.escape(word)}){LETTER}*" if len(word) > 4 else rf"({regex.escape(word)})"
            for word in sorted(self._powers, key=len, reverse=True)
        )
        ending = "" if self._counts_myriads else f"(?!{LETTER})"
        self._number = regex.compile(rf"(?V1i)({DIGITS})(?:[ \u00a0-]?[多余餘]?(?|{words}){ending})?")

    def _format(self, style: str, value: float) -> str:
        return MessageFormat(f"{{n,{style}}}", self._locale).format({"n": value})

    def _scale_words(self) -> dict[str, int]:
        powers = {}
        for power, count, length in product(range(3, 13), (1, 2, 5), ("long", "short")):
            written = self._format(f"number,::compact-{length}", count * 10**power)
            if word := regex.fullmatch(rf"\W*{count}\s?(\p{{L}}\D*?)\W*", written):
                powers[word[1].lower().replace("\u00a0", " ")] = power
        return powers

    def find(self, text: str) -> list[Number]:
        numbers: list[Number] = []
        for found in self._number.finditer(text) if RUN.search(text) else ():
            number = self._read(found)
            before = numbers[-1] if numbers else None
            if before and number.is_scaled:
                numbers[-1:] = _joined(before, number, self._power(found[2]), text)
            else:
                numbers.append(number)
        return numbers

    def _power(self, word: str) -> int:
        return self._powers.get(word.lower(), 0)

    def _read(self, found: regex.Match[str]) -> Number:
        digits = "".join(str(unicodedata.decimal(mark, mark)) for mark in found[1].translate(PLAIN_MARKS))
        minus = MINUS.search(found.string[max(0, found.start() - 12) : found.start()])
        number = Number(*found.span(1), digits, self.value_of(digits), is_negative=bool(minus))
        if number.value is None or not found[2]:
            return number
        scaled = number.value.scaleb(self._power(found[2]))
        # An m may be metres, and the word for a thousand may begin the word for miles.
        is_short = len(found[2]) == 1 or self._power(found[2]) == 3
        if NO_MYRIAD.match(found.string, found.start(2)) if self._counts_myriads else is_short:
            return replace(number, other_value=scaled)
        return replace(number, end=found.end(), value=scaled, is_scaled=True)

    def value_of(self, digits: str) -> Decimal | None:
        if not self._well_formed.fullmatch(digits):
            return None
        return Decimal(".".join("".join(RUN.findall(part)) for part in digits.split(self._decimal_mark)))

    def write(self, number: Number) -> str | None:
        """A number from another language, unless its own digits would be read rightly here."""
        if number.value is None or len(number.value.normalize().as_tuple().digits) > MOST_DIGITS:
            return None
        if number.is_scaled:
            is_round = number.value >= MILLION or self._counts_myriads
            style = f"number,::{'compact-long ' * is_round}precision-unlimited"
            return self._format(style, float(number.value)).replace("\u202f", "\u00a0").strip("\u200f")
        reading = self.value_of(number.digits)
        may_be_label = (
            reading is None
            and number.value < 1000
            and number.digits.count(".") == 1
            and "," not in number.digits
        )
        if reading == number.value or (may_be_label and not number.is_negative):
            return None
        decimals = "0" * -int(number.value.as_tuple().exponent)
        style = f"number,::.{decimals}" if decimals else "number"
        return self._format(style, float(number.value)).replace("\u202f", "\u00a0")

    def spellings(self, value: Decimal) -> list[str]:
        """Its cardinal and its ordinal."""
        if value != int(value) or value >= 10**MOST_DIGITS:
            return []
        words = [self._format(style, int(value)) for style in ("spellout", "spellout,%spellout-ordinal")]
        return [word.replace("\u00ad", "").replace("\u200b", "").lower() for word in words]


def _joined(before: Number, number: Number, power: int, text: str) -> list[Number]:
    """1億2000万 is one number, and both ends of "3 to 5 million" are millions."""
    if not (before.value and number.value):
        return [before, number]
    if before.is_scaled and before.end == number.start and before.value > number.value:
        return [replace(before, end=number.end, value=before.value + number.value)]
    if before.value.scaleb(power) < number.value and RANGE_SIGN.fullmatch(text, before.end, number.start):
        return [replace(before, value=before.value.scaleb(power), is_scaled=True), number]
    return [before, number]


conventions = cache(Conventions)
