"""The languages that Verso knows by name, and the directions between them."""

from dataclasses import dataclass
from itertools import permutations
from typing import NamedTuple

from engine.errors import EngineError


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    aliases: tuple[str, ...]  # what checkpoints call it, the most exact first
    uses_spaces: bool = True  # between words and sentences


LANGUAGES = {
    language.code: language
    for language in (
        Language("ar", "Arabic", ("ara", "ar")),
        Language("zh", "Chinese (Simplified)", ("cmn_Hans", "zh_cn", "cmn", "zho", "zh"), uses_spaces=False),
        Language("zh-Hant", "Chinese (Traditional)", ("cmn_Hant", "zh_tw", "zho", "zh"), uses_spaces=False),
        Language("cs", "Czech", ("ces", "cs")),
        Language("nl", "Dutch", ("nld", "nl")),
        Language("en", "English", ("eng", "en")),
        Language("fr", "French", ("fra", "fr")),
        Language("de", "German", ("deu", "de")),
        Language("el", "Greek", ("ell", "el")),
        Language("he", "Hebrew", ("heb", "he")),
        Language("hi", "Hindi", ("hin", "hi")),
        Language("id", "Indonesian", ("ind", "id")),
        Language("it", "Italian", ("ita", "it")),
        Language("ja", "Japanese", ("jpn", "ja"), uses_spaces=False),
        Language("ko", "Korean", ("kor", "ko")),
        Language("fa", "Persian", ("pes", "fas", "fa")),
        Language("pl", "Polish", ("pol", "pl")),
        Language("pt", "Portuguese", ("por", "pt")),
        Language("ro", "Romanian", ("ron", "ro")),
        Language("ru", "Russian", ("rus", "ru")),
        Language("es", "Spanish", ("spa", "es")),
        Language("sv", "Swedish", ("swe", "sv")),
        Language("th", "Thai", ("tha", "th")),
        Language("tr", "Turkish", ("tur", "tr")),
        Language("uk", "Ukrainian", ("ukr", "uk")),
        Language("vi", "Vietnamese", ("vie", "vi")),
    )
}
TRADITIONAL_CHINESE = {"hant", "tw", "hk", "mo"}


class Direction(NamedTuple):
    source: str
    target: str

    def __str__(self) -> str:
        return f"{self.source}-{self.target}"

    @property
    def in_words(self) -> str:
        return f"{LANGUAGES[self.source].name} to {LANGUAGES[self.target].name}"


DIRECTIONS = tuple(Direction(*pair) for pair in permutations(LANGUAGES, 2))


def base_of(code: str) -> str:
    """Both kinds of Chinese are `zh`."""
    return code.partition("-")[0]


def match_directions(pattern: str) -> list[Direction]:
    """The directions meant by `de-fr`, `en-zh-Hant`, `en-*` or `*-*`; none if it is no such pattern."""
    wanted = pattern.lower()
    return [
        Direction(source, target)
        for source, target in DIRECTIONS
        if wanted in (f"{source}-{target}".lower(), f"{source}-*".lower(), f"*-{target}".lower(), "*-*")
    ]


def find_language(tag: str) -> Language:
    """Take a language as people type it: `de`, `DE`, `de-AT`, `zh_TW` or `German`."""
    typed = tag.strip().lower()
    base, *subtags = typed.replace("_", "-").split("-")
    if base == "zh" and "hans" not in subtags and TRADITIONAL_CHINESE.intersection(subtags):
        return LANGUAGES["zh-Hant"]
    for language in LANGUAGES.values():
        if base == language.code or typed in (language.name.lower(), language.name.lower().split()[0]):
            return language
    raise EngineError(
        f'Verso does not know the language "{tag}". Use one of: {", ".join(sorted(LANGUAGES))}.'
    )
