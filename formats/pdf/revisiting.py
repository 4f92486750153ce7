"""Getting pages' models again for `rebuild`. That is quick for a typed page, and slow for a scan."""

import os
from collections.abc import Iterable
from concurrent.futures import Executor, Future
from typing import Any

from formats.pdf.document import Document
from formats.pdf.layout.model import Page
from formats.pdf.layout.page import finish_page, start_page

SCANS_AT_ONCE = min(os.process_cpu_count() or 1, 3)  # About half of the work holds Python's lock.
BYTES_KEPT = 80_000_000  # of scans, whose models take about four times as much


class ReadingWithPage(dict[str, Any]):
    """The page is lost when the reading is stored, and lasts if `rebuild` gets it straight from `extract`."""

    page: Page | None = None


def keeping_scans(document: Document, pages: Iterable[Page]) -> Iterable[Page]:
    """The same pages. The first whole scans among them stay with their readings."""
    room = BYTES_KEPT
    for page in pages:
        if page.scan and page.scan.is_whole and (room := room - page.scan.sheet.nbytes) >= 0:
            key = str(page.index)
            document.readings[key] = reading = ReadingWithPage(document.readings[key])
            reading.page = page
        yield page


class Revisits:
    """Pages that are asked for in rising order. After a scan, the next few are laid out ahead."""

    def __init__(self, document: Document, indexes: list[int], workers: Executor) -> None:
        self._document, self._indexes, self._workers = document, indexes, workers
        self._started: dict[int, Future[Page]] = {}

    def __getitem__(self, index: int) -> Page:
        if index not in self._started:
            self._start(index)
        if str(index) in self._document.readings:
            at = self._indexes.index(index) + 1
            for following in self._indexes[at : at + SCANS_AT_ONCE - 1]:
                if following not in self._started:
                    self._start(following)
        return self._started[index].result()

    def forget(self, index: int) -> None:
        self._started.pop(index, None)

    def _start(self, index: int) -> None:
        self._started[index] = future = Future[Page]()
        reading = self._document.readings.get(str(index))
        if isinstance(reading, ReadingWithPage) and reading.page:
            future.set_result(reading.page)
            reading.page = None  # Setting a translation changes it.
            return
        try:
            page, sheet = start_page(self._document, index)  # MuPDF is for one thread.
        except Exception as fault:  # It belongs to that page, and not to the one that was asked for.
            future.set_exception(fault)
            return
        if sheet:
            self._started[index] = self._workers.submit(finish_page, self._document, page, sheet)
        else:
            future.set_result(page)
