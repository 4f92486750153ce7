import io

import pymupdf
import pytest
from PIL import Image

from tests.formats.export.word.files import BODY, LINES, PARAGRAPH, cells, converted, rows_at, typed
from tests.formats.pdf.files import PROSE, drawn_pdf, edited_pdf, flowed_pdf, lines_at, text_at

ROWS = [["Port", "Ships", "Cargo"], ["Lisbon", "12", "Timber"], ["Bergen", "7", "Fish"]]


def test_lines_become_paragraphs_and_headings_get_their_levels(tmp_path):
    page = text_at(72, 720, "Harbours", "B", 20) + BODY + text_at(72, 620, "The north", "B", 14)

    document = converted(drawn_pdf(tmp_path, page + lines_at(72, 595, *LINES)))

    assert [(one.style.name, one.text) for one in typed(document)] == [
        ("Heading 1", "Harbours"),
        ("Normal", PARAGRAPH),
        ("Heading 2", "The north"),
        ("Normal", PARAGRAPH),
    ]


def test_paragraphs_flow_through_columns_and_pages(tmp_path):
    source = flowed_pdf(tmp_path, "".join(f"<p>{text}</p>" for text in PROSE * 4))

    document = converted(source)

    assert len(pymupdf.open(source)) > 1
    assert [one.text for one in typed(document)] == PROSE * 4
    assert document.element.xpath("//w:cols/@w:num")[0] == "2"
    assert not document.element.xpath("//w:txbxContent | //w:tbl")


def test_items_are_lists_that_word_numbers_and_nests(tmp_path):
    html = f"<p>{PROSE[0]}</p><ol><li>Moor<ul><li>Bow line</li></ul></li><li>Unload</li></ol>"

    document = converted(flowed_pdf(tmp_path, html, height=500))

    items = typed(document)[1:]
    numbers = [(one._p.pPr.numPr.numId.val, one._p.pPr.numPr.ilvl.val) for one in items]
    assert [one.text for one in items] == ["Moor", "Bow line", "Unload"]
    assert numbers[0] == numbers[2] and numbers[1][1] == 1
    kinds = document.part.numbering_part.element.xpath("//w:lvl[1]/w:numFmt/@w:val")
    assert kinds == ["decimal", "bullet"]


@pytest.mark.parametrize(
    "drawing",
    [
        rows_at(560, ROWS, ruled=True),
        rows_at(560, ROWS) + "".join(f"72 {y} m 432 {y} l S " for y in (580, 560, 518)),
        rows_at(560, ROWS),
    ],
    ids=["grid", "level rules", "no rules"],
)
def test_a_table_is_a_table_however_it_is_ruled(tmp_path, drawing):
    document = converted(drawn_pdf(tmp_path, BODY + drawing))

    assert [cells(table) for table in document.tables] == [ROWS]
    assert bool(document.element.xpath("//w:tcBorders")) == (" S " in drawing)


def test_merged_cells_and_tints_are_kept(tmp_path):
    title = "q 1 1 0 rg 72 580 360 20 re B Q " + text_at(78, 586, "Arrivals in the first week of May")

    table = converted(drawn_pdf(tmp_path, BODY + title + rows_at(560, ROWS, ruled=True))).tables[0]

    assert table.cell(0, 0).grid_span == 3
    assert table.cell(0, 0)._tc.xpath("w:tcPr/w:shd/@w:fill") == ["FFFF00"]
    assert cells(table)[1:] == ROWS


def test_a_table_over_two_pages_is_one_with_a_repeating_header(tmp_path):
    rows = [[f"Port {number}", str(number), "Fish"] for number in range(50)]
    pages = (rows_at(700, [ROWS[0], *part], ruled=True) for part in (rows[:31], rows[31:]))

    document = converted(drawn_pdf(tmp_path, *pages))

    assert [cells(table) for table in document.tables] == [[ROWS[0], *rows]]
    assert len(document.element.xpath("//w:tblHeader")) == 1


def test_running_heads_leave_the_body_and_count_the_pages(tmp_path):
    pages = [text_at(72, 750, "Annual report", size=9) + BODY + text_at(300, 40, str(n)) for n in (7, 8, 9)]

    document = converted(drawn_pdf(tmp_path, *pages))

    section = document.sections[0]
    assert [one.text for one in typed(document)] == [PARAGRAPH] * 3
    assert section.header.paragraphs[0].text == "Annual report"
    assert section.footer._element.xpath("//w:instrText/text()") == ["PAGE"]
    assert document.element.xpath("//w:pgNumType/@w:start") == ["7"]
    assert len(document.element.xpath("//w:pageBreakBefore")) == 2


def test_a_footnote_hangs_on_its_mark(tmp_path):
    note = text_at(72, 83, "1", size=6) + text_at(76, 80, "As the customs books show.", size=9)

    document = converted(drawn_pdf(tmp_path, BODY + text_at(215, 656, "1", size=8) + note))

    notes = next(rel.target_part for rel in document.part.rels.values() if rel.reltype.endswith("footnotes"))
    assert len(typed(document)) == 1 and document.element.xpath("//w:footnoteReference")
    assert b"As the customs books show." in notes.blob


def test_links_lead_to_the_web_and_to_pages_but_not_to_files(tmp_path):
    def link(document):
        targets = [
            {"kind": 2, "uri": "https://example.org/a b"},
            {"kind": 1, "page": 1},
            {"kind": 2, "uri": "file:///x"},
        ]
        for row, target in enumerate(targets):
            document[0].insert_link(target | {"from": pymupdf.Rect(70, 180 + 40 * row, 200, 196 + 40 * row)})

    page = "".join(text_at(72, 600 - 40 * row, words) for row, words in enumerate(["Site", "Annex", "File"]))
    document = converted(edited_pdf(tmp_path, link, BODY + page, BODY))

    links = [link for one in document.paragraphs for link in one.hyperlinks]
    assert [(link.text, link.address) for link in links] == [
        ("Site", "https://example.org/a%20b"),
        ("Annex", ""),
    ]
    assert document.element.xpath("//w:bookmarkStart/@w:name") == [links[1].fragment]


def test_a_picture_stands_between_its_paragraphs_at_its_size(tmp_path):
    def add(document):
        Image.effect_mandelbrot((200, 100), (-2, -1, 1, 1), 50).save(file := io.BytesIO(), "PNG")
        document[0].insert_image(pymupdf.Rect(100, 170, 300, 270), stream=file.getvalue())

    document = converted(edited_pdf(tmp_path, add, BODY + text_at(100, 500, "Figure 1. The bay")))

    (picture,) = document.inline_shapes
    assert (picture.width.pt, picture.height.pt) == pytest.approx((200, 100), abs=3)
    assert [one.style.name for one in document.paragraphs] == ["Normal", "Normal", "Caption"]


def test_a_displayed_formula_is_a_picture_and_its_number_is_text(tmp_path):
    formula = text_at(250, 600, "a + b = g", "S") + "250 594 m 300 594 l S " + text_at(270, 582, "2p", "S")

    document = converted(drawn_pdf(tmp_path, BODY + formula + text_at(500, 592, "\\(1\\)")))

    assert len(document.inline_shapes) == 1
    assert [one.text.strip() for one in typed(document)] == [PARAGRAPH, "(1)"]


def test_white_text_keeps_the_artwork_that_it_is_printed_on(tmp_path):
    document = converted(drawn_pdf(tmp_path, "0 0 0.5 rg 0 0 612 792 re f 1 g " + BODY))

    assert str(typed(document)[0].style.font.color.rgb) == "FFFFFF"
    assert document.sections[0].header._element.xpath("//wp:anchor/@behindDoc") == ["1"]


def test_a_page_on_its_side_is_turned_upright(tmp_path):
    document = converted(drawn_pdf(tmp_path, "0 1 -1 0 750 0 cm " + BODY + rows_at(560, ROWS, ruled=True)))

    assert document.sections[0].page_width > document.sections[0].page_height
    assert (typed(document)[0].text, cells(document.tables[0])) == (PARAGRAPH, ROWS)


def test_blank_pages_stay_and_unchosen_ones_go(tmp_path):
    source = drawn_pdf(tmp_path, text_at(72, 600, "Left out"), BODY, "", BODY)

    document = converted(source, pages="2-")

    assert [one.text for one in typed(document)] == [PARAGRAPH] * 2
    assert len(document.element.xpath("//w:pageBreakBefore | //w:type[@w:val='nextPage']")) == 3


@pytest.mark.parametrize("painted_first", [True, False])
def test_a_line_below_two_columns_is_read_where_it_was_written(tmp_path, painted_first):
    column = ["The harbour was rebuilt after the great", "storm, and for many years it was the", "busiest."]
    last, right = text_at(72, 634, "Ships came."), lines_at(320, 690, "A" + column[0][3:], *column[1:])
    page = text_at(72, 720, "Harbours", "B", 18) + lines_at(72, 690, *column)

    document = converted(drawn_pdf(tmp_path, page + (last + right if painted_first else right + last)))

    words = "".join(document.element.xpath("//w:t/text()"))
    assert (words.index("Ships came") < words.index("A harbour")) == painted_first


def test_numbered_paragraphs_that_wrap_to_the_margin_are_a_list_that_does_not_hang(tmp_path):
    page = "".join(
        text_at(72, y, f"{number}.") + text_at(126, y, LINES[0]) + lines_at(72, y - 14, *LINES[1:])
        for number, y in ((1, 680), (2, 620))
    )

    items = typed(converted(drawn_pdf(tmp_path, page)))

    assert [(one.text, one._p.pPr.numPr.numId.val) for one in items] == [(PARAGRAPH, 1)] * 2
    assert items[0].paragraph_format.first_line_indent == 0


def test_a_right_to_left_list_is_a_list(tmp_path):
    def add(document):
        for row, (number, words) in enumerate([(".1", "קשירת הספינה"), (".2", "פריקת המטען")]):
            writer, font = pymupdf.TextWriter(document[0].rect), pymupdf.Font(script=5)
            writer.append((500 - font.text_length(words, 12), 300 + 16 * row), words[::-1], font, 12)
            writer.append((518, 300 + 16 * row), number, fontsize=12)
            writer.write_text(document[0])

    document = converted(edited_pdf(tmp_path, add, ""))

    assert [one.text for one in typed(document)] == ["קשירת הספינה", "פריקת המטען"]
    assert len(document.element.xpath("//w:pPr[w:bidi]/w:numPr")) == 2


def test_a_ruled_title_block_and_a_number_before_a_running_foot_count_the_pages(tmp_path):
    block = rows_at(750, [["Pump manual", "Issue", "Approved"], ["Gear pumps", "Third", "Olsen"]], ruled=True)
    pages = [block + BODY + text_at(72, 40, str(n)) + text_at(92, 40, "Harbour works") for n in (3, 4, 5)]

    document = converted(drawn_pdf(tmp_path, *pages))

    (section,) = document.sections
    assert not document.tables and cells(section.header.tables[0])[0][0] == "Pump manual"
    assert section.footer._element.xpath("//w:instrText/text()") == ["PAGE"]


def test_footnotes_that_follow_closely_stay_apart_and_word_numbers_them(tmp_path):
    marks = text_at(472, 684, "1", size=8) + text_at(215, 656, "2", size=8)
    notes = "".join(
        text_at(72, y + 3, str(number), size=6)
        + text_at(76, y, "As the customs books of the town show", size=9)
        for number, y in ((1, 80), (2, 70))
    )

    document = converted(drawn_pdf(tmp_path, BODY + text_at(210, 600, "More") + marks + notes))

    assert document.element.xpath("//w:footnoteReference[not(@w:customMarkFollows)]/@w:id") == ["1", "2"]


def test_a_tinted_table_that_fills_the_page_keeps_its_tint(tmp_path):
    rows = [[f"Port {number}", "12", "Fish", "Olsen"] for number in range(32)]

    document = converted(
        drawn_pdf(tmp_path, "q 0.8 0.8 0.8 rg 72 80 480 640 re f Q " + rows_at(700, rows, ruled=True))
    )

    assert set(document.element.xpath("//w:tcPr/w:shd/@w:fill")) == {"CCCCCC"}


@pytest.mark.parametrize("seen", ["(ףרוחב) הנבנ למנה", ")ףרוחב( הנבנ למנה"], ids=["by shape", "as typed"])
def test_right_to_left_brackets_open_and_close_however_they_are_named(tmp_path, seen):
    def add(document):
        writer = pymupdf.TextWriter(document[0].rect)
        writer.append((300, 300), seen, pymupdf.Font(script=5), 12)
        writer.write_text(document[0])

    assert typed(converted(edited_pdf(tmp_path, add, "")))[0].text == "הנמל נבנה (בחורף)"


def test_a_formula_whose_font_misnames_its_signs_is_a_picture(tmp_path):
    def misname(document):
        names = b"1 begincodespacerange <00> <FF> endcodespacerange"
        names += b" 2 beginbfchar <3D> <005A> <2B> <0043> endbfchar"
        document.pages[0].Resources.Font.S.ToUnicode = document.make_stream(names)

    document = converted(drawn_pdf(tmp_path, BODY + text_at(250, 600, "a = b + g", "S"), edit=misname))

    assert len(document.inline_shapes) == 1 and [one.text for one in typed(document)] == [PARAGRAPH]


def test_columns_that_open_a_file_and_end_before_it_does_are_a_section_of_their_own(tmp_path):
    column = ["The harbour was rebuilt after the great", "storm, and for many years it was the"] * 3
    page = lines_at(72, 700, *column) + lines_at(300, 700, *column) + lines_at(72, 560, *LINES)

    document = converted(drawn_pdf(tmp_path, page))

    assert [one.xpath("w:cols/@w:num") for one in document.element.xpath("//w:sectPr")] == [[], ["2"], []]


def test_a_slide_with_a_dark_side_is_artwork_and_not_a_table(tmp_path):
    side = "q 0.1 g 0 0 220 792 re f 1 g " + text_at(30, 400, "Harbours", size=30) + "Q "

    document = converted(drawn_pdf(tmp_path, side + lines_at(250, 500, "Timber and fish", "Salt and tar")))

    assert not document.element.xpath("//w:tcPr/w:shd") and document.element.xpath("//w:t[. = 'Harbours']")
