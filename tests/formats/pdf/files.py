"""Building small PDFs, translating them with a function, and reading what a user would see."""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pikepdf
import pymupdf

from engine.text.segment import Segment, Span
from formats import pdf
from formats.base import Layout, Passage, Source

PROSE = [
    "The harbour was rebuilt after the great storm, and for many years it was the busiest on the whole "
    "coast, with ships that came from as far away as Lisbon and Bergen to load timber and salted fish.",
    "Few of the old warehouses are still standing, but those that are have been turned into workshops, "
    "where visitors can watch boats being built in much the same way as they were two hundred years ago.",
    "In summer a ferry leaves every hour for the islands, which are known for their birds and their long "
    "white beaches, and in winter the same boat brings the children of the islands to school in the town.",
]
STANDARD_FONTS = {"R": "Helvetica", "B": "Helvetica-Bold", "T": "Times-Roman", "C": "Courier", "S": "Symbol"}


def resources() -> pikepdf.Dictionary:
    fonts = {
        f"/{key}": {
            "/Type": pikepdf.Name.Font,
            "/Subtype": pikepdf.Name.Type1,
            "/BaseFont": pikepdf.Name(f"/{name}"),
        }
        for key, name in STANDARD_FONTS.items()
    }
    return pikepdf.Dictionary(Font=fonts)


def text_at(x: float, y: float, words: str, font: str = "R", size: float = 12) -> str:
    """Operators for one line. Here y grows upwards, on a page of 612 by 792."""
    return f"BT /{font} {size} Tf {x} {y} Td ({words}) Tj ET "


def lines_at(x: float, y: float, *lines: str) -> str:
    return "".join(text_at(x, y - 14 * row, line) for row, line in enumerate(lines))


def drawn_pdf(folder: Path, *pages: str, edit: Callable[[pikepdf.Pdf], Any] = id, **saving: Any) -> Path:
    document = pikepdf.new()
    for operators in pages:
        page = document.add_blank_page()
        page.Resources, page.Contents = resources(), document.make_stream(operators.encode("latin-1"))
    edit(document)
    document.save(folder / "source", **saving)
    return folder / "source"


def flowed_pdf(folder: Path, html: str, css: str = "", height: float = 300) -> Path:
    """Two columns on as many pages as it takes."""
    story, writer = pymupdf.Story(html, user_css=css), pymupdf.DocumentWriter(str(folder / "source.pdf"))
    more = True
    while more:
        device = writer.begin_page(pymupdf.Rect(0, 0, 595, height))
        for left in (40, 305):
            if more:
                more, _ = story.place((left, 40, left + 250, height - 40))
                story.draw(device)
        writer.end_page()
    writer.close()
    return folder / "source.pdf"


def edited_pdf(folder: Path, edit: Callable[[pymupdf.Document], Any], *pages: str) -> Path:
    """For what is easier to add with PyMuPDF: annotations, fields, bookmarks."""
    document = pymupdf.open(drawn_pdf(folder, *pages))
    edit(document)
    document.save(folder / "edited.pdf")
    return folder / "edited.pdf"


def add_field(page: pymupdf.Page, name: str, kind: int, top: float = 300, **settings: Any) -> None:
    widget = pymupdf.Widget()
    widget.field_name, widget.field_type, widget.rect = name, kind, pymupdf.Rect(72, top, 222, top + 20)
    widget.text_fontsize = 11
    for key, value in settings.items():
        setattr(widget, key, value)
    page.add_widget(widget)


def texts(path: Path) -> list[str]:
    return [passage.segment.text for passage in pdf.extract(Source(path)).passages]


def longer(text: str) -> str:
    return re.sub("[aeiou]", lambda vowel: vowel[0] * 2, text)


def translate(
    path: Path,
    change: Callable[[str], str] = longer,
    language: str = "de",
    password: str = "",
    layout: Layout = Layout.TRANSLATED,
    pages: str = "",
) -> tuple[pymupdf.Document, list[str]]:
    source, output = Source(path, password, pages=pages), path.with_name("output.pdf")
    extraction = pdf.extract(source)
    passages = [
        Passage(
            json.loads(json.dumps(passage.place)),
            Segment.of(
                Span(change(p.text), p.style) if isinstance(p, Span) else p for p in passage.segment.parts
            ),
        )
        for passage in extraction.passages
    ]
    notes = extraction.notes + pdf.rebuild(source, passages, language, output, layout)
    return pymupdf.open(output), notes


def copied(document: pymupdf.Document) -> str:
    return " ".join("".join(page.get_text() for page in document).replace("-\n", "").split())


def spans(page: pymupdf.Page) -> list[dict[str, Any]]:
    blocks = page.get_text("dict")["blocks"]
    return [
        span | {"dir": line["dir"]} for b in blocks for line in b.get("lines", []) for span in line["spans"]
    ]


def span_with(page: pymupdf.Page, words: str) -> dict[str, Any]:
    return next(span for span in spans(page) if words in span["text"])
