"""Finding a text, or texts like it, in a set of memories."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Self

import numpy as np
from django.db.models import QuerySet
from rapidfuzz import fuzz

from accounts.models import User
from corpus import fingerprints, postings
from corpus.models import Memory, MemoryEntry, Shelf
from engine.languages import Direction
from engine.text.keys import memory_key

LOWEST_SCORE = 75
CANDIDATES = 300
KEYS_AT_ONCE = 200
ENTRIES_AT_ONCE = 900


@dataclass(frozen=True)
class Match:
    entry: MemoryEntry
    score: float  # rapidfuzz's ratio, from 0 to 100

    @property
    def percent(self) -> int:
        """Rounded down, so that only an exact match shows 100."""
        return int(self.score)


class Lookup:
    """It holds no text, and asks the database each time."""

    def __init__(self, memories: QuerySet[Memory], source: str, target: str | None = None) -> None:
        """With no target, any other language will do."""
        self._source, self._target = source, target
        shelves = Shelf.objects.filter(memory__in=memories, is_ready=True).values_list(
            "id", "languages", "memory__holds_corrections", "memory__is_shared"
        )
        self._standing = {
            shelf_id: (holds_corrections, not is_shared)
            for shelf_id, languages, holds_corrections, is_shared in shelves
            if self._has_languages(languages)
        }

    @classmethod
    def for_user(cls, user: User, direction: Direction) -> Self:
        return cls(Memory.objects.used_by(user), *direction)

    @property
    def is_empty(self) -> bool:
        return not self._standing

    def recall(self, keys: Sequence[str]) -> dict[str, str]:
        """The best translation of each text that is known. Texts are as `memory_key` gives them."""
        ranked = sorted(self.exact_entries(keys), key=lambda found: self._precedence(found[1]))
        return {key: entry.texts[self._target] for key, entry in ranked}  # The last, and best, stays.

    def exact_entries(self, keys: Sequence[str]) -> Iterator[tuple[str, MemoryEntry]]:
        distinct = list(set(keys))
        for start in range(0, len(distinct), KEYS_AT_ONCE):
            wanted = distinct[start : start + KEYS_AT_ONCE]
            found = postings.find(list(self._standing), fingerprints.exact_hashes(wanted, self._source))
            yield from ((key, entry) for key, entry in self._entries(np.concatenate(found)) if key in wanted)

    def near_matches(self, text: str, limit: int = 5) -> list[Match]:
        """The best first. Of entries with the same texts, only the first in precedence is offered."""
        key = memory_key(text)
        scored = ((entry, fuzz.ratio(key, other)) for other, entry in self._entries(self._candidates(key)))
        matches = [Match(entry, score) for entry, score in scored if score >= LOWEST_SCORE]
        matches.sort(key=lambda match: (match.score, self._precedence(match.entry)), reverse=True)
        distinct: dict[frozenset[tuple[str, str]], Match] = {}
        for match in matches:
            distinct.setdefault(frozenset(match.entry.texts.items()), match)
        return list(distinct.values())[:limit]

    def _candidates(self, key: str) -> postings.EntryIds:
        """Each hash is a vote for the entries that have it. One that few entries have counts for more."""
        hashes = np.append(
            fingerprints.band_hashes([key], self._source), fingerprints.exact_hashes([key], self._source)
        )
        found = postings.find(list(self._standing), hashes)
        weights = np.concatenate([np.full(len(ids), 1 / np.log2(len(ids) + 2)) for ids in found])
        ids, places = np.unique(np.concatenate(found), return_inverse=True)
        return ids[np.argsort(np.bincount(places, weights), kind="stable")[-CANDIDATES:]]

    def _entries(self, ids: postings.EntryIds) -> Iterator[tuple[str, MemoryEntry]]:
        """Those that serve the direction, each with the key of its source text."""
        for start in range(0, len(ids), ENTRIES_AT_ONCE):
            for entry in MemoryEntry.objects.filter(pk__in=ids[start : start + ENTRIES_AT_ONCE].tolist()):
                if self._source in entry.source_texts and self._has_languages(entry.texts):
                    yield memory_key(entry.texts[self._source]), entry

    def _has_languages(self, languages: Collection[str]) -> bool:
        return self._source in languages and (self._target is None or self._target in languages)

    def _precedence(self, entry: MemoryEntry) -> tuple[bool, bool, datetime, int]:
        """Corrections outrank imports, personal memories outrank shared ones, and newer outranks older."""
        return (*self._standing[entry.shelf_id], entry.changed, entry.pk)
