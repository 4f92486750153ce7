"""Keeping processes running. All state is in the database, so any of them may be killed at any time."""

import ctypes
import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

log = logging.getLogger(__name__)
LONGEST_PAUSE = 30.0  # seconds before restarting a process that keeps dying
STEADY_AFTER = 10.0
PR_SET_PDEATHSIG = 1


@dataclass
class Service:
    name: str
    command: Sequence[str]
    inherits: Sequence[int] = ()  # file descriptors
    _process: subprocess.Popen[bytes] | None = None
    _starts_at: float = 0.0
    _pause: float = 0.0

    def keep_running(self) -> None:
        now = time.monotonic()
        if self._process and (status := self._process.poll()) is not None:
            was_steady = now - self._starts_at > STEADY_AFTER
            self._pause = 0 if was_steady else min(LONGEST_PAUSE, 2 * self._pause + 0.5)
            log.warning("The %s ended with status %d, and will be started again.", self.name, status)
            self.stop()
            self._starts_at = now + self._pause
        if self._process is None and now >= self._starts_at:
            self._starts_at = now
            self._process = subprocess.Popen(
                self.command,
                stdin=subprocess.DEVNULL,
                pass_fds=self.inherits,
                start_new_session=True,  # Its children can then be stopped with it.
                preexec_fn=_die_with_parent if sys.platform == "linux" else None,
            )

    def stop(self) -> None:
        if self._process:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.wait()
            self._process = None


def _die_with_parent() -> None:
    ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
