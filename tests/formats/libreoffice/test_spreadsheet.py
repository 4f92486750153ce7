"""LibreOffice calculates each formula before and after."""

import shutil
from zipfile import ZipFile

import openpyxl
import pytest

from tests.formats.ooxml.workbooks import by_dictionary, new_workbook, recalculate
from tests.formats.translating import extracted, texts, translated

pytestmark = pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")

WORDS = {
    "apple": "Zitrone", "banana": "Obst", "cherry": "Obst", "green apple": "grün", "Data": "Daten",
    "Heading": "Kopf", "Free text": "Freier Text", "open": "offen", "OPEN": "GEÖFFNET",
}  # fmt: skip
FRUIT = [("apple", 1), ("banana", 2), ("cherry", 4)]
CASES = {
    "length": "=LEN(A1)",
    "sorted": "=VLOOKUP(C2,A1:B3,2)",
    "search": "=SEARCH(A1,C1)",
    "order": '=COUNTIF(A1:A3,"<c")',
    "named": "=SUMPRODUCT(LEN(fruit))",
    "equal": "=SUMIF(A1:A3,C2,B1:B3)",
    "case": "=COUNTIF(D1:D2,D1)",
    "other sheet": "=LEN('It''s here'!A1)",
}


def spreadsheet(folder, name, formula):
    with new_workbook(path := folder / f"{name}.xlsx") as (book, sheet):
        for row, fruit in enumerate(FRUIT):
            sheet.write_row(row, 0, fruit)
        sheet.write_column("C1", ["green apple", "cherry", "Free text"])
        sheet.write_column("D1", ["open", "OPEN"])
        book.add_worksheet("It's here").write("A1", "Heading")
        book.define_name("fruit", "=Data!$A$1:$A$3")
        sheet.write_formula("F1", formula)
    return path


def saved_as_ods(paths, folder):
    return recalculate(paths, folder / "ods", "ods")


def results(paths, folder):
    return [
        openpyxl.load_workbook(path, data_only=True).active["F1"].value for path in recalculate(paths, folder)
    ]


def test_formulas_keep_their_values(tmp_path):
    sources = saved_as_ods([spreadsheet(tmp_path, *case) for case in CASES.items()], tmp_path)

    outputs = [translated(path, by_dictionary(WORDS)) for path in sources]

    values = results([*sources, *outputs], tmp_path / "values")
    assert values == [5, 4, 7, 2, 17, 4, 2, 7] * 2
    assert all("Freier Text" in texts(path) for path in outputs)
    assert "formula" in extracted(sources[0]).notes[0]
    assert {"Obst", "Obst (2)"} <= set(texts(outputs[list(CASES).index("equal")]))


def test_a_formula_that_shows_a_cell_shows_its_translation(tmp_path):
    (source,) = saved_as_ods([spreadsheet(tmp_path, "shown", "=C3")], tmp_path)

    with ZipFile(translated(source, by_dictionary(WORDS))) as archive:
        content = archive.read("content.xml").decode()

    assert "Free text" not in content
    assert 'office:string-value="Freier Text"' in content
