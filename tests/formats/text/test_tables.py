import csv
import io

import pytest

from tests.formats.translating import TextFiles, saying

ROWS = [["Name", "Remark", "Price"], ["Desk", 'Oak, "solid"; heavy', "1,5"], ["Lamp", "Two\nLines", "2"]]
CELLS = ["Name", "Remark", "Price", "Desk", 'Oak, "solid"; heavy', "Lamp", "Two\nLines"]


@pytest.fixture
def tables(tmp_path):
    return TextFiles(tmp_path, "table.csv")


def written(rows, **dialect):
    csv.writer(buffer := io.StringIO(), **dialect).writerows(rows)
    return buffer.getvalue()


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("title", ["", "Stock list, spring\r\n\r\n"])
def test_separators_quoting_and_titles_make_no_difference(tables, separator, quoting, title):
    table = title + written(ROWS, delimiter=separator, quoting=quoting)

    assert tables.texts(table)[-len(CELLS) :] == CELLS
    assert tables.translate(table) == table.upper()


def test_a_declared_separator_is_obeyed_and_kept(tables):
    assert tables.translate("sep=;\nred, green;blue, grey\n") == "sep=;\nRED, GREEN;BLUE, GREY\n"


def test_one_column_of_sentences_is_not_cut_at_its_commas(tables):
    lines = ["Remark", "Well, it works.", "It is late, but fine.", "No complaints."]

    assert tables.texts("\n".join(lines)) == lines


def test_data_is_left_alone(tables):
    data = ["=SUM(A1:A9)", "AB-123", "user_id", "a@b.org", "www.b.org/c", "TRUE", "5 Jan 2024", "EUR", "1e5"]

    assert tables.texts(written([[*data, "Well-known word"]] * 2)) == ["Well-known word"] * 2


def test_markup_and_variables_in_a_cell_stay(tables):
    cell = '1,"<p class=""a"">{}</p><p>{} %s {{name}}</p>"\n'

    assert tables.translate(cell.format("Hello", "Dear")) == cell.format("HELLO", "DEAR")


@pytest.mark.parametrize("text", ["a, b", 'say "a"', "two\nlines"])
def test_a_translation_stays_in_its_cell(tables, text):
    result = tables.translate("1,Word,2\n", saying(text))

    assert list(csv.reader(io.StringIO(result))) == [["1", text, "2"]]


@pytest.mark.parametrize("text", ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "\t=1"])
def test_a_translation_never_becomes_a_formula(tables, text):
    assert next(csv.reader(io.StringIO(tables.translate("1,Word\n", saying(text))))) == ["1", f"'{text}"]


def test_a_table_in_a_code_page_gets_the_mark_that_excel_needs(tables):
    table = "1;The café is closed for the fête today\n".encode("cp1252")

    assert tables.translate(table) == "\ufeff1;THE CAFÉ IS CLOSED FOR THE FÊTE TODAY\n"


def test_a_variable_with_a_dollar_stays(tables):
    assert (
        tables.translate("1,Pay US$ten or $5 for $count files\n") == "1,PAY US$TEN OR $5 FOR $count FILES\n"
    )
