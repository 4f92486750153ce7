from django.conf import settings
from django.db import models
from django.db.models import Q
from django.db.models.functions import Now
from django.utils import timezone

from jobs import policy
from jobs.policy import Priority

PRIORITIES = [(priority.value, priority.name.capitalize()) for priority in Priority]
WAITING = "Waiting"
IS_READY = Q(available_at__isnull=False)


class Job(models.Model):
    class State(models.TextChoices):
        ACTIVE = "active"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    STOPPED = (State.FAILED, State.CANCELLED)

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="jobs")
    priority = models.PositiveSmallIntegerField(choices=PRIORITIES, default=Priority.NORMAL.value)
    seconds = models.FloatField(default=0)  # of work, roughly
    timed_share = models.FloatField(default=0)  # of its progress: the units that show the site's speed
    timed_seconds = models.FloatField(default=0)  # that those took
    state = models.CharField(max_length=10, choices=State, default=State.ACTIVE)
    activity = models.CharField(max_length=40, default=WAITING)
    progress = models.FloatField(default=0)  # from 0 to 1
    error = models.TextField(blank=True)
    secret = models.TextField(blank=True)  # that its units need; erased when it stops
    needs_secret = models.BooleanField(default=False)  # to be tried again
    arrived_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["state", "owner"], name="job_by_state")]
        permissions = [("mark_urgent", "Can mark jobs as urgent")]

    def __str__(self) -> str:
        return f"Job {self.pk}"

    @property
    def percent(self) -> int:
        return 100 if self.state == self.State.DONE else min(99, int(100 * self.progress))

    @property
    def rank(self) -> float:
        return policy.rank(self.arrived_at.timestamp(), self.seconds)

    @property
    def is_waiting(self) -> bool:
        return self.activity == WAITING

    @property
    def is_urgent(self) -> bool:
        return self.priority == Priority.URGENT

    @property
    def is_stopped(self) -> bool:
        return self.state in self.STOPPED


class Line(models.Model):
    """One user's units of one priority, for one kind of worker. `jobs.policy` explains the numbers."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    queue = models.CharField(max_length=20)
    priority = models.PositiveSmallIntegerField(choices=PRIORITIES)
    standing = models.IntegerField(null=True)  # null while it has no unit, which keeps it out of the index
    usage = models.FloatField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "queue", "priority"], name="one_line_each")]
        indexes = [
            models.Index(
                fields=["queue", "standing", "usage", "id"],
                condition=Q(standing__isnull=False),
                name="line_in_turn",
            )
        ]

    def __str__(self) -> str:
        return f"Line {self.pk}"


class UnitQuerySet(models.QuerySet["Unit"]):
    def claimable(self) -> UnitQuerySet:
        """By the database's clock, which all workers share."""
        return self.filter(IS_READY, available_at__lte=Now())


class Unit(models.Model):
    """A short piece of a job. It is deleted when it is done."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="units", db_index=False)
    kind = models.CharField(max_length=40)
    queue = models.CharField(max_length=20)
    stage = models.PositiveSmallIntegerField()  # It waits for all of its job's units in lower stages.
    share = models.FloatField()  # of its job's progress
    arguments = models.JSONField(default=dict)
    model = models.TextField(blank=True)  # what a worker must have loaded to run it
    # Null while it waits for a lower stage, or its job is stopped. A claim moves it to the end of the lease.
    available_at = models.DateTimeField(null=True)
    line = models.ForeignKey(Line, models.DO_NOTHING, null=True, related_name="units", db_index=False)
    rank = models.FloatField(default=0)
    lease = models.PositiveIntegerField(default=0)  # Only the worker that has the latest may end the unit.
    attempts = models.PositiveSmallIntegerField(default=0)

    objects = UnitQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["job", "stage"], name="unit_by_stage"),
            models.Index(fields=["line", "rank", "id"], condition=IS_READY, name="unit_in_line"),
            models.Index(fields=["line", "model", "rank", "id"], condition=IS_READY, name="unit_by_model"),
        ]

    def __str__(self) -> str:
        return f"Unit {self.pk} ({self.kind}) of job {self.job_id}"


class Allowance(models.Model):
    """How many jobs a user marked as urgent on a day. Deleting them gives nothing back."""

    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", db_index=False)
    day = models.DateField()
    spent = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["owner", "day"], name="one_allowance_a_day")]

    def __str__(self) -> str:
        return f"Allowance for {self.day}"
