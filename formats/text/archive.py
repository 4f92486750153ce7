"""A ZIP of text documents that starts with its media type, as EPUB and OpenDocument do."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from zipfile import ZIP_STORED, ZipFile, ZipInfo

from engine.text.segment import Segment
from formats.base import Extraction, Layout, Passage, Source
from formats.limits import MEGABYTE
from formats.ooxml.package import Package, open_package
from formats.text.document import Document
from formats.text.file import TextFile

MEDIA_TYPE = "mimetype"
Reader = Callable[[str], Document]


class Archive:
    def __init__(self, source: Source, package: Package) -> None:
        self._source, self._package = source, package
        self._sizes: dict[str, int] = {}

    def __contains__(self, part: str) -> bool:
        return part in self._package

    def file(self, part: str) -> TextFile:
        """The limit is on all the text together, so that many small parts cannot pass it."""
        limits = self._source.limits
        data = self._package.read(part, (limits.text_mb + 1) * MEGABYTE)
        self._sizes[part] = len(data)
        limits.check_text_size(sum(self._sizes.values()))
        return TextFile(data)

    def save(self, output: Path, replaced: dict[str, bytes]) -> None:
        """Unlike in an Office file, the media type must come first, and not be compressed."""
        with ZipFile(self._source.path) as original, ZipFile(output, "w") as result:
            members = {member.filename: member for member in original.infolist()}
            contents = {name.lower(): content for name, content in replaced.items()}
            for name in sorted(members, key=lambda name: name != MEDIA_TYPE):
                entry = ZipInfo(name, members[name].date_time)
                entry.external_attr = members[name].external_attr
                entry.compress_type = ZIP_STORED if name == MEDIA_TYPE else members[name].compress_type
                result.writestr(entry, contents.get(name.lower()) or self._package.read(name))


@contextmanager
def open_archive(source: Source) -> Iterator[Archive]:
    with open_package(source.path, source.limits) as package:
        yield Archive(source, package)


@dataclass(frozen=True)
class ArchiveFormat:
    find_parts: Callable[[Archive], dict[str, Reader]]  # in reading order

    def extract(self, source: Source) -> Extraction:
        passages: list[Passage] = []
        notes: list[str] = []
        with open_archive(source) as archive:
            for part, read in self.find_parts(archive).items():
                document = read(archive.file(part).text)
                for index, segment in enumerate(document.segments):
                    passages.append(Passage({"part": part, "slot": index}, segment))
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
