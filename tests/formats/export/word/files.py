"""Converting small PDFs, and reading the Word files."""

import docx

from engine.text.segment import Segment, Span
from formats import pdf
from formats.base import Layout, Passage, Source
from formats.export import word
from tests.formats.pdf.files import lines_at, text_at

LINES = (
    "The harbour was rebuilt after the great storm, and for many years it was the busiest",
    "on the whole coast, with ships that came from as far away as Lisbon and Bergen to",
    "load timber and salted fish.",
)
BODY = lines_at(72, 680, *LINES)
PARAGRAPH = " ".join(LINES)


def converted(path, change=None, language="", layout=Layout.TRANSLATED, pages=""):
    source = Source(path, pages=pages)
    passages = [
        Passage(
            passage.place,
            Segment.of(
                Span(change(p.text), p.style) if isinstance(p, Span) else p for p in passage.segment.parts
            ),
        )
        for passage in (pdf.extract(source).passages if change else ())
    ]
    word.write(source, passages, language, path.with_name("result.docx"), layout)
    return docx.Document(path.with_name("result.docx"))


def typed(document):
    return [paragraph for paragraph in document.paragraphs if paragraph.text.strip()]


def cells(table):
    return [[cell.text for cell in row.cells] for row in table.rows]


def rows_at(top, rows, ruled=False):
    return "".join(
        f"{72 + 120 * column} {top - 20 * row} 120 20 re S " * ruled
        + text_at(78 + 120 * column, top + 6 - 20 * row, text)
        for row, texts in enumerate(rows)
        for column, text in enumerate(texts)
    )
