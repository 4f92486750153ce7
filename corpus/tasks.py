"""Importing a TMX file, as a unit of a job."""

import hashlib

from django.conf import settings
from django.db import transaction

from corpus import shelves
from corpus.models import MemoryImport, Shelf
from formats.errors import DocumentRefused
from formats.exchange import tmx
from formats.exchange.notes import Omissions
from jobs.kinds import JobFailed, Queue, Store, register
from jobs.scrub import scrub_deleted_rows


@register(Queue.DOCUMENTS, stage=1, activity="Importing")
def import_memory(job_id: int) -> Store:
    origin = MemoryImport.objects.select_related("memory").get(job_id=job_id)
    shelves.discard(origin.shelves.all())  # of an attempt that was killed
    omissions = Omissions()
    try:
        filled = shelves.fill(origin, tmx.read(origin.path, omissions, settings.VERSO_EXCHANGE_LIMITS))
    except DocumentRefused as error:
        clear_away(origin)
        raise JobFailed(error) from error
    except Exception:
        shelves.discard(origin.shelves.all())  # The file stays, for the next attempt.
        raise
    with origin.path.open("rb") as file:
        origin.digest, origin.notes = hashlib.file_digest(file, "sha256").hexdigest(), omissions.notes

    def store() -> None:
        # A file that is imported again takes the place of its earlier import.
        twins = list(MemoryImport.objects.filter(memory=origin.memory, digest=origin.digest))
        Shelf.objects.filter(origin__in=twins).update(is_ready=False)
        Shelf.objects.filter(pk__in=[shelf.pk for shelf in filled]).update(is_ready=True)
        origin.save(update_fields=["digest", "notes"])
        transaction.on_commit(lambda: _finish(origin, twins), robust=True)

    return store


def _finish(origin: MemoryImport, twins: list[MemoryImport]) -> None:
    for twin in twins:
        shelves.discard(twin.shelves.all())
        twin.job.delete()
    clear_away(origin)


def clear_away(origin: MemoryImport) -> None:
    """Remove the uploaded file, and whatever was stored from it but is not in use."""
    origin.path.unlink(missing_ok=True)
    if unused := list(origin.shelves.filter(is_ready=False)):
        shelves.discard(unused)
        transaction.on_commit(scrub_deleted_rows, robust=True)
