"""Extracting the passages of an Office file, and rebuilding it with their translations."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from formats.base import Extraction, Layout, Passage, Source
from formats.errors import DocumentRefused
from formats.limits import Limits
from formats.ooxml.drawing.charts import finish_charts
from formats.ooxml.excel.translation import extract_workbook, rewrite_workbook
from formats.ooxml.markup import name_of
from formats.ooxml.package import Package, open_package
from formats.ooxml.parts import deck_parts, document_parts
from formats.ooxml.passages import find_passages, write_passages
from formats.ooxml.passwords import decrypt, save_encrypted
from formats.ooxml.pictures import add_pictures, write_pictures
from formats.ooxml.recognition import OTHER_OFFICE_FILE, find_main_part, is_encrypted_package
from formats.ooxml.slides.finishing import finish_deck
from formats.ooxml.slots import Edit
from formats.ooxml.target import Target, find_target
from formats.ooxml.word.bilingual import add_translations
from formats.ooxml.word.finishing import finish_document, finish_translation

NOT_BILINGUAL = "Decks and workbooks have no bilingual form, so this file holds only the translation."
NO_PICTURES = "Text in the pictures of a workbook is not translated."
Rewrite = Callable[[Package, str, Sequence[Passage], Target], tuple[list[Edit], list[str]]]


@dataclass(frozen=True)
class Application:
    """What differs between Word, PowerPoint and Excel."""

    extract: Callable[[Package, str, Limits], Extraction]
    rewrite: Rewrite
    rewrite_bilingually: Rewrite | None = None
    parts: Callable[[Package, str], Iterable[str]] | None = None  # those whose pictures may be translated


class Opened(NamedTuple):
    package: Package
    main: str
    application: Application
    password: str


def extract(source: Source) -> Extraction:
    with _open(source) as (package, main, application, _):
        text = application.extract(package, main, source.limits)
        if not source.pictures:
            return text
        if not application.parts:
            return Extraction(text.passages, [*text.notes, NO_PICTURES])
        return add_pictures(text, package, application.parts(package, main), source)


def rebuild(
    source: Source,
    passages: Sequence[Passage],
    language: str,
    output: Path,
    layout: Layout = Layout.TRANSLATED,
) -> list[str]:
    with _open(source) as (package, main, application, password):
        rewrite = application.rewrite if layout == Layout.TRANSLATED else application.rewrite_bilingually
        typed = [passage for passage in passages if "picture" not in passage.place]
        edits, notes = (rewrite or application.rewrite)(package, main, typed, find_target(language))
        if application.parts and (
            pictured := [passage for passage in passages if "picture" in passage.place]
        ):
            notes += write_pictures(package, application.parts(package, main), source, pictured, language)
        notes += finish_charts(package, edits)
        if password:
            package.save(content := BytesIO())
            save_encrypted(content, password, output)
        else:
            package.save(output)
    return notes if rewrite else [NOT_BILINGUAL, *notes]


@contextmanager
def _open(source: Source) -> Iterator[Opened]:
    """Decrypted content stays in memory."""
    decrypted = decrypt(source) if is_encrypted_package(source.path) else None
    with open_package(BytesIO(decrypted[0]) if decrypted else source.path, source.limits) as package:
        main = find_main_part(package)
        if not (application := APPLICATIONS.get(name_of(package.xml(main)))):
            raise DocumentRefused(OTHER_OFFICE_FILE)
        yield Opened(package, main, application, decrypted[1] if decrypted else "")


def _rewrite_with(
    write: Callable[[Package, Sequence[Passage], Target], list[Edit]],
    finish: Callable[[Package, str, list[Edit], Target], list[str]],
) -> Rewrite:
    def rewrite(
        package: Package, main: str, passages: Sequence[Passage], target: Target
    ) -> tuple[list[Edit], list[str]]:
        edits = write(package, passages, target)
        return edits, finish(package, main, edits, target) if edits else []

    return rewrite


APPLICATIONS = {
    "document": Application(
        lambda package, main, limits: find_passages(package, document_parts(package, main)),
        _rewrite_with(write_passages, finish_translation),
        _rewrite_with(add_translations, finish_document),
        parts=document_parts,
    ),
    "presentation": Application(
        lambda package, main, limits: find_passages(package, deck_parts(package, main, limits)),
        _rewrite_with(write_passages, finish_deck),
        parts=lambda package, main: deck_parts(package, main, package.limits),
    ),
    "workbook": Application(extract_workbook, rewrite_workbook),
}
