"""Keeping what is slow to make in $VERSO_HOME/cache. Anything there may be deleted."""

import hashlib
import logging
import os
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.home import verso_home

log = logging.getLogger(__name__)


def cached[Value](
    subject: object,
    version: object,
    make: Callable[[], Value],
    save: Callable[[Value, Path], object],
    load: Callable[[Path], Value],
) -> Value:
    """A subject has one file, which a new version replaces. Both are known by their repr."""
    folder = cache_folder()
    file = folder / f"{_digest(subject)}-{_digest(version)}"
    try:
        return load(file)
    except Exception:  # It is missing or damaged, and each reader has its own errors for that.
        value = make()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        forget(subject)
        with TemporaryDirectory(dir=folder) as scratch:
            save(value, Path(scratch, file.name))
            with Path(scratch, file.name).open("rb") as written:
                os.fsync(written)  # A power cut must not leave zeros under the final name.
            Path(scratch, file.name).replace(file)
    except Exception as error:
        log.warning("Nothing could be kept in %s, so starting will stay slow: %s", folder, error)
    return value


def forget(subject: object) -> None:
    for file in cache_folder().glob(f"{_digest(subject)}-*"):
        file.unlink(missing_ok=True)


def cache_folder() -> Path:
    return verso_home() / "cache"


def _digest(value: object) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]
