"""The right ways for a translation to say a number without its digits."""

from collections.abc import Sequence

import regex

from engine.text.numbers import Conventions, Number

MONTH_SIGN = regex.compile(" ?[月월]")
CENTURY_SIGN = regex.compile(" ?(?:世纪|世紀|세기)")
HOUR_SIGN = regex.compile(r"(?i) ?(?:[ap]\.?m\b|o['’]clock|uhr|h\b|heures|[点點时時시])")
ENGLISH_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
HAN_NUMERAL = regex.compile("[〇零一二两兩双雙三四五六七八九十百千万萬亿億]+")
HAN_TWOS = str.maketrans("两兩双雙", "二二二二")
YEARS = range(1900, 2100)


def is_reworded(number: Number, source: str, text: str, spare: Sequence[Number], target: Conventions) -> bool:
    """`spare` has the translation's numbers that answer to none of the source's."""
    if not number.groups:
        return False
    if _is_spelled(number, text.lower(), target):
        return True
    if number.is_scaled:
        return False
    own, others = int(number.groups[0][:9]), {int(other.groups[0][:9]) for other in spare if other.groups}
    if ":" in number.digits or HOUR_SIGN.match(source, number.end):
        return own <= 24 and not others.isdisjoint((own + 12, own - 12))
    if own <= 12 and (MONTH_SIGN.match(source, number.end) or _is_in_date(number, source)):
        return ENGLISH_MONTHS[own - 1] in text.lower() if target.language == "en" else not spare
    # The 1990s are the 90s, and 20世纪90年代.
    is_year = any(max(own, other) in YEARS and max(own, other) % 100 == min(own, other) for other in others)
    return is_year or bool(CENTURY_SIGN.match(source, number.end)) or (number.value == 1 and not spare)


def _is_in_date(number: Number, source: str) -> bool:
    """As the 05 of 2024-05-03 or 05/31 is."""
    around = source[max(0, number.start - 1) : number.start] + source[number.end : number.end + 1]
    return "/" in around or around == "--"


def _is_spelled(number: Number, text: str, target: Conventions) -> bool:
    spellings = target.spellings(number.value) if number.value is not None else []
    if spellings and HAN_NUMERAL.match(spellings[0]):
        return spellings[0].translate(HAN_TWOS) in HAN_NUMERAL.findall(text.translate(HAN_TWOS))
    return any(
        regex.search(rf"(?<![\w-]){regex.escape(word)}(?:e?[mnrs]?|mal)\b", text) for word in spellings
    )
