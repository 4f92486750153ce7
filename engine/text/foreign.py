"""Telling which sentences need no translation."""

from functools import cache

import regex

from engine.languages import base_of
from engine.text.detection import lead_over

SCRIPTS = {
    "ar": r"\p{Arabic}",
    "el": r"\p{Greek}",
    "fa": r"\p{Arabic}",
    "he": r"\p{Hebrew}",
    "hi": r"\p{Devanagari}",
    "ja": r"\p{Han}\p{Hiragana}\p{Katakana}",
    "ko": r"\p{Hangul}",
    "ru": r"\p{Cyrillic}",
    "th": r"\p{Thai}",
    "uk": r"\p{Cyrillic}",
    "zh": r"\p{Han}",
}
# Two letters but for a Roman number, or one of a script with no capitals.
LANGUAGE_SIGN = regex.compile(r"(?<!\p{L})(?!(?:[IVX]+|[ivx]+)\b)\p{L}[\p{L}\p{M}]|\p{Lo}")
# Latin names and abbreviations are at home in every script, but not small words or a first word.
LATIN_PROSE = regex.compile(r"\b[a-z]+\W+[a-z]+\b|\A\W*[A-Z]?[a-z]{3}")
SURELY_ENGLISH = regex.compile(r"(?: (?:the|of|and|with|that|is)(?= ).*?){2}")  # Judging costs far more.
LEAST_JUDGED_WORDS = 3
CLEAR_LEAD = 15  # in log-probability


@cache
def script_of(language: str) -> regex.Pattern[str]:
    return regex.compile("[" + SCRIPTS.get(base_of(language), r"\p{Latin}") + "]")


def is_latin(language: str) -> bool:
    return base_of(language) not in SCRIPTS


def share_script(source: str, target: str) -> bool:
    return script_of(source).pattern == script_of(target).pattern or {base_of(source), base_of(target)} == {
        "ja",
        "zh",
    }


def has_language(text: str) -> bool:
    """Given single letters, a model invents text."""
    return bool(LANGUAGE_SIGN.search(text))


def is_in_target(text: str, source: str, target: str) -> bool:
    """Whether the text is clearly in the target language already."""
    if base_of(source) == base_of(target) or (source == "en" and SURELY_ENGLISH.search(text)):
        return False
    if not share_script(source, target):
        source_sign = LATIN_PROSE if is_latin(source) else script_of(source)
        return bool(script_of(target).search(text)) and not source_sign.search(text)
    is_long = len(text.split()) >= LEAST_JUDGED_WORDS or not is_latin(source)
    return is_long and lead_over(text, base_of(target), base_of(source)) >= CLEAR_LEAD
