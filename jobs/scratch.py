"""A worker that is killed leaves its scratch files, unlocked copies among them. The next one removes them."""

import fcntl
import os
import shutil
import tempfile
from contextlib import suppress
from pathlib import Path

PREFIX = "worker-"


def take_folder(parent: Path) -> None:
    """Make this process keep its temporary files in a folder that it locks for as long as it lives."""
    turn = os.open(parent, os.O_RDONLY)
    try:
        fcntl.flock(turn, fcntl.LOCK_EX)  # Or a folder could be removed between its making and its locking.
        for folder in parent.glob(f"{PREFIX}*"):
            with suppress(BlockingIOError):
                lock = _lock(folder)
                shutil.rmtree(folder, ignore_errors=True)
                os.close(lock)
        os.environ["TMPDIR"] = tempfile.tempdir = own = tempfile.mkdtemp(prefix=PREFIX, dir=parent)
        _lock(Path(own))
    finally:
        os.close(turn)


def _lock(folder: Path) -> int:
    handle = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(handle)
        raise
    return handle
