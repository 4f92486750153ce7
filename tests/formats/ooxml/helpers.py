"""Building small Office files, translating them, and reading the result."""

import json
from collections.abc import Callable
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import docx
import pptx
from lxml import etree

from engine.text.segment import Segment, Span
from formats import ooxml
from formats.base import Layout, Passage, Source

RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
NAMESPACES = {
    "w": "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "a": "http://schemas.openxmlformats.org/drawingml/2006/main",
    "p": "http://schemas.openxmlformats.org/presentationml/2006/main",
    "c": "http://schemas.openxmlformats.org/drawingml/2006/chart",
    "m": "http://schemas.openxmlformats.org/officeDocument/2006/math",
    "mc": "http://schemas.openxmlformats.org/markup-compatibility/2006",
    "v": "urn:schemas-microsoft-com:vml",
    "x": "http://schemas.openxmlformats.org/spreadsheetml/2006/main",
    "r": RELATIONSHIPS,
}
XMLNS = " ".join(f'xmlns:{prefix}="{address}"' for prefix, address in NAMESPACES.items())
DOCUMENT, SLIDE = "word/document.xml", "ppt/slides/slide1.xml"
NO_LINKS = (
    b'<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"></Relationships>'
)
Change = Callable[[Segment], Segment]


def run(text: str, properties: str = "") -> str:
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*content: str) -> str:
    return f"<w:p>{''.join(content)}</w:p>"


def field_mark(kind: str) -> str:
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def field_start(code: str) -> str:
    return f"{field_mark('begin')}<w:r><w:instrText>{code}</w:instrText></w:r>{field_mark('separate')}"


def field(code: str, result: str) -> str:
    return field_start(code) + run(result) + field_mark("end")


def word_file(folder: Path, *body: str) -> Path:
    path = folder / "source"
    docx.Document().save(str(path))
    write_parts(path, {DOCUMENT: f"<w:document {XMLNS}><w:body>{''.join(body)}</w:body></w:document>"})
    return path


def new_slide(layout: int = 6) -> tuple[Any, Any]:
    """A deck and its first slide, blank unless another layout is given."""
    deck = pptx.Presentation()
    return deck, deck.slides.add_slide(deck.slide_layouts[layout])


def saved(deck: Any, folder: Path) -> Path:
    deck.save(str(folder / "source"))
    return folder / "source"


def read_parts(file: Path | BytesIO) -> dict[str, bytes]:
    with ZipFile(file) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def write_parts(path: Path, parts: dict[str, Any]) -> None:
    parts = (read_parts(path) if path.exists() else {}) | parts
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)


def add_part(path: Path, owner: str, kind: str, name: str, content: str) -> None:
    folder, _, file = owner.rpartition("/")
    listing = f"{folder}/_rels/{file}.rels"
    links = read_parts(path).get(listing, NO_LINKS).decode()
    link = f'<Relationship Id="{kind}" Type="{RELATIONSHIPS}/{kind}" Target="/{name}"/></Relationships>'
    write_parts(path, {name: content, listing: links.replace("</Relationships>", link)})


def segments(path: Path) -> list[Segment]:
    return [passage.segment for passage in ooxml.extract(Source(path)).passages]


def texts(path: Path) -> list[str]:
    return [segment.text for segment in segments(path)]


def respell(change: Callable[[str], str]) -> Change:
    return lambda segment: Segment.of(
        replace(part, text=change(part.text)) if isinstance(part, Span) else part for part in segment.parts
    )


shout = respell(str.upper)


def backwards(segment: Segment) -> Segment:
    return Segment(segment.parts[::-1])


def translate(
    path: Path,
    change: Change = shout,
    language: str = "de",
    notes: list[str] | None = None,
    layout: Layout = Layout.TRANSLATED,
    password: str = "",
) -> Path:
    output = path.with_name("result")
    source = Source(path, password)
    extraction = ooxml.extract(source)
    passages = [
        Passage(json.loads(json.dumps(passage.place)), change(passage.segment))
        for passage in extraction.passages
    ]
    given = ooxml.rebuild(source, passages, language, output, layout)
    if notes is not None:
        notes += extraction.notes + given
    return output


def find(path: Path, query: str, part: str = DOCUMENT) -> Any:
    return etree.fromstring(read_parts(path)[part]).xpath(query, namespaces=NAMESPACES)


def names(elements: list[Any]) -> list[str]:
    return [etree.QName(element).localname for element in elements]
