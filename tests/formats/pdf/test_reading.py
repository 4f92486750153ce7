import subprocess
from pathlib import Path

import pytest

from engine.text.segment import Fixed
from formats import pdf
from formats.base import Source
from tests.formats.pdf.files import PROSE, drawn_pdf, flowed_pdf, lines_at, text_at, texts


@pytest.mark.parametrize("css", ["", "p {text-align: justify; margin: 0; text-indent: 1.5em}"])
def test_paragraphs_are_whole_across_lines_columns_and_pages(tmp_path: Path, css: str) -> None:
    source = flowed_pdf(tmp_path, "".join(f"<p>{paragraph}</p>" for paragraph in PROSE * 4), css, height=230)

    assert texts(source) == PROSE * 4


def test_a_page_printed_by_a_browser_gives_back_its_heading_paragraphs_and_items(tmp_path: Path) -> None:
    body = "".join(f"<p>{paragraph}</p>" for paragraph in PROSE)
    page, source = tmp_path / "page.html", tmp_path / "page.pdf"
    page.write_text(f"<h1>The harbour</h1><div style='columns: 2'>{body}</div><ul><li>boats<li>birds</ul>")
    options = [
        "--headless",
        "--no-sandbox",
        "--no-pdf-header-footer",
        f"--user-data-dir={tmp_path / 'profile'}",
    ]
    subprocess.run(["chromium", *options, f"--print-to-pdf={source}", page], check=True, capture_output=True)

    assert texts(source) == ["The harbour", *PROSE, "boats", "birds"]


def test_a_broken_word_is_joined_and_a_compound_keeps_its_hyphen(tmp_path: Path) -> None:
    lines = ["A well-known writer asked for a trans-", "lation of the book by another well-", "known writer."]

    assert texts(drawn_pdf(tmp_path, lines_at(72, 700, *lines))) == [
        "A well-known writer asked for a translation of the book by another well-known writer."
    ]


def test_a_heading_does_not_finish_the_last_page(tmp_path: Path) -> None:
    first = lines_at(
        72,
        100,
        "The boats that leave in the morning are listed",
        "on the board by the gate of the old harbour wall",
    )
    second = text_at(72, 700, "Getting there", font="B") + text_at(72, 680, "Take the train.")

    assert texts(drawn_pdf(tmp_path, first, second))[1:] == ["Getting there", "Take the train."]


def test_list_items_are_apart_and_without_their_numbers(tmp_path: Path) -> None:
    items = ["wash the apples", "peel the apples", "bake the apples"]
    page = "".join(
        text_at(72, 700 - 14 * n, f"{n + 1}.") + text_at(90, 700 - 14 * n, i) for n, i in enumerate(items)
    )

    assert texts(drawn_pdf(tmp_path, page)) == items


def test_ruled_cells_are_apart_and_numbers_are_left_out(tmp_path: Path) -> None:
    rules = "70 668 90 45 re 160 668 90 45 re 70 650 90 18 re 160 650 90 18 re S "
    cells = lines_at(73, 700, "Price of a ticket", "for children") + text_at(163, 700, "Weekdays")
    cells += text_at(73, 655, "adults") + text_at(163, 655, "12.50")

    assert texts(drawn_pdf(tmp_path, rules + cells)) == [
        "Price of a ticket for children",
        "Weekdays",
        "adults",
    ]


def test_rows_of_a_table_without_rules_do_not_run_together(tmp_path: Path) -> None:
    rows = [("NAT", "nucleic acid testing"), ("NIT", "non-invasive test"), ("POC", "point of care")]
    page = "".join(
        text_at(72, 700 - 14 * n, a) + text_at(150, 700 - 14 * n, b) for n, (a, b) in enumerate(rows)
    )

    assert texts(drawn_pdf(tmp_path, page)) == [cell for row in rows for cell in row]


def test_code_and_formulas_are_objects_in_a_sentence_and_left_out_alone(tmp_path: Path) -> None:
    sentence = (
        "BT /R 12 Tf 72 700 Td (Run ) Tj /C 12 Tf (make) Tj /R 12 Tf ( to find ) Tj /S 12 Tf (a+b) Tj ET "
    )
    alone = text_at(72, 650, "make install", font="C") + text_at(200, 600, "a = b + g", font="S")

    [passage] = pdf.extract(Source(drawn_pdf(tmp_path, sentence + alone))).passages

    assert [None if isinstance(p, Fixed) else p.text for p in passage.segment.parts] == [
        "Run ",
        None,
        " to find ",
        None,
    ]


def test_a_typewritten_page_is_not_taken_for_code(tmp_path: Path) -> None:
    assert texts(drawn_pdf(tmp_path, text_at(72, 700, "Please come at noon.", font="C"))) == [
        "Please come at noon."
    ]


def test_a_drop_capital_joins_its_word(tmp_path: Path) -> None:
    page = text_at(72, 686, "O", size=34) + lines_at(
        100, 700, "nce there was a harbour on this coast, and", "the ships came to it from very far away to"
    )
    page += text_at(72, 672, "load their timber.")

    assert texts(drawn_pdf(tmp_path, page))[0].startswith(
        "Once there was a harbour on this coast, and the ships"
    )


def test_text_printed_twice_to_look_bold_is_read_once(tmp_path: Path) -> None:
    assert texts(drawn_pdf(tmp_path, text_at(72, 700, "Hello all") + text_at(72.3, 700, "Hello all"))) == [
        "Hello all"
    ]
