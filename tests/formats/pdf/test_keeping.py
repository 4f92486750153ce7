from pathlib import Path

import pikepdf
import pymupdf
import pytest
from pikepdf import Dictionary, Name

from engine.text.segment import Segment, Span
from formats import pdf
from formats.base import Passage, Source
from tests.formats.pdf.files import copied, drawn_pdf, resources, span_with, text_at, texts, translate


def test_the_source_text_is_gone_and_the_artwork_and_original_are_not_touched(tmp_path: Path) -> None:
    source = drawn_pdf(tmp_path, "1 0 0 rg 60 680 300 50 re f 0 g " + text_at(72, 700, "Good morning"))
    original = source.read_bytes()

    result, notes = translate(source, lambda _: "Guten Morgen")

    assert (copied(result), notes) == ("Guten Morgen", [])
    assert [tuple(shape["rect"]) for shape in result[0].get_drawings()] == [(60, 62, 360, 112)]
    assert source.read_bytes() == original


def test_a_number_shown_by_the_same_operator_stays_where_it_was(tmp_path: Path) -> None:
    source = drawn_pdf(tmp_path, "BT /R 12 Tf 0.3 Tc 2 Tw 90 Tz 72 700 Td [(Total sum) -15000 (42)] TJ ET")
    before = pymupdf.open(source, filetype="pdf")[0].search_for("42")[0]

    result, _ = translate(source)

    assert tuple(result[0].search_for("42")[0]) == pytest.approx(tuple(before), abs=0.01)


def test_only_the_given_passages_change_even_in_a_form_that_pages_share(tmp_path: Path) -> None:
    def share_form(document: pikepdf.Pdf) -> None:
        form = document.make_stream(
            text_at(0, 5, "Shared words").encode(),
            Subtype=Name.Form,
            BBox=[0, 0, 300, 30],
            Resources=resources(),
        )
        for page in document.pages:
            page.Resources.XObject = Dictionary(X=form)

    source = Source(drawn_pdf(tmp_path, *["1 0 0 1 72 400 cm /X Do"] * 2, edit=share_form))
    first = pdf.extract(source).passages[0]
    changed = Passage(first.place, Segment.of([Span("Neue Worte")]))

    pdf.rebuild(source, [changed], "de", tmp_path / "output.pdf")

    assert [page.get_text().strip() for page in pymupdf.open(tmp_path / "output.pdf")] == [
        "Neue Worte",
        "Shared words",
    ]


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_text_keeps_its_place_on_a_rotated_and_cropped_page(tmp_path: Path, rotation: int) -> None:
    def turn(document: pikepdf.Pdf) -> None:
        document.pages[0].Rotate, document.pages[0].CropBox = rotation, [30, 50, 500, 760]

    source = drawn_pdf(
        tmp_path,
        text_at(72, 700, "Turned") + "0.8 0.6 -0.6 0.8 0 0 cm " + text_at(300, 200, "Tilted"),
        edit=turn,
    )
    before = pymupdf.open(source, filetype="pdf")[0]

    result, _ = translate(source, str.upper)

    for word in ("Turned", "Tilted"):
        old, new = span_with(before, word), span_with(result[0], word.upper())
        assert new["dir"] == pytest.approx(old["dir"], abs=0.01)
        assert pymupdf.Rect(new["bbox"]).contains((pymupdf.Point(old["bbox"][:2]) + old["bbox"][2:]) / 2)


def test_hidden_text_is_not_brought_to_light(tmp_path: Path) -> None:
    def add_layer(document: pikepdf.Pdf) -> None:
        layer = document.make_indirect(Dictionary(Type=Name.OCG, Name="Draft"))
        document.Root.OCProperties = Dictionary(OCGs=[layer], D=Dictionary(OFF=[layer]))
        document.pages[0].Resources.Properties = Dictionary(L=layer)

    hidden = [
        f"q 3 Tr {text_at(72, 600, 'invisible')} Q",
        f"{text_at(72, 500, 'blacked out')} 60 490 200 30 re f",
        f"q 0 0 10 10 re W n {text_at(72, 400, 'clipped')} Q",
        f"/OC /L BDC {text_at(72, 700, 'switched off')} EMC",
    ]

    assert texts(drawn_pdf(tmp_path, text_at(72, 700, "Seen") + " ".join(hidden), edit=add_layer)) == ["Seen"]


def test_replacement_text_does_not_give_the_source_away(tmp_path: Path) -> None:
    source = drawn_pdf(
        tmp_path, f"/Span <</ActualText (Good morning)>> BDC {text_at(72, 700, 'Good morning')} EMC"
    )

    assert copied(translate(source, lambda _: "Guten Morgen")[0]) == "Guten Morgen"


def test_a_link_follows_its_words_and_bookmarks_and_fields_survive(tmp_path: Path) -> None:
    document = pymupdf.open()
    page = document.new_page()
    page.insert_text((72, 100), "Read all about it on our website today")
    page.insert_link(
        {"kind": pymupdf.LINK_URI, "from": page.search_for("website")[0], "uri": "https://example.org"}
    )
    field = pymupdf.Widget()
    field.field_type, field.field_name, field.field_label = pymupdf.PDF_WIDGET_TYPE_TEXT, "name", "Your name"
    field.rect = pymupdf.Rect(72, 200, 200, 220)
    page.add_widget(field)
    document.set_toc([[1, "Start", 1]])
    document.save(tmp_path / "source.pdf")

    result, _ = translate(tmp_path / "source.pdf")

    page = result[0]
    [link] = page.get_links()
    assert (page.get_textbox(link["from"]).strip(), link["uri"]) == ("weebsiitee", "https://example.org")
    assert result.get_toc() == [[1, "Staart", 1]]
    assert [(field.field_name, field.field_label) for field in page.widgets()] == [("name", "Yoouur naamee")]


def test_a_formula_moves_with_its_sentence_in_its_own_font(tmp_path: Path) -> None:
    source = drawn_pdf(
        tmp_path, "BT /R 12 Tf 72 700 Td (We measure the angle ) Tj /S 12 Tf (a) Tj /R 12 Tf ( again.) Tj ET"
    )

    result, _ = translate(source)

    assert copied(result) == "Wee meeaasuuree thee aanglee α aagaaiin."
    assert "Symbol" in span_with(result[0], "α")["font"]


def test_text_in_a_type_3_font_is_translated(tmp_path: Path) -> None:
    def add_font(document: pikepdf.Pdf) -> None:
        square = document.make_stream(b"500 0 d0 50 0 400 600 re f")
        document.pages[0].Resources.Font.D = Dictionary(
            Type=Name.Font,
            Subtype=Name.Type3,
            FontBBox=[0, 0, 500, 600],
            FontMatrix=[0.001, 0, 0, 0.001, 0, 0],
            CharProcs=Dictionary(a=square, b=square),
            Encoding=Dictionary(Differences=[97, Name.a, Name.b]),
            FirstChar=97,
            LastChar=98,
            Widths=[500, 500],
        )

    source = drawn_pdf(tmp_path, text_at(72, 700, "abba", font="D"), edit=add_font)

    assert copied(translate(source)[0]) == "aabbaa"


def test_a_link_that_pages_share_follows_its_words_on_each(tmp_path: Path) -> None:
    def share_link(document: pikepdf.Pdf) -> None:
        action = Dictionary(S=Name.URI, URI="https://example.org")
        link = document.make_indirect(Dictionary(Subtype=Name.Link, Rect=[164, 697, 207, 710], A=action))
        for page in document.pages:
            page.Annots = [link]

    result, notes = translate(
        drawn_pdf(tmp_path, *[text_at(72, 700, "Read more at our website")] * 2, edit=share_link)
    )

    assert notes == []
    assert [page.get_textbox(page.get_links()[0]["from"]).strip() for page in result] == ["weebsiitee"] * 2
