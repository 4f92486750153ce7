"""Cutting a file's links to other files, before LibreOffice draws it.

Whatever its settings say, it takes in pictures from the server's disk for an OpenDocument deck, and for SVG.
"""

import posixpath
import re
import zlib
from base64 import b64decode, b64encode
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from lxml import etree

from formats.ooxml.markup import local_name, name_of
from formats.ooxml.package import Package

HREF = "{http://www.w3.org/1999/xlink}href"
INSIDE = re.compile(r"#|(?!\.\.|/)[^:\\]*\Z")
SVG_START = re.compile(rb"<(?:\w+:)?svg[\s>]|<!DOCTYPE svg")
GZIP = b"\x1f\x8b"
SNIFFED_BYTES = 8192


def save_unlinked(package: Package, output: Path) -> None:
    """An Office or OpenDocument file that draws on nothing outside itself. Links to click on stay."""
    for part in package.parts:
        name = posixpath.basename(part.lower())
        if _is_svg(start := package.read(part, SNIFFED_BYTES)):
            package.replace(part, _unlinked_svg(package.read(part)))
        elif name.endswith(".rels") and start:
            _unlink_relationships(package, part)
        elif name in ("content.xml", "styles.xml") and start:
            _unlink_open_document(package, part)
    package.save(output)


def _unlink_relationships(package: Package, part: str) -> None:
    for link in package.xml(part):
        if link.get("TargetMode", "Internal") != "Internal" and not link.get("Type", "").endswith(
            "/hyperlink"
        ):
            package.edit(part)
            link.set("Target", "about:blank")


def _unlink_open_document(package: Package, part: str) -> None:
    root = package.edit(part)
    for element in root.iterfind(f".//*[@{HREF}]"):
        address = posixpath.normpath(unquote(element.get(HREF, "").strip()))
        if name_of(element) != "a" and not INSIDE.match(address):
            del element.attrib[HREF]
    for element in root.iter("{*}binary-data"):
        try:
            picture = b64decode(element.text or "")
        except ValueError:
            picture = b""
        element.text = b64encode(_unlinked_svg(picture) if _is_svg(picture) else picture).decode()


def _is_svg(content: bytes) -> bool:
    """By content, as LibreOffice goes."""
    start = content[:SNIFFED_BYTES]
    if start.startswith(GZIP):
        with suppress(zlib.error):
            start = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(start, SNIFFED_BYTES)
    text = start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n")
    return text.startswith(b"<") and bool(SVG_START.search(text))


def _unlinked_svg(content: bytes) -> bytes:
    """One that cannot be read here, such as a compressed one, is left out."""
    try:
        root = etree.fromstring(content, etree.XMLParser(resolve_entities="internal", huge_tree=True))
    except etree.XMLSyntaxError:
        return b""
    for element in root.iter("{*}*"):
        for name, address in element.items():
            is_whole = address.startswith(("#", "data:image/png", "data:image/jp"))
            if local_name(name) == "href" and not is_whole:
                del element.attrib[name]
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True)
