"""A real `verso serve`, on a free port and a home of its own."""

import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil

VERSO = str(Path(sys.executable).with_name("verso"))
PASSWORD = "plum-river-lantern"


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "Timed out"
        time.sleep(0.05)
    return found


class Server:
    def __init__(self, folder, *options, **variables):
        self.home, self._log = folder / "home", folder / "serve.log"
        inherited = {name: value for name, value in os.environ.items() if name != "DJANGO_SETTINGS_MODULE"}
        self.environment = inherited | {"VERSO_HOME": str(self.home)} | variables
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                [VERSO, "serve", "--port", "0", *options],
                env=self.environment,
                cwd=folder,
                stdout=log,
                stderr=subprocess.STDOUT,
            )
        self.url = self._printed(r"Verso is at (\S+)")

    @property
    def output(self):
        return self._log.read_text()

    @property
    def setup_link(self):
        return self._printed(r"(http\S+/setup/\S+)\n")

    def _printed(self, pattern):
        wait_for(lambda: re.search(pattern, self.output) or self.process.poll() is not None)
        assert self.process.poll() is None, self.output
        return re.search(pattern, self.output)[1]

    def services(self, word=""):
        """The server's own children whose command line has this word."""
        children = psutil.Process(self.process.pid).children()
        return [child for child in children if word in " ".join(child.cmdline())]

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        return self.process.wait(30)
