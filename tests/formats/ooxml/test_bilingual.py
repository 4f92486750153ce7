from pathlib import Path

import pytest

from formats.base import Layout
from tests.formats.ooxml.helpers import (
    DOCUMENT,
    field,
    field_mark,
    field_start,
    find,
    paragraph,
    read_parts,
    run,
    translate,
    word_file,
)


def bilingual(folder: Path, *body: str, language: str = "de") -> Path:
    return translate(word_file(folder, *body), language=language, layout=Layout.BILINGUAL)


def lines(path: Path) -> list[str]:
    return ["".join(found.xpath(".//*[local-name()='t']/text()")) for found in find(path, "//w:p")]


@pytest.mark.parametrize("layout", [Layout.BILINGUAL, Layout.ALTERNATING])
def test_each_paragraph_is_followed_by_its_translation(tmp_path: Path, layout: Layout) -> None:
    table = f"<w:tbl><w:tr><w:tc>{paragraph(run('Cell'))}</w:tc></w:tr></w:tbl>"
    source = word_file(tmp_path, paragraph(run("Stop "), run("now", "<w:b/>")), table, paragraph(run("12")))

    result = translate(source, layout=layout)

    assert lines(result) == ["Stop now", "STOP NOW", "Cell", "CELL", "12"]
    assert find(result, "//w:r[w:rPr/w:b]/w:t/text()") == ["now", "NOW"]


@pytest.mark.parametrize(
    ("content", "name"),
    [
        ('<w:bookmarkStart w:id="1" w:name="a"/><w:bookmarkEnd w:id="1"/>', "bookmarkStart"),
        ('<w:r><w:footnoteReference w:id="1"/></w:r>', "footnoteReference"),
        ('<w:r><w:commentReference w:id="1"/></w:r>', "commentReference"),
        ("<w:r><w:drawing/></w:r>", "drawing"),
        ('<w:del w:id="1"><w:r><w:delText>old</w:delText></w:r></w:del>', "del"),
        (
            f'<w:sdt><w:sdtPr><w:id w:val="1"/></w:sdtPr><w:sdtContent>{run("Name")}</w:sdtContent></w:sdt>',
            "id",
        ),
        (field("SEQ Figure", "1"), "instrText"),
    ],
)
def test_what_may_occur_once_stays_with_the_source(tmp_path: Path, content: str, name: str) -> None:
    result = bilingual(tmp_path, paragraph(run("See "), content, run(" here")))

    source, translation = lines(result)
    assert translation == source.upper()
    assert len(find(result, f"//w:{name}")) == len(find(result, f"//w:p[1]//w:{name}")) == 1


def test_paragraph_ids_are_not_repeated(tmp_path: Path) -> None:
    result = bilingual(tmp_path, f'<w:p xmlns:w14="urn:w14" w14:paraId="1A">{run("Text")}</w:p>')

    assert read_parts(result)[DOCUMENT].count(b"paraId") == 1


def test_page_numbers_stay_live_and_a_table_of_contents_stays_one_field(tmp_path: Path) -> None:
    first = paragraph(field_start("TOC"), run("Aims "), field("PAGEREF a", "1"))

    result = bilingual(tmp_path, first, paragraph(run("Costs"), field_mark("end")))

    assert find(result, "//w:instrText/text()") == ["TOC", "PAGEREF a", "PAGEREF a"]
    assert [len(find(result, f"//w:fldChar[@w:fldCharType='{kind}']")) for kind in ("begin", "end")] == [3, 3]


def test_a_list_items_translation_has_its_indent_but_no_number(tmp_path: Path) -> None:
    result = bilingual(tmp_path, paragraph('<w:pPr><w:pStyle w:val="ListNumber"/></w:pPr>', run("Mix")))

    assert find(result, "//w:p[2]/w:pPr//w:numId/@w:val | //w:p[2]/w:pPr/w:ind/@w:left") == ["0", "360"]


def test_page_and_section_breaks_do_not_part_a_paragraph_from_its_translation(tmp_path: Path) -> None:
    settings = "<w:pPr><w:pageBreakBefore/><w:sectPr/></w:pPr>"

    result = bilingual(tmp_path, paragraph(settings, run("End"), '<w:r><w:br w:type="page"/></w:r>'))

    assert not find(result, "//w:p[1]//w:sectPr | //w:p[1]//w:br")
    assert len(find(result, "//w:p[2]//w:sectPr | //w:p[2]//w:br")) == 2
    assert find(result, "//w:p[2]//w:pageBreakBefore/@w:val") == ["0"]


def test_only_the_translation_turns_right_to_left(tmp_path: Path) -> None:
    table = f"<w:tbl><w:tblPr/><w:tr><w:tc>{paragraph(run('Cell'))}</w:tc></w:tr></w:tbl>"

    result = bilingual(tmp_path, table, language="ar")

    assert find(result, "//w:p[2]/w:pPr/w:bidi")
    assert not find(result, "//w:p[1]//w:bidi | //w:bidiVisual")
