"""What people do with batches."""

import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass

from django.conf import settings
from django.core.files import File
from django.core.files.storage import FileSystemStorage
from django.db import transaction
from zipstream import ZipStream

from documents.models import Batch, Document
from documents.tasks import first_units, new_job
from formats.errors import DocumentRefused
from jobs import control, scheduler
from jobs.models import Job
from jobs.policy import Priority
from jobs.scrub import scrub_deleted_rows

NOT_IN_NAMES = re.compile(r"[/\\\x00-\x1f\x7f]")


@dataclass(frozen=True)
class Upload:
    name: str
    content: File
    password: str = ""


def submit(batch: Batch, uploads: Sequence[Upload], priority: Priority = Priority.NORMAL) -> None:
    """Add files to a new or saved batch, and start on them. A bad file fails later, alone."""
    documents = [
        Document(batch=batch, name=NOT_IN_NAMES.sub("_", upload.name), size=upload.content.size)
        for upload in uploads
    ]
    try:
        for document, upload in zip(documents, uploads, strict=True):
            FileSystemStorage(document.folder).save(document.original_path.name, upload.content)
        with transaction.atomic():
            _save_unless_deleted(batch)
            settings.VERSO_LIMITS.check_batch_files(batch.documents.count() + len(uploads))
            if priority is Priority.URGENT:
                control.spend_urgency(batch.owner, len(uploads))
            for document, upload in zip(documents, uploads, strict=True):
                document.job = new_job(document, upload.password, priority)
                document.save(force_insert=True)
                scheduler.start(document.job, first_units(document))
    except Exception:
        for document in documents:
            shutil.rmtree(document.folder, ignore_errors=True)
        raise


def _save_unless_deleted(batch: Batch) -> None:
    """Its files took time to store, and saving it would bring back a batch that was deleted meanwhile."""
    if batch._state.adding:
        batch.save()
    elif not Batch.objects.select_for_update().filter(pk=batch.pk).exists():
        raise DocumentRefused("The batch has been deleted. Send the files again.")


def delete(batch: Batch) -> None:
    """Stop its jobs, and remove its files and their text."""
    folder = batch.folder
    with transaction.atomic():
        Job.objects.filter(document__batch=batch).delete()
        batch.delete()
        transaction.on_commit(scrub_deleted_rows, robust=True)
    shutil.rmtree(folder, ignore_errors=True)


def archive(batch: Batch) -> ZipStream:
    """The finished results. They are stored, not compressed again, so the size is known at once."""
    stream, taken = ZipStream(sized=True), set[str]()
    for document in batch.documents.filter(job__state=Job.State.DONE):
        # Windows and macOS take names that differ only in case for one file.
        name = document.result_name(lambda name: name.casefold() in taken)
        taken.add(name.casefold())
        stream.add_path(document.result_path, name)
    return stream
