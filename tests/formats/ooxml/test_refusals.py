import struct
from pathlib import Path

import pytest

from formats import ooxml
from formats.base import Source
from formats.errors import DocumentRefused
from formats.limits import Limits
from tests.formats.ooxml.helpers import (
    DOCUMENT,
    RELATIONSHIPS,
    new_slide,
    paragraph,
    read_parts,
    run,
    saved,
    word_file,
    write_parts,
)
from tests.formats.ooxml.workbooks import SHEET, STRINGS, new_workbook

NONE, END_OF_CHAIN = 0xFFFFFFFF, 0xFFFFFFFE
WORKBOOK_LINK = f"""<Relationships>
    <Relationship Type="{RELATIONSHIPS}/officeDocument" Target="xl/workbook.bin"/>
</Relationships>"""


def refusal(path: Path, **limits: int) -> str:
    with pytest.raises(DocumentRefused) as refused:
        ooxml.extract(Source(path, limits=Limits(**limits)))
    return str(refused.value)


def compound_file(stream: str, embedded: str) -> bytes:
    """A header, one table sector and a directory: the stream, and an object that holds another."""

    def entry(name: str, right: int = NONE, child: int = NONE) -> bytes:
        return struct.pack("<64sH2x3I48x", name.encode("utf-16-le"), 2 * len(name) + 2, NONE, right, child)

    start = bytes.fromhex("d0cf11e0a1b11ae1").ljust(30, b"\0") + b"\x09"
    header = struct.pack("<48sI16xI4x109I", start, 1, END_OF_CHAIN, 0, *[NONE] * 108)
    table = struct.pack("<128I", NONE, END_OF_CHAIN, *[NONE] * 126)
    directory = (
        entry("Root Entry", child=1) + entry(stream, right=2) + entry("Object", child=3) + entry(embedded)
    )
    return header + table + directory


@pytest.mark.parametrize(
    ("stream", "cause"),
    [
        ("EncryptedPackage", "locked in a way"),
        ("WordDocument", "legacy Word"),
        ("PowerPoint Document", "legacy PowerPoint"),
        ("Workbook", "legacy Excel"),
        ("VisioDocument", "not a Word, PowerPoint or Excel"),
    ],
)
def test_a_compound_file_is_named_for_itself_not_for_what_it_embeds(
    tmp_path: Path, stream: str, cause: str
) -> None:
    (path := tmp_path / "file.docx").write_bytes(compound_file(stream, embedded="WordDocument"))

    assert cause in refusal(path)


@pytest.mark.parametrize(
    ("parts", "cause"),
    [
        ({"notes.txt": "Text"}, "ZIP archive"),
        ({"mimetype": "application/vnd.oasis.opendocument.text"}, "OpenDocument text"),
        ({"_rels/.rels": WORKBOOK_LINK, "xl/workbook.bin": b"\x83\x01"}, "XLSB"),
        ({DOCUMENT: "<document/>"}, "damaged"),
    ],
)
def test_another_kind_of_zip_is_named(tmp_path: Path, parts: dict[str, str], cause: str) -> None:
    write_parts(path := tmp_path / "file.docx", parts)

    assert cause in refusal(path)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(b"", "empty"), (b"Plain text", "not a Word"), (compound_file("Book", "Book")[:600], "damaged")],
    ids=["empty", "text", "cut compound file"],
)
def test_a_file_that_is_no_package_is_named(tmp_path: Path, content: bytes, cause: str) -> None:
    (path := tmp_path / "file.docx").write_bytes(content)

    assert cause in refusal(path)


def test_a_truncated_file_is_called_cut_short(tmp_path: Path) -> None:
    path = word_file(tmp_path, paragraph(run("Text")))
    path.write_bytes(path.read_bytes()[:5000])

    assert "cut short" in refusal(path)


def test_broken_xml_is_called_damaged(tmp_path: Path) -> None:
    assert "damaged" in refusal(word_file(tmp_path, "<w:p>"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("prologue", ["", "<!-- a comment -->"])
def test_a_doctype_is_refused(tmp_path: Path, encoding: str, prologue: str) -> None:
    content = f'<?xml version="1.0"?>{prologue}<!DOCTYPE d [<!ENTITY e "text">]><document>&e;</document>'
    write_parts(path := word_file(tmp_path), {DOCUMENT: content.encode(encoding)})

    assert "DOCTYPE" in refusal(path)


def test_a_package_over_the_unpacked_limit_is_refused(tmp_path: Path) -> None:
    write_parts(path := word_file(tmp_path), {"word/media/blank.bmp": bytes(3_000_000)})

    assert "VERSO_MAX_UNPACKED_MB" in refusal(path, unpacked_mb=2)


def test_a_deck_over_the_page_limit_is_refused(tmp_path: Path) -> None:
    deck, slide = new_slide()
    deck.slides.add_slide(slide.slide_layout)

    assert "2 pages" in refusal(saved(deck, tmp_path), pages=1)


def test_a_workbook_with_too_many_cells_is_refused_before_it_is_parsed(tmp_path: Path) -> None:
    with new_workbook(path := tmp_path / "book.xlsx") as (_, sheet):
        sheet.write_row(0, 0, ["Word", *range(9)])
    assert ooxml.extract(Source(path, limits=Limits(cells=10))).passages
    parts = read_parts(path)

    write_parts(path, parts | {SHEET: parts[SHEET] + b"not XML"})

    assert "at least 10 cells; the limit is 9" in refusal(path, cells=9)


def test_the_limit_on_xml_is_for_all_parts_together(tmp_path: Path) -> None:
    with new_workbook(path := tmp_path / "book.xlsx") as (_, sheet):
        sheet.write(0, 0, "Word")
    parts = read_parts(path)

    write_parts(path, parts | {part: parts[part] + b" " * 600_000 for part in (SHEET, STRINGS)})

    assert "VERSO_MAX_XML_MB" in refusal(path, xml_mb=1)
