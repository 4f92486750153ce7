"""Which kind of file can become which, and the one call that writes it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from formats.base import Layout, Passage, Source
from formats.detect import find_format
from formats.errors import DocumentRefused
from formats.export.kinds import LEGACY, NAMED_KINDS, Kind, extension_of, find_kind

FORMATS = {
    ".docx": "Word",
    ".pptx": "PowerPoint",
    ".xlsx": "Excel",
    ".pdf": "PDF",
    ".md": "Markdown",
    ".txt": "Text",
    ".png": "PNG",
    ".jpg": "JPEG",
}
TEXTS = (".md", ".txt")
# These lay pages out anew, so they take the passages themselves: `write` is like `Format.rebuild`.
PAGE_WRITERS = {
    ".docx": "formats.export.word",
    ".pptx": "formats.export.slides",
    ".pdf": "formats.ocr.searchable",
    **dict.fromkeys(TEXTS, "formats.export.text.pages"),
}
PAGED = (Kind.PDF, Kind.PICTURE)
BY_LIBREOFFICE = {
    **dict.fromkeys((Kind.DOCX, Kind.PPTX, Kind.XLSX, Kind.ODG), (".pdf",)),
    **dict.fromkeys((Kind.DOC, Kind.ODT), (".docx", ".pdf")),
    **dict.fromkeys((Kind.PPT, Kind.ODP), (".pptx", ".pdf")),
    **dict.fromkeys((Kind.XLS, Kind.ODS), (".xlsx", ".pdf")),
}
LOCKABLE = (Kind.PDF, *BY_LIBREOFFICE)
COMMON_PICTURES = (".png", ".jpg")
NOT_LOCKED = "A converted file has no password, even if its original has."


def formats_for(kind: Kind, translating: bool) -> tuple[str, ...]:
    """The extensions that a kind of file can be given. A translation can also keep its own."""
    if kind in PAGED:
        return (*PAGE_WRITERS, *(COMMON_PICTURES if translating and kind is Kind.PICTURE else ()))
    return (*BY_LIBREOFFICE.get(kind, ()), *TEXTS)


def formats_by_extension(translating: bool) -> dict[str, list[str]]:
    """For a menu, which has only the names of files to go by."""
    return {
        own: [one for one in FORMATS if one in formats_for(kind, translating) or (translating and one == own)]
        for own, kind in NAMED_KINDS.items()
    }


@dataclass(frozen=True)
class Conversion:
    """The way from one file to one format."""

    name: str
    kind: Kind
    extension: str  # of the result; empty if it keeps a format that its name does not tell
    keeps_format: bool

    def write(
        self,
        source: Source,
        output: Path,
        passages: Sequence[Passage] = (),
        language: str = "",
        layout: Layout = Layout.TRANSLATED,
    ) -> list[str]:
        """With no language, nothing is translated. `output` ends in the extension. Return notes."""
        if self.keeps_format:
            return find_format(source, self.name).rebuild(source, passages, language, output, layout)
        if self.kind in PAGED:
            writer = import_module(PAGE_WRITERS[self.extension])
            notes = writer.write(source, passages, language, output, layout)
        elif language:
            notes = self._translate_then_convert(source, output, passages, language, layout)
        else:
            notes = _convert_file(source, self.kind, output)
        loses_lock = self.kind in LOCKABLE and (self.kind, self.extension) != (Kind.PDF, ".pdf")
        return [*notes, NOT_LOCKED] if source.password and loses_lock else notes

    def _translate_then_convert(
        self, source: Source, output: Path, passages: Sequence[Passage], language: str, layout: Layout
    ) -> list[str]:
        with TemporaryDirectory(prefix="verso-") as scratch:
            translated = Path(scratch, "translated")
            if self.kind in LEGACY:  # The way back to the old format would only lose more.
                from formats.legacy.round_trip import rebuild_as_modern

                kind, notes = (
                    LEGACY[self.kind],
                    rebuild_as_modern(source, passages, language, translated, layout),
                )
                if NAMED_KINDS[self.extension] is kind:
                    output.write_bytes(translated.read_bytes())
                    return notes
            else:
                rebuild = find_format(source, self.name).rebuild
                kind, notes = self.kind, rebuild(source, passages, language, translated, layout)
            return notes + _convert_file(replace(source, path=translated), kind, output)


def find_conversion(source: Source, name: str, extension: str, translating: bool) -> Conversion:
    """An empty extension asks for the file's own format. No page or paragraph is read to refuse a route."""
    own, kind = extension_of(name), find_kind(source, name)
    if translating and (extension in ("", own) or _is_other_name(extension, own, kind)):
        extension = extension or own
        return Conversion(name, kind, extension if extension in NAMED_KINDS else "", keeps_format=True)
    offered = formats_for(kind, translating)
    if extension not in offered:
        raise DocumentRefused(_no_route(extension, own, kind, offered, translating))
    return Conversion(name, kind, extension, keeps_format=False)


def _is_other_name(extension: str, own: str, kind: Kind) -> bool:
    """The format is the one that the file has, whatever it is called. A picture's own writer has several."""
    if (kind, extension) == (Kind.PICTURE, ".pdf"):
        return True
    has_one_form = kind in (Kind.PICTURE, Kind.HTML, Kind.MARKDOWN, Kind.PLAIN)
    return NAMED_KINDS.get(extension) is kind and (has_one_form or NAMED_KINDS.get(own) is not kind)


def _convert_file(source: Source, kind: Kind, output: Path) -> list[str]:
    if output.suffix in TEXTS:
        from formats.export.text.files import convert
    else:
        from formats.export.office import convert
    return convert(source, kind, output)


def _no_route(extension: str, own: str, kind: Kind, offered: Sequence[str], translating: bool) -> str:
    *others, last = dict.fromkeys(one[1:].upper() for one in (own * translating, *offered) if one)
    choices, wanted = f"{', '.join(others)} or {last}", extension[1:].upper()
    if (
        NAMED_KINDS.get(extension) is kind
        and not translating
        and (extension == own or kind in LEGACY.values())
    ):
        return f"The file is in that format already. It can become {choices}."
    is_misnamed = NAMED_KINDS.get(own, kind) is not kind
    truth = f"Despite its name, the file is {kind.upper()}. " * is_misnamed
    return f"{truth}Verso cannot make {wanted} from this kind of file. It can make {choices}."
