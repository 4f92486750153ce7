"""Office files to PDF, and old or OpenDocument ones to today's Office formats, by LibreOffice."""

from pathlib import Path
from tempfile import TemporaryDirectory

from formats import libreoffice
from formats.base import Source
from formats.errors import DocumentRefused
from formats.export.kinds import LEGACY, OPEN_DOCUMENTS, Kind
from formats.export.packages import open_office_file
from formats.export.unlinking import save_unlinked
from formats.legacy.kinds import DOC, PPT, XLS
from formats.legacy.round_trip import save_as
from formats.libreoffice import File
from formats.ooxml.package import Package, open_package
from formats.ooxml.parts import list_slides
from formats.opendocument.locks import unlocked

MODERN_FILTERS = {f".{old.modern_name.lower()}": old.modern_filter for old in (DOC, PPT, XLS)}
PDF_FILTERS = {
    **dict.fromkeys((Kind.DOCX, Kind.DOC, Kind.ODT), "writer_pdf_Export"),
    **dict.fromkeys((Kind.PPTX, Kind.PPT, Kind.ODP), "impress_pdf_Export"),
    **dict.fromkeys((Kind.XLSX, Kind.XLS, Kind.ODS), "calc_pdf_Export"),
    Kind.ODG: "draw_pdf_Export",
}


def convert(source: Source, kind: Kind, output: Path) -> list[str]:
    result = File(output, MODERN_FILTERS.get(output.suffix) or PDF_FILTERS[kind])
    if kind in LEGACY:
        save_as(source, result)
    elif kind in OPEN_DOCUMENTS.values():
        with unlocked(source) as (plain, found), open_package(plain.path, source.limits) as package:
            _save(package, found.filter, result)
    else:
        with open_office_file(source) as opened:
            if kind is Kind.PPTX:
                source.limits.check_pages(len(list_slides(opened.package, opened.main)))
            _save(opened.package, MODERN_FILTERS[f".{kind}"], result)
    return []


def _save(package: Package, reading_filter: str, result: File) -> None:
    with TemporaryDirectory(prefix="verso-") as scratch:
        original = File(Path(scratch, "original"), reading_filter)
        save_unlinked(package, original.path)
        is_saved = libreoffice.convert(original, result, package.limits)
    if not is_saved:
        raise DocumentRefused(
            "LibreOffice cannot convert this file. Open it in the program that made it, and save it again. "
            f"An administrator can check that LibreOffice is complete: {libreoffice.INSTALL}"
        )
