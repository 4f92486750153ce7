"""Putting entries on shelves, and taking them off."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

import numpy as np
from django.db import transaction

from corpus import fingerprints, postings
from corpus.models import Memory, MemoryEntry, MemoryImport, Shelf
from corpus.models.memory import SLOTS_PER_SHELF
from corpus.postings import Postings
from engine.text.keys import memory_key
from formats.exchange.tmx import Unit

ENTRIES_PER_TRANSACTION = 1024
MOST_POSTINGS = 2 * SLOTS_PER_SHELF * (1 + fingerprints.BANDS)  # They wait in memory until a shelf is full.


def fill(origin: MemoryImport, units: Iterable[Unit]) -> list[Shelf]:
    """Store a stream in short transactions, on new shelves that nobody sees until they are marked ready."""
    shelves = []
    parcels = _parcels(iter(units))
    for first in parcels:
        shelf = Shelf.objects.create(memory_id=origin.memory_id, origin=origin)
        waiting = []
        for parcel in chain([first], parcels):
            waiting.append(_store(shelf, [MemoryEntry(texts=u.texts, changed=u.changed) for u in parcel]))
            has_room = shelf.slots_used + ENTRIES_PER_TRANSACTION <= SLOTS_PER_SHELF
            if not has_room or sum(map(len, waiting)) >= MOST_POSTINGS:
                break
        postings.add(shelf, np.concatenate(waiting))
        shelves.append(shelf)
    return shelves


def _parcels(units: Iterator[Unit]) -> Iterator[list[Unit]]:
    while parcel := list(islice(units, ENTRIES_PER_TRANSACTION)):
        yield parcel


def _store(shelf: Shelf, entries: Sequence[MemoryEntry]) -> Postings:
    for slot, entry in enumerate(entries, shelf.slots_used):
        entry.pk, entry.shelf_id = shelf.pk * SLOTS_PER_SHELF + slot, shelf.pk
    shelf.slots_used += len(entries)
    shelf.size += len(entries)
    shelf.languages = list(dict.fromkeys(chain(shelf.languages, *(entry.texts for entry in entries))))
    with transaction.atomic():
        shelf.save(update_fields=["slots_used", "size", "languages"])
        MemoryEntry.objects.bulk_create(entries)
    return _postings_of(entries)


def _postings_of(entries: Sequence[MemoryEntry]) -> Postings:
    keys_by_slot: dict[str, dict[int, str]] = defaultdict(dict)
    for entry in entries:
        for language, text in entry.source_texts.items():
            keys_by_slot[language][entry.pk % SLOTS_PER_SHELF] = memory_key(text)
    made = []
    for language, by_slot in keys_by_slot.items():
        keys = list(by_slot.values())
        hashes = [fingerprints.exact_hashes(keys, language), fingerprints.band_hashes(keys, language)]
        made.append(postings.make(np.column_stack(hashes), list(by_slot)))
    return np.concatenate(made)


@transaction.atomic
def add_entry(memory: Memory, entry: MemoryEntry) -> None:
    """The caller holds the memory's lock, so that two entries do not each start a shelf."""
    with_room = Shelf.objects.filter(memory=memory, origin=None, slots_used__lt=SLOTS_PER_SHELF)
    shelf = with_room.select_for_update().last() or Shelf.objects.create(memory=memory, is_ready=True)
    postings.add(shelf, _store(shelf, [entry]))


@transaction.atomic
def remove_entry(entry: MemoryEntry) -> None:
    """Its hashes go too, for they would confirm a guess at its text."""
    shelf = Shelf.objects.select_for_update().get(pk=entry.shelf_id)
    postings.remove(shelf, _postings_of([entry]))
    shelf.size -= shelf.entries.filter(pk=entry.pk).delete()[0]
    shelf.save(update_fields=["size"])


def discard(shelves: Iterable[Shelf]) -> None:
    """All go out of use at once. Then each is deleted in its own transaction, so that nobody waits long."""
    ids = [shelf.pk for shelf in shelves]
    Shelf.objects.filter(pk__in=ids).update(is_ready=False)
    for shelf_id in ids:
        Shelf.objects.filter(pk=shelf_id).delete()
