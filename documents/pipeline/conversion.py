"""The pipeline without its middle step. Nothing here loads the engine's models or text rules."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from engine.errors import EngineError
from formats.base import Readings, Source
from formats.errors import DocumentRefused
from formats.export.routes import PAGED, find_conversion

# What a step raises when the fault is in the file or the request. The message is written for the user.
REFUSALS = (DocumentRefused, EngineError)
WHOLE_FILE = "Pages can be chosen only in a PDF, so the whole file is converted."


def convert(source: Source, name: str, extension: str, output: Path) -> list[str]:
    """Write the file in another format. Return notes for the user."""
    conversion = find_conversion(source, name, extension, translating=False)
    with draft_of(output, conversion.extension) as draft:
        notes = conversion.write(source, draft)
    return [WHOLE_FILE, *notes] if source.pages and conversion.kind not in PAGED else notes


def read_scans(source: Source) -> Readings:
    """OCR alone, for the chosen pages of a PDF or a picture."""
    from formats.pdf.document import open_document
    from formats.pdf.pages import Pages

    with open_document(source) as document:
        return Pages(document).readings()


@contextmanager
def draft_of(output: Path, extension: str = "") -> Iterator[Path]:
    """A result is written whole or not at all."""
    with TemporaryDirectory(dir=output.parent, prefix=".verso-") as scratch:
        draft = Path(scratch, f"draft{extension}")
        yield draft
        draft.replace(output)
