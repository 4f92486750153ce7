import shutil

import pymupdf
import pytest

from formats import libreoffice
from formats.base import Layout
from formats.limits import Limits
from tests.formats.export.word.files import BODY, PARAGRAPH, cells, converted, rows_at, typed
from tests.formats.pdf.files import PROSE, drawn_pdf, flowed_pdf, longer, text_at

TABLE = rows_at(560, [["Port", "Ships"], ["Lisbon", "12"]], ruled=True)
ON_COLOUR = "0 0 0.5 rg 0 0 612 792 re f 1 g " + BODY


def test_a_translation_flows_as_whole_paragraphs(tmp_path):
    document = converted(flowed_pdf(tmp_path, "".join(f"<p>{text}</p>" for text in PROSE * 4)), longer, "de")

    assert [one.text for one in typed(document)] == [longer(text) for text in PROSE * 4]
    assert document.styles.element.xpath("//w:lang/@w:val") == ["de-DE"]


def test_a_bilingual_file_has_each_paragraph_and_then_its_translation(tmp_path):
    document = converted(drawn_pdf(tmp_path, BODY + TABLE), str.upper, "de", Layout.BILINGUAL)

    assert [one.text for one in typed(document)] == [PARAGRAPH, PARAGRAPH.upper()]
    assert cells(document.tables[0]) == [["Port\nPORT", "Ships\nSHIPS"], ["Lisbon\nLISBON", "12"]]


def test_a_designed_page_comes_twice_in_a_bilingual_file_and_its_translation_shrinks(tmp_path):
    document = converted(
        drawn_pdf(tmp_path, ON_COLOUR), lambda text: f"{text} {text}", "de", Layout.BILINGUAL
    )

    source, translation = typed(document)
    assert (source.text, len(document.sections)) == (PARAGRAPH, 2)
    assert translation.runs[0].font.size.pt < 12


def test_a_word_that_is_too_long_for_its_cell_shrinks_and_the_others_do_not(tmp_path):
    word = "Schifffahrtsgesellschaften"
    document = converted(
        drawn_pdf(tmp_path, BODY + TABLE), lambda text: text.replace("Port", word).upper(), "de"
    )

    long, short = (cell.paragraphs[0].runs[0] for cell in document.tables[0].rows[0].cells)
    assert long.text == word.upper()
    assert long.font.size.pt < 12
    assert short.font.size is None


def test_arabic_runs_from_the_right_and_its_latin_words_do_not(tmp_path):
    document = converted(drawn_pdf(tmp_path, BODY + TABLE), lambda _: "ميناء قديم Bergen كبير", "ar")

    paragraph = typed(document)[0]
    assert paragraph._p.xpath("w:pPr/w:bidi") and document.element.xpath("//w:bidiVisual")
    assert [(run.text.strip(), run.font.rtl) for run in paragraph.runs][:2] == [
        ("ميناء قديم", True),
        ("Bergen", None),
    ]


def test_chinese_gets_its_font_and_language(tmp_path):
    document = converted(drawn_pdf(tmp_path, BODY), lambda _: "港口重建了。", "zh")

    assert document.styles.element.xpath("//w:rPrDefault//@w:eastAsia") == ["DengXian", "zh-CN"]


def test_markup_and_control_characters_in_a_translation_do_no_harm(tmp_path):
    document = converted(drawn_pdf(tmp_path, BODY), lambda _: 'a\x00\x0b\ud800 </w:t> & "b"\nc', "de")

    assert typed(document)[0].text == 'a </w:t> & "b"\nc'


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice is not installed")
def test_a_converted_file_has_as_many_pages_as_its_source(tmp_path):
    html = "".join(f"<h2>Part {n}</h2>" + "".join(f"<p>{text}</p>" for text in PROSE * 3) for n in range(9))
    source = flowed_pdf(tmp_path, html, height=700)
    converted(source)

    printed = libreoffice.File(tmp_path / "printed.pdf", "writer_pdf_Export")
    libreoffice.convert(libreoffice.File(tmp_path / "result.docx", "MS Word 2007 XML"), printed, Limits())

    assert len(pymupdf.open(printed.path)) == len(pymupdf.open(source)) > 3


def test_what_floats_beside_arabic_is_held_by_a_paragraph_that_runs_from_the_left(tmp_path):
    margin_note = "q 0 1 -1 0 50 600 cm " + text_at(0, 0, "Draft copy") + "Q "

    document = converted(drawn_pdf(tmp_path, BODY + margin_note), lambda _: "ميناء قديم", "ar")

    assert document.element.xpath("//w:body/w:p[.//wp:anchor]/w:pPr/w:bidi/@w:val") == ["0"]
