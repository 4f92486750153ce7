"""Reading and writing TBX and TMX a piece at a time, without trusting them."""

import codecs
import json
import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Literal

from lxml import etree

from formats.errors import DocumentRefused

type Element = etree._Element
XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"
DECLARATION = b'<?xml version="1.0" encoding="UTF-8"?>\n'
CHUNK_BYTES = 1 << 16
DECLARED_WIDE = re.compile(rb"<\?xml[^>]*encoding=.utf-?(16|32)", re.IGNORECASE)
# XML forbids them, but translation tools copy them from Word files all the same.
CONTROLS = re.compile(
    rb"[\x01-\x08\x0b\x0c\x0e-\x1f]|&#(?:x0*(?:[1-8bcefBCEF]|1[\da-fA-F])|0*(?:[1-8]|1[124-9]|2\d|3[01]));"
)
LONGEST_REFERENCE = 10


def name_of(element: Element) -> str:
    return str(element.tag).rpartition("}")[2]


def language_tag(element: Element) -> str:
    return element.get(XML_LANG) or element.get("lang") or ""


def is_markup(path: Path) -> bool:
    return next(_chunks(path), b"").lstrip().startswith((b"<?xml", b"<!", b"<tbx", b"<martif", b"<tmx"))


def _chunks(path: Path) -> Iterator[bytes]:
    """The file's bytes, with UTF-16 turned into UTF-8 and no byte-order mark."""
    with path.open("rb") as file:
        chunks: Iterator[bytes] = iter(lambda: file.read(CHUNK_BYTES), b"")
        if (encoding := _unicode_encoding(path)) != "utf-8":
            chunks = (text.encode() for text in codecs.iterdecode(chunks, encoding))
        held = b""
        try:
            for chunk in chunks:
                data = held + chunk
                cut = data.rfind(b"&", -LONGEST_REFERENCE)  # A reference may run on into the next chunk.
                data, held = (data[:cut], data[cut:]) if cut > 0 else (data, b"")
                yield CONTROLS.sub(b" ", data)
        except UnicodeError as error:
            raise DocumentRefused("The file's text is damaged or cut short. Export it again.") from error
        yield held


def _unicode_encoding(path: Path) -> str:
    with path.open("rb") as file:
        return json.detect_encoding(file.read(4))  # XML, like JSON, starts with ASCII.


def stream(path: Path, kind: str, roots: Collection[str], entries: Collection[str]) -> Iterator[Element]:
    """Each entry of the file, which is forgotten when the next is read."""
    chunks = _chunks(path)
    start = next(chunks).lstrip()
    if not start.startswith(b"<"):
        raise DocumentRefused(
            f"The file is {'not' if start else 'empty, and not'} {kind}. Export it again as {kind}."
        )
    # Programs change a file's encoding and leave its declaration as it was.
    is_utf8 = _unicode_encoding(path) != "utf-8" or DECLARED_WIDE.match(start)
    encoding = "utf-8" if is_utf8 else None
    try:
        _check_start(start, encoding, kind, roots)
        parser = _parser("end", encoding, [f"{{*}}{name}" for name in entries])
        for chunk in chain([start], chunks):
            parser.feed(chunk)
            for _, element in parser.read_events():
                for entity in element.iter(etree.Entity):
                    raise DocumentRefused(
                        f"The entry at line {element.sourceline} has {entity.text}, which XML does not know. "
                        "Write the character itself, or export the file again."
                    )
                yield element
                element.clear()
                while element.getprevious() is not None and (parent := element.getparent()) is not None:
                    del parent[0]
        parser.close()
    except etree.XMLSyntaxError as error:
        raise DocumentRefused(
            f"The file is damaged or cut short at line {error.lineno or 1}: "
            f"{str(error.msg).split(', line')[0].strip()}. Correct it, or export it again."
        ) from error


def _parser(
    event: Literal["start", "end"], encoding: str | None, tags: list[str] | None = None
) -> etree.XMLPullParser:
    return etree.XMLPullParser(
        [event], tag=tags, encoding=encoding, resolve_entities=False, remove_comments=True, remove_pis=True
    )


def _check_start(start: bytes, encoding: str | None, kind: str, roots: Collection[str]) -> None:
    """The root is near the start, so any entity is declared there, and is refused before it is used."""
    if b"<!ENTITY" in start:
        raise DocumentRefused(
            f"The file declares XML entities, which {kind} does not need and which can be unsafe. "
            "Export it again without them."
        )
    parser = _parser("start", encoding)
    parser.feed(start)
    root = next((name_of(element) for _, element in parser.read_events()), None)
    if root not in roots:
        found = f"is XML with the root <{root}>" if root else "starts with no XML element"
        raise DocumentRefused(f"The file {found}, and is not {kind}. Export it again as {kind}.")


def document(opening: str, entries: Iterable[Element], closing: str) -> Iterator[bytes]:
    pending = bytearray(DECLARATION + opening.encode() + b"\n")
    for entry in entries:
        pending += etree.tostring(entry, encoding="utf-8") + b"\n"
        if len(pending) >= CHUNK_BYTES:
            yield bytes(pending)
            pending.clear()
    yield bytes(pending) + closing.encode() + b"\n"
