import subprocess
import sys

import pytest

from jobs import tasks
from jobs.models import Unit
from tests.jobs.work import QUEUE, nothing

WORKER = """
import pathlib, sys, tempfile
from jobs.scratch import take_folder
take_folder(pathlib.Path(sys.argv[1]))
print(tempfile.mkstemp()[1], flush=True)
sys.stdin.read()
"""


def test_a_new_worker_removes_what_a_killed_one_left_and_no_more(tmp_path):
    def start_worker():
        command = [sys.executable, "-c", WORKER, tmp_path]
        return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    with start_worker() as killed, start_worker() as living:
        _, kept = (worker.stdout.readline().strip() for worker in (killed, living))
        killed.kill()
        killed.wait()
        with start_worker() as new:
            own = new.stdout.readline().strip()

            assert {str(path) for path in tmp_path.glob("*/*")} == {kept, own}


@pytest.mark.django_db
def test_a_worker_ends_its_shift_in_a_backlog_and_calls_for_the_next(start, monkeypatch):
    start((1, nothing), (1, nothing))
    monkeypatch.setattr(tasks, "SHIFT_SECONDS", 0)
    monkeypatch.setattr(tasks, "wake", (woken := []).append)

    tasks.work(QUEUE)

    assert (Unit.objects.count(), woken) == (1, [QUEUE])
