"""Which parts of a package hold text, in reading order."""

from collections.abc import Iterable

from formats.limits import Limits
from formats.ooxml.markup import child, local_name
from formats.ooxml.package import Package

TEXT_RELATIONSHIPS = frozenset((
    "header", "footer", "footnotes", "endnotes", "comments", "numbering", "chart", "chartEx",
    "chartUserShapes", "diagramData", "diagramDrawing", "notesSlide",
))  # fmt: skip
TEMPLATE_RELATIONSHIPS = frozenset(("slideMaster", "slideLayout", "notesMaster", "handoutMaster"))
SHEET_RELATIONSHIPS = frozenset((
    "drawing", "table", "threadedComment", "pivotTable", "pivotCacheDefinition", "pivotCacheRecords",
    "slicer", "slicerCache", "timeline", "timelineCache", "ctrlProp", "namedSheetView",
))  # fmt: skip


def document_parts(package: Package, main: str) -> dict[str, str]:
    return _follow(package, [main], TEXT_RELATIONSHIPS)


def deck_parts(package: Package, main: str, limits: Limits) -> dict[str, str]:
    slides = list_slides(package, main)
    limits.check_pages(len(slides))
    templates = _follow(package, [main], TEXT_RELATIONSHIPS | TEMPLATE_RELATIONSHIPS)
    return _follow(package, slides, TEXT_RELATIONSHIPS) | templates


def workbook_parts(package: Package, main: str, sheets: list[str]) -> list[str]:
    found = _follow(package, [*sheets, main], TEXT_RELATIONSHIPS | SHEET_RELATIONSHIPS)
    return [part for part in found if part != main]


def list_slides(package: Package, main: str) -> list[str]:
    slides = {link.id: link.part for link in package.relationships(main) if link.kind == "slide"}
    listing = child(package.xml(main), "sldIdLst")
    entries = () if listing is None else listing
    ids = (value for entry in entries for key, value in entry.items() if key != local_name(key) == "id")
    return [slides[identity] for identity in ids if identity in slides]


def _follow(package: Package, starts: Iterable[str], kinds: frozenset[str]) -> dict[str, str]:
    """Each part, with the part that led to it."""
    found: dict[str, str] = {}
    waiting = [(part, "") for part in starts][::-1]
    while waiting:
        part, owner = waiting.pop()
        if part not in found:
            found[part] = owner
            waiting += [(link.part, part) for link in package.relationships(part) if link.kind in kinds][::-1]
    return found
