"""Running units, one after another."""

import faulthandler
import logging
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.db import DatabaseError, connection

from jobs import lines, scheduler
from jobs.kinds import KINDS, JobFailed
from jobs.models import Unit

log = logging.getLogger(__name__)
RENEWALS_PER_LEASE = 4


def run_next(queue: str) -> bool:
    """Run one unit. False if none was waiting."""
    loaded = [model for kind in KINDS.values() if kind.queue == queue for model in kind.loaded_models()]
    unit = scheduler.claim(queue, loaded)
    if unit is None:
        return False
    start = time.monotonic()
    try:
        with _lease_kept(unit), _time_limited():
            store = KINDS[unit.kind].work(unit.job_id, **unit.arguments)
        is_typical = unit.share and unit.model in ("", *loaded)  # It neither fetched nor loaded a model.
        scheduler.finish(unit, store, time.monotonic() - start if is_typical else None)
    except JobFailed as error:
        scheduler.fail(unit, str(error), error.needs_secret)
    except Exception:
        if scheduler.release(unit):  # If not, its job was stopped under it, which explains the error.
            log.exception("%s failed at attempt %d", unit, unit.attempts)
    lines.settle(unit, time.monotonic() - start)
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
