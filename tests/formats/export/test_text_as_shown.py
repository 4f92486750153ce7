"""Text output says what a reader of the original would see."""

import docx
import openpyxl
import pptx
import pymupdf
import pytest
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from documents.pipeline.conversion import convert
from documents.pipeline.files import FileTranslator
from documents.pipeline.steps import Request
from engine.languages import LANGUAGES
from formats.base import Source
from formats.export.text.figures import formatted
from formats.pdf.labels import PASSWORD
from tests.formats.pdf.files import add_field, drawn_pdf, edited_pdf, text_at

HIDDEN = "What is hidden in the file is left out: {}."


def converted(path):
    notes = convert(Source(path), path.name, ".md", output := path.with_name("result.md"))
    return output.read_text(encoding="utf-8").strip(), notes


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def field(code, result, inner=""):
    begin, separate, end = (
        f'<w:r><w:fldChar w:fldCharType="{one}"/></w:r>' for one in ("begin", "separate", "end")
    )
    return f"{begin}<w:r><w:instrText>{code}</w:instrText></w:r>{inner}{separate}{run(result)}{end}"


def word_file(folder, *paragraphs):
    document = docx.Document()
    document.styles.add_style("Secret", WD_STYLE_TYPE.PARAGRAPH).font.hidden = True
    document.styles.add_style("Answer", WD_STYLE_TYPE.PARAGRAPH).base_style = document.styles["Secret"]
    for index, content in enumerate(paragraphs):
        document.element.body.insert(index, parse_xml(f"<w:p {nsdecls('w', 'm')}>{content}</w:p>"))
    document.save(folder / "a.docx")
    return folder / "a.docx"


def test_word_s_hidden_and_deleted_text_is_left_out_and_takes_no_number(tmp_path):
    path = word_file(
        tmp_path,
        '<w:pPr><w:pStyle w:val="Answer"/></w:pPr>' + run("Forty-two"),
        '<w:pPr><w:pStyle w:val="ListNumber"/><w:rPr><w:vanish/></w:rPr></w:pPr>'
        + run("Hide", "<w:vanish/>"),
        '<w:pPr><w:pStyle w:val="ListNumber"/></w:pPr>' + run("Dig"),
        "<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>" + run("One "),
        "<w:del><w:r><w:delText>old </w:delText></w:r></w:del>" + run("sentence"),
    )

    assert converted(path) == ("1. Dig\n\nOne sentence", [HIDDEN.format("text")])


def test_word_s_fields_show_their_results_and_links(tmp_path):
    link, choice = (
        field('HYPERLINK "https://example.org/"', "Pay"),
        field("IF", " now", field("REF a", "code")),
    )

    assert converted(word_file(tmp_path, link + choice)) == ("[Pay](https://example.org/) now", [])


def test_powers_symbols_and_struck_words_keep_their_meaning(tmp_path):
    micro = '<w:r><w:sym w:font="Symbol" w:char="F06D"/></w:r>'
    square = run("2", '<w:position w:val="6"/>')
    dose = run("20", "<w:strike/>") + run(" 10") + run("-3", '<w:vertAlign w:val="superscript"/>')
    (page := tmp_path / "a.html").write_text("<p>H<sub>2</sub>O, e<sup>x</sup>, 2<sup>nd</sup>")
    pdf = drawn_pdf(tmp_path, text_at(72, 700, "It holds 10", size=12) + text_at(127, 705, "6", size=8))

    assert (
        converted(word_file(tmp_path, dose + run(" ") + micro + run("m") + square))[0]
        == "<del>20</del> 10⁻³ μm²"
    )
    assert converted(page)[0] == "H₂O, e^x, 2nd"
    assert converted(pdf)[0] == "It holds 10⁶"


def test_an_equation_keeps_its_signs(tmp_path):
    def term(name, text):
        return f"<m:{name}><m:r><m:t>{text}</m:t></m:r></m:{name}>"

    fraction = f"<m:f>{term('num', 'a+1')}{term('den', '2')}</m:f>"
    integral = f"<m:nary>{term('sub', '0')}{term('sup', 't')}<m:e>{fraction}</m:e></m:nary>"

    assert converted(word_file(tmp_path, f"<m:oMath>{integral}</m:oMath>"))[0] == "∫\\_0^t (a+1)/2"


def test_hidden_slides_and_shapes_are_left_out(tmp_path):
    deck = pptx.Presentation()
    shown, hidden = (deck.slides.add_slide(deck.slide_layouts[1]) for _ in range(2))
    shown.shapes.title.text, shown.placeholders[1].text, hidden.shapes.title.text = "Sales", "Draft", "Spare"
    shown.placeholders[1].element.xpath(".//p:cNvPr")[0].set("hidden", "1")
    hidden.element.set("show", "0")
    deck.save(path := tmp_path / "a.pptx")

    assert converted(path) == ("## Sales", [HIDDEN.format("shapes, slides")])


def test_hidden_rows_and_columns_are_left_out(tmp_path):
    book = openpyxl.Workbook()
    for row in (["Name", "Pay", "Room"], ["Ada", 9, 1], ["Bo", 8, 2]):
        book.active.append(row)
    book.active.column_dimensions["B"].hidden = book.active.row_dimensions[2].hidden = True
    book.save(path := tmp_path / "a.xlsx")

    text, notes = converted(path)

    assert (text.split("\n")[2::2], notes) == (
        ["| Name | Room |", "| Bo | 2 |"],
        [HIDDEN.format("rows, columns")],
    )


def test_formulas_that_were_never_calculated_are_not_lost_in_silence(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Sum", "=1+1"])
    book.save(path := tmp_path / "a.xlsx")

    assert "no saved value" in converted(path)[1][0]


def test_a_web_page_s_hidden_parts_are_left_out(tmp_path):
    (page := tmp_path / "a.html").write_text(
        '<body hidden><p title="hidden">Tea<b hidden>!</b><div style="top: 0; display: none">Cookies</div>'
    )

    assert converted(page) == ("Tea", [HIDDEN.format("text")])


@pytest.mark.parametrize(
    ("value", "pattern", "shown"),
    [
        (1234567, '#,##0,"k"', "1,235k"),
        (12.5, '0.0" kg"', "12.5 kg"),
        (123456789, "000-00-0000", "123-45-6789"),
        (-1200, "#,##0_);(#,##0)", "(1,200)"),
        (-2, "0.00;[Red]0.00", "-2.00"),
        (0, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"_)', "$-"),
        (9.5, "#,##0.0#\\ [$€-407]", "9.5 €"),
        (42, ";;;", ""),
        (1e-9, "0.00E+00", "1e-09"),
    ],
)
def test_a_number_is_shown_in_its_cell_s_format(value, pattern, shown):
    assert formatted(value, pattern) == shown


def test_what_is_typed_into_a_pdf_form_is_text_but_a_password_is_not(tmp_path):
    def fill_in(pdf):
        page = pdf[0]
        add_field(page, "name", pymupdf.PDF_WIDGET_TYPE_TEXT, 100, field_value="Ada Lovelace")
        add_field(page, "key", pymupdf.PDF_WIDGET_TYPE_TEXT, 140, field_value="sesame", field_flags=PASSWORD)
        add_field(page, "paid", pymupdf.PDF_WIDGET_TYPE_CHECKBOX, 180, field_value=True)
        page.add_freetext_annot((72, 300, 300, 340), "Paid in full")

    source = edited_pdf(tmp_path, fill_in, text_at(72, 700, "Your name"))
    request = Request(LANGUAGES["de"], LANGUAGES["en"], "pseudo", format=".pptx")
    FileTranslator(Source(source)).translate(request, tmp_path / "deck.pptx")

    assert converted(source)[0].split("\n\n") == ["Your name", "Ada Lovelace", "✓", "Paid in full"]
    assert "Páaíid íin fúull" in converted(tmp_path / "deck.pptx")[0]
