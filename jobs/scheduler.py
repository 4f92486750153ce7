"""The life of a unit: made ready, claimed under a lease, and finished or failed."""

from collections.abc import Iterable
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.db.models.functions import Now

from jobs.kinds import KINDS, Store
from jobs.models import Job, Unit
from jobs.scrub import scrub_deleted_rows
from jobs.wake import wake

MAX_ATTEMPTS = 3
GAVE_UP = (
    f"Verso failed on this file {MAX_ATTEMPTS} times. It may be damaged, "
    "or too large for the server's memory. An administrator can find the cause in the log."
)


@transaction.atomic
def start(job: Job, units: Iterable[Unit]) -> None:
    Unit.objects.bulk_create(units)
    _advance(job)


@transaction.atomic
def claim(queue: str) -> Unit | None:
    """Lease the next unit of the oldest job. A unit whose lease ran out is claimed like any other."""
    line = Unit.objects.claimable().filter(queue=queue).order_by("job_id", "id")
    while unit := line.select_for_update(skip_locked=True).first():
        if unit.attempts >= MAX_ATTEMPTS:
            fail(unit, GAVE_UP)
            continue
        unit.attempts += 1
        unit.save(update_fields=["attempts"])
        renew(unit)
        Job.objects.filter(pk=unit.job_id).update(activity=KINDS[unit.kind].activity)
        return unit
    return None


def renew(unit: Unit) -> None:
    _held(unit).update(available_at=Now() + timedelta(seconds=settings.VERSO_LEASE_SECONDS))


def release(unit: Unit) -> bool:
    """Let the unit be tried again at once. False if it is no longer ours."""
    return bool(_held(unit).update(available_at=Now()))


@transaction.atomic
def finish(unit: Unit, store: Store) -> None:
    """Store the result, unless the unit has passed to another worker or its job is gone."""
    if job := _end(unit):
        store()
        Job.objects.filter(pk=job.pk).update(progress=F("progress") + unit.share)
        _advance(job)


@transaction.atomic
def fail(unit: Unit, message: str) -> None:
    if job := _end(unit):
        job.units.all().delete()
        _close(job, Job.State.FAILED, message)


def _held(unit: Unit) -> QuerySet[Unit]:
    return Unit.objects.filter(pk=unit.pk, attempts=unit.attempts)


def _end(unit: Unit) -> Job | None:
    # The lock makes a job's units end one at a time, so that the last of a stage knows that it is.
    job = Job.objects.select_for_update().filter(pk=unit.job_id).first()
    deleted, _ = _held(unit).delete()
    return job if deleted else None


def _close(job: Job, state: Job.State, error: str = "") -> None:
    Job.objects.filter(pk=job.pk).update(state=state, error=error)
    if job.holds_secret:
        transaction.on_commit(scrub_deleted_rows, robust=True)


def _advance(job: Job) -> None:
    """Open the lowest stage that has units left. With none left, the job is done."""
    first = job.units.order_by("stage").first()
    if first is None:
        _close(job, Job.State.DONE)
    elif first.available_at is None:
        opened = job.units.filter(stage=first.stage).update(available_at=Now())
        transaction.on_commit(partial(wake, first.queue, opened))
