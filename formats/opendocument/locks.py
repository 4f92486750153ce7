"""A password-protected file is opened by LibreOffice, and locked by it again."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from formats import libreoffice
from formats.base import Extraction, Layout, Passage, Source
from formats.errors import DocumentRefused, PasswordRefused
from formats.libreoffice import File
from formats.ooxml.package import MEDIA_TYPE
from formats.ooxml.passwords import LOCKED, WRONG_PASSWORD
from formats.opendocument.parts import FORMAT, MANIFEST
from formats.text.archive import open_archive

FILTERS = {"presentation": "impress8", "spreadsheet": "calc8", "graphics": "draw8", "text": "writer8"}


class Envelope(NamedTuple):
    filter: str  # LibreOffice's name for its kind
    is_locked: bool


def extract(source: Source) -> Extraction:
    with unlocked(source) as (plain, _):
        return FORMAT.extract(plain)


def rebuild(
    source: Source,
    passages: Sequence[Passage],
    language: str,
    output: Path,
    layout: Layout = Layout.TRANSLATED,
) -> list[str]:
    with unlocked(source) as (plain, (locking_filter, is_locked)):
        if not is_locked:
            return FORMAT.rebuild(plain, passages, language, output, layout)
        translated = File(plain.path.with_name("translated"), locking_filter)
        notes = FORMAT.rebuild(plain, passages, language, translated.path, layout)
        if not libreoffice.convert(translated, File(output, locking_filter, source.password), source.limits):
            raise DocumentRefused("LibreOffice could not lock the translation. Send an unlocked copy.")
        return notes


def inspect(source: Source) -> Envelope:
    with open_archive(source) as archive:
        is_locked = MANIFEST in archive and ":encryption-data" in archive.file(MANIFEST).text
        media_type = archive.file(MEDIA_TYPE).text if MEDIA_TYPE in archive else ""
    return Envelope(
        next((name for kind, name in FILTERS.items() if kind in media_type), FILTERS["text"]), is_locked
    )


@contextmanager
def unlocked(source: Source) -> Iterator[tuple[Source, Envelope]]:
    name, is_locked = envelope = inspect(source)
    if not is_locked:
        yield source, envelope
        return
    if not source.password:
        raise PasswordRefused(LOCKED)
    with TemporaryDirectory(prefix="verso-") as scratch:
        plain = File(Path(scratch, "unlocked"), name)
        if not libreoffice.convert(File(source.path, name, source.password), plain, source.limits):
            raise PasswordRefused(f"{WRONG_PASSWORD} If it is right, send an unlocked copy.")
        yield Source(plain.path, limits=source.limits), envelope
