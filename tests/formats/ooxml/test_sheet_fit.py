import re
from io import BytesIO
from pathlib import Path

import pymupdf

from tests.formats.ooxml.helpers import find, read_parts, respell, translate
from tests.formats.ooxml.workbooks import SHEET, by_dictionary, cell_format, new_workbook

DRAWING = "xl/drawings/drawing1.xml"
LONGER = by_dictionary({"Cost": "Gesamtkosten", "Note": "Eine lange Anmerkung zu den Kosten " * 3})
twice = respell(lambda text: f"{text} {text}")


def widths(path: Path) -> dict[tuple[int, int], float]:
    columns = find(path, "//x:col", SHEET)
    return {
        (int(column.get("min")), int(column.get("max"))): float(column.get("width")) for column in columns
    }


def height(path: Path) -> float:
    return float(find(path, "//x:row", SHEET)[0].get("ht", 15))


def test_text_spills_into_empty_cells_before_anything_changes(tmp_path: Path) -> None:
    with new_workbook(source := tmp_path / "source") as (_, sheet):
        sheet.write("A1", "Cost")

    result = translate(source, LONGER)

    assert (widths(result), height(result)) == ({}, 15)


def test_only_the_crowded_column_is_widened(tmp_path: Path) -> None:
    with new_workbook(source := tmp_path / "source") as (_, sheet):
        sheet.set_column("A:D", 6)
        sheet.write_row("B1", ["Cost", 5])

    before, after = widths(source)[1, 4], widths(translate(source, LONGER))

    assert list(after) == [(1, 1), (2, 2), (3, 4)]
    assert after[1, 1] == after[3, 4] == before < len("Gesamtkosten") < after[2, 2]


def test_much_longer_text_wraps_and_its_row_grows(tmp_path: Path) -> None:
    with new_workbook(source := tmp_path / "source") as (_, sheet):
        sheet.set_column("A:A", 30)
        sheet.write_row("A1", ["Note", 5])

    result = translate(source, LONGER)

    assert cell_format(result, "A1")[0].get("wrapText") == "1"
    assert widths(result) == widths(source)
    assert height(result) > 45


def test_a_line_that_ran_across_the_page_wraps_across_the_same_cells(tmp_path: Path) -> None:
    with new_workbook(source := tmp_path / "source") as (_, sheet):
        sheet.write("A1", "All figures are in thousands and are rounded to the nearest whole number.")

    result = translate(source, twice)

    assert re.fullmatch("A1:[F-I]1", find(result, "//x:mergeCell/@ref", SHEET)[0])
    assert 25 < height(result) < 50


def test_a_sheet_that_filled_one_page_is_scaled_to_stay_on_it(tmp_path: Path) -> None:
    with new_workbook(source := tmp_path / "source") as (_, sheet):
        sheet.write_row("A1", [*["Cost"] * 8, 5])

    assert 50 < int(find(translate(source, LONGER), "//x:pageSetup/@scale", SHEET)[0]) < 80


def test_a_picture_does_not_stretch_with_its_columns(tmp_path: Path) -> None:
    picture = pymupdf.Pixmap(pymupdf.csRGB, (0, 0, 70, 20)).tobytes("png")
    with new_workbook(source := tmp_path / "source") as (_, sheet):
        sheet.write_row("A1", ["Cost", 5])
        sheet.insert_image("A3", "logo.png", {"image_data": BytesIO(picture)})
    last_column = "//*[local-name()='to']/*[local-name()='col']/text()"

    assert find(source, last_column, DRAWING) == ["1"]
    assert find(translate(source, LONGER), last_column, DRAWING) == ["0"]


def test_a_text_box_sets_longer_text_smaller(tmp_path: Path) -> None:
    with new_workbook(source := tmp_path / "source") as (_, sheet):
        sheet.insert_textbox("A1", "Note", {"width": 200, "height": 50})

    assert int(find(translate(source, LONGER), "//a:rPr/@sz", DRAWING)[0]) < 1100


def test_the_box_of_a_note_grows_with_its_text(tmp_path: Path) -> None:
    with new_workbook(source := tmp_path / "source") as (_, sheet):
        sheet.write_comment("B2", "Check this")

    before, after = (
        float(re.findall(rb"height:([\d.]+)", read_parts(file)["xl/drawings/vmlDrawing1.vml"])[0])
        for file in (source, translate(source, twice))
    )

    assert after >= 2 * before
