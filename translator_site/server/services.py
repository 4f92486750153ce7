"""The command line of each process."""

import os
import shutil
import socket
import sys
from pathlib import Path

from translator_site.server.supervisor import Service

# Without -P, a folder named `jobs` or `engine` in the working directory would be imported in place of ours.
PYTHON = (sys.executable, "-P", "-m")
DOCUMENT_PROCESSES = max(2, min(4, (os.cpu_count() or 1) // 2))
DOCUMENT_PROCESS_KILOBYTES = 1_000_000  # A process that a large file has swollen is replaced.


def redis(socket_path: Path) -> Service | None:
    """A private Redis with no port and no files, if Redis is installed."""
    if program := shutil.which("redis-server"):
        options = [
            "--port",
            "0",
            "--unixsocket",
            str(socket_path),
            "--save",
            "",
            "--dir",
            str(socket_path.parent),
        ]
        return Service("Redis server", [program, *options, "--logfile", os.devnull])
    return None


def web(listener: socket.socket) -> Service:
    command = [*PYTHON, "translator_site.server.web", str(listener.fileno())]
    return Service("web server", command, inherits=[listener.fileno()])


def document_worker() -> Service:
    memory = f"--max-memory-per-child={DOCUMENT_PROCESS_KILOBYTES}"
    return Service("document worker", [*_celery("documents", DOCUMENT_PROCESSES), memory])


def engine_worker() -> Service:
    """One process, which uses every core or the GPU."""
    return Service("engine worker", _celery("engine", 1))


def _celery(queue: str, processes: int) -> list[str]:
    return [
        *(*PYTHON, "celery", "--app=translator_site.celery", "--quiet", "worker"),
        *(f"--queues={queue}", f"--hostname={queue}@%h", f"--concurrency={processes}", "--loglevel=WARNING"),
        *("--without-gossip", "--without-mingle", "--without-heartbeat"),
    ]
