from pathlib import Path

import pytest

from engine.text.segment import Span
from formats.base import Layout
from tests.formats.ooxml.helpers import (
    NAMESPACES,
    RELATIONSHIPS,
    add_part,
    backwards,
    find,
    read_parts,
    respell,
    segments,
    texts,
    translate,
    write_parts,
)
from tests.formats.ooxml.workbooks import (
    SHEET,
    STRINGS,
    STYLES,
    WORKBOOK,
    by_dictionary,
    cell_format,
    cells,
    new_workbook,
)

THREAD = """<ThreadedComments><threadedComment ref="A1"><text>Ask @Ann Lee today</text>
<mentions><mention startIndex="4" length="8"/></mentions></threadedComment></ThreadedComments>"""


@pytest.mark.parametrize("inline", [False, True])
def test_cells_are_translated_also_on_hidden_sheets(tmp_path: Path, inline: bool) -> None:
    with new_workbook(source := tmp_path / "source", constant_memory=inline) as (workbook, sheet):
        sheet.write_row("A1", ["First line\nsecond line", 12, " padded ", "a_x0041_b"])
        (hidden := workbook.add_worksheet("Hidden")).write("A1", "Secret")
        hidden.hide()

    result = translate(source)

    assert cells(result) == {"A1": "FIRST LINE\nSECOND LINE", "B1": "12", "C1": " PADDED ", "D1": "A_X0041_B"}
    assert cells(result, "xl/worksheets/sheet2.xml") == {"A1": "SECRET"}


def test_equal_text_is_one_passage_wherever_it_stands(tmp_path: Path) -> None:
    with new_workbook(source := tmp_path / "source", "Sales", constant_memory=True) as (_, sheet):
        sheet.write_column("A1", ["Sales", "Costs", "Sales"])
        sheet.set_header("&CCosts")

    assert texts(source) == ["Sales", "Costs"]


def test_bold_moves_with_its_words(tmp_path: Path) -> None:
    with new_workbook(source := tmp_path / "source") as (workbook, sheet):
        sheet.write_rich_string("A1", "Stop ", workbook.add_format({"bold": True}), "now")

    result = translate(source, backwards)

    assert segments(source)[1].parts == (Span("Stop ", 0), Span("now", 1))
    assert cells(result) == {"A1": "nowStop "}
    assert find(result, "//x:r[x:rPr/x:b]/x:t/text()", STRINGS) == ["now"]


def test_text_outside_the_cells_is_translated(tmp_path: Path) -> None:
    with new_workbook(source := tmp_path / "source") as (workbook, sheet):
        sheet.write_url("A1", "https://example.org/", string="Visit", tip="Our site")
        sheet.write_comment("B1", "Check this")
        sheet.insert_textbox("D1", "First box", {"description": "A box"})
        sheet.insert_textbox("D9", "Second box")
        sheet.data_validation("C1", {"validate": "any", "input_title": "Hint", "input_message": "Type here"})
        chart = workbook.add_chart({"type": "pie"})
        chart.add_series({"categories": "=Data!A1:A1", "values": "=Data!B1:B1", "name": "Series"})
        chart.set_title({"name": "Share"})
        workbook.add_chartsheet("Chart").set_chart(chart)

    result = translate(source)

    expected = "Data|Chart|Visit|Hint|Type here|Our site|A box|First box|Second box|Check this|Share|Series"
    assert sorted(texts(result)) == sorted(expected.upper().split("|"))
    assert find(result, "//a:t/text()", "xl/drawings/drawing1.xml") == ["FIRST BOX", "SECOND BOX"]


def test_a_header_keeps_its_sections_and_codes(tmp_path: Path) -> None:
    with new_workbook(source := tmp_path / "source") as (_, sheet):
        sheet.set_footer('&L&"Arial,Bold"&12Profit && loss&RPage &P of &N')

    result = translate(source, by_dictionary({"Profit & loss": "1 G&V", "Page ": "Seite ", " of ": " von "}))

    assert find(result, "//x:oddFooter/text()", SHEET) == ['&L&"Arial,Bold"&12 1 G&&V&RSeite &P von &N']


def test_a_mention_stays_on_its_name(tmp_path: Path) -> None:
    with new_workbook(source := tmp_path / "source"):
        pass
    add_part(source, SHEET, "threadedComment", "xl/thread.xml", THREAD)

    result = translate(source, by_dictionary({"Ask ": "Frage doch "}))

    assert find(result, "//text/text() | //@startIndex", "xl/thread.xml") == [
        "Frage doch @Ann Lee today",
        "11",
    ]


@pytest.mark.parametrize("translation", ["=1+1", "+A1", "-A1", "@SUM(A1)"])
def test_a_translation_never_becomes_a_formula(tmp_path: Path, translation: str) -> None:
    with new_workbook(source := tmp_path / "source") as (_, sheet):
        sheet.write("A1", "Total")

    result = translate(source, by_dictionary({"Total": translation}))

    assert cells(result) == {"A1": translation}
    assert not find(result, "//x:f", SHEET)
    assert cell_format(result, "A1").get("quotePrefix") == "1"


def test_text_stays_within_what_excel_allows(tmp_path: Path) -> None:
    with new_workbook(source := tmp_path / "source") as (_, sheet):
        sheet.data_validation("A1", {"validate": "any", "input_title": "Hint", "input_message": "Type"})
        sheet.set_header("&CTitle")

    result = translate(source, respell(lambda text: text * 100))

    lengths = [len(text) for text in find(result, "//@promptTitle | //@prompt | //x:oddHeader/text()", SHEET)]
    assert lengths == [32, 255, len("&CTitle")]
    assert len(find(result, "//x:sheet/@name", WORKBOOK)[0]) == 31


def test_arabic_turns_the_sheet_and_its_alignment(tmp_path: Path) -> None:
    with new_workbook(source := tmp_path / "source") as (workbook, sheet):
        sheet.write("A1", "Total", workbook.add_format({"align": "left"}))

    arabic = translate(source, by_dictionary({"Total": "المجموع"}), "ar").rename(tmp_path / "arabic")
    english = translate(arabic, respell(lambda text: "Sum"), "en")

    assert [find(file, "//@rightToLeft", SHEET) for file in (arabic, english)] == [["1"], ["0"]]
    assert [cell_format(file, "A1")[0].get("horizontal") for file in (arabic, english)] == ["right", "left"]


def test_chinese_cells_get_a_chinese_font_and_numbers_keep_theirs(tmp_path: Path) -> None:
    with new_workbook(source := tmp_path / "source") as (_, sheet):
        sheet.write_row("A1", ["Total", 5])

    result = translate(source, by_dictionary({"Total": "合计"}), "zh")

    fonts = find(result, "//x:font/x:name/@val", STYLES)
    assert [fonts[int(cell_format(result, at).get("fontId"))] for at in ("A1", "B1")] == [
        "DengXian",
        "Calibri",
    ]


def test_a_strict_workbook_stays_strict(tmp_path: Path) -> None:
    with new_workbook(source := tmp_path / "source") as (_, sheet):
        sheet.write_row("A1", ["Open", '=IF(A1="Open",1,0)'])
    strict = b"http://purl.oclc.org/ooxml/spreadsheetml/main"
    for old, new in (
        (NAMESPACES["x"].encode(), strict),
        (RELATIONSHIPS.encode(), b"http://purl.oclc.org/ooxml/officeDocument/relationships"),
    ):
        write_parts(source, {name: content.replace(old, new) for name, content in read_parts(source).items()})

    parts = read_parts(translate(source))

    assert b'A1="OPEN"' in parts[SHEET] and b"OPEN" in parts[STRINGS] and strict in parts[SHEET]
    assert not any(NAMESPACES["x"].encode() in content for content in parts.values())


def test_an_unchanged_translation_changes_no_byte(tmp_path: Path) -> None:
    with new_workbook(source := tmp_path / "source") as (_, sheet):
        sheet.write_row("A1", ["Open", '=IF(A1="Open",1,0)'])

    assert read_parts(translate(source, lambda segment: segment)) == read_parts(source)


def test_a_workbook_has_no_bilingual_form(tmp_path: Path) -> None:
    with new_workbook(source := tmp_path / "source") as (_, sheet):
        sheet.write("A1", "Total")
    notes: list[str] = []

    assert cells(translate(source, notes=notes, layout=Layout.BILINGUAL)) == {"A1": "TOTAL"}
    assert "no bilingual form" in notes[0]
