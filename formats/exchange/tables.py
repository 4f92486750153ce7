"""Glossaries as rows and columns, whether from a text file or a workbook."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from formats.errors import DocumentRefused
from formats.exchange.columns import ADD_A_HEADER, SAMPLE_ROWS, Row, find_header, guess_columns
from formats.exchange.concepts import SOURCE, TARGET, Concept, by_language, languages_of, tidy
from formats.exchange.headings import DEPRECATED_WORDS, Column, Role, language_in, says_untranslatable
from formats.exchange.notes import Omissions
from formats.quoting import quoted

YES = {"yes", "y", "x", "true", "1", "ja", "wahr", "oui", "vrai", "sí", "是", "✓", "✔"}
NO = {"no", "n", "false", "0", "-", "nein", "falsch", "non", "faux", "否"}
ONE_LIST = [Column(Role.UNTRANSLATABLE)]
LOOKS_LIKE_A_PAIR = re.compile(r"\S\s*(?:=|->|→|: | [-–—] )\s*\S")
# What people and failed formulas leave where a translation is missing.
BLANK = re.compile(r"[-–—]+|\?+|(?i:n/a|tbd|todo)|#(?:N/A|NV|NAME\?|REF!|VALUE!|DIV/0!)")
REJECTED = DEPRECATED_WORDS | {"rejected", "not approved", "do not use", "abgelehnt"}


def filled_rows(numbered: Iterable[tuple[int, Iterable[str]]]) -> Iterator[Row]:
    for number, cells in numbered:
        tidied = [cell and tidy(cell) for cell in cells]
        while tidied and not tidied[-1]:
            tidied.pop()
        if tidied:
            yield Row(number, tidied)


@dataclass
class Table:
    columns: list[Column]
    header: Row | None
    rows: Iterator[Row]  # those below the header
    notes: list[str]

    def concepts(self, omissions: Omissions, sheet: str = "") -> Iterator[Concept]:
        for row in self.rows:
            if self.header and row.cells == self.header.cells:  # as when files are joined
                continue
            place = f"row {row.number}{f' of the sheet “{sheet}”' * bool(sheet)}"
            if (concept := self._concept(row, place, omissions)).is_usable:
                yield concept
            else:
                omissions.add_lone_entry(place)

    def _concept(self, row: Row, place: str, omissions: Omissions) -> Concept:
        cells: dict[Role, list[tuple[str, str]]] = {role: [] for role in Role}
        for column, cell in zip(self.columns, row.cells, strict=False):
            if cell:
                cells[column.role].append((column.language, cell))
        note = "; ".join(cell for _, cell in cells[Role.NOTE])
        terms, deprecated = cells[Role.TERM], cells[Role.DEPRECATED]
        mark = next((cell for _, cell in cells[Role.UNTRANSLATABLE]), "")
        if name := self._untranslatable([term for _, term in terms], mark, place):
            return Concept(untranslatable=name, note=note)
        if any(status.casefold() in REJECTED for _, status in cells[Role.STATUS]):
            return Concept()
        for side, label in cells[Role.LANGUAGE]:
            if not (language := language_in(label)):
                omissions.unknown_languages.add(label)
                return Concept()
            terms = [(language if other == side else other, term) for other, term in terms]
        return Concept(by_language(_without_blanks(terms)), by_language(deprecated), note=note)

    def _untranslatable(self, terms: list[str], mark: str, place: str) -> str:
        """Its column holds either the text itself or a mark against the row's term."""
        if not terms:
            is_mark = mark.casefold() in YES | NO and any(each.role is Role.TERM for each in self.columns)
            return "" if is_mark else mark
        if not mark:
            return terms[0] if any(map(says_untranslatable, terms[1:])) else ""
        if mark.casefold() in NO:
            return ""
        if mark.casefold() in YES or mark in terms or says_untranslatable(mark):
            return terms[0]
        raise DocumentRefused(
            f"The column “Do not translate” has {quoted([mark])} at {place}. Write yes or no."
        )


def _without_blanks(terms: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """A row may start with such a mark to say how it is translated: "TBD, offen"."""
    return terms[:1] + [(language, term) for language, term in terms[1:] if not BLANK.fullmatch(term)]


def open_table(rows: Iterator[Row]) -> Table | None:
    """None if it is empty."""
    sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        return None
    if header := find_header(sample):
        row, notes = sample[header.index], []
        if titles := [title.filled[0] for title in sample[: header.index] if len(title.filled) > 1]:
            notes.append(f"The rows above the header in row {row.number} are left out: {quoted(titles)}.")
        unread = [
            cell or f"column {index + 1}"
            for index, (cell, column) in enumerate(zip(row.cells, header.columns, strict=True))
            if column.role is Role.UNKNOWN and any(other.cell(index) for other in sample[header.index + 1 :])
        ]
        if unread:
            notes.append(f"Columns that name no language that Verso knows are left out: {quoted(unread)}.")
        if header.columns == ONE_LIST and not says_untranslatable(row.cells[0]):
            notes += _note_guess(header.columns, sample)
        return Table(header.columns, row, chain(sample[header.index + 1 :], rows), notes)
    columns = guess_columns(sample)
    return Table(columns, None, chain(sample, rows), _note_guess(columns, sample))


def _note_guess(columns: list[Column], sample: list[Row]) -> list[str]:
    if Column(Role.UNTRANSLATABLE) in columns:
        if 2 * sum(bool(LOOKS_LIKE_A_PAIR.search(row.cells[-1])) for row in sample) > len(sample):
            raise DocumentRefused(
                "Terms and their translations seem to share one column. "
                f"Part them with tabs, commas or semicolons. {ADD_A_HEADER}"
            )
        return ["It has one column, so it is taken as a list of terms that are not to be translated."]
    if Column(Role.NOTE) in columns and Column(Role.LANGUAGE, SOURCE) not in columns:
        return [f"The columns after the {SOURCE} and the {TARGET} are taken as notes. {ADD_A_HEADER}"]
    return []


def to_rows(concepts: Sequence[Concept]) -> Iterator[list[str]]:
    """A header and a row for each entry. A language has as many columns as an entry has terms in it."""
    languages = languages_of(concepts)
    term_slots = _slots(languages, [concept.terms for concept in concepts], at_least=1)
    deprecated_slots = _slots(languages, [concept.deprecated for concept in concepts], at_least=0)
    yield [
        *(language for language, _ in term_slots),
        *(f"{language} (deprecated)" for language, _ in deprecated_slots),
        "Do not translate",
        "Note",
    ]
    for concept in concepts:
        terms, mark = concept.terms, "no"
        if concept.untranslatable and languages:
            terms, mark = {languages[0]: [concept.untranslatable]}, "yes"
        yield [
            *(_term_at(terms, *slot) for slot in term_slots),
            *(_term_at(concept.deprecated, *slot) for slot in deprecated_slots),
            mark if languages else concept.untranslatable,
            concept.note,
        ]


def _slots(
    languages: list[str], all_terms: list[dict[str, list[str]]], at_least: int
) -> list[tuple[str, int]]:
    return [
        (language, index)
        for language in languages
        for index in range(max(at_least, *(len(terms.get(language, ())) for terms in all_terms)))
    ]


def _term_at(terms: dict[str, list[str]], language: str, index: int) -> str:
    synonyms = terms.get(language, ())
    return synonyms[index] if index < len(synonyms) else ""
