"""The words in a document's or a deck's pictures, when they are asked for."""

from collections.abc import Iterable, Sequence

from formats.base import Extraction, Passage, Source
from formats.ooxml.package import Package


def add_pictures(text: Extraction, package: Package, parts: Iterable[str], source: Source) -> Extraction:
    from formats.picture.embedded import extract_pictures  # OCR takes a while to load.

    found = extract_pictures(_files(package, parts), source)
    return Extraction(text.passages + found.passages, text.notes + found.notes, found.readings)


def write_pictures(
    package: Package, parts: Iterable[str], source: Source, passages: Sequence[Passage], language: str
) -> list[str]:
    from formats.picture.embedded import redraw_pictures

    changed, notes = redraw_pictures(_files(package, parts), source, passages, language)
    for part, content in changed.items():
        package.replace(part, content)
    return notes


def _files(package: Package, parts: Iterable[str]) -> dict[str, bytes]:
    """Each once, however often it is shown."""
    shown = (link.part for part in parts for link in package.relationships(part) if link.kind == "image")
    return {part: package.read(part) for part in dict.fromkeys(shown)}
