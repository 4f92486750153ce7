"""What the heading of a glossary's column says that it holds."""

import re
from dataclasses import dataclass
from enum import Enum, auto

from formats.exchange.concepts import SOURCE, TARGET
from formats.exchange.languages import language_of_name, language_of_tag, words_of

LONGEST_HEADING = 60


class Role(Enum):
    TERM = auto()
    DEPRECATED = auto()
    LANGUAGE = auto()  # of the row's source or target
    UNTRANSLATABLE = auto()
    STATUS = auto()
    NOTE = auto()
    UNKNOWN = auto()


@dataclass(frozen=True)
class Column:
    role: Role
    language: str = ""


def _phrases(listing: str) -> set[str]:
    return set(listing.split(", "))


SOURCE_WORDS = _phrases("source, src, original, from, quelle, ausgangstext, origen, 原文, 源, 源文本, 源术语")
TARGET_WORDS = _phrases(
    "target, tgt, trg, to, translation, translated, ziel, zieltext, übersetzung, cible, traduction, "
    "destino, traducción, 译文, 譯文, 翻译, 目标, 目标术语"
)
TERM_WORDS = _phrases(
    "term, terms, text, word, phrase, entry, name, preferred, synonym, begriff, benennung, terme, término, "
    "术语, 術語, 名称, 用語"
)
LANGUAGE_WORDS = _phrases("language, lang, locale, code, sprache, langue, 语言")
DEPRECATED_WORDS = _phrases(
    "deprecated, forbidden, avoid, obsolete, superseded, veraltet, verboten, 弃用, 禁用"
)
NOTE_WORDS = _phrases(
    "note, notes, comment, comments, remark, remarks, definition, description, context, example, "
    "explanation, usage, anmerkung, anmerkungen, bemerkung, hinweis, kommentar, notiz, beschreibung, "
    "kontext, remarque, commentaire, définition, nota, notas, 备注, 備註, 注释, 说明, 定义, 備考"
)
UNTRANSLATABLE = _phrases(
    "do not translate, don t translate, dnt, untranslatable, non translatable, nicht übersetzen, "
    "ne pas traduire, 不翻译, 不译, 勿译"
)
ROW_LANGUAGES = {
    **dict.fromkeys(("ausgangssprache", "quellsprache", "源语言"), SOURCE),
    **dict.fromkeys(("zielsprache", "目标语言"), TARGET),
}
CAMEL_CASE = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
CHINESE_ENDING = re.compile(r"(?<=\w)(?=(?:术语|術語|名称|原文|译文|备注|定义)$)")
QUALIFIED = re.compile(r"(.+?)\s*[(\[（](.+)[)\]）]\W*")


def says_untranslatable(text: str) -> bool:
    return len(text) <= LONGEST_HEADING and " ".join(words_of(text)) in UNTRANSLATABLE


def language_in(label: str) -> str | None:
    """A tag or a name, perhaps with a region: `en-GB`, `English (UK)`."""
    if language := language_of_tag(label) or language_of_name(label):
        return language
    if match := QUALIFIED.fullmatch(label):
        name, tag = language_of_name(match[1]), language_of_tag(match[2])
        return tag if name and tag and tag.startswith(name) else name or tag
    return None


def column_for(heading: str) -> Column:
    if not heading or len(heading) > LONGEST_HEADING:
        return Column(Role.UNKNOWN)
    words = words_of(CHINESE_ENDING.sub(" ", CAMEL_CASE.sub(" ", heading)))
    if says_untranslatable(heading):
        return Column(Role.UNTRANSLATABLE)
    if NOTE_WORDS.intersection(words):
        return Column(Role.NOTE)
    if words in (["status"], ["状态"]):
        return Column(Role.STATUS)
    if side := ROW_LANGUAGES.get("".join(words)):
        return Column(Role.LANGUAGE, side)
    role = Role.DEPRECATED if DEPRECATED_WORDS.intersection(words) else Role.TERM
    side = SOURCE if SOURCE_WORDS.intersection(words) else TARGET if TARGET_WORDS.intersection(words) else ""
    common = (SOURCE_WORDS, TARGET_WORDS, TERM_WORDS, LANGUAGE_WORDS, DEPRECATED_WORDS)
    rest = [word for word in words if not any(word in vocabulary for vocabulary in common)]
    if rest == ["id"] and len(words) > 1:  # "Term ID"
        return Column(Role.UNKNOWN)
    if rest:
        language = language_in(heading) or language_in("-".join(rest))
        if not language and len(rest) < len(words):  # "Source (English, US)"
            language = language_of_name(rest[0])
        return Column(role, language) if language else Column(Role.UNKNOWN)
    if side and LANGUAGE_WORDS.intersection(words) and not TERM_WORDS.intersection(words):
        return Column(Role.LANGUAGE, side)
    if side or TERM_WORDS.intersection(words):
        return Column(role, side)  # A bare "Term" has no side yet.
    return Column(Role.UNKNOWN)
