"""Where a command's results go, and what it says about them."""

import logging
import os
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import click

from documents.pipeline.conversion import REFUSALS
from documents.pipeline.names import result_name
from formats.errors import DocumentRefused

log = logging.getLogger(__name__)
CLEAR_LINE = "\r\033[K"


@dataclass(frozen=True)
class Destination:
    extension: str  # empty: each input's own
    file: Path | None = None
    folder: Path | None = None  # with neither, each input's own

    @classmethod
    def of(cls, output: str | None, extension: str, results: int) -> Self:
        if not output:
            return cls(extension)
        if output == "-":
            raise click.BadParameter("Name a file or a folder; results are not printed.", param_hint="-o")
        place = Path(output)
        if place.is_dir() or not place.suffix or output.endswith(os.sep):
            return cls(extension, folder=place)
        if results > 1:
            raise click.BadParameter(
                "Several inputs or targets need a folder, not one file. --format picks their format.",
                param_hint="-o",
            )
        if extension not in ("", place.suffix.lower()):
            raise click.BadParameter(f"{place.name} does not end in {extension}.", param_hint="--format")
        return cls(place.suffix.lower(), file=place)

    def prepare(self, path: Path, language: str = "") -> Path:
        """An earlier result may have been edited since, so only a name given with -o is replaced."""
        path.stat()  # A mistyped input should leave no folder behind.
        if self.file and (target := self.file.resolve()).exists() and target.samefile(path):
            raise DocumentRefused("The output would replace the original. Give -o another name.")
        folder = self.file.parent if self.file else self.folder or path.parent
        if folder.exists() and not folder.is_dir():
            raise DocumentRefused(f"{folder} is not a folder. Give -o another name.")
        folder.mkdir(parents=True, exist_ok=True)
        return self.file or folder / result_name(
            path.name, language, self.extension, lambda name: (folder / name).exists()
        )


def announce(output: Path, notes: Iterable[str]) -> None:
    for note in notes:
        say(f"  Note: {note}")
    click.echo(click.format_filename(output))


def explain(error: Exception) -> str:
    if isinstance(error, REFUSALS):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.strerror}: {error.filename}" if error.filename else error.strerror
    log.error("Unexpected error", exc_info=error)
    return "Verso failed on this file. Please report the error above."


def say(message: str) -> None:
    click.echo(CLEAR_LINE * sys.stderr.isatty() + message, err=True)
