"""Keeping a chart's workbook in step with its labels, or "Edit Data" would bring the source text back."""

from collections import Counter
from io import BytesIO

from formats.errors import DocumentRefused
from formats.limits import Limits
from formats.ooxml.markup import XML_SPACE, Element, append, storable
from formats.ooxml.package import Package, open_package

LIMITS = Limits(unpacked_mb=50)  # A chart's data is small, and a package may hold many such workbooks.
FORMULAS = ("{*}f", "{*}calculatedColumnFormula", "{*}totalsRowFormula")


def update_workbook(package: Package, chart: str, translations: dict[str, str]) -> bool:
    """Return False if the chart has a workbook that could not be read."""
    if not (part := package.related(chart, "package")):
        return True
    try:
        with open_package(BytesIO(package.read(part)), LIMITS) as workbook:
            _translate(workbook, translations)
            workbook.save(updated := BytesIO())
    except DocumentRefused:
        return False
    package.replace(part, updated.getvalue())
    return True


def _translate(workbook: Package, translations: dict[str, str]) -> None:
    main = workbook.related("", "officeDocument") or ""
    parts = [
        link.part for link in workbook.relationships(main) if link.kind in ("worksheet", "sharedStrings")
    ]
    parts += [link.part for part in parts for link in workbook.relationships(part) if link.kind == "table"]
    roots = [workbook.edit(part) for part in parts]
    safe = _safe_translations(roots, translations)
    for root in roots:
        for string in list(root.iter("{*}si", "{*}is")):
            pieces = (*string.iterchildren("{*}t"), *string.iterfind("{*}r/{*}t"))
            if translation := safe.get("".join(piece.text or "" for piece in pieces)):
                string.clear()
                text = append(string, "t")
                text.text = translation
                text.set(XML_SPACE, "preserve")
        for column in root.iter("{*}tableColumn"):
            if translation := safe.get(column.get("name", "")):
                column.set("name", translation)


def _safe_translations(roots: list[Element], translations: dict[str, str]) -> dict[str, str]:
    """Leave out what a formula names, and what would spoil a table's column names."""
    formulas = "\n".join(formula.text or "" for root in roots for formula in root.iter(*FORMULAS)).lower()
    safe = {
        original: storable(translation)
        for original, translation in translations.items()
        if (original + translation).isprintable()
        and not any(f"{original.lower()}{closing}" in formulas for closing in '"]')
    }
    for root in roots:
        names = [column.get("name", "") for column in root.iter("{*}tableColumn")]
        counts = Counter(safe.get(name, name).lower() for name in names)
        if any(count > 1 or len(name) > 255 for name, count in counts.items()):
            safe = {original: translation for original, translation in safe.items() if original not in names}
    return safe
