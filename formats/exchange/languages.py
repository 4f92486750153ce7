"""Languages as files name them: `de`, `ger`, `zh_TW`, `German`, `Deutsch`, `中文（繁體）`."""

import re
import unicodedata
from functools import cache, lru_cache

from babel import Locale
from babel.core import get_global

from engine.languages import LANGUAGES, find_language

TAG = re.compile(r"([a-z]{2,3})((?:[-_](?:[a-z]{2}|han[st]|latn|cyrl|arab|\d{2,3}))*)")
NAMED_LOCALES = (*LANGUAGES, "zh-Hans")


def words_of(label: str) -> list[str]:
    return re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", label).casefold())


@lru_cache(maxsize=256)
def language_of_tag(tag: str) -> str | None:
    """Verso's code for a language tag, or None if it is no tag of a language that Verso knows."""
    if not (match := TAG.fullmatch(tag.strip().lower())):
        return None
    base = get_global("language_aliases").get(match[1], match[1])
    return find_language(base + match[2]).code if base in LANGUAGES else None


def language_of_name(name: str) -> str | None:
    return _codes_by_name().get(_spelling(name))


def _spelling(name: str) -> str:
    """`Chinese (Simplified)` and `simplified chinese` are spelled alike."""
    return " ".join(sorted(words_of(name)))


@cache
def _codes_by_name() -> dict[str, str]:
    """Each language's name in each of the others."""
    codes = {"汉语": "zh", "英文": "en", "德文": "de", "farsi": "fa", "简体": "zh", "繁體": "zh-Hant"}
    codes |= {_spelling(f"中文 {script}"): "zh-Hant" for script in ("繁体", "繁體", "台灣", "香港")}
    codes |= {_spelling(f"Chinese {place}"): "zh-Hant" for place in ("Taiwan", "Hong Kong")}
    for speaker in LANGUAGES:
        names = Locale.parse(speaker, sep="-").languages
        for tag in NAMED_LOCALES:
            if name := names.get(tag.replace("-", "_")):
                codes.setdefault(_spelling(name), find_language(tag).code)
    return codes
