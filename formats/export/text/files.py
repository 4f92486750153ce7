"""The outline of any file that has no fixed pages. Each reader is imported only if it is needed."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from formats.base import Source
from formats.export.kinds import LEGACY, Kind
from formats.export.text.outline import Block
from formats.export.text.writing import save

STEPPING_STONES = {
    **LEGACY,
    Kind.ODT: Kind.DOCX,
    Kind.ODP: Kind.PPTX,
    Kind.ODS: Kind.XLSX,
    Kind.ODG: Kind.PDF,
}
OWN_EXTENSIONS = {Kind.MARKDOWN: ".md", Kind.PLAIN: ".txt"}


def convert(source: Source, kind: Kind, output: Path) -> list[str]:
    if stone := STEPPING_STONES.get(kind):
        from formats.export import office

        with TemporaryDirectory(prefix="verso-") as scratch:
            office.convert(source, kind, between := Path(scratch, f"between.{stone}"))
            return convert(replace(source, path=between, pages=""), stone, output)
    if kind is Kind.PDF:
        from formats.export.text import pages

        return pages.write(source, (), "", output)
    if OWN_EXTENSIONS.get(kind) == output.suffix:
        output.write_text(_text(source), encoding="utf-8", newline="\n")
        return []
    return save(_read(source, kind), output, source.limits)


def _read(source: Source, kind: Kind) -> Iterator[Block]:
    if kind in (Kind.DOCX, Kind.PPTX, Kind.XLSX):
        yield from _read_office_file(source)
    elif kind in (Kind.EPUB, Kind.HTML, Kind.MARKDOWN):
        from formats.export.text import web

        if kind is Kind.EPUB:
            yield from web.read_book(source)
        else:
            yield from (web.read_page if kind is Kind.HTML else web.read_markdown)(_text(source))
    else:
        from formats.export.text.simple import READERS

        yield from READERS[kind](_text(source))


def _read_office_file(source: Source) -> Iterator[Block]:
    from formats.export.packages import open_office_file

    with open_office_file(source) as opened:
        if opened.kind is Kind.DOCX:
            from formats.export.text.word import read
        elif opened.kind is Kind.PPTX:
            from formats.export.text.deck import read
        else:
            from formats.export.text.workbook import read
        yield from read(opened)


def _text(source: Source) -> str:
    from formats.text.counting import check_paragraphs
    from formats.text.file import TextFile

    source.limits.check_text_size(source.path.stat().st_size)
    text = TextFile(source.path.read_bytes()).text
    check_paragraphs(text, source.limits)
    return text
