"""Extracting and rebuilding each convert the file anew, so passages are matched by their text."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

from formats import libreoffice, ooxml
from formats.base import Extraction, Layout, Passage, Source
from formats.errors import DocumentRefused
from formats.legacy.kinds import RTF, Kind, compound_kind
from formats.legacy.rtf import without_linked_pictures
from formats.libreoffice import File

CHANGED = (
    "LibreOffice now reads this file differently than when its text was taken out, perhaps after an update. "
    "Send the file again."
)


@dataclass(frozen=True)
class Converted:
    kind: Kind
    modern: Source
    password: str = ""  # that the original is locked with


def extract(source: Source) -> Extraction:
    with _convert(source) as converted:
        if converted.password and not converted.kind.can_be_locked:
            raise _cannot_lock(converted.kind)
        extraction = ooxml.extract(converted.modern)
    passages = [
        replace(passage, place={"index": index, "check": _check(passage)})
        for index, passage in enumerate(extraction.passages)
    ]
    kind = converted.kind
    note = (
        f"{kind.name} files pass through LibreOffice, which may shift the layout and drops macros. "
        f"For the closest result, save the file as {kind.modern_name} and send that."
    )
    return Extraction(passages, [*extraction.notes, note], extraction.readings)


def rebuild(
    source: Source,
    passages: Sequence[Passage],
    language: str,
    output: Path,
    layout: Layout = Layout.TRANSLATED,
) -> list[str]:
    with _convert(source) as converted:
        kind = converted.kind
        translated = File(converted.modern.path.with_stem("translated"), kind.modern_filter)
        notes = _translate(converted.modern, passages, language, translated.path, layout)
        if not libreoffice.convert(translated, File(output, kind.filter, converted.password), source.limits):
            raise DocumentRefused(
                f"LibreOffice could not save the translation as {kind.name}. "
                f"Save the file as {kind.modern_name}, and send that."
            )
        # LibreOffice leaves the lock off without a word if the password is too long for the old cipher.
        if converted.password and not ooxml.decrypt(Source(output, converted.password)):
            output.unlink()
            raise _cannot_lock(kind)
    return notes


def rebuild_as_modern(
    source: Source, passages: Sequence[Passage], language: str, output: Path, layout: Layout
) -> list[str]:
    with _convert(source) as converted:
        return _translate(converted.modern, passages, language, output, layout)


def _translate(
    modern: Source, passages: Sequence[Passage], language: str, output: Path, layout: Layout
) -> list[str]:
    found, placed = ooxml.extract(modern).passages, []
    for passage in passages:
        index = passage.place["index"]
        if index >= len(found) or _check(found[index]) != passage.place["check"]:
            raise DocumentRefused(CHANGED)
        placed.append(Passage(found[index].place, passage.segment))
    return ooxml.rebuild(modern, placed, language, output, layout)


def _cannot_lock(kind: Kind) -> DocumentRefused:
    return DocumentRefused(
        f"This {kind.name} file cannot be locked again once it is translated. "
        f"Save it as {kind.modern_name}, or send an unlocked copy."
    )


def _check(passage: Passage) -> int:
    return zlib.crc32(repr(passage.segment.to_json()).encode())


@contextmanager
def _convert(source: Source) -> Iterator[Converted]:
    kind = compound_kind(source.path) or RTF
    with TemporaryDirectory(prefix="verso-") as scratch:
        modern = File(Path(scratch, f"modern.{kind.modern_name.lower()}"), kind.modern_filter)
        password = save_as(source, modern)
        yield Converted(kind, replace(source, path=modern.path, password=""), password)


def save_as(source: Source, result: File) -> str:
    """The result is not locked. Return the password that the original is locked with, if any."""
    kind = compound_kind(source.path) or RTF
    with TemporaryDirectory(prefix="verso-") as scratch:
        original, password = File(Path(scratch, "original"), kind.filter), ""
        content = source.path.read_bytes()
        original.path.write_bytes(without_linked_pictures(content) if kind is RTF else content)
        is_read = libreoffice.convert(original, result, source.limits)
        if not is_read and kind is not RTF and (decrypted := ooxml.decrypt(source)):
            content, password = decrypted
            original.path.write_bytes(content)
            is_read = libreoffice.convert(original, result, source.limits)
    if not is_read:
        raise DocumentRefused(
            f"LibreOffice cannot read this {kind.name} file. If it opens in Office, save it as "
            f"{kind.modern_name} and send that. An administrator can check that LibreOffice is complete: "
            f"{libreoffice.INSTALL}"
        )
    return password
