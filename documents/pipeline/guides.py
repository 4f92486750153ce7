"""Glossaries and memories that are given as files, with no database."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from operator import attrgetter
from pathlib import Path

from engine.languages import LANGUAGES, Direction
from engine.text.glossary import Glossary, Term
from engine.text.guidance import Guidance
from engine.text.keys import memory_key
from formats.errors import DocumentRefused
from formats.exchange import tmx
from formats.exchange.concepts import TARGET, Concept
from formats.exchange.glossaries import read_glossary
from formats.exchange.limits import ExchangeLimits
from formats.exchange.notes import Omissions


@dataclass(frozen=True)
class _Guide:
    path: Path
    languages: Sequence[str]

    def note_nothing_for(self, direction: Direction) -> str:
        names = ", ".join(LANGUAGES[code].name for code in self.languages if code in LANGUAGES)
        return f"{self.path} has nothing for {direction.in_words}, and is not used. It has: {names}."


class Guides:
    """Files are read as they are added, so that a bad one stops the work before it starts.

    Where two files disagree, the one that was added first wins.
    """

    def __init__(self, targets: Collection[str], limits: ExchangeLimits) -> None:
        self._targets, self._limits = targets, limits
        self._glossaries: list[tuple[_Guide, list[Concept]]] = []
        self._memories: list[tuple[_Guide, list[tmx.Unit]]] = []
        self._prepared: dict[Direction, tuple[Guidance, list[str]]] = {}

    def add_glossary(self, path: Path) -> list[str]:
        """Return notes for the user. Columns with no language are taken to be in those of the job."""
        file = read_glossary(path, path.name, self._limits)
        if TARGET in file.languages and len(self._targets) > 1:
            raise DocumentRefused(
                "The file does not say which language its translations are in, and there are several "
                "targets. Add a first row that names the languages, such as “English” and “German”."
            )
        self._glossaries.append((_Guide(path, file.languages), file.concepts))
        return file.notes

    def add_memory(self, path: Path) -> list[str]:
        omissions, languages, useful = Omissions(), set[str](), []
        for unit in tmx.read(path, omissions, self._limits):
            languages.update(unit.texts)
            if not unit.texts.keys().isdisjoint(self._targets):
                useful.append(unit)
        self._memories.append((_Guide(path, sorted(languages)), sorted(useful, key=attrgetter("changed"))))
        return omissions.notes

    def __call__(self, direction: Direction) -> tuple[Guidance, list[str]]:
        """The guidance for a direction, and a note on each file that has no part in it."""
        if direction not in self._prepared:
            notes: list[str] = []
            glossary, known = Glossary(self._terms(direction, notes)), self._translations(direction, notes)
            recall = (lambda keys: {key: known[key] for key in keys if key in known}) if known else None
            self._prepared[direction] = Guidance(glossary, recall), notes
        return self._prepared[direction]

    def _terms(self, direction: Direction, notes: list[str]) -> list[Term]:
        terms = []
        for guide, concepts in self._glossaries:
            pairs = [pair for concept in concepts for pair in concept.assuming(*direction).pairs(*direction)]
            terms += [Term(*pair) for pair in pairs]
            if not pairs:
                notes.append(guide.note_nothing_for(direction))
        return terms

    def _translations(self, direction: Direction, notes: list[str]) -> dict[str, str]:
        source, target = direction
        known: dict[str, str] = {}
        for guide, oldest_first in self._memories:
            serving = (unit.texts for unit in oldest_first if source in unit.texts and target in unit.texts)
            if own := {memory_key(texts[source]): texts[target] for texts in serving}:
                known = own | known
            else:
                notes.append(guide.note_nothing_for(direction))
        return known
