"""Building small workbooks, and reading their cells."""

import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import xlsxwriter
from lxml import etree

from tests.formats.ooxml.helpers import NAMESPACES, Change, find, read_parts, respell

SHEET, STRINGS, STYLES = "xl/worksheets/sheet1.xml", "xl/sharedStrings.xml", "xl/styles.xml"
WORKBOOK = "xl/workbook.xml"
ALWAYS_RECALCULATE = """<oor:items xmlns:oor="http://openoffice.org/2001/registry">
<item oor:path="/org.openoffice.Office.Calc/Formula/Load">
<prop oor:name="OOXMLRecalcMode"><value>0</value></prop>
<prop oor:name="ODFRecalcMode"><value>0</value></prop></item></oor:items>"""


@contextmanager
def new_workbook(path: Path, name: str = "Data", **options: bool) -> Iterator[tuple[Any, Any]]:
    """A workbook and its first sheet."""
    with xlsxwriter.Workbook(str(path), options) as workbook:
        yield workbook, workbook.add_worksheet(name)


def by_dictionary(words: dict[str, str]) -> Change:
    return respell(lambda text: words.get(text, text))


def cells(path: Path, part: str = SHEET) -> dict[str, str]:
    """What each filled cell shows."""
    parts = read_parts(path)
    strings = ["".join(entry.itertext()) for entry in etree.fromstring(parts.get(STRINGS, b"<sst/>"))]
    shown = {}
    for cell in find(path, "//x:c[x:v or x:is]", part):
        value = "".join(cell.xpath("x:v/text() | x:is//x:t/text()", namespaces=NAMESPACES))
        shown[cell.get("r")] = strings[int(value)] if cell.get("t") == "s" else value
    return shown


def formulas(path: Path, part: str = SHEET) -> list[str]:
    return find(path, "//x:f/text()", part)


def cell_format(path: Path, address: str) -> Any:
    index = int(find(path, f"//x:c[@r='{address}']", SHEET)[0].get("s", 0))
    return find(path, "//x:cellXfs/x:xf", STYLES)[index]


def recalculate(paths: list[Path], folder: Path, extension: str = "xlsx") -> list[Path]:
    """Copies in which LibreOffice has worked out every formula afresh. The names must differ."""
    (settings := folder / "profile" / "user").mkdir(parents=True)
    (settings / "registrymodifications.xcu").write_text(ALWAYS_RECALCULATE)
    profile = f"-env:UserInstallation={settings.parent.as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", extension, "--outdir", folder, *paths]
    subprocess.run(command, check=True, capture_output=True, timeout=600)
    return [folder / f"{path.stem}.{extension}" for path in paths]
