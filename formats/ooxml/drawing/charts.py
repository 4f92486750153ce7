"""Finishing a translated chart. Longer labels would squeeze its plot, so they are set smaller."""

from collections import defaultdict

from formats.ooxml.drawing.workbooks import update_workbook
from formats.ooxml.fitting.fonts import find_widths
from formats.ooxml.fitting.layout import Shrink
from formats.ooxml.fitting.steps import shrunk_size
from formats.ooxml.markup import Element, ancestor, child, name_of, number
from formats.ooxml.package import Package
from formats.ooxml.slots import Edit

WORKBOOK_NOTE = (
    "The data behind a chart could not be translated. Editing that data will bring its old labels back."
)
SHORT_LABEL = 4.0  # ems, for which there is always room
SHORT_TITLE = 14.0
LEAST_SCALE = 0.75


def finish_charts(package: Package, edits: list[Edit]) -> list[str]:
    charts: dict[str, list[Edit]] = defaultdict(list)
    for edit in edits:
        if name_of(package.xml(edit.part)) == "chartSpace":
            charts[edit.part].append(edit)
    all_updated = True
    for part, chart_edits in charts.items():
        labels = [edit for edit in chart_edits if name_of(edit.element) != "p"]
        _fit_labels(package.xml(part), labels)
        _fit_titles(chart_edits)
        if labels:
            all_updated &= update_workbook(
                package, part, {edit.original: edit.translation for edit in labels}
            )
    return [] if all_updated else [WORKBOOK_NOTE]


def _fit_labels(chart: Element, labels: list[Edit]) -> None:
    categories = [edit for edit in labels if ancestor(edit.element, "cat") is not None]
    series = [edit for edit in labels if ancestor(edit.element, "tx") is not None]
    for axis in chart.iter("{*}catAx"):
        _shrink(child(axis, "txPr"), categories, SHORT_LABEL)
    for legend in chart.iter("{*}legend"):
        _shrink(
            child(legend, "txPr"),
            series if chart.find(".//{*}catAx") is not None else categories,
            SHORT_LABEL,
        )


def _fit_titles(edits: list[Edit]) -> None:
    titles: dict[Element | None, list[Edit]] = defaultdict(list)
    for edit in edits:
        titles[ancestor(edit.element, "title")].append(edit)
    for title, lines in titles.items():
        _shrink(title, lines, SHORT_TITLE)


def _shrink(holder: Element | None, edits: list[Edit], free_width: float) -> None:
    """Scale the sizes that the holder states, so that its widest text is as wide as before."""
    if holder is None or not edits:
        return
    widths = find_widths("Calibri", False)
    before = max(free_width, *(widths.of(edit.original) for edit in edits))
    after = max(widths.of(edit.translation) for edit in edits)
    if after > before * 1.1:
        shrink = Shrink(max(LEAST_SCALE, before / after))
        for properties in holder.iter("{*}defRPr", "{*}rPr"):
            if size := number(properties, "sz"):
                properties.set("sz", str(round(shrunk_size(size / 100, shrink) * 100)))
