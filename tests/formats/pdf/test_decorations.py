from pathlib import Path

import pymupdf

from tests.formats.pdf.files import drawn_pdf, lines_at, span_with, text_at, texts, translate

SENTENCE = text_at(72, 700, "Please read the notice before you leave")
NOTICE = (
    72 + pymupdf.get_text_length("Please read the ", fontsize=12),
    pymupdf.get_text_length("notice", fontsize=12),
)
YELLOW = "q 1 1 0 rg {:.1f} 696 {:.1f} 15 re f Q "


def drawn_over(page: pymupdf.Page) -> list[str]:
    """The words that each drawing spans."""
    return [
        " ".join(w[4] for w in page.get_text("words") if one["rect"].x0 < (w[0] + w[2]) / 2 < one["rect"].x1)
        for one in page.get_drawings()
    ]


def test_shading_moves_with_its_word(tmp_path: Path) -> None:
    result, _ = translate(drawn_pdf(tmp_path, YELLOW.format(*NOTICE) + SENTENCE))

    assert drawn_over(result[0]) == ["nootiicee"]
    assert result[0].get_drawings()[0]["fill"] == (1, 1, 0)


def test_shaded_code_does_not_cut_its_sentence_in_pieces(tmp_path: Path) -> None:
    sentence = (
        text_at(72, 700, "Now run") + text_at(122.5, 700, "make", "C") + text_at(158, 700, "in the folder")
    )
    source = drawn_pdf(tmp_path, YELLOW.format(119.5, 35) + sentence)

    result, _ = translate(source)

    assert texts(source) == ["Now run  in the folder"]
    assert drawn_over(result[0]) == ["make"]


def test_the_shading_of_a_cell_stays_where_it_is(tmp_path: Path) -> None:
    result, _ = translate(drawn_pdf(tmp_path, YELLOW.format(67, 300) + SENTENCE))

    assert [drawing["rect"] for drawing in result[0].get_drawings()] == [pymupdf.Rect(67, 81, 367, 96)]


def test_a_word_that_was_struck_out_is_still_struck_out(tmp_path: Path) -> None:
    result, _ = translate(drawn_pdf(tmp_path, SENTENCE + "{:.1f} 703 {:.1f} 0.6 re f".format(*NOTICE)))

    assert drawn_over(result[0]) == ["nootiicee"]


def test_a_heading_that_was_patched_over_stays_hidden(tmp_path: Path) -> None:
    patch = "q 1 g 60 690 300 30 re f Q "

    found = texts(
        drawn_pdf(tmp_path, text_at(72, 700, "Secret draft title") + patch + text_at(80, 700, "Appendix"))
    )

    assert found == ["Appendix"]


def test_a_bold_font_that_does_not_say_so_is_known_by_its_strokes(tmp_path: Path) -> None:
    document = pymupdf.open()
    page = document.new_page()
    for top, name in ((100, "tibo"), (200, "tiro")):
        program = pymupdf.Font(name).buffer.replace(b"Bold", b"Aaaa").replace(b"Regular", b"Bbbbbbb")
        font = page.insert_font(f"f{top}", fontbuffer=program.replace(b"Roman", b"Ccccc"))
        document.xref_set_key(font, "BaseFont", f"/F{top}")
        page.insert_text((72, top), f"Thin line {top}", fontname=f"f{top}")
    document.save(tmp_path / "source.pdf")

    result, _ = translate(tmp_path / "source.pdf")

    assert ["Bold" in span_with(result[0], top)["font"] for top in ("100", "200")] == [True, False]


def test_the_font_of_text_that_is_gone_leaves_the_file(tmp_path: Path) -> None:
    result, _ = translate(
        drawn_pdf(tmp_path, lines_at(72, 700, "All of this", "goes") + text_at(72, 99, "7", "T"))
    )

    names = [font[3] for font in result[0].get_fonts()]
    assert "Times-Roman" in names
    assert "Helvetica" not in names
    assert span_with(result[0], "7")["origin"] == (72, 792 - 99)
