import time
from typing import Any

from celery import shared_task
from celery.signals import worker_process_init
from django.conf import settings

from jobs import scratch, worker
from jobs.wake import wake

SHIFT_SECONDS = 10  # Celery replaces a process that has swollen only between two tasks.


@shared_task
def work(queue: str) -> None:
    end = time.monotonic() + SHIFT_SECONDS
    while worker.run_next(queue):
        if time.monotonic() >= end:
            wake(queue)
            return


@worker_process_init.connect
def use_own_scratch_folder(**_: Any) -> None:
    scratch.take_folder(settings.VERSO_HOME / "tmp")
