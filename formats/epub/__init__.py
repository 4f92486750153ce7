"""EPUB 2 and 3: chapters, navigation and the book's description."""

import posixpath
from functools import partial
from urllib.parse import unquote

from formats.epub.metadata import Metadata
from formats.errors import DocumentRefused
from formats.html.page import Page
from formats.tagged.attributes import attribute_values
from formats.tagged.xml import parse_xml
from formats.text.archive import Archive, ArchiveFormat, Reader

CONTAINER, ENCRYPTION = "META-INF/container.xml", "META-INF/encryption.xml"
READERS: dict[str, Reader] = {
    "application/xhtml+xml": partial(Page, is_xml=True),
    "image/svg+xml": partial(Page, is_xml=True),
    "text/html": Page,
    "application/x-dtbncx+xml": Metadata,
}


def _find_parts(archive: Archive) -> dict[str, Reader]:
    parts: dict[str, Reader] = {}
    for rootfile in _elements(archive, CONTAINER, "rootfile"):
        if (package := rootfile.get("full-path", "")).lower().endswith(".opf") and package in archive:
            parts |= {package: Metadata, **_listed_parts(archive, package)}
    if not parts:
        raise DocumentRefused("The book is damaged: its list of chapters is missing. Get a new copy.")
    # Fonts are often scrambled, and that does no harm.
    if any(
        unquote(data.get("uri", "")) in parts for data in _elements(archive, ENCRYPTION, "CipherReference")
    ):
        raise DocumentRefused("The book is locked with DRM. Ask its publisher for a copy without it.")
    return parts


def _listed_parts(archive: Archive, package: str) -> dict[str, Reader]:
    spine = {link.get("idref"): rank for rank, link in enumerate(_elements(archive, package, "itemref"))}
    items = _elements(archive, package, "item")
    parts = {}
    for item in sorted(items, key=lambda item: spine.get(item.get("id"), len(spine))):
        part = posixpath.normpath(posixpath.join(posixpath.dirname(package), unquote(item.get("href", ""))))
        media_type = item.get("media-type", "")
        is_picture = media_type.startswith("image/") and item.get("id") not in spine
        if media_type in READERS and not is_picture and part in archive:
            parts[part] = READERS[media_type]
    return parts


def _elements(archive: Archive, part: str, name: str) -> list[dict[str, str]]:
    text = archive.file(part).text if part in archive else ""
    return [attribute_values(text, node) for node in parse_xml(text).walk() if node.local_name == name]


FORMAT = ArchiveFormat(_find_parts)
extract, rebuild = FORMAT.extract, FORMAT.rebuild
