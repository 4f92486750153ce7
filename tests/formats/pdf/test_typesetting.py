import os
import subprocess
import sys
from pathlib import Path

import pymupdf
import pytest

from tests.formats.pdf.files import (
    PROSE,
    copied,
    drawn_pdf,
    flowed_pdf,
    lines_at,
    longer,
    span_with,
    spans,
    text_at,
    texts,
    translate,
)

SAMPLES = {
    "ar": "مرحبا بكم في المدينة",
    "el": "Καλώς ήρθατε στην πόλη",
    "he": "ברוכים הבאים (Verso) לעיר",
    "hi": "शहर की किताबें क्षत्रिय",
    "ja": "町へようこそ",
    "ko": "도시에 오신 것을 환영합니다",
    "ru": "Добро пожаловать в город",
    "th": "ยินดีต้อนรับสู่เมือง",
    "vi": "Chào mừng đến thành phố",
    "zh": "欢迎来到黄金城市",
    "zh-Hant": "歡迎來到黃金城市",
}


def test_the_translation_copies_out_in_reading_order(tmp_path: Path) -> None:
    source = flowed_pdf(tmp_path, "".join(f"<p>{paragraph}</p>" for paragraph in PROSE * 4), height=230)

    assert copied(translate(source)[0]) == longer(" ".join(PROSE * 4))


def test_weight_slant_colour_size_and_serifs_are_kept(tmp_path: Path) -> None:
    html = "<p>Plain <b>bold</b> <i>slanted</i> <span style='color: #ff0000'>red</span></p>"
    result, _ = translate(flowed_pdf(tmp_path, html, "p {font-family: serif; font-size: 14px}"))

    plain, bold, slanted, red = (span_with(result[0], w) for w in ("Plaaiin", "boold", "slaanteed", "reed"))

    assert ("Serif" in plain["font"], round(plain["size"]), plain["color"]) == (True, 14, 0)
    assert bold["flags"] & ~plain["flags"] & pymupdf.TEXT_FONT_BOLD
    assert slanted["flags"] & ~plain["flags"] & pymupdf.TEXT_FONT_ITALIC
    assert red["color"] == 0xFF0000


def test_a_centred_title_stays_centred(tmp_path: Path) -> None:
    left = 306 - pymupdf.get_text_length("Annual report", "helv", 20) / 2

    box = span_with(translate(drawn_pdf(tmp_path, text_at(left, 700, "Annual report", size=20)))[0][0], "A")[
        "bbox"
    ]

    assert (box[0] + box[2]) / 2 == pytest.approx(306, abs=1)


def test_an_underline_moves_with_its_word(tmp_path: Path) -> None:
    source = drawn_pdf(tmp_path, text_at(72, 700, "Read the notice now") + "124 698 32 0.6 re f")

    page = translate(source)[0][0]

    [line], [word] = page.get_drawings(), page.search_for("nootiicee")
    assert (line["rect"].x0, line["rect"].x1) == pytest.approx((word.x0, word.x1), abs=1)


def test_longer_text_takes_free_room_before_it_shrinks(tmp_path: Path) -> None:
    result, _ = translate(flowed_pdf(tmp_path, f"<p>{PROSE[0]}</p>", "p {font-size: 12px}"))

    assert all(span["size"] > 11.4 for span in spans(result[0]))


def test_text_shrinks_to_stay_in_its_cell_and_the_user_is_told_when_it_is_tiny(tmp_path: Path) -> None:
    source = drawn_pdf(tmp_path, "70 690 100 24 re S " + text_at(73, 700, "Short label"))

    result, notes = translate(source, lambda _: PROSE[0])

    assert copied(result) == PROSE[0]
    assert all(pymupdf.Rect(69, 77, 171, 103).contains(span["bbox"]) for span in spans(result[0]))
    assert notes == ["Some text had to be set very small to fit: page 1."]


def test_longer_text_keeps_clear_of_the_picture_that_it_flows_round(tmp_path: Path) -> None:
    narrow = [
        "the harbour was rebuilt after",
        "the great storm, and for many",
        "years it was the busiest on the",
    ]
    wide = ["whole coast, with ships that came from as far away as Lisbon and", "Bergen to load timber."]
    source = drawn_pdf(tmp_path, "245 670 170 45 re f " + lines_at(72, 700, *narrow, *wide))

    result, _ = translate(source)

    assert texts(source) == [" ".join(narrow + wide)]
    assert not any(
        pymupdf.Rect(245, 77, 415, 120).intersects(word[:4]) for word in result[0].get_text("words")
    )


def test_a_typed_line_break_starts_a_line(tmp_path: Path) -> None:
    result, _ = translate(drawn_pdf(tmp_path, text_at(72, 700, "One line")), lambda _: "Erste\nZweite")

    assert result[0].get_text().split("\n")[:2] == ["Erste", "Zweite"]


@pytest.mark.parametrize("language", SAMPLES)
def test_every_script_is_drawn_and_can_be_copied(tmp_path: Path, language: str) -> None:
    source = drawn_pdf(tmp_path, text_at(72, 700, "Welcome to the town by the sea"))

    result, _ = translate(source, lambda _: SAMPLES[language], language)

    assert "".join(copied(result).split()) == "".join(SAMPLES[language].split())
    assert all(glyph for span in result[0].get_texttrace() for _, glyph, *_ in span["chars"])
    assert not result[0].get_pixmap().is_unicolor


def test_every_script_is_drawn_on_a_machine_with_no_fonts(tmp_path: Path) -> None:
    source, sample = drawn_pdf(tmp_path, text_at(72, 700, "Welcome")), " ".join(SAMPLES.values())
    program = (
        "import sys, pathlib, tests.formats.pdf.files as files;"
        "files.translate(pathlib.Path(sys.argv[1]), lambda _: sys.argv[2])"
    )
    environment = os.environ | {"VERSO_FONT_PATH": str(tmp_path)}
    subprocess.run(
        [sys.executable, "-c", program, source, sample],
        env=environment,
        cwd=Path(__file__).parents[3],
        check=True,
    )

    page = pymupdf.open(tmp_path / "output.pdf")[0]

    assert set(sample) <= set(page.get_text())
    assert all(glyph for span in page.get_texttrace() for _, glyph, *_ in span["chars"])


def test_an_arabic_paragraph_is_set_from_the_right_and_reads_back(tmp_path: Path) -> None:
    arabic = " ".join([SAMPLES["ar"]] * 3 + ["سنة 2024"])
    source = flowed_pdf(tmp_path, f"<p>{PROSE[0]}</p>")

    result, _ = translate(source, lambda _: arabic, "ar")

    assert result[0].search_for("2024")[0].x0 > 120
    assert texts(tmp_path / "output.pdf") == [arabic]


def test_a_font_is_embedded_once_and_subset(tmp_path: Path) -> None:
    source = drawn_pdf(tmp_path, *[text_at(72, 700, "Welcome.")] * 5)

    result, _ = translate(source, lambda _: SAMPLES["zh"], "zh")

    assert len({font[0] for page in result for font in page.get_fonts() if font[2] == "Type0"}) == 1
    assert (tmp_path / "output.pdf").stat().st_size < 150_000
    poppler = subprocess.run(["pdftotext", tmp_path / "output.pdf", "-"], capture_output=True, text=True)
    assert (poppler.stdout.count(SAMPLES["zh"]), poppler.stderr) == (5, "")
