"""Setting translated passages on their pages, a page at a time, for any writer to draw."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

from formats.base import Passage
from formats.pdf.content.marks import Mark
from formats.pdf.document import Document, name_pages
from formats.pdf.layout.hyphens import join_lines
from formats.pdf.layout.model import Page
from formats.pdf.passages import from_segment
from formats.pdf.revisiting import SCANS_AT_ONCE, Revisits
from formats.pdf.typeset.page import Part, set_page, share_out
from formats.pdf.typeset.placing import Placed

logger = logging.getLogger(__name__)

NOTES = {
    "failed": "Left as it was, because the translation could not be set: {}.",
    "tiny": "Some text had to be set very small to fit: {}.",
}


class PageChanged(Exception):
    """The page is no longer read as it was when its passages were extracted."""


class Translation(NamedTuple):
    page: Page
    gone: set[Mark]
    lines: list[list[Placed]]


class Translations:
    """Iterate once, over the pages that have any of the passages."""

    def __init__(self, document: Document, passages: Sequence[Passage], language: str) -> None:
        self._document, self._language = document, language
        self._passages = [passage for passage in passages if "blocks" in passage.place]
        self.noted: dict[str, list[int]] = defaultdict(list)

    def __iter__(self) -> Iterator[Translation]:
        indexes = sorted({block[0] for passage in self._passages for block in passage.place["blocks"]})
        with ThreadPoolExecutor(SCANS_AT_ONCE) as workers:
            yield from self._in_turn(indexes, Revisits(self._document, indexes, workers))

    def _in_turn(self, indexes: list[int], pages: Revisits) -> Iterator[Translation]:
        starting: dict[int, list[Passage]] = defaultdict(list)
        for passage in self._passages:
            starting[passage.place["blocks"][0][0]].append(passage)
        parts: dict[int, list[Part]] = defaultdict(list)
        for index in indexes:
            done = None
            with self.trying(index):
                for number, part in [share for one in starting[index] for share in self._share(one, pages)]:
                    parts[number].append(part)
                if parts[index]:
                    done = self._set(pages[index], parts[index])
            pages.forget(index)
            parts.pop(index, None)
            if done:
                yield done

    @property
    def notes(self) -> list[str]:
        return [NOTES[cause].format(name_pages(pages)) for cause, pages in self.noted.items()]

    @contextmanager
    def trying(self, index: int) -> Iterator[None]:
        """A page that fails is noted, and does not lose the others."""
        try:
            yield
        except Exception:
            logger.info("Page %d could not be rebuilt", index + 1, exc_info=True)
            self.noted["failed"].append(index)

    def _share(self, passage: Passage, pages: Revisits) -> list[tuple[int, Part]]:
        """The parts of a translation, each with the page that it goes on."""
        numbers, paragraphs = [], []
        for number, index, checksum in passage.place["blocks"]:
            paragraph = pages[number].paragraphs[index]
            if paragraph.checksum != checksum:
                raise PageChanged
            numbers.append(number)
            paragraphs.append(paragraph)
        pieces = from_segment(passage.segment, join_lines([paragraph.pieces for paragraph in paragraphs]))
        return list(zip(numbers, share_out(pieces, paragraphs, self._language), strict=True))

    def _set(self, page: Page, parts: list[Part]) -> Translation:
        done = set_page(page, parts)
        if done.has_tiny_text:
            self.noted["tiny"].append(page.index)
        gone = {mark for part in parts for mark in part.paragraph.marks} | set(done.covered_dots)
        for old in sorted(page.replaced, key=lambda glyph: -glyph.order):
            if page.replaced[old] in gone:  # An edge of it may show beside its patch.
                gone.add(old)
        return Translation(page, gone, done.lines)
