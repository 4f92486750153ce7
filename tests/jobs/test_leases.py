import time

import pytest
from django.db.models.functions import Now

from jobs import scheduler
from jobs.kinds import JobFailed
from jobs.models import Unit
from tests.jobs.work import QUEUE, finished, nothing

pytestmark = pytest.mark.django_db(transaction=True)


def expire_leases():
    Unit.objects.exclude(available_at=None).update(available_at=Now())


def test_a_stage_waits_for_every_unit_before_it(start):
    job = start((1, nothing), (1, nothing), (2, nothing))
    first, second = scheduler.claim(QUEUE), scheduler.claim(QUEUE)

    scheduler.finish(second, lambda: None)
    assert scheduler.claim(QUEUE) is None
    assert finished(job).percent == 33

    scheduler.finish(first, lambda: None)
    assert (finished(job).state, job.percent) == ("done", 100)


def test_a_worker_that_lost_its_lease_stores_nothing(start):
    job, stored = start((1, nothing)), []
    slow = scheduler.claim(QUEUE)
    expire_leases()
    quick = scheduler.claim(QUEUE)

    scheduler.fail(slow, "Too late")
    scheduler.finish(slow, lambda: stored.append("slow"))
    scheduler.finish(quick, lambda: stored.append("quick"))

    assert (stored, finished(job).state) == (["quick"], "done")


def test_long_work_keeps_its_lease(start, settings):
    settings.VERSO_LEASE_SECONDS, rivals = 1, []

    def slow(job_id):
        time.sleep(1.5)
        rivals.append(scheduler.claim(QUEUE))
        return lambda: None

    assert (finished(start((1, slow))).state, rivals) == ("done", [None])


def test_a_unit_that_kills_its_workers_fails_alone(start):
    deadly, other = start((1, nothing), (2, nothing)), start((1, nothing))

    for _ in range(scheduler.MAX_ATTEMPTS):
        assert scheduler.claim(QUEUE).job == deadly
        expire_leases()

    assert (finished(deadly).error, finished(other).state) == (scheduler.GAVE_UP, "done")
    assert not Unit.objects.claimable().exists()


@pytest.mark.parametrize(
    ("error", "outcome"), [(OSError(), ("done", "")), (JobFailed("Why"), ("failed", "Why"))]
)
def test_an_accident_is_tried_again_and_a_refusal_is_not(start, error, outcome):
    errors = [error]

    def fails_once(job_id):
        if errors:
            raise errors.pop()
        return lambda: None

    job = finished(start((1, fails_once)))

    assert (job.state, job.error) == outcome
