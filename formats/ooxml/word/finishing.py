"""Changes to a whole Word document, once its paragraphs are translated."""

from collections.abc import Iterable
from itertools import count

from formats.ooxml.markup import Element, attribute
from formats.ooxml.package import Package
from formats.ooxml.slots import Edit
from formats.ooxml.target import Target
from formats.ooxml.word.language import match_complex_script, set_value

REPEATED_REVISIONS = ("{*}ins", "{*}moveTo", "{*}rPrChange")
OTHER_ANNOTATIONS = ("{*}del", "{*}moveFrom", "{*}pPrChange", "{*}bookmarkStart", "{*}commentReference")


def finish_document(package: Package, main: str, edits: list[Edit], target: Target) -> list[str]:
    _renumber_revisions([package.edit(part) for part in dict.fromkeys(edit.part for edit in edits)])
    if target.complex_script_font and (styles := package.related(main, "styles")):
        for properties in package.edit(styles).iter("{*}rPr"):
            match_complex_script(properties)
    return []


def _renumber_revisions(roots: list[Element]) -> None:
    """A revision that the translation cut in two needs a second id."""
    taken = {attribute(element, "id") for element in _find(roots, *REPEATED_REVISIONS, *OTHER_ANNOTATIONS)}
    fresh = (str(number) for number in count(100_000) if str(number) not in taken)
    seen: set[str] = set()
    for revision in _find(roots, *REPEATED_REVISIONS):
        if (identity := attribute(revision, "id")) in seen:
            set_value(revision, next(fresh), "id")
        seen.add(identity)


def _find(roots: list[Element], *tags: str) -> Iterable[Element]:
    return (element for root in roots for element in root.iter(*tags))
