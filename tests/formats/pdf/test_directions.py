from pathlib import Path

import pymupdf
import pytest

from tests.formats.pdf.files import copied, drawn_pdf, lines_at, span_with, spans, text_at, translate

COLUMN = "港の古い倉庫は今では工房になって"
ARABIC = "ميناء قديم"


def vertical_pdf(folder: Path, columns: int) -> Path:
    document = pymupdf.open()
    page = document.new_page()
    for column in range(columns):
        for row, character in enumerate(COLUMN):
            page.insert_text((400 - 18 * column, 100 + 12 * row), character, fontname="japan", fontsize=12)
    document.save(folder / "source.pdf")
    return folder / "source.pdf"


def test_a_block_of_vertical_text_is_set_across_the_page_in_german(tmp_path: Path) -> None:
    words = "Die alten Speicher am Hafen sind heute Werkstätten, in denen Boote gebaut werden."

    result, _ = translate(vertical_pdf(tmp_path, columns=8), lambda _: words)

    assert copied(result) == words
    assert {span["dir"] for span in spans(result[0])} == {(1, 0)}
    assert all(pymupdf.Rect(span["bbox"]) in pymupdf.Rect(270, 85, 415, 285) for span in spans(result[0]))


def test_a_single_column_is_set_on_its_side(tmp_path: Path) -> None:
    result, _ = translate(vertical_pdf(tmp_path, columns=1), lambda _: "Alte Speicher")

    assert span_with(result[0], "Alte Speicher")["dir"] == (0, 1)


def test_vertical_text_stays_upright_in_chinese(tmp_path: Path) -> None:
    result, _ = translate(vertical_pdf(tmp_path, columns=1), lambda _: "港口的旧仓库", "zh")

    found = spans(result[0])
    assert "".join(span["text"] for span in found) == "港口的旧仓库"
    assert {span["dir"] for span in found} == {(1, 0)}
    assert [span["origin"] for span in found] == [
        pytest.approx((400, 100 + 12 * row), abs=1) for row in range(6)
    ]


def test_the_words_of_a_command_keep_their_order_in_arabic(tmp_path: Path) -> None:
    page = (
        text_at(72, 700, "Now run") + text_at(121, 700, "git push", "C") + text_at(183, 700, "in the folder")
    )

    result, _ = translate(
        drawn_pdf(tmp_path, page), lambda text: f" {ARABIC} " if text.strip() else text, "ar"
    )

    assert result[0].search_for("git")[0].x0 < result[0].search_for("push")[0].x0


def test_a_heading_goes_to_the_right_with_its_arabic_prose(tmp_path: Path) -> None:
    line = "the harbour was rebuilt after the great storm and for many years it was the busiest on the"
    page = text_at(50, 740, "History", "B", 16) + lines_at(72, 680, line, line, line)

    result, _ = translate(drawn_pdf(tmp_path, page), lambda _: ARABIC, "ar")

    assert min(span["bbox"][0] for span in spans(result[0])) > 400
