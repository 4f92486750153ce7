"""The life of a unit: made ready, claimed under a lease, and finished or failed.

Every transaction locks a job, then its units, then lines, so that none can deadlock.
"""

from collections.abc import Collection, Iterable, Sequence
from datetime import timedelta
from functools import partial

from django.conf import settings
from django.db import transaction
from django.db.models import Expression, F, Q, QuerySet
from django.db.models.functions import Now

from jobs import lines
from jobs.kinds import KINDS, Store
from jobs.models import IS_READY, WAITING, Job, Unit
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
    advance(job)


def claim(queue: str, loaded: Collection[str] = ()) -> Unit | None:
    """Lease the unit whose turn it is. One whose lease ran out is claimed like any other."""
    while unit := lines.next_unit(queue, loaded):
        if unit.attempts >= MAX_ATTEMPTS:
            fail(unit, GAVE_UP)
        elif _lease(unit):
            return unit
    return None


def renew(unit: Unit) -> bool:
    """False if the unit is no longer ours."""
    return bool(_held(unit).update(available_at=_end_of_lease()))


def release(unit: Unit) -> bool:
    """Let the unit be tried again at once. False if it is no longer ours."""
    return bool(_held(unit).update(available_at=Now()))


@transaction.atomic
def finish(unit: Unit, store: Store, seconds: float | None = None) -> None:
    """Store the result, unless the unit has passed to another worker or its job has stopped."""
    if (job := locked(unit.job_id)) and _held(unit).delete()[0]:
        store()
        gains = {"progress": unit.share}
        if seconds is not None:
            gains |= {"timed_share": unit.share, "timed_seconds": seconds}
        Job.objects.filter(pk=job.pk).update(**{field: F(field) + gain for field, gain in gains.items()})
        if not job.units.filter(IS_READY, stage=unit.stage).exists():
            Job.objects.filter(pk=job.pk).update(activity=WAITING)
            job.refresh_from_db(fields=["seconds"])  # The result may have told its length.
            advance(job)


@transaction.atomic
def fail(unit: Unit, message: str, needs_secret: bool = False) -> None:
    if (job := locked(unit.job_id)) and _held(unit).exists():
        close([job], Job.State.FAILED, message, needs_secret)


def locked(job_id: int) -> Job | None:
    """The lock makes a job's units end one at a time, so that the last of a stage knows that it is."""
    return Job.objects.select_for_update().filter(pk=job_id).first()


def advance(job: Job) -> None:
    """Put the lowest stage that has units left in line. With none left, the job is done."""
    if first := job.units.order_by("stage").first():
        count = lines.join(job, job.units.filter(stage=first.stage), first.queue)
        transaction.on_commit(partial(wake, first.queue, count))
    else:
        close([job], Job.State.DONE)


def close(jobs: Sequence[Job], state: Job.State, error: str = "", needs_secret: bool = False) -> None:
    """Units that are left stay, out of line, so that a job can go on from where it stopped."""
    Unit.objects.filter(IS_READY, job__in=jobs).update(available_at=None, lease=F("lease") + 1, attempts=0)
    Job.objects.filter(pk__in=[job.pk for job in jobs]).update(
        state=state, error=error, secret="", needs_secret=needs_secret or ~Q(secret="")
    )
    if any(job.secret for job in jobs):
        transaction.on_commit(scrub_deleted_rows, robust=True)


@transaction.atomic
def _lease(unit: Unit) -> bool:
    """False if another worker was quicker."""
    Job.objects.filter(pk=unit.job_id).update(activity=KINDS[unit.kind].activity)
    free = _held(unit).filter(available_at__lte=Now())
    unit.lease, unit.attempts = unit.lease + 1, unit.attempts + 1
    if not free.update(lease=unit.lease, attempts=unit.attempts, available_at=_end_of_lease()):
        transaction.set_rollback(True)
        return False
    lines.serve(unit)
    return True


def _held(unit: Unit) -> QuerySet[Unit]:
    return Unit.objects.filter(pk=unit.pk, lease=unit.lease)


def _end_of_lease() -> Expression:
    return Now() + timedelta(seconds=settings.VERSO_LEASE_SECONDS)
