"""The largest glossaries and memories that Verso accepts."""

from dataclasses import dataclass

from formats.limits import MEGABYTE, Limits


@dataclass(frozen=True)
class ExchangeLimits(Limits):
    """A glossary is read whole, so it has lower limits than a document. A memory is streamed."""

    glossary_mb: int = 100
    glossary_entries: int = 200_000

    def check_glossary_size(self, size: int) -> None:
        self._check("glossary_mb", size / MEGABYTE, "The glossary is {:,.1f} MB")

    def check_unpacked_size(self, size: int) -> None:
        self._check("glossary_mb", size / MEGABYTE, "The glossary unpacks to {:,.1f} MB")

    def check_glossary_entries(self, entries: int) -> None:
        self._check("glossary_entries", entries, "The glossary has at least {:,} entries")
