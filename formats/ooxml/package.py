"""An Office file as a ZIP of parts that are joined by relationships."""

import posixpath
import re
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile, ZipInfo

from lxml import etree

from formats.errors import DocumentRefused
from formats.limits import MEGABYTE, Limits
from formats.ooxml.markup import Element

ALREADY_COMPRESSED = (".png", ".jpg", ".jpeg", ".gif", ".mp3", ".mp4", ".m4a", ".m4v", ".mov", ".wmv")
DOCTYPE = re.compile(rb"[^<]*+(?:<\?[^>]*+>\s*+)?<!DOCTYPE")
ENCRYPTED_FLAG = 1
MEDIA_TYPE = "mimetype"
ZIP_FAULTS = (BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeDecodeError)


def damaged(finding: str) -> DocumentRefused:
    return DocumentRefused(
        f"The file is damaged: {finding}. Get a new copy, or repair it in Office and save it again."
    )


@dataclass(frozen=True)
class Relationship:
    id: str
    kind: str  # the end of its type, which is the same in Strict files: "header", "slide"
    part: str


class Package:
    def __init__(self, archive: ZipFile, limits: Limits) -> None:
        self._archive, self.limits = archive, limits
        self._members = {_key(member.filename): member for member in archive.infolist()}
        self._trees: dict[str, Element] = {}
        self._parsed_bytes = 0
        self._relationships: dict[str, list[Relationship]] = {}
        self._edited: set[str] = set()
        self._replaced: dict[str, bytes] = {}

    def __contains__(self, part: str) -> bool:
        return _key(part) in self._members

    @property
    def parts(self) -> list[str]:
        return [member.filename for member in self._members.values()]

    def read(self, part: str, size: int = -1) -> bytes:
        with self._open(self._members[_key(part)]) as stream:
            return stream.read(size)

    def chunks(self, part: str) -> Iterator[bytes]:
        with self._open(self._members[_key(part)]) as stream:
            yield from iter(lambda: stream.read(MEGABYTE), b"")

    def xml(self, part: str) -> Element:
        """A tree takes many times its part's size, so the limit is checked first."""
        if (key := _key(part)) not in self._trees:
            self._parsed_bytes += self._members[key].file_size
            self.limits.check_xml_size(self._parsed_bytes)
            self._trees[key] = self.original(part)
        return self._trees[key]

    def original(self, part: str) -> Element:
        """A new tree of the part, as it was before any edit."""
        return _parse(self.read(part), part)

    def edit(self, part: str) -> Element:
        """A part's tree, which `save` will write in place of its bytes."""
        self._edited.add(_key(part))
        return self.xml(part)

    def replace(self, part: str, content: bytes) -> None:
        self._replaced[_key(part)] = content

    def relationships(self, part: str = "") -> list[Relationship]:
        """Those that lead to a part that exists. The package's own are under the empty name."""
        if part not in self._relationships:
            self._relationships[part] = list(self._read_relationships(part))
        return self._relationships[part]

    def related(self, part: str, kind: str) -> str | None:
        return next((link.part for link in self.relationships(part) if link.kind == kind), None)

    def save(self, output: Path | IO[bytes]) -> None:
        """EPUB and OpenDocument need their media type first, and not compressed."""
        members = {member.filename: member for member in self._archive.infolist()}
        with ZipFile(output, "w") as result:
            for member in sorted(members.values(), key=lambda member: member.filename != MEDIA_TYPE):
                # A book may hold names that differ only in case. Just one of them was read.
                key = _key(member.filename) if member is self._members[_key(member.filename)] else ""
                entry = ZipInfo(member.filename, member.date_time)
                is_stored = key == MEDIA_TYPE or member.is_dir() or key.endswith(ALREADY_COMPRESSED)
                entry.compress_type = ZIP_STORED if is_stored else ZIP_DEFLATED
                entry.file_size, entry.external_attr = member.file_size, member.external_attr
                if key in self._edited:
                    tree = self._trees[key]
                    content = etree.tostring(tree, encoding="UTF-8", xml_declaration=True, standalone=True)
                    result.writestr(entry, content)
                elif key in self._replaced:
                    result.writestr(entry, self._replaced[key])
                else:
                    with self._open(member) as original, result.open(entry, "w") as copy:
                        shutil.copyfileobj(original, copy)

    def _read_relationships(self, part: str) -> Iterator[Relationship]:
        folder, listing = posixpath.dirname(part), listing_of(part)
        for link in self.xml(listing) if listing in self else ():
            path = posixpath.join("/", folder, link.get("Target", "").replace("\\", "/"))
            target = _key(posixpath.normpath(path))
            if link.get("TargetMode") != "External" and target in self._members:
                kind = link.get("Type", "").rpartition("/")[2]
                yield Relationship(
                    link.get("Id", ""), kind, self._members[target].filename.replace("\\", "/")
                )

    @contextmanager
    def _open(self, member: ZipInfo) -> Iterator[IO[bytes]]:
        try:
            if member.header_offset < 0 or member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
                raise BadZipFile
            with self._archive.open(member) as stream:
                yield stream
        except ZIP_FAULTS as fault:
            raise damaged(f"its part {member.filename} cannot be unpacked") from fault


@contextmanager
def open_package(file: Path | IO[bytes], limits: Limits) -> Iterator[Package]:
    try:
        archive = ZipFile(file)
    except ZIP_FAULTS as fault:
        raise damaged("it is cut short, or its list of contents is unreadable") from fault
    with archive:
        # zipfile never unpacks more than a member declares, so the declared sizes can be trusted.
        limits.check_unpacked_size(sum(member.file_size for member in archive.infolist()))
        if any(member.flag_bits & ENCRYPTED_FLAG for member in archive.infolist()):
            raise DocumentRefused(
                "The file is a password-protected ZIP archive. Unpack it, and send the documents inside."
            )
        yield Package(archive, limits)


def listing_of(part: str) -> str:
    """The part that lists its relationships."""
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def _key(part: str) -> str:
    """Part names are URIs that ignore case."""
    return unquote(part).replace("\\", "/").lstrip("/").lower()


def _parse(content: bytes, part: str) -> Element:
    if not DOCTYPE.match(content[:1024].replace(b"\0", b"")):
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        try:
            root = etree.fromstring(content, parser)
        except etree.XMLSyntaxError as fault:
            raise damaged(f"its part {part} is not valid XML") from fault
        if not root.getroottree().docinfo.doctype:
            return root
    raise DocumentRefused(
        "The file holds an XML DOCTYPE, which Office never writes and which can be unsafe. "
        "Save it again from Office."
    )
