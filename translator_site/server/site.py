"""Starting a site, and running it until it is told to stop."""

import fcntl
import ipaddress
import logging
import os
import shutil
import signal
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import django
from django.conf import settings
from django.core.management import call_command
from django.db import DatabaseError
from django.urls import reverse

from translator_site.home import prepare_home
from translator_site.server import services
from translator_site.server.supervisor import Service

log = logging.getLogger(__name__)
WATCH_SECONDS = 0.2
WAKE_SECONDS = 3


def run(host: str, port: int) -> None:
    stopping = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # as under nohup
            signal.signal(number, lambda *_: stopping.set())
    home = prepare_home()
    with ExitStack() as stack:
        stack.enter_context(_sole_use_of(home))
        listener = stack.enter_context(_listen(host, port))
        # The path of a socket must be short, and that of the home may not be.
        broker = _private_broker(Path(stack.enter_context(TemporaryDirectory(prefix="verso-"))))
        _set_environment(home, listener)
        django.setup()
        call_command("migrate", verbosity=0)
        running = [*broker, services.web(listener), services.document_worker(), services.engine_worker()]
        for service in running:
            stack.callback(service.stop)
            service.keep_running()
        _announce(home, listener)
        _watch(running, stopping.wait)
    click.echo("Verso has stopped.")


@contextmanager
def _sole_use_of(home: Path) -> Iterator[None]:
    with (home / "serve.lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise click.ClickException(
                f"Verso is already serving {home}. Stop it, or set VERSO_HOME to another folder."
            ) from None
        for folder in (home / "tmp", home / "broker"):
            shutil.rmtree(folder)
            folder.mkdir()
        yield


def _listen(host: str, port: int) -> socket.socket:
    """The socket outlives the web process, so visitors wait through a restart and are not refused."""
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = str(error.strerror).partition(" (")[0]
        raise click.ClickException(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another with --host or --port."
        ) from error


def _private_broker(folder: Path) -> list[Service]:
    if os.environ.get("VERSO_BROKER_URL"):
        return []
    if redis := services.redis(folder / "redis"):
        os.environ["VERSO_BROKER_URL"] = f"redis+socket://{folder / 'redis'}"
        return [redis]
    click.echo(
        "Redis is not installed, so workers are woken through files. Install redis-server to change that."
    )
    return []


def _set_environment(home: Path, listener: socket.socket) -> None:
    os.environ["TMPDIR"] = str(home / "tmp")  # Parts of documents stay inside the home.
    os.environ["C_FORCE_ROOT"] = "1"  # Celery fears pickles, and ours takes only JSON.
    address = listener.getsockname()[0]
    is_known_by_name = ipaddress.ip_address(address).is_loopback or os.environ.get("VERSO_URL")
    os.environ.setdefault("VERSO_HOSTS", address if is_known_by_name else "*")


def _announce(home: Path, listener: socket.socket) -> None:
    from accounts.setup import issue_token

    host, port = listener.getsockname()[:2]
    if ipaddress.ip_address(host).is_unspecified:
        host = "localhost"
    url = settings.VERSO_URL.geturl().rstrip("/") or f"http://{f'[{host}]' if ':' in host else host}:{port}"
    click.echo(f"Verso is at {url}/ and keeps its data in {home}. Ctrl-C stops it.")
    if os.geteuid() == 0:
        click.echo("It is running as root. For real use, give it an account of its own.")
    if token := issue_token():
        link = url + reverse("set-up", args=[token])
        click.echo(f"Create the first administrator with this link, which works once:\n\n    {link}\n")


def _watch(running: list[Service], is_stopped_within: Callable[[float], bool]) -> None:
    from jobs.wake import wake_for_waiting_units

    woken_at = time.monotonic()
    while not is_stopped_within(WATCH_SECONDS):
        for service in running:
            service.keep_running()
        if time.monotonic() > woken_at + WAKE_SECONDS:
            woken_at = time.monotonic()
            try:
                wake_for_waiting_units()
            except (DatabaseError, OSError) as error:
                log.warning("Could not look for waiting work: %s", error)
