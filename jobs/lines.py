"""The policy's order, kept in the database: a few index look-ups find the units that could be next."""

import time
from collections.abc import Collection, Iterator
from functools import lru_cache

from django.db import transaction
from django.db.models import Exists, F, OuterRef, QuerySet, Value
from django.db.models.functions import Coalesce, Now

from jobs import policy
from jobs.models import IS_READY, Job, Line, Unit
from jobs.policy import Candidate, Priority


def join(job: Job, units: QuerySet[Unit], queue: str) -> int:
    """Put a job's units in its owner's line, and count them. Those that are running keep their leases."""
    line, _ = Line.objects.get_or_create(owner_id=job.owner_id, queue=queue, priority=job.priority)
    count = units.update(line=line, rank=job.rank, available_at=Coalesce("available_at", Now()))
    Line.objects.filter(pk=line.pk).update(
        standing=Coalesce("standing", Value(Priority(job.priority).standing))
    )
    return count


def next_unit(queue: str, loaded: Collection[str]) -> Unit | None:
    candidates = {
        Candidate(line.standing or 0, line.usage, line.pk, unit.rank, unit.pk, unit.model): unit
        for line, unit in _heads(queue, loaded)
    }
    return candidates[policy.choose(list(candidates), loaded)] if candidates else None


def has_waiting(queue: str) -> bool:
    return _in_turn(queue).exists()


def serve(unit: Unit) -> None:
    """Note that a unit has started, ahead of any line of lower priority."""
    line = _charged(unit, policy.SECONDS_ON_ACCOUNT)
    line.standing = Priority(line.priority).standing
    line.save(update_fields=["standing", "usage"])
    if line.priority != Priority.NORMAL:
        lower = _in_turn(unit.queue).filter(priority__gt=line.priority)
        Line.objects.filter(pk__in=lower.values("pk")[:1]).update(standing=F("standing") - 1)


@transaction.atomic
def settle(unit: Unit, seconds: float) -> None:
    """Charge for the rest of a unit's time, and take its line out of the order if it is empty."""
    line = _charged(unit, seconds - policy.SECONDS_ON_ACCOUNT)
    if not line.units.filter(IS_READY).exists():
        line.standing = None
    line.save(update_fields=["standing", "usage"])


def _charged(unit: Unit, seconds: float) -> Line:
    assert unit.line_id  # It was claimed from one.
    line = Line.objects.select_for_update().get(pk=unit.line_id)
    line.usage = policy.charged(line.usage, time.time(), seconds)
    return line


def _heads(queue: str, loaded: Collection[str]) -> Iterator[tuple[Line, Unit]]:
    """The first unit of all and, if it needs a model to be loaded, the first that does not."""
    for models in (None, frozenset(loaded)):
        unit = None
        # Another worker may empty the line between the two look-ups.
        while not unit and (line := _in_turn(queue, models).first()):
            unit = _in_line(models).filter(line=line).first()
        if not (unit and line):
            return
        yield line, unit
        if not unit.model or unit.model in loaded:
            return


# Building these queries takes longer than running them. Callers evaluate only copies.
@lru_cache
def _in_line(models: frozenset[str] | None) -> QuerySet[Unit]:
    units = Unit.objects.claimable().order_by("rank", "id")
    return units if models is None else units.filter(model__in=models)


@lru_cache
def _in_turn(queue: str, models: frozenset[str] | None = None) -> QuerySet[Line]:
    has_unit = Exists(_in_line(models).filter(line=OuterRef("pk")))
    return Line.objects.filter(has_unit, queue=queue, standing__isnull=False).order_by(
        "standing", "usage", "id"
    )
