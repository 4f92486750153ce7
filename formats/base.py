"""What every file format offers to the pipeline."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from pathlib import Path
from typing import Any, Protocol

from engine.text.segment import Segment
from formats.limits import Limits

# What OCR read, as JSON, by page or picture. It is slow to get, so it is kept and handed to later steps.
Readings = Mapping[str, Any]


@dataclass(frozen=True)
class Source:
    """A user's file. It is only ever read."""

    path: Path
    password: str = field(default="", repr=False)
    limits: Limits = field(default_factory=Limits)
    pages: str = ""  # those of a PDF to translate, such as "1-3, 7, 10-"; empty for all
    language: str = ""  # of its text, for OCR; empty to detect it
    pictures: bool = False  # whether to read the text in pictures inside a document
    readings: Readings = field(default_factory=dict, repr=False)  # from `extract`
    scans_at_once: int | None = None  # If more pages than this may need OCR, `LongScan` is raised.


@dataclass(frozen=True)
class Passage:
    """A segment and its place in the file. The place is JSON that only its format reads."""

    place: dict[str, Any]
    segment: Segment
    doubtful: tuple[str, ...] = ()  # words that OCR may have misread


@dataclass(frozen=True)
class Extraction:
    """The passages that have words, in reading order, and notes for the user on what was left out."""

    passages: list[Passage]
    notes: list[str] = field(default_factory=list)
    readings: Readings = field(default_factory=dict, repr=False)


class Layout(StrEnum):
    TRANSLATED = "translated"
    BILINGUAL = "bilingual"  # each paragraph and then its translation; in a PDF, pages side by side
    ALTERNATING = "alternating"  # in a PDF, each page and then its translation; elsewhere, bilingual


class Format(Protocol):
    """The two steps may run in different processes: only the file and the passages go between them."""

    def extract(self, source: Source) -> Extraction: ...

    def rebuild(
        self,
        source: Source,
        passages: Sequence[Passage],
        language: str,
        output: Path,
        layout: Layout = Layout.TRANSLATED,
    ) -> list[str]:
        """Write a copy with these passages in their places, all else unchanged. Return notes for the user."""
