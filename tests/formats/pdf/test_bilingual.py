from pathlib import Path

import numpy as np
import pikepdf
import pymupdf
import pytest

from formats.base import Layout
from tests.formats.pdf.files import add_field, drawn_pdf, edited_pdf, text_at, translate

each_layout = pytest.mark.parametrize("layout", [Layout.BILINGUAL, Layout.ALTERNATING])
CHAPTERS = [text_at(72, 700, title) for title in ("First part", "Second part", "Third part")]


def page_texts(document: pymupdf.Document) -> list[str]:
    return [" ".join(page.get_text().split()) for page in document]


def pixels(page: pymupdf.Page) -> np.ndarray:
    picture = page.get_pixmap(colorspace=pymupdf.csGRAY)
    return np.frombuffer(picture.samples, np.uint8).reshape(picture.h, picture.w).astype(int)


def test_each_page_is_followed_by_its_translation(tmp_path: Path) -> None:
    result, _ = translate(drawn_pdf(tmp_path, *CHAPTERS[:2]), str.upper, layout=Layout.ALTERNATING)

    assert page_texts(result) == ["First part", "FIRST PART", "Second part", "SECOND PART"]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_a_spread_shows_the_original_left_of_its_translation(tmp_path: Path, rotation: int) -> None:
    def turn_and_crop(document: pikepdf.Pdf) -> None:
        document.pages[0].Rotate, document.pages[0].CropBox = rotation, [50, 400, 350, 750]

    cropped_away = "0 0 612 390 re 360 0 300 792 re 0 0 40 792 re 0 760 612 40 re f "
    unbalanced = " q 2 0 0 2 0 0 cm"
    source = drawn_pdf(tmp_path, cropped_away + CHAPTERS[0] + unbalanced, edit=turn_and_crop)
    expected = np.hstack([pixels(pymupdf.open(source)[0]), pixels(translate(source)[0][0])])

    result, _ = translate(source, layout=Layout.BILINGUAL)

    assert result[0].rotation == rotation
    assert np.abs(pixels(result[0]) - expected).max() < 40


@each_layout
def test_bookmarks_and_page_labels_keep_to_their_pages(tmp_path: Path, layout: Layout) -> None:
    def edit(document: pymupdf.Document) -> None:
        document.set_toc([[1, "Third part", 3]])
        document.set_page_labels(
            [{"startpage": 0, "style": "r"}, {"startpage": 2, "style": "D", "prefix": "A"}]
        )

    result, _ = translate(edited_pdf(tmp_path, edit, *CHAPTERS), str.upper, layout=layout)

    [(_, title, number)] = result.get_toc()
    assert title == "Third part / THIRD PART"
    assert "Third part" in page_texts(result)[number - 1]
    copies = len(result) // 3
    assert [page.get_label() for page in result] == [
        name for name in ("i", "ii", "A1") for _ in range(copies)
    ]


def linked_pdf(folder: Path) -> Path:
    def edit(document: pikepdf.Pdf) -> None:
        view = [document.pages[1].obj, pikepdf.Name.XYZ, 72, 720, None]
        document.Root.Names = pikepdf.Dictionary(Dests={"/Names": ["next", view]})
        action = {"/S": pikepdf.Name.GoTo, "/D": "next"}
        link = pikepdf.Dictionary(Subtype=pikepdf.Name.Link, Rect=[70, 696, 97, 712], A=action)
        document.pages[0].Annots = [document.make_indirect(link)]

    return drawn_pdf(folder, *CHAPTERS[:2], edit=edit)


def test_a_link_leads_to_the_page_in_its_own_language(tmp_path: Path) -> None:
    result, _ = translate(linked_pdf(tmp_path), str.upper, layout=Layout.ALTERNATING)

    assert [link["page"] for number in (0, 1) for link in result[number].get_links()] == [2, 3]


def test_a_link_on_a_spread_leads_to_its_own_half(tmp_path: Path) -> None:
    result, _ = translate(linked_pdf(tmp_path), str.upper, layout=Layout.BILINGUAL)

    page = result[0]
    found = [
        (page.get_textbox(link["from"]).strip(), link["page"], link["to"].x) for link in page.get_links()
    ]
    assert found == [("First", 1, 72), ("FIRST", 1, 612 + 72)]


@each_layout
def test_a_field_shows_in_both_languages_and_is_still_one_field(tmp_path: Path, layout: Layout) -> None:
    def edit(document: pymupdf.Document) -> None:
        add_field(document[0], "reason", pymupdf.PDF_WIDGET_TYPE_TEXT, field_value="Moved house")

    result, _ = translate(edited_pdf(tmp_path, edit, CHAPTERS[0]), str.upper, layout=layout)

    fields = [(one.field_name, one.field_value) for page in result for one in page.widgets()]
    assert fields == [("reason", "Moved house")] * 2
    assert all(words in " ".join(page_texts(result)) for words in ("Moved house", "MOVED HOUSE"))
    with pikepdf.open(result.name) as saved:
        assert [len(field.Kids) for field in saved.Root.AcroForm.Fields] == [2]


@each_layout
def test_a_note_is_there_in_each_language(tmp_path: Path, layout: Layout) -> None:
    source = edited_pdf(
        tmp_path, lambda document: document[0].add_text_annot((90, 200), "Check"), CHAPTERS[0]
    )

    result, _ = translate(source, str.upper, layout=layout)

    assert [note.info["content"] for page in result for note in page.annots()] == ["Check", "CHECK"]


@each_layout
def test_pictures_are_stored_once(tmp_path: Path, layout: Layout) -> None:
    noise = pymupdf.Pixmap(pymupdf.csGRAY, 600, 600, np.random.default_rng(0).bytes(360_000), False)
    source = edited_pdf(
        tmp_path, lambda document: document[0].insert_image((72, 200, 372, 500), pixmap=noise), CHAPTERS[0]
    )

    result, _ = translate(source, layout=layout)

    assert sum(len(page.get_image_info()) for page in result) == 2
    assert Path(result.name).stat().st_size < 1.1 * source.stat().st_size


@each_layout
def test_a_bilingual_file_keeps_the_password(tmp_path: Path, layout: Layout) -> None:
    source = drawn_pdf(tmp_path, CHAPTERS[0], encryption=pikepdf.Encryption(user="open", owner="own"))

    result, _ = translate(source, str.upper, password="open", layout=layout)

    assert result.needs_pass
    assert result.authenticate("open")
    assert " ".join(page_texts(result)) == "First part FIRST PART"


@each_layout
def test_pages_that_were_not_chosen_stay_single(tmp_path: Path, layout: Layout) -> None:
    result, _ = translate(drawn_pdf(tmp_path, *CHAPTERS), str.upper, layout=layout, pages="2")

    assert " ".join(page_texts(result)) == "First part Second part SECOND PART Third part"
    assert result[0].rect == result[-1].rect == pymupdf.Rect(0, 0, 612, 792)
