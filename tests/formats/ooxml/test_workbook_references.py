from pathlib import Path

import pytest

from tests.formats.ooxml.helpers import add_part, find, read_parts, translate, write_parts
from tests.formats.ooxml.workbooks import SHEET, WORKBOOK, by_dictionary, cells, formulas, new_workbook

GERMAN = by_dictionary(
    {"Data": "Tom's [Daten]", "Open": "Offen", "Closed": "Fertig", "Done": "Fertig", "State": "Lage"}
    | {"Late": "Zu spät, leider", "Cost": "Kosten", "Costs": "Kosten", "Ask": 'Sag "ja"'}
)
TABLE, CACHE = "xl/tables/table1.xml", "xl/cache.xml"
PIVOT_CACHE = """<pivotCacheDefinition><cacheSource><worksheetSource ref="A1:A3" sheet="Data"/></cacheSource>
<cacheFields><cacheField name="State"><sharedItems><s v="Closed"/><s v="Done"/></sharedItems></cacheField>
</cacheFields></pivotCacheDefinition>"""


def test_every_reference_follows_a_renamed_sheet(tmp_path: Path) -> None:
    with new_workbook(source := tmp_path / "source") as (workbook, sheet):
        sheet.write_column("A1", ['=Data!B1&"Data!B1"', "=[1]Data!B1"])
        sheet.write_url("A3", "internal:Data!B2", string="Go")
        sheet.data_validation("C1", {"validate": "list", "source": "=Data!$B$1:$B$2"})
        sheet.add_sparkline("D1", {"range": "Data!B1:B2"})
        sheet.print_area("A1:D9")
        (chart := workbook.add_chart({"type": "pie"})).add_series({"values": "=Data!$B$1:$B$2"})
        sheet.insert_chart("E1", chart)

    result, new = translate(source, GERMAN), "'Tom''s (Daten)'!"

    assert find(result, "//x:sheet/@name", WORKBOOK) == ["Tom's (Daten)"]
    assert formulas(result) == [f'{new}B1&"Data!B1"', "[1]Data!B1"]
    assert read_parts(result)[SHEET].count(new.encode()) == 4
    assert find(result, "//x:definedName/text()", WORKBOOK) == [f"{new}$A$1:$D$9"]
    assert find(result, "//c:f/text()", "xl/charts/chart1.xml") == [f"{new}$B$1:$B$2"]


def test_two_sheets_never_get_one_name(tmp_path: Path) -> None:
    with new_workbook(source := tmp_path / "source", "Cost") as (workbook, _):
        workbook.add_worksheet("Costs")

    assert find(translate(source, GERMAN), "//x:sheet/@name", WORKBOOK) == ["Kosten", "Kosten (2)"]


@pytest.mark.parametrize("formula", ['=INDIRECT(B1&"!A1")', '=HYPERLINK("#Data!A1")', '=CELL("filename")'])
def test_a_sheet_keeps_a_name_that_a_formula_spells_out(tmp_path: Path, formula: str) -> None:
    with new_workbook(source := tmp_path / "source") as (_, sheet):
        sheet.write_column("A1", ["Open", formula])
    notes: list[str] = []

    result = translate(source, GERMAN, notes=notes)

    assert find(result, "//x:sheet/@name", WORKBOOK) == ["Data"]
    assert cells(result)["A1"] == "Offen"
    assert "Sheets keep their names" in notes[-1]


def test_macros_are_kept_with_the_names_they_may_use(tmp_path: Path) -> None:
    with new_workbook(source := tmp_path / "source") as (_, sheet):
        sheet.write("A1", "Open")
    add_part(source, WORKBOOK, "vbaProject", "xl/vbaProject.bin", "code")
    notes: list[str] = []

    result = translate(source, GERMAN, notes=notes)

    assert read_parts(result)["xl/vbaProject.bin"] == b"code"
    assert (find(result, "//x:sheet/@name", WORKBOOK), cells(result)) == (["Data"], {"A1": "Offen"})
    assert "Macros" in notes[-1]


def test_table_columns_stay_distinct_and_equal_to_their_cells(tmp_path: Path) -> None:
    with new_workbook(source := tmp_path / "source") as (_, sheet):
        columns = [{"header": "Cost"}, {"header": "Costs", "formula": "=Plan[[#This Row],[Cost]]*2"}]
        sheet.add_table("A1:B2", {"name": "Plan", "columns": columns})
        sheet.write("D1", "=SUM(Plan[costs])")
    notes: list[str] = []

    result = translate(source, GERMAN, notes=notes)

    names = find(result, "//x:tableColumn/@name", TABLE)
    assert names == [cells(result)["A1"], cells(result)["B1"]] == ["Kosten", "Kosten (2)"]
    assert formulas(result) == ["SUM(Plan[[Kosten (2)]])", "Plan[[#This Row],[Kosten]]*2"]
    assert "“Kosten (2)”" in notes[0]


def test_a_list_its_cells_formats_and_filters_change_together(tmp_path: Path) -> None:
    with new_workbook(source := tmp_path / "source") as (_, sheet):
        sheet.write_column("A1", ["State", "Open"])
        sheet.data_validation("A2:A9", {"validate": "list", "source": ["Open", "Ask", "Late"]})
        sheet.conditional_format("A2:A9", {"type": "cell", "criteria": "==", "value": '"Ask"'})
        sheet.conditional_format("A2:A9", {"type": "text", "criteria": "containing", "value": "Open"})
        sheet.autofilter("A1:A9")
        sheet.filter_column_list("A", ["Open"])
    notes: list[str] = []

    result = translate(source, GERMAN, notes=notes)

    assert cells(result)["A2"] == "Offen"
    assert find(result, "//x:formula1/text()", SHEET) == ['"Offen,Sag ""ja"",Late"']
    assert find(result, "//x:formula/text()", SHEET) == ['"Sag ""ja"""', 'NOT(ISERROR(SEARCH("Offen",A2)))']
    assert find(result, "//x:filter/@val | //x:cfRule/@text", SHEET) == ["Offen", "Offen"]
    assert "“Late”" in notes[0]


def test_a_list_stays_if_a_formula_reads_the_letters_of_the_choice(tmp_path: Path) -> None:
    with new_workbook(source := tmp_path / "source") as (_, sheet):
        sheet.data_validation("A1", {"validate": "list", "source": ["Open", "Closed"]})
        sheet.write("B1", '=IF(LEFT(A1,1)="O",1,0)')

    assert find(translate(source, GERMAN), "//x:formula1/text()", SHEET) == ['"Open,Closed"']


def test_a_pivot_cache_follows_its_source_and_keeps_its_items_apart(tmp_path: Path) -> None:
    with new_workbook(source := tmp_path / "source") as (_, sheet):
        sheet.write_column("A1", ["State", "Closed", "Done", '=GETPIVOTDATA("State",D1,"State","Done")'])
    add_part(source, WORKBOOK, "pivotCacheDefinition", CACHE, PIVOT_CACHE)

    result = translate(source, GERMAN)

    assert find(result, "//@sheet | //@name | //@v", CACHE) == [
        "Tom's (Daten)",
        "Lage",
        "Fertig",
        "Fertig (2)",
    ]
    assert list(cells(result).values())[:3] == ["Lage", "Fertig", "Fertig (2)"]
    assert formulas(result) == ['GETPIVOTDATA("Lage",D1,"Lage","Fertig (2)")']


@pytest.mark.parametrize("shared", [False, True])
def test_a_filled_formula_protects_every_cell_that_it_reads(tmp_path: Path, shared: bool) -> None:
    with new_workbook(source := tmp_path / "source") as (_, sheet):
        sheet.write_column("A1", ["Open", "Closed", "State"])
        sheet.write_column("B1", ["=LEN(A1)", "=LEN(A2)"])
    if shared:
        content = read_parts(source)[SHEET].replace(
            b"<f>LEN(A1)", b'<f t="shared" ref="B1:B2" si="0">LEN(A1)'
        )
        write_parts(source, {SHEET: content.replace(b"<f>LEN(A2)", b'<f t="shared" si="0">')})
    notes: list[str] = []

    shown = cells(translate(source, GERMAN, notes=notes))

    assert [shown["A1"], shown["A2"], shown["A3"]] == ["Open", "Closed", "Lage"]
    assert notes[0].endswith("“Open”, “Closed”.")


@pytest.mark.parametrize("formula", ["=MYSTERY(A1)", "=SUM((A1", "=" + "(" * 900 + "A1" + ")" * 900])
def test_text_is_kept_for_a_formula_that_is_not_understood(tmp_path: Path, formula: str) -> None:
    with new_workbook(source := tmp_path / "source") as (_, sheet):
        sheet.write_row("A1", ["Open", "Closed", formula])

    assert list(cells(translate(source, GERMAN)).values())[:2] == ["Open", "Fertig"]


def test_a_stored_result_follows_the_cell_that_it_shows(tmp_path: Path) -> None:
    with new_workbook(source := tmp_path / "source") as (_, sheet):
        sheet.write("A1", "Open")
        sheet.write_formula("B1", "=A1", None, "Open")
        sheet.write_formula("C1", '=IF(TRUE,"Open")', None, "Open")

    assert cells(translate(source, GERMAN)) == {"A1": "Offen", "B1": "Offen", "C1": "Open"}
