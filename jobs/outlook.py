"""How long jobs have to go, if users share the workers evenly and nothing more arrives."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Count, F, Sum
from django.db.models.functions import Now

from jobs import policy
from jobs.kinds import Queue
from jobs.models import IS_READY, Job, Unit

RECENT_JOBS = 50
LEAST_TIMED_WORK = 1  # rough seconds


class Outlook(NamedTuple):
    ahead: int  # jobs that will end before this one starts
    seconds: float | None  # until it ends; None until some job has shown the site's speed

    @property
    def time_left(self) -> str:
        """No finer than the estimate deserves."""
        if self.seconds is None:
            return ""
        if self.seconds < 50:
            return f"about {10 * math.ceil(self.seconds / 10) or 10} s"
        minutes = round(self.seconds / 60)
        return f"about {minutes} min" if minutes < 100 else f"about {minutes / 60:.0f} h"


class Backlog(NamedTuple):
    owner: int
    priority: int
    jobs: int
    work: float


def outlooks(owner_id: int) -> dict[int, Outlook]:
    """For each of a user's active jobs."""
    active = Job.objects.filter(state=Job.State.ACTIVE).annotate(left=F("seconds") * (1 - F("progress")))
    by_line = active.values("owner", "priority").annotate(jobs=Count("pk"), work=Sum("left"))
    backlogs, pace = [Backlog(**line) for line in by_line], _pace()
    rows = active.filter(owner=owner_id).values_list(
        "pk", "priority", "arrived_at", "seconds", "left", named=True
    )
    own = sorted(rows, key=lambda job: (policy.rank(job.arrived_at.timestamp(), job.seconds), job.pk))
    found = {}
    for priority in policy.Priority:
        higher = [line for line in backlogs if line.priority < priority]
        level = [line for line in backlogs if line.priority == priority and line.owner != owner_id]
        own_work = 0.0
        for place, job in enumerate(job for job in own if job.priority == priority):
            ahead = place + sum(jobs for jobs, _ in _done_meanwhile(higher, level, own_work))
            own_work += job.left
            work = own_work + sum(work for _, work in _done_meanwhile(higher, level, own_work))
            found[job.pk] = Outlook(ahead, pace and work * pace)
    return found


def _done_meanwhile(higher: list[Backlog], level: list[Backlog], work: float) -> Iterator[tuple[int, float]]:
    """The jobs and the work that each other line gets done, while one's own gets so much work done."""
    for line in higher:
        yield line.jobs, line.work
    for line in level:
        yield (line.jobs, line.work) if line.work <= work else (int(line.jobs * work / line.work), work)


def _pace() -> float | None:
    """The seconds that the site takes for one second of a job's rough length."""
    recent = Job.objects.filter(timed_share__gt=0).order_by("-pk")[:RECENT_JOBS]
    totals = recent.aggregate(
        spent=Sum("timed_seconds"), work=Sum(F("seconds") * F("timed_share"), default=0)
    )
    workers = Unit.objects.filter(IS_READY, queue=Queue.ENGINE, available_at__gt=Now()).count()
    return totals["spent"] / totals["work"] / max(1, workers) if totals["work"] >= LEAST_TIMED_WORK else None
