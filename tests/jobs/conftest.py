import pytest

from accounts.models import User
from jobs import scheduler
from jobs.kinds import KINDS, Kind
from jobs.models import Job
from tests.jobs.work import QUEUE


@pytest.fixture
def start(monkeypatch):
    """Starts a job from (stage, work) pairs."""

    def start(*stages, user="ada", model="", **fields):
        owner, _ = User.objects.get_or_create(username=user)
        job, units = Job.objects.create(owner=owner, **fields), []
        for stage, work in stages:
            kind = Kind(f"kind {len(KINDS)}", QUEUE, stage, "Working", work)
            monkeypatch.setitem(KINDS, kind.name, kind)
            units.append(kind.unit(job, 1 / len(stages), model))
        scheduler.start(job, units)
        return job

    return start
