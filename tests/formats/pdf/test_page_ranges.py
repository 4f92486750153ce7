from pathlib import Path

import pymupdf
import pytest

from formats.errors import DocumentRefused
from formats.page_ranges import chosen_pages, parse_ranges
from tests.formats.pdf.files import drawn_pdf, edited_pdf, text_at, translate

PAGES = [text_at(72, 700, title) for title in ("First part", "Second part", "Third part")]


@pytest.mark.parametrize(
    ("typed", "numbers"),
    [
        ("1-3, 7, 10-", [1, 2, 3, 7, 10, 11]),
        ("-2", [1, 2]),
        (" 5 – 6 ; 2 ", [2, 5, 6]),
        ("3 1 3,", [1, 3]),
        ("１～２，４、６", [1, 2, 4, 6]),
        ("10-999999999", [10, 11]),
        ("", list(range(1, 12))),
    ],
)
def test_pages_are_chosen_as_people_type_them(typed: str, numbers: list[int]) -> None:
    assert [index + 1 for index in chosen_pages(typed, 11)] == numbers


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("one", "“one” is not a page"),
        ("1-2-3", "“1-2-3” is not a page"),
        ("1234567890", "is not a page"),
        ("-", "such as 1-3, 7, 10-"),
        (",", "such as 1-3, 7, 10-"),
        ("0-2", "the first page is 1"),
        ("7-3", "Write it as 3-7"),
    ],
)
def test_a_mistyped_range_is_explained(typed: str, message: str) -> None:
    with pytest.raises(DocumentRefused, match=message):
        parse_ranges(typed)


def test_only_the_chosen_pages_and_their_bookmarks_and_notes_are_translated(tmp_path: Path) -> None:
    def edit(document: pymupdf.Document) -> None:
        document.set_toc([[1, "One", 1], [1, "Two", 2]])
        for page in document:
            page.add_text_annot((90, 200), "Check")

    source = edited_pdf(tmp_path, edit, *PAGES)

    result, notes = translate(source, str.upper, pages="2")

    assert [page.get_text().strip() for page in result] == ["First part", "SECOND PART", "Third part"]
    assert result[0].read_contents() == pymupdf.open(source)[0].read_contents()
    assert [title for _, title, _ in result.get_toc()] == ["One", "TWO"]
    assert [note.info["content"] for page in result for note in page.annots()] == ["Check", "CHECK", "Check"]
    assert notes == []


def test_a_page_beyond_the_end_is_noted(tmp_path: Path) -> None:
    _, notes = translate(drawn_pdf(tmp_path, *PAGES), pages="1, 9")

    assert notes == ["The file has 3 pages, so there is no page 9 to translate."]


def test_a_choice_with_none_of_the_files_pages_is_refused(tmp_path: Path) -> None:
    with pytest.raises(DocumentRefused, match="has 3 pages, so it has none of the pages “4-”"):
        translate(drawn_pdf(tmp_path, *PAGES), pages="4-")
