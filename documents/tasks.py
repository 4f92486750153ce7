"""The pipeline's steps as units of a job. Each returns the function that stores its result."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from django.conf import settings

from corpus.guidance import guidance_for
from documents.models import Batch, Document, StoredSegment
from documents.pipeline import conversion, steps
from documents.pipeline.groups import share_out
from engine.languages import LANGUAGES
from engine.text.flags import Flag
from formats.base import Layout, Source
from formats.errors import PasswordRefused
from jobs.kinds import JobFailed, Queue, Store, register
from jobs.models import Job, Unit
from jobs.policy import Priority

# Enough sentences for a batch on each core, and few enough to show progress every second or two.
CHARACTERS_PER_UNIT = 4000 * min(16, os.cpu_count() or 1)
SEGMENTS_PER_TRANSACTION = 2000
SHARE_OF_FILE_STEP = 0.05
# A job's rough length: by its file's size until that is read, and by its text after.
FIXED_SECONDS = 0.3
BYTES_A_SECOND = 50_000
CHARACTERS_A_SECOND = 8000


def new_job(document: Document, password: str, priority: Priority) -> Job:
    seconds = FIXED_SECONDS + document.size / BYTES_A_SECOND
    return Job.objects.create(owner=document.batch.owner, priority=priority, seconds=seconds, secret=password)


def first_units(document: Document) -> list[Unit]:
    job = document.job
    if not document.batch.target:
        return [convert.unit(job, 1)]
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


@register(Queue.DOCUMENTS, stage=1, activity="Converting")
def convert(job_id: int) -> Store:
    with _working_on(job_id) as document:
        source, extension = _source(document), document.batch.format
        document.notes = conversion.convert(source, document.name, extension, document.result_path)
    return lambda: document.save(update_fields=["notes"])


@register(Queue.DOCUMENTS, stage=1, activity="Reading")
def extract(job_id: int) -> Store:
    with _working_on(job_id) as document:
        source = _source(document)
        steps.check_format(source, document.name, _request(document.batch))
        extraction = steps.extract(source, document.name)
    if extraction.readings:
        with conversion.draft_of(document.readings_path) as draft:
            draft.write_text(json.dumps(extraction.readings, separators=(",", ":")), encoding="ascii")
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


@register(Queue.DOCUMENTS, stage=2, activity="Getting the model")
def plan(job_id: int) -> Store:
    with _working_on(job_id) as document:
        segments = list(document.segments.all())
        passages = [segment.passage for segment in segments]
        chosen = steps.plan(passages, _request(document.batch))
    characters = sum(len(passage.segment.text) for passage in passages)
    units = [
        translate.unit(
            document.job,
            group.share * (1 - 2 * SHARE_OF_FILE_STEP),
            chosen.route.models[0],
            segment_ids=[segments[index].pk for index in group.indexes],
        )
        for group in share_out(passages, CHARACTERS_PER_UNIT)
    ]

    def store() -> None:
        Unit.objects.bulk_create(units)
        Job.objects.filter(pk=job_id).update(seconds=FIXED_SECONDS + characters / CHARACTERS_A_SECOND)
        document.source, document.legs = chosen.route.direction.source, chosen.route.to_json()
        document.notes = [*chosen.notes, *document.notes]
        document.save(update_fields=["source", "legs", "notes"])

    return store


@register(Queue.ENGINE, stage=3, activity="Translating", loaded_models=steps.loaded_models)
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


@register(Queue.DOCUMENTS, stage=4, activity="Rebuilding")
def rebuild(job_id: int) -> Store:
    with _working_on(job_id) as document:
        segments = list(document.segments.all())
        readings = json.loads(document.readings_path.read_bytes()) if document.readings_path.exists() else {}
        document.flagged = sum(bool(segment.flags) for segment in segments)
        document.notes += steps.rebuild(
            replace(_source(document), readings=readings),
            document.name,
            [segment.passage for segment in segments],
            [segment.translated for segment in segments],
            _request(document.batch),
            document.result_path,
        )
    return lambda: document.save(update_fields=["notes", "flagged"])
