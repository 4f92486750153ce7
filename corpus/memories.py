"""What people do with memories."""

import json
import shutil
from collections.abc import Iterator

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage
from django.db import transaction
from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast

from corpus import shelves
from corpus.errors import Refused
from corpus.lookup import Lookup, Match
from corpus.models import Memory, MemoryEntry, MemoryImport
from corpus.tasks import import_memory
from formats.exchange import tmx
from formats.exchange.concepts import tidy
from jobs import scheduler
from jobs.models import Job
from jobs.scrub import scrub_deleted_rows

ENTRIES_PER_QUERY = 2000
NEAR_MATCHES = 10
IMPORTED_BYTES_A_SECOND = 2_500_000


def start_import(memory: Memory, name: str, content: File) -> MemoryImport:
    """Add a TMX file to a new or saved memory. A worker reads it, and its entries appear all at once."""
    if memory.holds_corrections:
        raise Refused("This memory holds only your corrections. Import the file as a new memory.")
    origin = MemoryImport(memory=memory, name=tidy(name))
    try:
        FileSystemStorage(memory.folder).save(origin.path.name, content)
        tmx.check_start(origin.path, settings.VERSO_EXCHANGE_LIMITS)
        with transaction.atomic():
            if memory._state.adding:
                memory.save()
            origin.job = Job.objects.create(
                owner=memory.owner, seconds=content.size / IMPORTED_BYTES_A_SECOND
            )
            origin.save(force_insert=True)
            scheduler.start(origin.job, [import_memory.unit(origin.job, 1)])
    except Exception:
        origin.path.unlink(missing_ok=True)
        if memory._state.adding:
            shutil.rmtree(memory.folder, ignore_errors=True)
        raise
    return origin


def remove_import(origin: MemoryImport) -> None:
    """Stop it if it is running, and take its entries out of the memory."""
    origin.job.units.all().delete()
    shelves.discard(origin.shelves.all())
    origin.path.unlink(missing_ok=True)
    origin.job.delete()
    transaction.on_commit(scrub_deleted_rows, robust=True)


def remove_entry(entry: MemoryEntry) -> None:
    shelves.remove_entry(entry)
    transaction.on_commit(scrub_deleted_rows, robust=True)


def delete(memory: Memory) -> None:
    """The memory itself goes last, so that a deletion that is interrupted can be repeated."""
    folder = memory.folder
    shelves.discard(memory.shelves.all())
    with transaction.atomic():
        Job.objects.filter(memoryimport__memory=memory).delete()
        memory.delete()
        transaction.on_commit(scrub_deleted_rows, robust=True)
    shutil.rmtree(folder, ignore_errors=True)


def entries(memory: Memory, containing: str = "") -> QuerySet[MemoryEntry]:
    """The latest first."""
    found = MemoryEntry.objects.filter(shelf__in=memory.ready_shelves).order_by("-shelf_id", "-id")
    if not containing:
        return found
    # SQLite ignores case only in ASCII. Searching the JSON as text is far faster than parsing each row.
    spellings = (
        {containing, containing.lower(), containing.capitalize()}
        if not containing.isascii()
        else {containing}
    )
    anywhere, in_a_text = Q(), Q()
    for spelling in spellings:
        anywhere |= Q(as_text__icontains=json.dumps(spelling, ensure_ascii=False)[1:-1])
        for language in memory.languages:
            in_a_text |= Q(**{f"texts__{language}__icontains": spelling})
    return found.alias(as_text=Cast("texts", TextField())).filter(anywhere).filter(in_a_text)


def near_matches(memory: Memory, text: str) -> list[Match]:
    """The text may be in any of the memory's languages."""
    only = Memory.objects.filter(pk=memory.pk)
    found = [
        match for code in memory.languages for match in Lookup(only, code).near_matches(text, NEAR_MATCHES)
    ]
    best: dict[int, Match] = {}
    for match in sorted(found, key=lambda match: -match.score):
        best.setdefault(match.entry.pk, match)
    return list(best.values())[:NEAR_MATCHES]


def export(memory: Memory) -> Iterator[bytes]:
    return tmx.write(_units(memory))


def _units(memory: Memory) -> Iterator[tmx.Unit]:
    """In short queries, for a slow download would else keep SQLite's log from being emptied."""
    for shelf in memory.ready_shelves:
        rows, last = shelf.entries.order_by("id").values_list("id", "texts", "changed"), -1
        while part := list(rows.filter(pk__gt=last)[:ENTRIES_PER_QUERY]):
            yield from (tmx.Unit(texts, changed) for _, texts, changed in part)
            last = part[-1][0]
