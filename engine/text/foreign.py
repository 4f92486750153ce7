"""Telling which sentences need no translation."""

import regex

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
ROMAN_NUMBER = regex.compile(r"[IVX]+|[ivx]+")
LEAST_JUDGED_WORDS = 3
CLEAR_LEAD = 15  # in log-probability


def script_of(language: str) -> str:
    return "[" + SCRIPTS.get(language.partition("-")[0], r"\p{Latin}") + "]"


def has_language(text: str) -> bool:
    """Given single letters, a model invents text. One Han character is a word."""
    words = (word for word in regex.findall(r"[\p{L}\p{M}]+", text) if not ROMAN_NUMBER.fullmatch(word))
    return any(len(word) > 1 or not (word.isupper() or word.islower()) for word in words)


def is_in_target(text: str, source: str, target: str) -> bool:
    """Whether the text is clearly in the target language already."""
    if source.partition("-")[0] == target.partition("-")[0]:
        return False
    ours, theirs = script_of(source), script_of(target)
    if ours != theirs and {source[:2], target[:2]} != {"zh", "ja"}:
        if not regex.search(theirs, text):
            return False
        # Latin names and abbreviations are at home in every script, but small words are not.
        return not regex.search(
            r"\b\p{Ll}+\W+\p{Ll}+\b(?<=\p{Latin})|\A\W*\p{Latin}{4}" if "Latin" in ours else ours, text
        )
    is_long = text.count(" ") + 1 >= LEAST_JUDGED_WORDS or "Han" in ours
    return is_long and lead_over(text, target, source) >= CLEAR_LEAD
