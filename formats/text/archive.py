"""A ZIP of text documents that starts with its media type, as EPUB and OpenDocument do."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from engine.text.segment import Segment
from formats.base import Extraction, Layout, Passage, Source
from formats.limits import MEGABYTE
from formats.ooxml.package import Package, open_package
from formats.text.counting import check_paragraphs
from formats.text.document import Document
from formats.text.file import TextFile

Reader = Callable[[str], Document]


class Archive:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._sizes: dict[str, int] = {}

    def __contains__(self, part: str) -> bool:
        return part in self._package

    def file(self, part: str) -> TextFile:
        """The limit is on all the text together, so that many small parts cannot pass it."""
        limits = self._package.limits
        data = self._package.read(part, (limits.text_mb + 1) * MEGABYTE)
        self._sizes[part] = len(data)
        limits.check_text_size(sum(self._sizes.values()))
        return TextFile(data)

    def save(self, output: Path, replaced: dict[str, bytes]) -> None:
        for part, content in replaced.items():
            self._package.replace(part, content)
        self._package.save(output)


@contextmanager
def open_archive(source: Source) -> Iterator[Archive]:
    with open_package(source.path, source.limits) as package:
        yield Archive(package)


@dataclass(frozen=True)
class ArchiveFormat:
    find_parts: Callable[[Archive], dict[str, Reader]]  # in reading order

    def extract(self, source: Source) -> Extraction:
        passages: list[Passage] = []
        notes: list[str] = []
        with open_archive(source) as archive:
            for part, read in self.find_parts(archive).items():
                check_paragraphs(text := archive.file(part).text, source.limits)
                document = read(text)
                for index, segment in enumerate(document.segments):
                    passages.append(Passage({"part": part, "slot": index}, segment))
                source.limits.check_paragraphs(len(passages))
                notes += [note for note in document.notes if note not in notes]
        return Extraction(passages, notes)

    def rebuild(
        self,
        source: Source,
        passages: Sequence[Passage],
        language: str,
        output: Path,
        layout: Layout = Layout.TRANSLATED,
    ) -> list[str]:
        translations: dict[str, dict[int, Segment]] = defaultdict(dict)
        for passage in passages:
            translations[passage.place["part"]][passage.place["slot"]] = passage.segment
        replaced = {}
        with open_archive(source) as archive:
            for part, read in self.find_parts(archive).items() if passages else ():
                file = archive.file(part)
                if edits := read(file.text).edits(translations[part], language, layout != Layout.TRANSLATED):
                    replaced[part] = file.edited(edits, marked=False)
            archive.save(output, replaced)
        return []
