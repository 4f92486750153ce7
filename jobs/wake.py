"""Telling workers that there is work. A message carries nothing, so losing one only costs time."""

import logging

from celery import current_app
from kombu.exceptions import OperationalError

from jobs import lines
from jobs.kinds import Queue

log = logging.getLogger(__name__)
MOST_WORKERS_WOKEN = 4  # Each goes on until its queue is empty.


def wake(queue: str, workers: int = 1) -> None:
    try:
        for _ in range(min(workers, MOST_WORKERS_WOKEN)):
            current_app.send_task("jobs.tasks.work", [queue], queue=queue, retry=False)
    except OperationalError as error:
        log.warning("The broker is out of reach, so work will start a little late: %s", error)


def wake_for_waiting_units() -> None:
    """Run every few seconds, this makes up for lost messages and expired leases."""
    for queue in Queue:
        if lines.has_waiting(queue):
            wake(queue)
