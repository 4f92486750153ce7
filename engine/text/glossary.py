"""Finding a glossary's terms in a sentence, and their translations in the output."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import regex
from icu4py.breakers import WordBreaker

from engine.text.keys import VARIANTS, memory_key
from engine.text.styled import OBJECT
from engine.text.words import LETTER, UNSPACED, WORD

# Endings that a term's last word may take in the source, each with the letters that it replaces.
ENDINGS = {
    "en": (("s", ""), ("es", ""), ("ies", "y")),
    "de": (("e", ""), ("n", ""), ("s", ""), ("en", ""), ("es", ""), ("er", ""), ("ern", ""), ("nen", "")),
    "nl": (("s", ""), ("n", ""), ("en", "")),
    "fr": (("s", ""), ("x", ""), ("aux", "al")),
    "es": (("s", ""), ("es", ""), ("ones", "ón")),
    "pt": (("s", ""), ("es", ""), ("ões", "ão")),
    "it": (("i", "o"), ("i", "e"), ("e", "a")),
    "ko": tuple((particle, "") for particle in "은 는 이 가 을 를 의 에 와 과 도 로 으로 에서".split()),  # noqa: SIM905
    "ru": tuple(
        (ending, own)
        for ending in ["а", "я", "у", "ю", "е", "и", "ы", "ом", "ем", "ой", "ов", "ам", "ами", "ах"]
        for own in ("", "а", "я", "о", "ь")
    ),
}
# In these, a case ending takes the place of a word's last vowel.
CHANGING_VOWELS = {"cs", "el", "it", "pl", "ro", "ru", "uk"}
LAST_VOWELS = regex.compile(r"(?<=\w{3})(?:[aeiouyáéíýăаеиоыьюяйіїєαηοάήό]{1,2}ς?)\Z")
# Elsewhere a term must begin a word: "valid" is not in "invalid".
JOINS_WORDS = {"ar", "de", "fa", "he", "ja", "ko", "nl", "sv", "th", "zh", "zh-Hant"}
NO_PLURALS = {"news", "means", "goods", "does"}
TITLED = regex.compile(r"\b\p{Lu}\p{Ll}+\b")
MOST_DOUBTFUL_LENGTH = 2
LEAST_STEM = 3
LEAST_COMPOUND_PART = 4
JOINTS = (OBJECT, "-", "‐", "‑")  # These match a space.


@dataclass(frozen=True)
class Term:
    source: str
    target: str  # the same as the source if it is not to be translated

    @property
    def minds_case(self) -> bool:
        """IT is not it, and the name Word is not a word. People capitalise other entries as they please."""
        inner_capital = regex.search(r"\p{L}\p{Lu}", self.source)
        is_shouted = self.source.isupper() and self.target.isupper() and len(self.source) > 5
        return self.source == self.target != self.source.lower() or (bool(inner_capital) and not is_shouted)


class Occurrence(NamedTuple):
    start: int
    end: int
    term: Term
    is_inflected: bool


class Glossary:
    def __init__(self, terms: Iterable[Term] = ()) -> None:
        """Of two terms with one source, the first wins."""
        self._terms: dict[tuple[str, ...], list[Term]] = defaultdict(list)
        self._beginnings: set[tuple[str, ...]] = set()
        for term in terms:
            term = Term(memory_key(term.source), " ".join(term.target.split()))
            if (key := tuple(_fold(word[0]) for word in _words(term.source))) and term.target:
                self._terms[key].append(term)
                self._beginnings.update(key[:length] for length in range(1, len(key)))

    def find(self, text: str, language: str) -> Iterator[Occurrence]:
        """From the left, the longest term at each place."""
        words = _words(text) if self._terms else []
        folded, index, is_shouted = [_fold(word[0]) for word in words], 0, _is_shouted(text)
        while index < len(words):
            found, length = None, 1
            for last in range(index, len(words)):
                before, start, end = tuple(folded[index:last]), words[index].start(), words[last].end()
                for form in _base_forms(folded[last], language):
                    if term := _best(self._terms.get((*before, form), []), text[start:end], is_shouted):
                        if not _cuts_a_word(text, start, end, language):
                            found = Occurrence(start, end, term, form != folded[last] and language != "ko")
                            length = last + 1 - index
                        break
                if (*before, folded[last]) not in self._beginnings:
                    break
            if found:
                yield found
            index += length


def in_fitting_case(found: Occurrence, text: str, language: str) -> str:
    """The term's translation. An entry's capital is dropped if it is only the habit of a list."""
    source, target = found.term.source, found.term.target
    if _is_shouted(text) and not source.isupper():
        return target.upper()
    is_habit = source[0].isupper() and text[found.start].islower() and language != "de"
    return TITLED.sub(lambda word: word[0].lower(), target) if is_habit else target


def _is_shouted(text: str) -> bool:
    return all(letter.isupper() for letter in text if letter.isalpha())


def _cuts_a_word(text: str, start: int, end: int, language: str) -> bool:
    """轴 is no term in 轴承. A longer term is surer than the dictionary that finds the words."""
    if end - start > MOST_DOUBTFUL_LENGTH or not regex.match(f"[{UNSPACED}]", text[start]):
        return False
    return not {start, end} <= _word_edges(text, language)


def _word_edges(text: str, language: str) -> set[int]:
    words = WordBreaker(text.encode(errors="replace").decode(), language)
    return {0, *accumulate(map(len, words))}


def _words(text: str) -> list[regex.Match[str]]:
    return [word for word in WORD.finditer(text) if word[0] not in JOINTS]


def _fold(word: str) -> str:
    return word.translate(VARIANTS).casefold()


def _base_forms(word: str, language: str) -> Iterator[str]:
    yield word
    for ending, own in () if word in NO_PLURALS else ENDINGS.get(language, ()):
        if word.endswith(ending) and len(word) - len(ending) >= LEAST_STEM - (language == "ko"):
            yield word.removesuffix(ending) + own


def _best(terms: list[Term], written: str, is_shouted: bool) -> Term | None:
    """The term that is written just so, or else the first whose case does not matter."""
    if not terms:
        return None
    letters = "".join(filter(str.isalnum, written))
    exact = (
        term
        for term in terms
        if letters.startswith("".join(filter(str.isalnum, term.source))) and term.minds_case
    )
    return next(exact, None) or next((term for term in terms if is_shouted or not term.minds_case), None)


def find_rendering(term: str, translation: str, language: str) -> Iterator[tuple[int, int, bool]]:
    """Where the translation has a term, perhaps inflected or in a compound, and whether its case is right."""
    words = term.translate(VARIANTS).split()
    stems = [LAST_VOWELS.sub("", word) if language in CHANGING_VOWELS else word for word in words]
    pattern = rf"{LETTER}{{0,3}}[\s-]".join(regex.escape(stem).replace("'", "['’]") for stem in stems)
    if language == "en" and term.endswith("y"):
        pattern = pattern[:-1] + "(?:y|ies)"
    is_short = len(term) < LEAST_COMPOUND_PART and term.isascii()
    if is_short or language not in JOINS_WORDS:
        pattern = rf"(?<!{LETTER}){pattern}" + f"(?!{LETTER}{{2}})" * is_short
    for found in regex.finditer(rf"(?V1i){pattern}", translation):
        is_inner = (
            translation[: found.start()][-1:].isalpha() and term[0].isupper() and language in JOINS_WORDS
        )
        lacks_capitals = found[0] != term and found[0].lower() == term.lower() and not term.islower()
        yield *found.span(), is_inner or found[0].isupper() or not lacks_capitals
