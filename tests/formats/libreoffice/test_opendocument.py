from zipfile import ZipFile

import pytest

from formats.base import Layout
from tests.formats.libreoffice.files import converted, open_document, sheet, slide
from tests.formats.translating import backwards, extracted, refusal, saying, texts, translated

NOTE = (
    "<text:note><text:note-citation>i</text:note-citation>"
    "<text:note-body><text:p>{}</text:p></text:note-body></text:note>"
)
STRING = 'office:value-type="string"'


def content(path):
    with ZipFile(path) as archive:
        return archive.read("content.xml").decode()


@pytest.mark.parametrize(
    "body",
    [
        '<text:h>@</text:h><text:p>@ <text:span text:style-name="b">@</text:span><text:tab/>@</text:p>',
        f"<text:p>@{NOTE.format('@')} <text:date>May</text:date> @<text:line-break/>@</text:p>",
        '<text:p>@ <text:bookmark-start text:name="word"/><text:a xlink:href="word">@</text:a></text:p>',
        "<text:p><draw:frame><draw:text-box><text:p>@</text:p></draw:text-box><svg:desc>@</svg:desc></draw:frame></text:p>",
        "<text:deletion><text:p>gone</text:p></text:deletion><text:list><text:p>@</text:p></text:list>",
        '<text:p>@ <text:s text:c="2"/>@</text:p>',
        "<text:p>@ <text:meta>@</text:meta></text:p><presentation:footer-decl>@</presentation:footer-decl>",
    ],
)
def test_only_the_words_change(tmp_path, body):
    path = open_document(tmp_path, "odt", body.replace("@", "some text"))

    assert content(translated(path)) == content(path).replace("some text", "SOME TEXT")


def test_a_footnote_moves_with_its_word_and_is_translated_too(tmp_path):
    path = open_document(tmp_path, "odt", f"<text:p>one {NOTE.format('a b')} two three</text:p>")

    assert f"three two {NOTE.format('b a')} one" in content(translated(path, backwards))


def test_a_bilingual_text_has_each_footnote_once(tmp_path):
    path = open_document(tmp_path, "odt", f"<text:p>One{NOTE.format('Note')} more</text:p>")

    assert texts(translated(path, layout=Layout.BILINGUAL)) == ["One more", "Note", "NOTE", "ONE MORE"]


def test_a_bilingual_text_has_each_page_break_once(tmp_path):
    style = '<style:style style:name="P"><style:paragraph-properties fo:break-before="page"/></style:style>'
    path = open_document(tmp_path, "odt", '<text:p text:style-name="P">Part</text:p>', style)

    assert texts(translated(path, layout=Layout.BILINGUAL)) == ["Part\nPART"]


def test_the_proofing_language_and_direction_follow_the_target(tmp_path):
    styles = (
        "<style:default-style><style:paragraph-properties/><style:text-properties/></style:default-style>"
    )

    result = content(translated(open_document(tmp_path, "odt", "<text:p>Word</text:p>", styles), to="ar"))

    assert 'style:writing-mode="rl-tb" fo:text-align="right"' in result
    assert 'style:language-complex="ar"' in result


@pytest.mark.parametrize(("translation", "shrinks"), [("Ein viel längerer Titel", True), ("Kurz", False)])
def test_longer_text_on_a_slide_shrinks_to_fit(tmp_path, translation, shrinks):
    styles = '<style:style style:name="box"><style:graphic-properties/></style:style>'
    path = open_document(tmp_path, "odp", slide("A title"), styles)

    assert ('shrink-to-fit="true"' in content(translated(path, saying(translation)))) == shrinks


def test_cells_that_formulas_depend_on_are_kept(tmp_path):
    formula = 'table:formula="of:=COUNTIF([.A1:.C1];&quot;paid&quot;)+COUNTIF([.A1:.C1];&quot;*late&quot;)"'
    cells = [(STRING, "Paid"), (STRING, "Very late"), (STRING, "Open"), (formula, "Result")]
    path = open_document(tmp_path, "ods", sheet(*cells, ('office:value-type="date"', "5 May")))

    assert texts(path) == ["Open"]
    assert "formula" in extracted(path).notes[0]


def test_a_locked_file_needs_its_password_and_comes_back_locked(tmp_path):
    path = converted(open_document(tmp_path, "odt", "<text:p>A secret</text:p>"), ".odt", password="sésame")

    result = translated(path, password="sésame")

    assert "does not open" in refusal(path, "wrong")
    assert "password-protected" in refusal(result)
    assert texts(result, "sésame") == ["A SECRET"]


def test_broken_xml_is_refused(tmp_path):
    assert "not valid XML" in refusal(open_document(tmp_path, "odt", "<text:p>"))
