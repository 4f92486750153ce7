"""`verso convert`: files into another format, with no server and no model."""

import atexit
import gc
import sys
from pathlib import Path

import click

from documents.pipeline import conversion
from engine.languages import Language
from formats.base import Source
from formats.limits import Limits
from translator_site.cli import options
from translator_site.cli.results import Destination, announce, explain, say


@click.command()
@options.inputs
@options.output
@options.output_format
@options.source
@options.pages
@options.password
def convert(
    inputs: tuple[Path, ...],
    output: str | None,
    extension: str,
    source: Language | None,
    pages: str,
    password: str,
) -> None:
    """Convert documents without translating them. A file that fails does not stop the others.

    \b
    PDF, scan or picture   to DOCX, PPTX or a searchable PDF
    Office, OpenDocument   to PDF
    DOC, PPT, XLS and kin  to DOCX, PPTX or XLSX
    Any of them, and more  to MD or TXT
    """
    # A page is tens of thousands of small objects, and searching them for cycles frees next to nothing.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    limits = Limits.from_environment()
    destination = Destination.of(output, extension, results=len(inputs))
    if not destination.extension:
        raise click.UsageError("Name the format, as with -o Report.docx or --format docx.")
    failures = 0
    for path in inputs:
        try:
            result = destination.prepare(path)
            original = Source(path, password, limits, pages, source.code if source else "")
            notes = conversion.convert(original, path.name, destination.extension, result)
        except Exception as error:
            failures += 1
            say(f"{path}: {explain(error)}")
        else:
            if notes:
                say(f"{path}:")
            announce(result, notes)
    sys.exit(1 if failures else 0)
