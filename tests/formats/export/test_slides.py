import io

import pptx
import pymupdf
import pytest
from PIL import Image
from pptx.enum.shapes import MSO_SHAPE_TYPE

from documents.pipeline.conversion import convert
from documents.pipeline.files import FileTranslator
from documents.pipeline.steps import Request
from engine.languages import LANGUAGES
from formats.base import Layout, Source
from formats.export.slides.deck import Deck
from formats.export.slides.slide import SlideWriter
from formats.pdf.geometry import Box
from formats.pdf.structure.model import Cell, Sheet, Table
from tests.formats.pdf.files import PROSE, drawn_pdf, edited_pdf, flowed_pdf, text_at

ROWS = [["Port", "Ships"], ["Lisbon", "12"], ["Bergen", "7"]]
TABLE = "".join(
    f"{72 + 120 * column} {500 - 20 * row} 120 20 re S " + text_at(78 + 120 * column, 506 - 20 * row, text)
    for row, cells in enumerate(ROWS)
    for column, text in enumerate(cells)
)


def converted(path):
    convert(Source(path), "source.pdf", ".pptx", path.with_name("deck.pptx"))
    return pptx.Presentation(path.with_name("deck.pptx"))


def translated(path, layout=Layout.TRANSLATED):
    request = Request(LANGUAGES["de"], LANGUAGES["en"], "pseudo", layout, ".pptx")
    FileTranslator(Source(path)).translate(request, path.with_name("deck.pptx"))
    return pptx.Presentation(path.with_name("deck.pptx"))


def bounds(shape):
    return pymupdf.Rect(
        shape.left.pt, shape.top.pt, shape.left.pt + shape.width.pt, shape.top.pt + shape.height.pt
    )


def paragraphs(slide):
    return [one for shape in slide.shapes if shape.has_text_frame for one in shape.text_frame.paragraphs]


def test_columns_become_text_boxes_in_reading_order_under_a_title(tmp_path):
    body = "".join(f"<p>{text}</p>" for text in PROSE)

    [slide] = converted(flowed_pdf(tmp_path, f"<h1>The harbour</h1>{body}", height=240)).slides

    assert slide.shapes.title.text == "The harbour"
    assert (
        " ".join(one.text for one in paragraphs(slide)).split() == " ".join(["The harbour", *PROSE]).split()
    )
    assert len(slide.shapes) == 3


def test_a_list_is_one_box_with_real_numbers(tmp_path):
    items = ["Load the timber", "Salt the <fish> & pack it", "Sail home"]
    page = "".join(
        text_at(72, 700 - 16 * row, f"{row + 3}.") + text_at(92, 700 - 16 * row, item)
        for row, item in enumerate(items)
    )

    [box] = converted(drawn_pdf(tmp_path, page)).slides[0].shapes

    assert box.text.split("\n") == items
    assert box.element.xpath(".//a:buAutoNum/@startAt") == ["3"] * 3


def test_a_table_is_real_and_a_picture_is_separate(tmp_path):
    Image.effect_noise((60, 60), 60).save(photo := io.BytesIO(), "png")
    source = edited_pdf(tmp_path, lambda pdf: pdf[0].insert_image((72, 72, 172, 172), stream=photo), TABLE)

    picture, table = converted(source).slides[0].shapes

    assert [[cell.text for cell in row.cells] for row in table.table.rows] == ROWS
    assert picture.shape_type == MSO_SHAPE_TYPE.PICTURE
    assert (picture.left.pt, picture.width.pt) == pytest.approx((72, 100), abs=2)


def test_the_art_lies_behind_the_text_and_holds_none_of_it(tmp_path):
    page = "0 0 0.5 rg 0 0 612 792 re f 1 g " + text_at(72, 400, "Welcome to the harbour", size=30)

    [slide] = converted(drawn_pdf(tmp_path, page)).slides

    [identity] = slide.element.xpath(".//p:bg//@r:embed")
    background = Image.open(io.BytesIO(slide.part.related_part(identity).blob)).convert("L")
    assert background.getextrema()[1] < 40
    assert [(run.text, str(run.font.color.rgb)) for run in paragraphs(slide)[0].runs] == [
        ("Welcome to the harbour", "FFFFFF")
    ]


def test_a_larger_page_is_scaled_into_its_slide(tmp_path):
    def add_poster(pdf):
        pdf.new_page(width=1224, height=1584).insert_text((900, 1400), "The far corner", fontsize=24)

    deck = converted(edited_pdf(tmp_path, add_poster, *[text_at(72, 400, "A page")] * 2))

    [box] = deck.slides[2].shapes
    assert (deck.slide_width.pt, box.text_frame.paragraphs[0].runs[0].font.size.pt) == (612, 12)
    assert box.left.pt == pytest.approx(450, abs=5)


def test_a_page_number_stays_at_the_end_of_its_leader(tmp_path):
    page = "".join(
        text_at(72, top, entry) + text_at(180, top, ". " * 45) + text_at(490, top, number)
        for top, entry, number in [(700, "The great storm", "12"), (684, "The summer ferry", "34")]
    )

    boxes = [one for one in converted(drawn_pdf(tmp_path, page)).slides[0].shapes if one.has_text_frame]

    assert [box.text for box in boxes] == ["The great storm", "12", "The summer ferry", "34"]
    assert boxes[1].left.pt + boxes[1].width.pt == pytest.approx(503, abs=1)


def test_a_bilingual_deck_has_each_slide_and_then_its_translation(tmp_path):
    deck = translated(drawn_pdf(tmp_path, text_at(72, 400, "Stop here")), Layout.BILINGUAL)

    assert [paragraphs(slide)[0].text for slide in deck.slides] == ["Stop here", "Stóop héerée"]


def test_longer_translations_stay_in_their_boxes_and_cells(tmp_path):
    def add_prose(pdf):
        for left in (72, 310):
            pdf[0].insert_textbox((left, 185, left + 225, 280), PROSE[0], fontsize=11)

    deck = translated(edited_pdf(tmp_path, add_prose, TABLE))
    convert(Source(tmp_path / "deck.pptx"), "deck.pptx", ".pdf", tmp_path / "drawn.pdf")

    boxes = [bounds(one) for one in deck.slides[0].shapes]
    words = pymupdf.open(tmp_path / "drawn.pdf")[0].get_text("words")
    assert len(words) == 2 * len(PROSE[0].split()) + 6
    assert all(any(pymupdf.Rect(word[:4]) in box + (-2, -3, 2, 3) for box in boxes) for word in words)  # noqa: RUF005
    assert not any(one.intersects(other) for index, one in enumerate(boxes) for other in boxes[:index])


def test_a_paragraph_that_runs_round_a_picture_keeps_off_it(tmp_path):
    words, lines = " ".join(PROSE * 2).split(), []
    for left in (72, 72, 72, 240, 240, 240, 240, 72, 72):
        line = words.pop(0)
        while left + pymupdf.get_text_length(f"{line} {words[0]}", fontsize=11) < 400:
            line += f" {words.pop(0)}"
        lines.append((left, line))
    page = "".join(text_at(left, 700 - 13 * row, line, size=11) for row, (left, line) in enumerate(lines))
    Image.effect_noise((150, 42), 60).save(photo := io.BytesIO(), "png")
    source = edited_pdf(tmp_path, lambda pdf: pdf[0].insert_image((72, 126, 222, 168), stream=photo), page)

    for deck in (translated(source), converted(source)):
        picture, *boxes = deck.slides[0].shapes
        assert not any(bounds(picture).intersects(bounds(box)) for box in boxes)
    assert " ".join(box.text for box in boxes).split() == " ".join(line for _, line in lines).split()


def test_a_line_whose_font_does_not_name_its_letters_stays_as_a_picture(tmp_path):
    def add_unnamed_line(pdf):
        font = pdf[0].insert_font("unnamed", fontbuffer=pymupdf.Font("tiro").buffer)
        pdf[0].insert_text((72, 300), "Knowledge at first hand", fontname="unnamed", fontsize=14)
        pdf.xref_set_key(font, "ToUnicode", "null")

    page = "".join(text_at(72, 700 - 30 * row, PROSE[0][:70]) for row in range(6))

    *_, last = converted(edited_pdf(tmp_path, add_unnamed_line, page)).slides[0].shapes

    assert last.shape_type == MSO_SHAPE_TYPE.PICTURE
    assert bounds(last).contains((100, 297))


def test_a_table_has_no_column_in_which_no_cell_starts(tmp_path):
    box = Box(0, 0, 90, 20)
    cells = [Cell(box, 0, 0, columns=3), Cell(box, 1, 0, columns=2), Cell(box, 1, 2)]
    deck = Deck([Sheet(0, 612, 792, [Table([0, 30, 60, 90], [0, 20, 40], cells)])])

    SlideWriter(deck.canvases[0], False, "").write()
    deck.save(tmp_path / "deck.pptx")

    table = pptx.Presentation(tmp_path / "deck.pptx").slides[0].shapes[0].table
    assert [column.width.pt for column in table.columns] == [60, 30]
    assert [(cell.span_width, cell.is_spanned) for cell in table.iter_cells()] == [
        (2, False),
        (1, True),
        (1, False),
        (1, False),
    ]
