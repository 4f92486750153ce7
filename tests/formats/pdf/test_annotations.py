from pathlib import Path

import pikepdf
import pymupdf
import pytest

from tests.formats.pdf.files import add_field, copied, edited_pdf, lines_at, span_with, text_at, translate

TITLE = text_at(72, 700, "Application")


def test_a_highlight_follows_its_words_over_lines_and_keeps_its_comment(tmp_path: Path) -> None:
    def edit(document: pymupdf.Document) -> None:
        page = document[0]
        mark = page.add_highlight_annot(page.search_for("great storm"))
        mark.set_info(content="Which one?")

    lines = lines_at(
        72, 700, "The harbour was rebuilt soon after the great", "storm, and it was busy for many years."
    )

    result, _ = translate(edited_pdf(tmp_path, edit, lines))

    page = result[0]
    [mark] = page.annots()
    quads = [pymupdf.Quad(mark.vertices[at : at + 4]).rect for at in range(0, len(mark.vertices), 4)]
    under = [
        word[4] for word in page.get_text("words") if any((word[0] + 4, word[3] - 5) in q for q in quads)
    ]
    assert under == ["greeaat", "stoorm,"]
    assert mark.info["content"] == "Whiich oonee?"


@pytest.mark.parametrize(
    ("language", "words"), [("de", "Umzug in eine andere Stadt"), ("zh", "搬到另一个城市")]
)
def test_a_value_is_translated_and_shown_in_its_field(tmp_path: Path, language: str, words: str) -> None:
    def edit(document: pymupdf.Document) -> None:
        add_field(
            document[0], "reason", pymupdf.PDF_WIDGET_TYPE_TEXT, field_value="Moved", text_color=(0, 0, 1)
        )

    result, _ = translate(
        edited_pdf(tmp_path, edit, TITLE), lambda text: text.replace("Moved", words), language
    )

    page = result[0]
    [field] = page.widgets()
    shown = span_with(page, words)
    assert field.field_value == words
    assert pymupdf.Rect(shown["bbox"]) in field.rect
    assert shown["color"] == 0x0000FF
    assert "Moved" not in copied(result)


def test_a_value_that_the_form_checks_or_limits_is_kept(tmp_path: Path) -> None:
    def edit(document: pymupdf.Document) -> None:
        text, script = pymupdf.PDF_WIDGET_TYPE_TEXT, 'AFDate_FormatEx("d mmm yyyy");'
        add_field(document[0], "code", text, field_value="Route", text_maxlen=5)
        add_field(document[0], "date", text, top=340, field_value="1 June 2020", script_format=script)

    result, _ = translate(edited_pdf(tmp_path, edit, TITLE))

    assert [field.field_value for field in result[0].widgets()] == ["Route", "1 June 2020"]


def test_a_drop_down_shows_translations_and_sends_what_it_sent(tmp_path: Path) -> None:
    def edit(document: pymupdf.Document) -> None:
        kind = pymupdf.PDF_WIDGET_TYPE_COMBOBOX
        add_field(document[0], "size", kind, choice_values=["Small", "Large"], field_value="Large")

    result, _ = translate(edited_pdf(tmp_path, edit, TITLE), str.upper)

    assert "LARGE" in copied(result)
    with pikepdf.open(result.name) as saved:
        [field] = saved.Root.AcroForm.Fields
        assert (field.V, field.Opt) == ("Large", [["Small", "SMALL"], ["Large", "LARGE"]])


def test_a_text_box_is_translated_within_its_frame(tmp_path: Path) -> None:
    frame = pymupdf.Rect(72, 300, 200, 335)

    def edit(document: pymupdf.Document) -> None:
        document[0].add_freetext_annot(frame, "Please sign here before you leave", fill_color=(1, 1, 0))

    result, _ = translate(edited_pdf(tmp_path, edit, TITLE))

    page = result[0]
    inside = " ".join(word[4] for word in page.get_text("words") if pymupdf.Rect(word[:4]) in frame)
    assert inside == page.first_annot.info["content"] == "Pleeaasee siign heeree beefooree yoouu leeaavee"
    assert page.get_pixmap().pixel(198, 333) == (255, 255, 0)
