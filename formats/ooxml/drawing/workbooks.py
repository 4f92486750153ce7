"""Keeping a chart's workbook in step with its labels, or "Edit Data" would bring the source text back."""

from io import BytesIO

from formats.errors import DocumentRefused
from formats.limits import Limits
from formats.ooxml.excel.contents import Contents
from formats.ooxml.excel.strings import plain
from formats.ooxml.excel.workbook import Workbook
from formats.ooxml.package import Package, open_package
from formats.ooxml.recognition import find_main_part
from formats.ooxml.target import Target

LIMITS = Limits(unpacked_mb=50)  # A chart's data is small, and a package may hold many such workbooks.


def update_workbook(package: Package, chart: str, labels: dict[str, str]) -> bool:
    """Return False if the chart has a workbook that could not be read."""
    if not (part := package.related(chart, "package")):
        return True
    try:
        with open_package(BytesIO(package.read(part)), LIMITS) as data:
            contents = Contents(Workbook(data, find_main_part(data)))
            translations = {old: plain(labels[old.text]) for old in contents.segments if old.text in labels}
            contents.write(translations, contents.agree(translations), {}, Target(""))
            data.save(updated := BytesIO())
    except DocumentRefused:
        return False
    package.replace(part, updated.getvalue())
    return True
