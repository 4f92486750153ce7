"""Each formula stands in a workbook of its own, which LibreOffice calculates before and after translation."""

import shutil
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.formats.ooxml.helpers import translate
from tests.formats.ooxml.workbooks import by_dictionary, cells, new_workbook, recalculate

pytestmark = pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")

ROWS = [
    ["Apple", "Open", 1],
    ["Apricot", "Closed", 2],
    ["Lemon", "open", 4],
    ["Pear", "Finished", 8],
    ["Pineapple", "Open", 16],
]
GERMAN = {
    "Apple": "Apfel",
    "Apricot": "Marille",
    "Lemon": "Zitrone",
    "Pear": "Birne",
    "Pineapple": "Ananas",
    "Open": "Offen",
    "open": "geöffnet",
    "Closed": "Fertig",
    "Finished": "Fertig",
    "apple": "Apfel",
    "Fruit": "Obst [frisch]",
    "State": "Lage",
    "Amount": "Menge, in kg",
    "Data": "Tom's Daten",
    "Sum": "Summe",
    "Jan": "Jän",
    "2020-03-05T10:00:00": "5. März, 10 Uhr",
    "Pear?": "Birne?",
    "Lem": "Zitr",
    "Other": "Andere",
    "General": "Allgemein",
}
FRUITS = {"Apple", "Apricot", "Lemon", "Pear", "Pineapple"}
# Each formula, with the source words that must stay for its sake.
CASES = {
    'IF(B2="Open",C2,-1)': set(),
    'IF(B4="OPEN",C4,-1)': set(),
    "IF(B3=B5,1,2)": set(),
    'COUNTIF(B2:B6,"Open")': set(),
    'SUMIF(B:B,"<>Closed",C:C)': set(),
    'SUMIFS(C2:C6,B2:B6,"Open",A2:A6,"<>"&A2)': set(),
    'SUMIF(A2:A6,"Ap*",C2:C6)': {"Apricot"},
    'SUMIF(A2:A6,"Lem*",C2:C6)': set(),
    'SUMIF(A2:A6,"*apple",C2:C6)': {"Apple", "Pineapple"},
    'SUMIF(A2:A6,"P??r",C2:C6)': {"Pear"},
    'SUMIF(A2:A6,"*"&A2&"*",C2:C6)': {"Apple", "Pineapple"},
    'COUNTIF(A2:A6,">M")': FRUITS,
    'COUNTIF(A2:C6,">"&C3)+COUNTIF(A2:C6,">2")+COUNTIF(A2:C6,"*")': set(),
    'SUMPRODUCT((B2:B6={"Open","Closed"})*C2:C6)': set(),
    'SUMPRODUCT(ISNUMBER(SEARCH("Lem",A2:A6))*C2:C6)': set(),
    'VLOOKUP("Pear",A2:C6,3,FALSE)': set(),
    "VLOOKUP(A4,A2:C6,3)": FRUITS,
    'IF(VLOOKUP("Pear",A2:C6,2,0)="Finished",1,2)': set(),
    'HLOOKUP("Amount",A1:C6,3,0)': set(),
    'INDEX(C2:C6,MATCH("Lemon",A2:A6,0))': set(),
    'VLOOKUP(A2,{"Apple",7;"Pear",9},2,0)': {"Apple", "Pear"},
    '_xlfn.SWITCH(B3,"Open",1,"Closed",2,3)': set(),
    "LEN(A2)": {"Apple"},
    "IF(LEN(TRIM(A2))>0,1,2)": set(),
    'IF(LEFT(A2,1)="A",1,2)': {"Apple"},
    'IF(UPPER(B2)="OPEN",1,2)': {"Open", "open"},
    'MATCH("Pine"&"apple",A2:A6,0)': FRUITS,
    "IF(A2<A5,1,2)+IF(A4<A5,10,20)": {"Apple", "Lemon", "Pear"},
    'IF(C2>0,"Open","Closed")': set(),
    "COUNTIF(B2:B6,E1)": {"Open", "open", "Closed"},
    "LEN(E2)": {"Lemon"},
    "SUM(Stock[Amount])+SUM(Stock[[#Data],[State]:[Amount]])": set(),
    'COUNTIF(Stock[Fruit],"Pear")': set(),
    "SUM(Data!C2:C6)+Other!C2": set(),
    "SUM(Data:Other!C2)": set(),
    'SUM(INDIRECT("Data!C2:C"&6))': set(),
    'SUM(INDIRECT("Stock["&C1&"]"))': {"Fruit", "State", "Amount"},
    'COUNTIF(INDIRECT("A2:A6"),"Pear")': set(),
    "LEN(OFFSET(A1,2,0))": {"Apricot", "Fruit"},
    "COUNTIF(States,Wanted)": {"Open", "open"},
    'MONTH(DATEVALUE(E3&" 1, 2020"))': {"Jan"},
    "LEN(TEXT(C2,E5))": {"General"},
    'LEN(INDIRECT("A"&C3))': FRUITS | {"Fruit"},
    "E4+1": {"2020-03-05T10:00:00"},
}


class Outcome(NamedTuple):
    before: dict[str, str]
    after: dict[str, str]


def build(path: Path, formula: str) -> None:
    with new_workbook(path) as (workbook, sheet):
        workbook.add_worksheet("Other").write("C2", 100)
        columns = [{"header": name} for name in ("Fruit", "State", "Amount")]
        sheet.add_table("A1:C6", {"name": "Stock", "columns": columns, "data": ROWS})
        sheet.write_column(
            "E1", ['=IF(C2>0,"Open","Closed")', "=A4", "Jan", "2020-03-05T10:00:00", "General"]
        )
        workbook.define_name("States", "=Data!$B$2:$B$6")
        workbook.define_name("Wanted", '="Open"')
        sheet.write_formula("G9", formula)


@pytest.fixture(scope="module")
def outcomes(tmp_path_factory: pytest.TempPathFactory) -> dict[str, Outcome]:
    folder, paths = tmp_path_factory.mktemp("formulas"), []
    for index, formula in enumerate(CASES):
        build(source := folder / f"source{index}.xlsx", formula)
        paths += [source, translate(source, by_dictionary(GERMAN)).rename(folder / f"result{index}.xlsx")]
    shown = list(map(cells, recalculate(paths, folder / "recalculated")))
    return dict(zip(CASES, map(Outcome, shown[::2], shown[1::2], strict=True), strict=True))


@pytest.mark.parametrize("formula", CASES)
def test_a_formula_computes_the_same_value(outcomes: dict[str, Outcome], formula: str) -> None:
    before, after = outcomes[formula]

    assert after["G9"] == before["G9"] != "0"
    assert not before["G9"].startswith("#")


@pytest.mark.parametrize("formula", CASES)
def test_only_what_a_formula_needs_is_left_untranslated(outcomes: dict[str, Outcome], formula: str) -> None:
    before, after = outcomes[formula]

    left = {
        text for address, text in before.items() if address not in ("E1", "G9") and after[address] == text
    }

    assert left & GERMAN.keys() == CASES[formula]
