"""The pipeline's steps as units of a job. Each returns the function that stores its result."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import batched

from django.conf import settings

from corpus.guidance import guidance_for
from documents.models import Batch, Document, StoredSegment
from documents.pipeline import conversion, steps
from documents.pipeline.groups import share_out
from documents.readings import keep_readings, kept_readings
from engine.languages import LANGUAGES
from engine.text.flags import Flag
from formats.base import Layout, Source
from formats.errors import LongScan, PasswordRefused
from jobs.kinds import JobFailed, Kind, Queue, Store, register
from jobs.models import Job, Unit
from jobs.policy import Priority

# Enough sentences for a batch on each core, and few enough to show progress every second or two.
CHARACTERS_PER_UNIT = 4000 * min(16, os.cpu_count() or 1)
SEGMENTS_PER_TRANSACTION = 2000
SCANS_PER_UNIT = max(4, os.cpu_count() or 1)
MOST_SCAN_UNITS = 200  # Each opens the whole file.
SHARE_OF_FILE_STEP = 0.05
SHARE_OF_OCR = 0.6
# A job's rough length: by its file's size until that is read, and by its text after.
FIXED_SECONDS = 0.3
BYTES_A_SECOND = 50_000
CHARACTERS_A_SECOND = 8000
SECONDS_FOR_A_SCAN = 1.5


def new_job(document: Document, password: str, priority: Priority) -> Job:
    seconds = FIXED_SECONDS + document.size / BYTES_A_SECOND
    return Job.objects.create(owner=document.batch.owner, priority=priority, seconds=seconds, secret=password)


def first_units(document: Document) -> list[Unit]:
    job = document.job
    if not document.batch.target:
        return [convert.unit(job, 0)]
    return [
        extract.unit(job, SHARE_OF_FILE_STEP),
        plan.unit(job, 0),
        rebuild.unit(job, SHARE_OF_FILE_STEP),
    ]


@contextmanager
def _working_on(job_id: int) -> Iterator[Document]:
    try:
        yield Document.objects.select_related("batch__owner", "job").get(job_id=job_id)
    except conversion.REFUSALS as error:
        raise JobFailed(error, needs_secret=isinstance(error, PasswordRefused)) from error


def _source(document: Document) -> Source:
    batch, password = document.batch, document.job.secret
    return Source(
        document.original_path, password, settings.VERSO_LIMITS, batch.pages, batch.source, batch.pictures
    )


def _request(batch: Batch) -> steps.Request:
    source, target = LANGUAGES.get(batch.source), LANGUAGES[batch.target]
    return steps.Request(target, source, settings.VERSO_MODEL, Layout(batch.layout), batch.format)


def _source_to_open(document: Document, is_read: bool) -> Source:
    if is_read:
        return replace(_source(document), readings=kept_readings(document))
    return replace(_source(document), scans_at_once=SCANS_PER_UNIT)


def _read_first(job: Job, pages: list[int], then: Kind) -> Store:
    """Cut a long scan's OCR into units, so that other jobs get turns, and take the step again after them."""
    size = max(SCANS_PER_UNIT, len(pages) // MOST_SCAN_UNITS)
    units = [
        read.unit(job, SHARE_OF_OCR * len(part) / len(pages), pages=",".join(str(page + 1) for page in part))
        for part in batched(pages, size, strict=False)
    ]

    def store() -> None:
        Unit.objects.bulk_create([*units, then.unit(job, 0, is_read=True)])
        Job.objects.filter(pk=job.pk).update(seconds=len(pages) * SECONDS_FOR_A_SCAN / SHARE_OF_OCR)

    return store


@register(Queue.DOCUMENTS, stage=1, activity="Recognising text")
def read(job_id: int, pages: str) -> Store:
    with _working_on(job_id) as document:
        keep_readings(document, conversion.read_scans(replace(_source(document), pages=pages)))
    return lambda: None


@register(Queue.DOCUMENTS, stage=2, activity="Converting")
def convert(job_id: int, is_read: bool = False) -> Store:
    with _working_on(job_id) as document:
        source, extension = _source_to_open(document, is_read), document.batch.format
        try:
            document.notes = conversion.convert(source, document.name, extension, document.result_path)
        except LongScan as scan:
            return _read_first(document.job, scan.pages, then=convert)
    return lambda: document.save(update_fields=["notes"])


@register(Queue.DOCUMENTS, stage=2, activity="Reading")
def extract(job_id: int, is_read: bool = False) -> Store:
    with _working_on(job_id) as document:
        source = _source_to_open(document, is_read)
        steps.check_format(source, document.name, _request(document.batch))
        try:
            extraction = steps.extract(source, document.name)
        except LongScan as scan:
            return _read_first(document.job, scan.pages, then=extract)
    keep_readings(
        document, {page: one for page, one in extraction.readings.items() if page not in source.readings}
    )
    # In short transactions, so that a long file locks nobody out. Another attempt stores the same rows.
    for start in range(0, len(extraction.passages), SEGMENTS_PER_TRANSACTION):
        segments = [
            StoredSegment(
                document=document,
                position=index,
                place=passage.place,
                source=passage.segment.to_json(),
                doubtful=passage.doubtful,
            )
            for index, passage in enumerate(
                extraction.passages[start : start + SEGMENTS_PER_TRANSACTION], start
            )
        ]
        StoredSegment.objects.bulk_create(segments, ignore_conflicts=True)
    document.notes = extraction.notes
    return lambda: document.save(update_fields=["notes"])


@register(Queue.DOCUMENTS, stage=3, activity="Getting the model")
def plan(job_id: int) -> Store:
    with _working_on(job_id) as document:
        segments = list(document.segments.all())
        passages = [segment.passage for segment in segments]
        chosen = steps.plan(passages, _request(document.batch))
    share = 1 - document.job.progress - SHARE_OF_FILE_STEP
    seconds = (
        FIXED_SECONDS + sum(len(passage.segment.text) for passage in passages) / CHARACTERS_A_SECOND / share
    )
    units = [
        translate.unit(
            document.job,
            group.share * share,
            chosen.route.models[0],
            segment_ids=[segments[index].pk for index in group.indexes],
        )
        for group in share_out(passages, CHARACTERS_PER_UNIT)
    ]

    def store() -> None:
        Unit.objects.bulk_create(units)
        Job.objects.filter(pk=job_id).update(seconds=seconds)
        document.source, document.legs = chosen.route.direction.source, chosen.route.to_json()
        document.notes = [*chosen.notes, *document.notes]
        document.save(update_fields=["source", "legs", "notes"])

    return store


@register(Queue.ENGINE, stage=4, activity="Translating", loaded_models=steps.loaded_models)
def translate(job_id: int, segment_ids: list[int]) -> Store:
    with _working_on(job_id) as document:
        segments = list(StoredSegment.objects.in_bulk(segment_ids).values())
        guidance = guidance_for(document.batch.owner, document.route.direction)
        results = steps.translate([segment.passage.segment for segment in segments], document.route, guidance)
    for segment, result in zip(segments, results, strict=True):
        segment.translation = result.segment.to_json()
        segment.flags = [*result.flags, *([Flag.DOUBTFUL] if segment.doubtful else [])]
        segment.confidence = result.confidence

    def store() -> None:
        # An upsert, which is many times faster than bulk_update.
        StoredSegment.objects.bulk_create(
            segments,
            update_conflicts=True,
            unique_fields=["id"],
            update_fields=["translation", "flags", "confidence"],
        )

    return store


@register(Queue.DOCUMENTS, stage=5, activity="Rebuilding")
def rebuild(job_id: int) -> Store:
    with _working_on(job_id) as document:
        segments = list(document.segments.all())
        document.flagged = sum(bool(segment.flags) for segment in segments)
        document.notes += steps.rebuild(
            _source_to_open(document, is_read=True),
            document.name,
            [segment.passage for segment in segments],
            [segment.translated for segment in segments],
            _request(document.batch),
            document.result_path,
        )
    return lambda: document.save(update_fields=["notes", "flagged"])
