"""What a glossary holds, whatever file it came from."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Self

# In place of a language, in a file that does not say which it has.
SOURCE, TARGET = "source", "target"
LONGEST_TERM = 500
UNSTORABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")  # in XML or PostgreSQL
INVISIBLE = re.compile("[\u00ad\u200b\ufeff]")
PLAIN_SPACES = re.compile(r"[ \t\r\n]+")

Terms = dict[str, list[str]]  # by language


def tidy(text: str) -> str:
    """One line, without stray spaces. A no-break space between words is meant, and stays."""
    visible = INVISIBLE.sub("", UNSTORABLE.sub(" ", text))
    return PLAIN_SPACES.sub(" ", unicodedata.normalize("NFC", visible)).strip()


def by_language(pairs: Iterable[tuple[str, str]]) -> Terms:
    terms: Terms = {}
    for language, term in pairs:
        if term and term not in terms.setdefault(language, []):
            terms[language].append(term)
    return terms


def flattened(terms: Terms) -> Iterator[tuple[str, str]]:
    return ((language, term) for language, synonyms in terms.items() for term in synonyms)


@dataclass(frozen=True, slots=True)
class Concept:
    """One entry: a thing and its names in several languages, or a text that is never translated."""

    terms: Terms = field(default_factory=dict)  # the preferred term first
    deprecated: Terms = field(default_factory=dict)  # recognised in a source, but never written
    untranslatable: str = ""  # from any language into any other
    note: str = ""

    @property
    def languages(self) -> list[str]:
        return list(self.terms | self.deprecated)

    @property
    def all_terms(self) -> list[str]:
        if self.untranslatable:
            return [self.untranslatable]
        return [term for _, term in chain(flattened(self.terms), flattened(self.deprecated))]

    @property
    def is_usable(self) -> bool:
        return bool(self.untranslatable or (self.terms and len(self.languages) > 1))

    def pairs(self, source: str, target: str) -> list[tuple[str, str]]:
        """Each term that may be met in the source language, with what to write for it."""
        if self.untranslatable:
            return [(self.untranslatable, self.untranslatable)]
        if target not in self.terms:
            return []
        met = chain(self.terms.get(source, ()), self.deprecated.get(source, ()))
        return [(term, self.terms[target][0]) for term in met]

    def assuming(self, source: str, target: str) -> Self:
        """With these languages where the file named none."""
        if not {SOURCE, TARGET}.intersection(self.languages):
            return self
        # A source column beside a column of the source language is in some other language.
        names = {SOURCE: source, TARGET: target}
        names = {role: language for role, language in names.items() if language not in self.terms}

        def named(terms: Terms) -> Terms:
            renamed = ((names.get(language, language), term) for language, term in flattened(terms))
            return by_language(pair for pair in renamed if pair[0] not in (SOURCE, TARGET))

        return replace(self, terms=named(self.terms), deprecated=named(self.deprecated))


@dataclass(frozen=True)
class GlossaryFile:
    concepts: list[Concept]
    notes: list[str] = field(default_factory=list)  # for the user, on what was assumed or left out

    @property
    def languages(self) -> list[str]:
        return languages_of(self.concepts)


def languages_of(concepts: Iterable[Concept]) -> list[str]:
    return list(dict.fromkeys(language for concept in concepts for language in concept.languages))
