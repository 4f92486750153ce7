from django.db import models
from django.db.models import Q
from django.db.models.functions import Now


class Job(models.Model):
    class State(models.TextChoices):
        ACTIVE = "active"
        DONE = "done"
        FAILED = "failed"

    state = models.CharField(max_length=10, choices=State, default=State.ACTIVE)
    activity = models.CharField(max_length=40, default="Waiting")
    progress = models.FloatField(default=0)  # from 0 to 1
    error = models.TextField(blank=True)
    holds_secret = models.BooleanField(default=False)  # in its units' arguments

    def __str__(self) -> str:
        return f"Job {self.pk}"

    @property
    def percent(self) -> int:
        return 100 if self.state == self.State.DONE else min(99, int(100 * self.progress))


class UnitQuerySet(models.QuerySet["Unit"]):
    def claimable(self) -> "UnitQuerySet":
        """By the database's clock, which all workers share."""
        return self.filter(available_at__lte=Now())


class Unit(models.Model):
    """A short piece of a job. It is deleted when it is done."""

    job = models.ForeignKey(Job, models.CASCADE, related_name="units", db_index=False)
    kind = models.CharField(max_length=40)
    queue = models.CharField(max_length=20)
    stage = models.PositiveSmallIntegerField()  # It waits for all of its job's units in lower stages.
    share = models.FloatField()  # of its job's progress
    arguments = models.JSONField(default=dict)
    # Null while it waits for a lower stage. A claim moves it to the end of the lease.
    available_at = models.DateTimeField(null=True)
    attempts = models.PositiveSmallIntegerField(default=0)  # The latest attempt holds the lease.

    objects = UnitQuerySet.as_manager()

    class Meta:
        indexes = [
            models.Index(fields=["job", "stage"], name="unit_by_stage"),
            models.Index(
                fields=["queue", "job", "id"], condition=Q(available_at__isnull=False), name="unit_in_line"
            ),
        ]

    def __str__(self) -> str:
        return f"Unit {self.pk} ({self.kind}) of job {self.job_id}"
