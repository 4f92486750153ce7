"""A document's chosen pages in order, with OCR on all cores, and what to tell the user about them."""

import logging
from bisect import bisect_left
from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from formats.base import Readings
from formats.errors import DocumentRefused, LongScan
from formats.page_ranges import chosen_pages, note_missing_pages
from formats.pdf.content.fonts import UNKNOWN
from formats.pdf.document import DAMAGED, Document, name_pages
from formats.pdf.layout.model import Page
from formats.pdf.layout.needs import Need, need_of
from formats.pdf.layout.page import blank_page, finish_page, start_page

if TYPE_CHECKING:
    from formats.ocr.reading.model import Picture
    from formats.ocr.sheets import Sheet

logger = logging.getLogger(__name__)

NOTES = {
    "wordless": "No words were found in the scan or picture on {}. "
    "Handwriting, and scripts that Verso does not translate, are not read.",
    "garbled": "Left as it was, because its fonts do not name their letters and OCR could not read them: {}.",
    "partly garbled": "Some lines are left as they were, because their fonts do not name their letters: {}.",
    "failed": "Left as it was, because it could not be read: {}.",
}
REFUSALS = {
    "garbled": "The PDF's text cannot be read: its fonts do not say which letters they show, "
    "and OCR finds no words. Export it again from the document that it was made from.",
    "failed": DAMAGED,
}
MOST_WAITING = 12  # pages that are held back while OCR reads one before them


@dataclass
class Draft:
    page: Page
    sheet: Sheet | None = None
    unread: bool = False
    refusal: str = ""


class Pages:
    """Iterate once. A page that cannot be read comes with no paragraphs and with its `fault`."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self.chosen = chosen_pages(document.source.pages, len(document.pages))
        self.doubtful: list[str] = []  # words that OCR may have misread
        self._noted: dict[str, list[int]] = defaultdict(list)  # by cause, or by a refusal's message

    def __iter__(self) -> Iterator[Page]:
        has_words = False
        for draft in self._drafts():
            page = self._finish(draft)
            has_words |= any(paragraph.has_words for paragraph in page.paragraphs)
            self.doubtful += [word for paragraph in page.paragraphs for word in paragraph.doubtful]
            yield page
        faults = {
            cause: pages for cause, pages in self._noted.items() if cause in REFUSALS or cause not in NOTES
        }
        if faults and not has_words:
            if len(self.chosen) < len(self._document.pages):
                raise DocumentRefused(
                    " ".join(["None of the chosen pages can be read.", *self.notes, "Choose other pages."])
                )
            cause = max(faults, key=lambda cause: len(faults[cause]))
            raise DocumentRefused(REFUSALS.get(cause, cause))

    def readings(self) -> Readings:
        """Only run OCR, in place of iterating."""
        for _ in self._drafts():
            pass
        return self._document.readings

    @property
    def notes(self) -> list[str]:
        missing = note_missing_pages(self._document.source.pages, len(self._document.pages))
        return missing + [
            NOTES[cause].format(name_pages(pages))
            if cause in NOTES
            else f"Left as it was: {name_pages(pages)}. {cause}"
            for cause, pages in self._noted.items()
        ]

    def _drafts(self) -> Iterator[Draft]:
        ahead = map(self._start, self.chosen)
        waiting: deque[Draft] = deque()
        for draft in ahead:
            waiting.append(draft)
            while waiting:
                yield from self._read(waiting, ahead) if waiting[0].unread else [waiting.popleft()]

    def _read(self, waiting: deque[Draft], ahead: Iterator[Draft]) -> Iterator[Draft]:
        """Take the run of scans that `waiting` starts with, or as far as one that is refused."""
        most, first = self._document.source.scans_at_once, waiting[0].page.index
        if most and len(rest := self.chosen[bisect_left(self.chosen, first) :]) > most:
            raise LongScan(rest)

        from formats.ocr.reading.reader import read_all

        def pictures() -> Iterator[Picture]:
            language = self._document.source.language
            yield from [one.sheet.to_read(language) for one in waiting if one.sheet and one.unread]
            while len(waiting) < MOST_WAITING and (draft := next(ahead, None)):
                waiting.append(draft)
                if draft.sheet and draft.unread:
                    yield draft.sheet.to_read(language)

        try:
            for reading in read_all(pictures()):
                self._document.readings[str(waiting[0].page.index)] = reading.to_json()
                waiting[0].unread = False
                while waiting and not waiting[0].unread:
                    yield waiting.popleft()
        except DocumentRefused as refusal:
            waiting[0] = Draft(waiting[0].page, refusal=str(refusal))

    def _start(self, index: int) -> Draft:
        try:
            page, sheet = start_page(self._document, index)
        except DocumentRefused as refusal:
            return Draft(blank_page(self._document, index), refusal=str(refusal))
        except Exception:
            logger.info("Page %d could not be read", index + 1, exc_info=True)
            return Draft(blank_page(self._document, index), refusal="failed")
        return Draft(page, sheet, sheet is not None and str(index) not in self._document.readings)

    def _finish(self, draft: Draft) -> Page:
        page, cause = draft.page, draft.refusal
        if draft.sheet:
            try:
                page = finish_page(self._document, page, draft.sheet)
            except Exception:
                logger.info("Page %d could not be laid out", page.index + 1, exc_info=True)
                cause = "failed"
        if cause := cause or _cause(page):
            self._noted[cause].append(page.index)
        if cause in ("", "wordless", "partly garbled"):
            return page
        keeps_own_text = draft.refusal and need_of(page, self._document.source.pictures) is Need.ARTWORK
        return page if keeps_own_text and page.paragraphs else replace(page, paragraphs=[], fault=cause)


def _cause(page: Page) -> str:
    if page.scan and not any(paragraph.has_words for paragraph in page.paragraphs):
        return {Need.SCAN: "wordless", Need.GARBLED: "garbled", Need.ARTWORK: ""}[page.scan.need]
    lines = (line for paragraph in page.paragraphs for line in paragraph.lines)
    return "partly garbled" if any(UNKNOWN * 12 in line.characters for line in lines) else ""
