import csv
import io

import openpyxl
import pytest
from hypothesis import given, strategies

from formats.exchange.concepts import Concept, tidy
from formats.exchange.glossaries import EXTENSIONS, read_glossary, write_glossary
from formats.exchange.limits import ExchangeLimits
from formats.exchange.tables import BLANK

every_format = pytest.mark.parametrize("extension", EXTENSIONS)
FORMULAS = ["=1+1", "+49 30", "-ing", "@SUM(A1)", "'=quoted"]
CONCEPTS = [
    Concept(
        {"en": ["invoice", "bill"], "de": ["Rechnung"], "zh-Hant": ["發票"]}, {"de": ["Faktura"]}, note="a; b"
    ),
    Concept({"en": ['12" <disc> & co, ltd'], "id": ["cakram 12"]}),
    Concept({"en": ["en"], "de": ["de"]}),
    Concept({"en": ["do not translate"], "de": ["nicht übersetzen"]}),
    Concept(untranslatable="Verso", note="our name"),
    Concept(untranslatable="No"),
    *(Concept({"en": [text], "de": [text]}, note=text) for text in FORMULAS),
]
terms = strategies.text(max_size=12).map(tidy).filter(lambda term: term and not BLANK.fullmatch(term))


def read_back(folder, concepts, extension):
    path = folder / f"terms.{extension}"
    path.write_bytes(b"".join(write_glossary(concepts, extension)))
    return read_glossary(path, path.name, ExchangeLimits())


@every_format
@pytest.mark.parametrize("concepts", [CONCEPTS, CONCEPTS[4:6]], ids=["mixed", "only names"])
def test_an_export_reads_back_as_it_was(tmp_path, extension, concepts):
    file = read_back(tmp_path, concepts, extension)

    assert (file.concepts, file.notes) == (concepts, [])


@every_format
@given(pairs=strategies.lists(strategies.tuples(terms, terms), min_size=1, max_size=4))
def test_any_term_survives_an_export(tmp_path_factory, extension, pairs):
    concepts = [Concept({"en": [source], "de": [target]}) for source, target in pairs]

    assert read_back(tmp_path_factory.getbasetemp(), concepts, extension).concepts == concepts


@pytest.mark.parametrize(("extension", "separator"), [("csv", ","), ("tsv", "\t")])
def test_no_cell_of_a_text_export_starts_a_formula(extension, separator):
    text = b"".join(write_glossary(CONCEPTS, extension)).decode("utf-8-sig")

    cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
    assert "'=1+1" in cells
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]


def test_every_cell_of_a_workbook_is_text():
    sheet = openpyxl.load_workbook(io.BytesIO(b"".join(write_glossary(CONCEPTS, "xlsx")))).active

    assert {cell.data_type for row in sheet for cell in row if cell.value} == {"s"}
