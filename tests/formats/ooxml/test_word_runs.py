from pathlib import Path

import docx

from engine.text.segment import Fixed, Segment, Span
from tests.formats.ooxml.helpers import (
    backwards,
    field,
    field_mark,
    field_start,
    find,
    names,
    paragraph,
    respell,
    run,
    segments,
    texts,
    translate,
    word_file,
)

START, END = '<w:bookmarkStart w:id="1" w:name="here"/>', '<w:bookmarkEnd w:id="1"/>'


def inserted(text: str, identity: int = 1) -> str:
    return f'<w:ins w:id="{identity}" w:author="Ann">{run(text)}</w:ins>'


def control(text: str) -> str:
    properties = '<w:sdtPr><w:id w:val="7"/><w:dataBinding w:xpath="/title"/></w:sdtPr>'
    return f"<w:sdt>{properties}<w:sdtContent>{run(text)}</w:sdtContent></w:sdt>"


def test_proofing_marks_and_languages_do_not_cut_a_paragraph(tmp_path: Path) -> None:
    noise = '<w:rFonts w:hint="eastAsia"/><w:noProof/><w:lang w:val="en-GB"/>'
    source = word_file(
        tmp_path, paragraph(run("The ho"), '<w:proofErr w:type="spellStart"/>', run("use", noise))
    )

    assert segments(source) == [Segment((Span("The house"),))]


def test_bold_moves_with_its_words(tmp_path: Path) -> None:
    source = word_file(tmp_path, paragraph(run("Stop "), run("now", "<w:b/>")))

    result = translate(source, lambda _: Segment((Span("Jetzt", 1), Span(" anhalten", 0))))

    runs = docx.Document(str(result)).paragraphs[0].runs
    assert [(each.text, each.bold) for each in runs] == [("Jetzt", True), (" anhalten", None)]


def test_tabs_and_line_breaks_are_characters_but_a_page_break_is_not(tmp_path: Path) -> None:
    content = '<w:r><w:t>a</w:t><w:tab/><w:t>b</w:t><w:br/><w:br w:type="page"/><w:t>c</w:t></w:r>'
    source = word_file(tmp_path, paragraph(content))

    assert segments(translate(source)) == [Segment((Span("A\tB\n"), Fixed(0), Span("C")))]


def test_a_bookmark_does_not_cut_a_word(tmp_path: Path) -> None:
    source = word_file(tmp_path, paragraph(run("An ol"), START, run("d hou"), END, run("se here")))

    assert segments(source)[0].parts == (Span("An "), Fixed(0), Span("old house"), Fixed(1), Span(" here"))


def test_a_bookmark_round_a_heading_stays_round_it(tmp_path: Path) -> None:
    source = word_file(tmp_path, paragraph(START, run("Heading"), END))

    assert segments(source) == [Segment((Span("Heading"),))]
    assert names(find(translate(source), "//w:p/*")) == ["bookmarkStart", "r", "bookmarkEnd"]


def test_starts_stay_before_ends_in_any_word_order(tmp_path: Path) -> None:
    first = paragraph(run("a "), START, run("b"), END, run(" c "), field_start("TOC"), run("d"))
    second = paragraph(run("e"), field_mark("end"), run(" f "), field_start("INDEX"), run("g"))
    source = word_file(tmp_path, first, second, paragraph(field_mark("end")))

    result = translate(source, backwards)

    assert names(find(result, "//w:bookmarkStart | //w:bookmarkEnd")) == ["bookmarkStart", "bookmarkEnd"]
    assert find(result, "//@w:fldCharType") == ["begin", "separate", "end"] * 2


def test_computed_fields_equations_and_symbols_come_back_untouched(tmp_path: Path) -> None:
    equation = "<m:oMath><m:r><m:t>x</m:t></m:r></m:oMath>"
    alpha = run("a", '<w:rFonts w:ascii="Symbol"/>')
    source = word_file(tmp_path, paragraph(run("Page "), field("PAGE", "iv"), equation, alpha))

    result = translate(source)

    assert texts(source) == ["Page "]
    assert find(result, "//w:t/text() | //w:instrText/text() | //m:t/text()") == [
        "PAGE ",
        "PAGE",
        "iv",
        "x",
        "a",
    ]


def test_a_cross_reference_is_translated_and_stays_a_field(tmp_path: Path) -> None:
    source = word_file(tmp_path, paragraph(run("See "), field("REF here", "Figure 1")))

    result = translate(source, backwards)

    found = find(result, "//@w:fldCharType | //w:instrText/text() | //w:t/text()")
    assert found == ["begin", "REF here", "separate", "Figure 1", "end", "See "]


def test_a_contents_entry_keeps_its_link_and_page_number(tmp_path: Path) -> None:
    entry = run("Scope") + "<w:r><w:tab/></w:r>" + field("PAGEREF here", "3")
    link = f'<w:hyperlink w:anchor="here">{entry}</w:hyperlink>'
    source = word_file(tmp_path, paragraph(field_start("TOC"), link), paragraph(field_mark("end")))
    notes: list[str] = []

    result = translate(source, notes=notes)

    assert find(result, "//w:hyperlink[1]//w:t/text()") == ["SCOPE", "3"]
    assert find(result, "//@w:fldCharType") == ["begin", "separate", "begin", "separate", "end", "end"]
    assert "F9" in notes[0]


def test_tracked_changes_stay_tracked(tmp_path: Path) -> None:
    deleted = '<w:del w:id="3" w:author="Ann"><w:r><w:delText>old</w:delText></w:r></w:del>'
    source = word_file(
        tmp_path, paragraph(run("A "), deleted, inserted("ne"), inserted("w", 2), run(" house"))
    )

    result = translate(source)

    assert find(result, "//w:ins//w:t/text()") == ["NEW"]
    assert find(result, "//w:del//w:delText/text()") == ["old"]


def test_an_insertion_cut_in_two_gets_two_ids(tmp_path: Path) -> None:
    source = word_file(tmp_path, paragraph(inserted("Switch off"), run(" it")))

    result = translate(source, lambda _: Segment((Span("Schalte", 0), Span(" es ", 1), Span("aus", 0))))

    assert len(set(find(result, "//w:ins/@w:id"))) == 2


def test_a_content_control_is_never_doubled_or_lost(tmp_path: Path) -> None:
    source = word_file(tmp_path, paragraph(control("Switch off"), run(" it")))

    split = translate(source, lambda _: Segment((Span("Schalte", 0), Span(" es ", 1), Span("aus", 0))))
    assert find(split, "//w:sdt//w:t/text()") == ["Schalte"]
    assert find(split, "string(//w:p)") == "Schalte es aus"

    lost = translate(source, lambda _: Segment((Span("Aus", 1),)))
    assert find(lost, "//w:sdt/w:sdtPr/w:id/@w:val") == ["7"]


def test_a_bound_control_does_not_go_back_to_the_source_text(tmp_path: Path) -> None:
    assert not find(translate(word_file(tmp_path, paragraph(control("Title")))), "//w:dataBinding")


def test_characters_that_xml_forbids_are_left_out(tmp_path: Path) -> None:
    source = word_file(tmp_path, paragraph(run("Text")))

    assert texts(translate(source, respell(lambda _: "a\x00<&\x0bb"))) == ["a<&b"]
