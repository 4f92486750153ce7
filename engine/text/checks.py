"""The ways in which models fail without a word. A cheap suspicion comes first, and links then settle it."""

from collections.abc import Iterator
from itertools import groupby

import regex

from engine.text.foreign import is_latin, script_of, share_script
from engine.text.word_links import WordLinks
from engine.text.words import Range

# How many letters of English a character stands for, and how many letters a language takes for one.
WIDE_SCRIPTS = (
    (regex.compile(r"\p{Han}"), 2.8),
    (regex.compile(r"[\p{Hiragana}\p{Katakana}]"), 1.6),
    (regex.compile(r"\p{Hangul}"), 2.2),
)
WORDINESS = {"ar": 0.94, "de": 1.23, "fr": 1.18, "he": 0.8, "ro": 1.19, "ru": 1.14}
NO_LETTERS = regex.compile(r"[^\p{L}\p{M}\d]+")
SHORT_SHARE = 0.72
STUNTED_SHARE = 0.55
LEAST_JUDGED_SIZE = 30
MOST_GROWTH = 3
SPARE_SIZE = 20
LEAST_COVERAGE = 0.3  # of a source word that counts as translated
LEAST_DROPPED_SIZE = 20
# A stretch, and then the same again.
REPEAT = regex.compile(
    r"(?i)(?:(?<![\w-])(?P<unit>\w.{2,80}?)\b(?:\W{1,3}(?P<copy>(?P=unit))\b)+"
    r"|(?P<unit>[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}].{1,40}?)(?:\W?(?P<copy>(?P=unit)))+"
    r"|(?P<unit>\p{L}{4,20}?)(?:s?-?(?P<copy>(?P=unit))){2,})"
)
LEAST_DOUBLED_LENGTH = 5
PLAIN_WORD = regex.compile(r"\b\p{Ll}{2,}\b")
# Only common words end so, which tells a heading in Title Case from a name.
COMMON_ENDING = regex.compile(
    r"\b\p{L}{3,}(?:ing|tions?|ments?|ity|ies|ness|[ae]nces?|ives?|ures?|ary|ung|ungen)\b"
)
NAME_SIGN = regex.compile(r"\b(?:Ltd|Limited|Inc|LLC|Co|Corp|Corporation|GmbH|AG|et al)\b")
LEAST_PLAIN_WORDS = 3
MOST_COPIED_SHARE = 0.8


def size_of(text: str, language: str) -> float:
    """About the number of letters that the text would have in English."""
    size = float(len(NO_LETTERS.sub("", text)))
    if max(text, default="") >= "\u3000":
        size += sum(len(script.findall(text)) * (letters - 1) for script, letters in WIDE_SCRIPTS)
    return size / WORDINESS.get(language, 1)


def is_short(source_size: float, size: float) -> bool:
    return source_size >= LEAST_JUDGED_SIZE and size < SHORT_SHARE * source_size


def is_stunted(source_size: float, size: float) -> bool:
    """So short that the links need not be asked. Those of an invented sentence cover everything."""
    return source_size >= 2 * LEAST_JUDGED_SIZE and size < STUNTED_SHARE * source_size


def is_inflated(source_size: float, size: float) -> bool:
    return size > MOST_GROWTH * source_size + SPARE_SIZE


def has_dropped(links: WordLinks, language: str) -> bool:
    """Whether a run of source words has left no trace."""
    words = zip(links.source_words, links.coverage(), strict=True)
    covered = (
        (text, coverage >= LEAST_COVERAGE)
        for (start, end), coverage in words
        if (text := links.source[start:end]).isalnum()
    )
    runs = (
        "".join(text for text, _ in run)
        for is_covered, run in groupby(covered, key=lambda word: word[1])
        if not is_covered
    )
    return any(size_of(run, language) >= LEAST_DROPPED_SIZE for run in runs)


def find_repeats(text: str) -> Iterator[list[Range]]:
    """The copies of each stretch that is said again at once."""
    for found in REPEAT.finditer(text):
        unit, copies = found["unit"], found.spans("copy")
        # Grammar doubles a word too: "die die", "würde, würde".
        is_parted = " " not in unit and bool(text[found.end("unit") : copies[0][0]].strip(" -"))
        is_grammar = len(unit.encode(errors="replace")) < LEAST_DOUBLED_LENGTH or (
            is_parted and len(found[0]) < len(text) - 1
        )
        if (len(copies) > 1 or not is_grammar) and any(map(str.isalpha, unit)):
            yield [found.span("unit"), *copies]


def surplus_copies(copies: list[Range], links: WordLinks) -> list[Range]:
    """Those that come from no source word of their own, each with what parts it from the copy before."""
    surplus, seen = [], set[int | None]()
    for (_, before), (start, end) in zip([(0, 0), *copies], copies, strict=False):
        origins = {links.origin_of(word) for word in links.words_in(start, end)}
        if seen and 2 * len(origins - seen) < len(origins):
            surplus.append((before, end))
        seen |= origins
    return surplus


def is_untranslated(prose: str, translation: str, source: str, target: str) -> bool:
    """Names and abbreviations may rightly stay, so only common words count."""
    if not (is_latin(source) or share_script(source, target)):
        letters, kept_letters = (len(script_of(source).findall(text)) for text in (prose, translation))
        return letters > 1 and kept_letters > MOST_COPIED_SHARE * letters
    if NAME_SIGN.search(prose) and len(PLAIN_WORD.findall(prose)) < 2 * LEAST_PLAIN_WORDS:
        return False
    kept = set(NO_LETTERS.split(translation.lower()))
    if len(plain := set(PLAIN_WORD.findall(prose))) >= LEAST_PLAIN_WORDS:
        return len(plain & kept) > MOST_COPIED_SHARE * len(plain)
    words = [word for word in NO_LETTERS.split(prose.lower()) if word.isalpha()]
    return len(words) > 1 and kept.issuperset(words) and bool(COMMON_ENDING.search(prose))
