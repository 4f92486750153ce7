from pathlib import Path

import docx
import pytest

from tests.formats.ooxml.helpers import (
    DOCUMENT,
    NAMESPACES,
    RELATIONSHIPS,
    XMLNS,
    add_part,
    find,
    names,
    paragraph,
    read_parts,
    respell,
    run,
    texts,
    translate,
    word_file,
    write_parts,
)


def text_box(text: str) -> str:
    content = f"<v:textbox><w:txbxContent>{paragraph(run(text))}</w:txbxContent></v:textbox>"
    return f'<w:pict><v:shape style="width:120pt;height:40pt">{content}</v:shape></w:pict>'


def table(content: str, row_properties: str = "") -> str:
    return f"<w:tbl><w:tblPr/><w:tr><w:trPr>{row_properties}</w:trPr><w:tc>{content}</w:tc></w:tr></w:tbl>"


@pytest.mark.parametrize("kind", ["header", "footer", "footnotes", "endnotes", "comments"])
def test_text_outside_the_body_is_translated(tmp_path: Path, kind: str) -> None:
    source = word_file(tmp_path, table(table(paragraph(run("Nested")))))
    add_part(
        source, DOCUMENT, kind, "word/other.xml", f"<w:{kind} {XMLNS}>{paragraph(run('Aside'))}</w:{kind}>"
    )

    assert texts(translate(source)) == ["NESTED", "ASIDE"]


def test_other_parts_and_the_source_keep_every_byte(tmp_path: Path) -> None:
    source = word_file(tmp_path, paragraph(run("Text")))
    content = source.read_bytes()

    before, after = read_parts(source), read_parts(translate(source))

    assert [name for name in before if before[name] != after[name]] == [DOCUMENT]
    assert source.read_bytes() == content


def test_a_text_box_and_its_fallback_are_one_passage(tmp_path: Path) -> None:
    box = text_box("Boxed")
    twins = f'<mc:Choice Requires="v">{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>'
    source = word_file(
        tmp_path, paragraph(run("Body"), f"<w:r><mc:AlternateContent>{twins}</mc:AlternateContent></w:r>")
    )

    assert texts(source) == ["Body", "Boxed"]
    assert find(translate(source), "//w:t/text()") == ["BODY", "BOXED", "BOXED"]


def test_text_that_outgrows_its_box_is_set_smaller(tmp_path: Path) -> None:
    source = word_file(tmp_path, paragraph(f"<w:r>{text_box('A few words ')}</w:r>"))

    assert not find(translate(source), "//w:sz")
    assert int(find(translate(source, respell(lambda text: text * 5)), "//w:sz/@w:val")[0]) < 22


def test_a_row_of_exact_height_grows_with_its_text(tmp_path: Path) -> None:
    source = word_file(tmp_path, table(paragraph(run("Cell")), '<w:trHeight w:val="300" w:hRule="exact"/>'))

    assert find(translate(source, respell(lambda text: text * 9)), "//@w:hRule") == ["atLeast"]


def test_list_labels_are_translated_and_count_in_digits(tmp_path: Path) -> None:
    source = word_file(tmp_path, paragraph(run("正文")))
    level = '<w:lvl><w:numFmt w:val="chineseCounting"/><w:lvlText w:val="第%1章"/></w:lvl>'
    write_parts(source, {"word/numbering.xml": f"<w:numbering {XMLNS}>{level}</w:numbering>"})

    result = translate(source, respell(lambda text: {"第": "Chapter "}.get(text, "")), "en")

    assert find(result, "//@w:val", "word/numbering.xml") == ["decimal", "Chapter %1"]


def test_a_strict_document_stays_strict(tmp_path: Path) -> None:
    source = word_file(tmp_path, paragraph(run("Text")))
    strict = {
        name: content.replace(
            NAMESPACES["w"].encode(), b"http://purl.oclc.org/ooxml/wordprocessingml/main"
        ).replace(RELATIONSHIPS.encode(), b"http://purl.oclc.org/ooxml/officeDocument/relationships")
        for name, content in read_parts(source).items()
    }
    write_parts(source, strict)

    result = translate(source)

    assert texts(result) == ["TEXT"]
    assert not find(result, "//w:* | //@w:*")


def test_the_proofing_language_is_the_targets(tmp_path: Path) -> None:
    source = word_file(tmp_path, paragraph(run("Text", '<w:lang w:val="en-GB"/>')))

    assert find(translate(source), "//w:lang/@w:val") == ["de-DE"]


def test_chinese_gets_a_chinese_font_and_keeps_the_latin_one(tmp_path: Path) -> None:
    source = word_file(
        tmp_path, paragraph(run("Text", '<w:rFonts w:ascii="Arial" w:eastAsiaTheme="minorHAnsi"/>'))
    )

    result = translate(source, respell(lambda _: "文字"), "zh-Hant")

    assert find(result, "//@w:ascii | //@w:eastAsia | //@w:eastAsiaTheme") == [
        "Arial",
        "Microsoft JhengHei",
        "zh-TW",
    ]


def test_arabic_runs_right_to_left_but_its_latin_names_do_not(tmp_path: Path) -> None:
    source = word_file(
        tmp_path,
        paragraph(
            '<w:pPr><w:keepNext/><w:jc w:val="both"/></w:pPr>', run("Text", '<w:b/><w:sz w:val="30"/>')
        ),
    )

    result = translate(source, respell(lambda _: "نص Red Hat نص"), "ar")

    assert names(find(result, "//w:pPr/*")) == ["keepNext", "bidi", "jc"]
    assert names(find(result, "//w:r[1]/w:rPr/*")) == ["rFonts", "b", "bCs", "sz", "szCs", "rtl", "lang"]
    assert [each.text for each in docx.Document(str(result)).paragraphs[0].runs if not each.font.rtl] == [
        "Red Hat"
    ]


def test_text_from_arabic_runs_left_to_right(tmp_path: Path) -> None:
    source = word_file(tmp_path, paragraph("<w:pPr><w:bidi/></w:pPr>", run("نص", "<w:bCs/><w:rtl/>")))

    result = translate(source, respell(lambda _: "Text"), "en")

    assert find(result, "//w:bidi/@w:val") == ["0"]
    assert names(find(result, "//w:rPr/*")) == ["b", "bCs", "lang"]


def test_an_unchanged_translation_changes_no_byte(tmp_path: Path) -> None:
    source = word_file(tmp_path, paragraph(run("Same "), run("text")))

    assert read_parts(translate(source, lambda segment: segment, "zh")) == read_parts(source)
