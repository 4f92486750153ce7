import pytest

from jobs.models import Job
from jobs.outlook import Outlook, outlooks
from jobs.policy import Priority
from tests.jobs.work import nothing

pytestmark = pytest.mark.django_db


def test_a_job_waits_for_urgent_work_for_its_owners_shorter_jobs_and_for_a_fair_share_of_others(start):
    long, short = start((1, nothing), seconds=100), start((1, nothing), seconds=30)
    start((1, nothing), user="bo", seconds=5, priority=Priority.URGENT)
    for _ in range(50):
        start((1, nothing), user="cy", seconds=10)
    assert outlooks(long.owner_id)[short.pk] == Outlook(1, None)

    Job.objects.create(owner=long.owner, state="done", timed_share=0.5, seconds=8, timed_seconds=8)

    assert outlooks(long.owner_id) == {
        short.pk: Outlook(1, 2 * (5 + 30 + 30)),
        long.pk: Outlook(1 + 1 + 3, 2 * (5 + 130 + 130)),
    }


@pytest.mark.parametrize(
    ("seconds", "words"), [(None, ""), (0, "about 10 s"), (55, "about 1 min"), (7000, "about 2 h")]
)
def test_the_time_left_is_rounded(seconds, words):
    assert Outlook(0, seconds).time_left == words
