from io import BytesIO
from pathlib import Path

import pptx
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Pt

from tests.formats.ooxml.helpers import (
    SLIDE,
    XMLNS,
    add_part,
    backwards,
    find,
    names,
    new_slide,
    read_parts,
    respell,
    saved,
    texts,
    translate,
    write_parts,
)

PLACE = (Pt(50), Pt(50), Pt(400), Pt(200))


def chart_deck(folder: Path) -> Path:
    deck, slide = new_slide()
    data = CategoryChartData()
    data.categories = ["Spring", "Autumn"]
    data.add_series("Sales", (1, 2))
    data.add_series("Costs", (3, 4))
    slide.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *PLACE, data)
    return saved(deck, folder)


def workbook_part(path: Path) -> str:
    return next(name for name in read_parts(path) if name.endswith(".xlsx"))


def test_titles_groups_tables_alt_text_and_notes_are_translated_in_reading_order(tmp_path: Path) -> None:
    deck, slide = new_slide(layout=5)
    slide.shapes.title.text = "Title"
    slide.shapes.add_group_shape().shapes.add_textbox(*PLACE).text = "Grouped"
    frame = slide.shapes.add_table(1, 1, *PLACE)
    frame.table.cell(0, 0).text = "Cell"
    frame.element.xpath(".//p:cNvPr")[0].set("descr", "Described")
    slide.notes_slide.notes_text_frame.text = "Spoken"
    deck.slides.add_slide(deck.slide_layouts[5]).shapes.title.text = "Next"

    result = translate(saved(deck, tmp_path))

    assert texts(result) == ["TITLE", "GROUPED", "DESCRIBED", "CELL", "SPOKEN", "NEXT"]
    assert pptx.Presentation(str(result)).slides[0].shapes.title.text == "TITLE"


def test_a_masters_own_text_is_translated_but_not_its_prompts(tmp_path: Path) -> None:
    deck, slide = new_slide()
    box = slide.shapes.add_textbox(*PLACE)
    box.text = "Confidential"
    deck.slide_master.shapes.element.append(box.element)

    assert texts(translate(saved(deck, tmp_path))) == ["CONFIDENTIAL"]


def test_links_and_line_breaks_move_with_their_words(tmp_path: Path) -> None:
    deck, slide = new_slide()
    paragraph = slide.shapes.add_textbox(*PLACE).text_frame.paragraphs[0]
    paragraph.text = "Read\vour "
    link = paragraph.add_run()
    link.text, link.hyperlink.address = "guide", "https://example.org"

    result = translate(saved(deck, tmp_path), backwards, "zh")

    assert names(find(result, "//a:p/*", SLIDE)) == ["r", "r", "br", "r"]
    assert names(find(result, "//a:r[a:t='guide']/a:rPr[@lang='zh-CN']/*", SLIDE)) == ["ea", "hlinkClick"]


def test_hebrew_starts_at_the_right(tmp_path: Path) -> None:
    deck, slide = new_slide(layout=1)
    slide.shapes.title.text, slide.placeholders[1].text = "Centred", "Left"

    result = translate(saved(deck, tmp_path), respell(lambda _: "שלום"), "he")

    assert [dict(each.attrib) for each in find(result, "//a:pPr", SLIDE)] == [
        {"rtl": "1"},
        {"rtl": "1", "algn": "r"},
    ]


def test_smartart_data_and_drawing_are_one_passage(tmp_path: Path) -> None:
    source = saved(new_slide()[0], tmp_path)
    for kind, root in (("diagramData", "dataModel"), ("diagramDrawing", "drawing")):
        content = f"<{root} {XMLNS}><a:p><a:r><a:t>Step</a:t></a:r></a:p></{root}>"
        add_part(source, SLIDE, kind, f"ppt/{root}.xml", content)

    result = translate(source)

    assert texts(source) == ["Step"]
    assert [find(result, "string(/)", f"ppt/{root}.xml") for root in ("dataModel", "drawing")] == ["STEP"] * 2


def test_a_chart_and_its_workbook_are_translated_together(tmp_path: Path) -> None:
    result = translate(chart_deck(tmp_path))

    chart = pptx.Presentation(str(result)).slides[0].shapes[0].chart
    strings = read_parts(BytesIO(read_parts(result)[workbook_part(result)]))["xl/sharedStrings.xml"]
    assert list(chart.plots[0].categories) == ["SPRING", "AUTUMN"]
    assert [(series.name, series.values) for series in chart.series] == [("SALES", (1, 2)), ("COSTS", (3, 4))]
    assert b"SPRING" in strings and b"Sales" not in strings


def test_a_label_that_a_formula_reads_letter_by_letter_stays_in_the_workbook(tmp_path: Path) -> None:
    source, workbook, sheet = chart_deck(tmp_path), tmp_path / "workbook", "xl/worksheets/sheet1.xml"
    workbook.write_bytes(read_parts(source)[workbook_part(source)])
    formula = b"<f>LEN(A2)</f><v>1</v>"
    write_parts(workbook, {sheet: read_parts(workbook)[sheet].replace(b"<v>1</v>", formula)})
    write_parts(source, {workbook_part(source): workbook.read_bytes()})

    strings = read_parts(BytesIO(read_parts(translate(source))[workbook_part(source)]))[
        "xl/sharedStrings.xml"
    ]

    assert b"Spring" in strings and b"AUTUMN" in strings


def test_an_unreadable_workbook_gets_a_note_and_does_not_fail_the_deck(tmp_path: Path) -> None:
    source = chart_deck(tmp_path)
    write_parts(source, {workbook_part(source): b"not a workbook"})
    notes: list[str] = []

    assert "SPRING" in texts(translate(source, notes=notes))
    assert "data behind a chart" in notes[0]
