"""A text with the slots in it that hold words, and the format that such a text makes."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from engine.text.segment import Segment
from formats.base import Extraction, Layout, Passage, Source
from formats.text.counting import PARAGRAPH_START, Finder, check_paragraphs
from formats.text.file import TextFile
from formats.text.splice import Edit, splice

BESIDE = " / "  # between a text and its translation, where there is no room for a second paragraph


class Slot(Protocol):
    @property
    def segment(self) -> Segment: ...

    def replace(self, translation: Segment) -> Iterable[Edit]: ...

    def follow(self, translation: Segment, language: str) -> Iterable[Edit]:
        """Keep the source, and add the translation after it."""


class Document:
    """String in, string out: read `segments`, and give `translated` the new ones by their indexes."""

    def __init__(self, text: str, slots: Iterable[Slot]) -> None:
        self.text = text
        self.slots = [slot for slot in slots if slot.segment.has_words]
        self.notes: list[str] = []

    @property
    def segments(self) -> list[Segment]:
        return [slot.segment for slot in self.slots]

    def translated(self, translations: Mapping[int, Segment], language: str, bilingual: bool = False) -> str:
        return splice(self.text, self.edits(translations, language, bilingual))

    def edits(self, translations: Mapping[int, Segment], language: str, bilingual: bool) -> list[Edit]:
        edits: list[Edit] = []
        for index, translation in sorted(translations.items()):
            if translation != (slot := self.slots[index]).segment:
                edits += slot.follow(translation, language) if bilingual else slot.replace(translation)
        return edits


@dataclass(frozen=True)
class TextFormat:
    read: Callable[[str], Document]
    # Spreadsheets and video players take a file with no byte order mark to be in the local code page.
    marks_new_encoding: bool = False
    skim: Finder = PARAGRAPH_START.finditer  # finds paragraphs quickly, to count them

    def extract(self, source: Source) -> Extraction:
        text = _open(source).text
        check_paragraphs(text, source.limits, self.skim)
        document = self.read(text)
        passages = [Passage({"slot": index}, segment) for index, segment in enumerate(document.segments)]
        return Extraction(passages, document.notes)

    def rebuild(
        self,
        source: Source,
        passages: Sequence[Passage],
        language: str,
        output: Path,
        layout: Layout = Layout.TRANSLATED,
    ) -> list[str]:
        file = _open(source)
        document = self.read(file.text)
        already_told = len(document.notes)
        translations = {passage.place["slot"]: passage.segment for passage in passages}
        edits = document.edits(translations, language, layout != Layout.TRANSLATED)
        marked = file.is_marked or (self.marks_new_encoding and not file.is_plain_utf8)
        output.write_bytes(file.edited(edits, marked))
        return document.notes[already_told:]


def _open(source: Source) -> TextFile:
    source.limits.check_text_size(source.path.stat().st_size)
    return TextFile(source.path.read_bytes())
