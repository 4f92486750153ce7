"""What people do to jobs. Each function leaves alone a job that is in no state for it."""

from django.conf import settings
from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from accounts.models import User
from jobs import scheduler
from jobs.models import WAITING, Allowance, Job
from jobs.policy import Priority


class NotUrgent(Exception):
    """The message tells the user why."""


@transaction.atomic
def cancel(jobs: QuerySet[Job]) -> None:
    """All at once, so that no worker starts on the last while the first is being cancelled."""
    active = jobs.filter(state=Job.State.ACTIVE).order_by("pk").select_for_update(of=["self"])
    scheduler.close(list(active), Job.State.CANCELLED)


@transaction.atomic
def retry(job_id: int, secret: str = "") -> None:
    """Go on from the units that were not done."""
    if (job := scheduler.locked(job_id)) and job.is_stopped:
        job.state, job.error, job.activity, job.secret = Job.State.ACTIVE, "", WAITING, secret
        job.arrived_at = timezone.now()
        job.save()
        scheduler.advance(job)


@transaction.atomic
def set_priority(job_id: int, priority: Priority) -> None:
    if (job := scheduler.locked(job_id)) and job.state == Job.State.ACTIVE and job.priority != priority:
        if priority is Priority.URGENT:
            spend_urgency(job.owner, 1)
        job.priority = priority
        job.save(update_fields=["priority"])
        scheduler.advance(job)


def urgency_left(user: User) -> int:
    """How many more jobs the user may mark as urgent today."""
    if not user.has_perm("jobs.mark_urgent"):
        return 0
    today = Allowance.objects.filter(owner=user, day=timezone.localdate()).first()
    return max(0, settings.VERSO_URGENT_FILES - (today.spent if today else 0))


def spend_urgency(user: User, jobs: int) -> None:
    if not user.has_perm("jobs.mark_urgent"):
        raise NotUrgent("You may not mark files as urgent. An administrator can allow it.")
    today, _ = Allowance.objects.get_or_create(owner=user, day=timezone.localdate())
    enough = Allowance.objects.filter(pk=today.pk, spent__lte=settings.VERSO_URGENT_FILES - jobs)
    if not enough.update(spent=F("spent") + jobs):
        raise NotUrgent(
            f"You may mark {settings.VERSO_URGENT_FILES} files as urgent a day, "
            f"and have {urgency_left(user)} left today."
        )
