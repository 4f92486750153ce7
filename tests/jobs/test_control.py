from datetime import timedelta

import pytest
from django.contrib.auth.models import Permission
from django.db.models import F

from jobs import control, scheduler
from jobs.kinds import JobFailed
from jobs.models import Allowance, Job
from jobs.policy import Priority
from tests.jobs.work import QUEUE, finished, nothing

pytestmark = pytest.mark.django_db(transaction=True)


def allow_urgency(job):
    job.owner.user_permissions.add(Permission.objects.get(codename="mark_urgent"))


def test_a_cancelled_job_stores_nothing_more_and_a_retry_goes_on_from_there(start):
    stored = []
    job = start(*((stage, lambda job_id, n=stage: lambda: stored.append(n)) for stage in (1, 2, 3)))
    scheduler.finish(scheduler.claim(QUEUE), lambda: stored.append(1))
    running = scheduler.claim(QUEUE)

    control.cancel(Job.objects.all())
    assert not scheduler.renew(running)
    assert (finished(job).state, job.percent) == ("cancelled", 33)

    control.retry(job.pk)
    scheduler.finish(running, lambda: stored.append("stale"))
    assert (finished(job).state, stored) == ("done", [1, 2, 3])


def test_a_secret_is_erased_when_its_job_stops_and_a_retry_brings_another(start):
    def unlock(job_id):
        if Job.objects.get(pk=job_id).secret != "right":
            raise JobFailed("Wrong password")
        return lambda: None

    job = finished(start((1, unlock), secret="wrong"))
    assert (job.state, job.secret, job.needs_secret) == ("failed", "", True)

    control.retry(job.pk, "right")
    assert (finished(job).state, job.error, job.secret) == ("done", "", "")


def test_a_job_that_is_done_stays_done(start):
    job = finished(start((1, nothing)))

    control.cancel(Job.objects.all())
    control.retry(job.pk)
    control.set_priority(job.pk, Priority.URGENT)

    assert (finished(job).state, job.priority) == ("done", Priority.NORMAL)


def test_a_job_made_urgent_overtakes_and_its_running_unit_is_not_run_twice(start):
    job, other = start((1, nothing), (1, nothing)), start((1, nothing), user="bo")
    running = scheduler.claim(QUEUE)
    allow_urgency(job)

    control.set_priority(job.pk, Priority.URGENT)

    assert [scheduler.claim(QUEUE).job for _ in range(2)] == [job, other]
    assert scheduler.claim(QUEUE) is None
    assert scheduler.renew(running)


def test_urgency_needs_the_permission_and_has_a_daily_allowance(start, settings):
    settings.VERSO_URGENT_FILES = 1
    first, second = start((1, nothing)), start((1, nothing))
    with pytest.raises(control.NotUrgent, match="may not"):
        control.set_priority(first.pk, Priority.URGENT)

    allow_urgency(first)
    control.set_priority(first.pk, Priority.URGENT)
    first.delete()
    with pytest.raises(control.NotUrgent, match="have 0 left today"):
        control.set_priority(second.pk, Priority.URGENT)

    Allowance.objects.update(day=F("day") - timedelta(days=1))
    control.set_priority(second.pk, Priority.URGENT)
    assert Job.objects.get().is_urgent
