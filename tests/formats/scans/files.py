"""Printing small pages to pixels, translating them with a function, and looking at the result."""

import json
from collections.abc import Callable
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np
import pymupdf
from PIL import Image

from engine.text.segment import Segment, Span
from formats.base import Layout, Passage, Source
from formats.detect import find_format
from formats.ocr.reading.model import Picture
from formats.ocr.reading.reader import read

WIDTH, HEIGHT, DPI = 288, 144, 150
SENTENCE = "The ferry leaves the harbour every hour in summer, and takes the children to school in winter."
LINES = [
    "The ferry leaves the harbour every hour in",
    "summer, and takes the children to school",
    "in winter.",
]


def typed(draw: Callable[[pymupdf.Page], Any] | None = None) -> pymupdf.Document:
    document = pymupdf.open()
    page = document.new_page(width=WIDTH, height=HEIGHT)
    if draw:
        draw(page)
    else:
        page.insert_text((24, 50), LINES, fontsize=12, lineheight=1.3)
    return document


def printed(
    draw: Callable[[pymupdf.Page], Any] | None = None, dpi: int = DPI, alpha: bool = False
) -> Image.Image:
    return typed(draw)[0].get_pixmap(dpi=dpi, alpha=alpha).pil_image()


def says(words: str) -> Callable[[pymupdf.Page], Any]:
    return lambda page: page.insert_text((24, 70), words, fontsize=14)


def as_png(image: Image.Image) -> bytes:
    image.save(file := BytesIO(), "PNG")
    return file.getvalue()


def scanned(document: pymupdf.Document, image: Image.Image) -> pymupdf.Page:
    page = document.new_page(width=image.width * 72 / DPI, height=image.height * 72 / DPI)
    page.insert_image(page.rect, stream=as_png(image))
    return page


def saved(folder: Path, content: Image.Image | pymupdf.Document, name: str = "", **options: Any) -> Path:
    if isinstance(content, Image.Image):
        content.save(path := folder / (name or "source.png"), **{"dpi": (DPI, DPI)} | options)
    else:
        content.save(path := folder / "source.pdf", deflate=True)
    return path


def translate(
    path: Path,
    suffix: str = ".pdf",
    change: Callable[[str], str] = str.upper,
    layout: Layout = Layout.TRANSLATED,
    **options: Any,
) -> tuple[Path, list[str]]:
    """As in the pipeline, places and readings are stored as JSON between the two steps."""
    source, output = Source(path, language="en", **options), path.with_name(f"output{suffix}")
    format_ = find_format(source, path.name)
    found = format_.extract(source)
    passages = [
        Passage(
            json.loads(json.dumps(one.place)),
            Segment.of(
                Span(change(p.text), p.style) if isinstance(p, Span) else p for p in one.segment.parts
            ),
        )
        for one in found.passages
    ]
    source = replace(source, readings=json.loads(json.dumps(found.readings)))
    return output, found.notes + format_.rebuild(source, passages, "de", output, layout)


def text_of(page: pymupdf.Page) -> str:
    return " ".join(page.get_text().replace("-\n", "").split())


def background(page: pymupdf.Page) -> np.ndarray:
    """The page without its real text."""
    page.add_redact_annot(page.rect * page.derotation_matrix, fill=False)
    page.apply_redactions(images=0, graphics=0)
    return np.asarray(page.get_pixmap(dpi=DPI).pil_image()).astype(int)


def seen_in(image: Image.Image) -> str:
    return " ".join(line.text for line in read(Picture(np.asarray(image.convert("RGB")), None, "en")).lines)
