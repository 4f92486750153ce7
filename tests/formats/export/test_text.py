import datetime

import docx
import openpyxl
import pptx
import pytest
from hypothesis import given, strategies
from lxml import html
from markdown_it import MarkdownIt
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE

from documents.pipeline.conversion import convert
from formats.base import Source
from formats.errors import DocumentRefused
from formats.export.text.outline import Paragraph, Phrase, Table
from formats.export.text.writing import save
from formats.limits import Limits
from tests.formats.pdf.files import PROSE, flowed_pdf

SIGNS = [*"ab1 *_`#>-+.)[]()!<>&;|\\~:=", "\n", "amp", "http://a.b/", "中", "。"]
PHRASES = strategies.lists(
    strategies.builds(
        Phrase,
        strategies.lists(strategies.sampled_from(SIGNS), max_size=6).map("".join),
        code=strategies.booleans(),
        is_note=strategies.just(False),
        struck=strategies.booleans(),
        raised=strategies.just(0),
        bold=strategies.booleans(),
        italic=strategies.booleans(),
        link=strategies.sampled_from(["", "", "https://example.org/a b(c)"]),
    ),
    max_size=4,
)


def converted(path, extension=".md", **options):
    output = path.with_name(f"result{extension}")
    convert(Source(path, **options), path.name, extension, output)
    return output.read_text(encoding="utf-8")


def written(folder, name, text):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def rendered(markdown):
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return html.fragment_fromstring(parser.render(markdown), create_parent=True)


@given(PHRASES, strategies.sampled_from(["p", "h2", "li", "th"]))
def test_text_that_looks_like_markdown_stays_text(tmp_path_factory, phrases, tag):
    phrases = [*phrases, Phrase("z")]
    blocks = {
        "p": Paragraph(phrases),
        "h2": Paragraph(phrases, heading=2),
        "li": Paragraph(phrases, depth=1, marker="-"),
        "th": Table([[phrases]]),
    }
    output = tmp_path_factory.getbasetemp() / "text.md"

    save([blocks[tag]], output, Limits())

    [shown] = rendered(output.read_text(encoding="utf-8")).iter(tag)
    assert "".join(shown.text_content().split()) == "".join("".join(one.text for one in phrases).split())


def test_a_word_file_keeps_its_headings_lists_and_tables(tmp_path):
    document = docx.Document()
    document.add_heading("Plan", 2)
    document.add_paragraph("Stop ").add_run("now").bold = True
    for text, style in [("Dig", "List Number"), ("deep", "List Bullet 2"), ("Fill", "List Number")]:
        document.add_paragraph(text, style)
    table = document.add_table(2, 2)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Costs"
    table.cell(1, 0).text, table.cell(1, 1).text = "a|b", "12"
    document.save(path := tmp_path / "plan.docx")

    assert converted(path) == (
        "## Plan\n\nStop **now**\n\n1. Dig\n   - deep\n2. Fill\n\n"
        "| Costs |  |\n| --- | --- |\n| a\\|b | 12 |\n"
    )
    assert converted(path, ".txt") == "Plan\n\nStop now\n\n1. Dig\n  - deep\n2. Fill\n\nCosts\t\na|b\t12\n"


def test_a_deck_gives_its_titles_bullets_charts_and_notes(tmp_path):
    deck, data = pptx.Presentation(), CategoryChartData()
    slide = deck.slides.add_slide(deck.slide_layouts[1])
    slide.shapes.title.text, slide.placeholders[1].text = "Sales", "Up\nin May"
    slide.placeholders[1].text_frame.paragraphs[1].level = 1
    data.categories = ["May"]
    data.add_series("Tea", [4.3])
    slide.shapes.add_chart(XL_CHART_TYPE.PIE, 0, 0, 99, 99, data)
    slide.notes_slide.notes_text_frame.text = "Smile."
    deck.save(path := tmp_path / "talk.pptx")

    assert (
        converted(path)
        == "## Sales\n\n- Up\n  - in May\n\n|  | Tea |\n| --- | --- |\n| May | 4.3 |\n\n> Smile.\n"
    )


def test_a_workbook_shows_its_values_as_the_sheet_does(tmp_path):
    book = openpyxl.Workbook()
    book.active.append([datetime.date(2024, 5, 6), 0.125, 1234.5, 7, 0.1 + 0.2])
    for cell, form in {"B1": "0%", "C1": '"$"#,##0.00', "D1": "000"}.items():
        book.active[cell].number_format = form
    hidden = book.create_sheet("Salaries")
    hidden["A1"], hidden.sheet_state = "private", "hidden"
    book.save(path := tmp_path / "sums.xlsx")

    assert converted(path, ".txt") == "Sheet\n\n2024-05-06\t13%\t$1,234.50\t007\t0.3\n"


def test_a_web_page_keeps_its_outline_and_loses_its_scripts(tmp_path):
    page = written(
        tmp_path,
        "page.html",
        "<script>run()</script><h1>Tea</h1><ol start=3><li><p>Boil<ul><li>water</ul><li value=7>Pour</ol>"
        "<p><a href='javascript:run()'>Run</a> or <a href='https://example.org/'>go</a><pre>a\n  b</pre>"
        "<table><tr><td rowspan=2>A<td>B<tr><td>C</table>",
    )

    assert converted(page) == (
        "# Tea\n\n3. Boil\n   - water\n\n7) Pour\n\nRun or [go](https://example.org/)\n\n```\na\n  b\n```\n\n"
        "| A | B |\n| --- | --- |\n|  | C |\n"
    )


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        ("a.md", "---\nkey: 1\n---\n# Tea\n\n*Hot* `a_b`\n", "Tea\n\nHot a_b\n"),
        ("a.csv", 'Menu\r\nName;Price\r\n"Tea; green";1,50\r\n', "Menu\n\nName\tPrice\nTea; green\t1,50\n"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\n<i>Hello</i>\n", "Hello\n"),
        (
            "a.xlf",
            "<xliff version='1.2'><trans-unit><source>Tea<ph>&lt;br></ph></source><target>Tee</target>"
            "</trans-unit></xliff>",
            "Source\tTarget\nTea\tTee\n",
        ),
    ],
)
def test_text_formats_lose_their_markup(tmp_path, name, content, text):
    assert converted(written(tmp_path, name, content), ".txt") == text


def test_a_pdf_s_paragraphs_come_whole_across_columns_and_pages(tmp_path):
    body = "".join(f"<p>{text}</p>" for text in PROSE * 2)
    source = flowed_pdf(tmp_path, f"<h1>The harbour</h1>{body}", height=200)

    assert converted(source).split("\n\n") == ["# The harbour", *PROSE, *PROSE[:2], PROSE[2] + "\n"]


def test_a_file_with_no_text_gives_no_empty_result(tmp_path):
    with pytest.raises(DocumentRefused, match="no text"):
        converted(written(tmp_path, "blank.html", "<p> </p>"))
    assert [path.name for path in tmp_path.iterdir()] == ["blank.html"]


def test_a_table_of_too_many_cells_is_refused(tmp_path):
    with pytest.raises(DocumentRefused, match="VERSO_MAX_CELLS"):
        converted(written(tmp_path, "wide.csv", "a,b,c\n" * 4), limits=Limits(cells=10))
