"""Running units, one after another."""

import faulthandler
import logging
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import DatabaseError, connection

from jobs import scheduler
from jobs.kinds import KINDS, JobFailed
from jobs.models import Unit

log = logging.getLogger(__name__)
RENEWALS_PER_LEASE = 4


def run_next(queue: str) -> bool:
    """Run one unit. False if none was waiting."""
    unit = scheduler.claim(queue)
    if unit is None:
        return False
    try:
        with _lease_kept(unit), _time_limited():
            store = KINDS[unit.kind].work(unit.job_id, **unit.arguments)
        scheduler.finish(unit, store)
    except JobFailed as error:
        scheduler.fail(unit, str(error))
    except Exception:
        if scheduler.release(unit):  # If not, its job was deleted under it, which explains the error.
            log.exception("%s failed at attempt %d", unit, unit.attempts)
    return True


@contextmanager
def _lease_kept(unit: Unit) -> Iterator[None]:
    stop = threading.Event()

    def keep() -> None:
        while not stop.wait(settings.VERSO_LEASE_SECONDS / RENEWALS_PER_LEASE):
            try:
                scheduler.renew(unit)
            except DatabaseError as error:
                log.warning("The lease of %s was not renewed: %s", unit, error)
        connection.close()

    keeper = threading.Thread(target=keep, daemon=True)
    keeper.start()
    try:
        yield
    finally:
        stop.set()
        keeper.join()


@contextmanager
def _time_limited() -> Iterator[None]:
    """End this process if the work hangs, even inside C code. Celery starts another."""
    faulthandler.dump_traceback_later(settings.VERSO_UNIT_SECONDS, exit=True, file=sys.__stderr__ or 2)
    try:
        yield
    finally:
        faulthandler.cancel_dump_traceback_later()
