"""Changes to a whole Word document, once its paragraphs are translated."""

from collections.abc import Iterable
from itertools import count

from formats.ooxml.fitting.fonts import find_widths
from formats.ooxml.markup import Element, ancestor, attribute, child
from formats.ooxml.package import Package
from formats.ooxml.slides.finishing import fit_drawings
from formats.ooxml.slots import Edit
from formats.ooxml.target import Target
from formats.ooxml.word.language import match_complex_script, set_value
from formats.ooxml.word.styles import Styles
from formats.ooxml.word.text_boxes import fit_text_boxes

REPEATED_REVISIONS = ("{*}ins", "{*}moveTo", "{*}rPrChange")
OTHER_ANNOTATIONS = ("{*}del", "{*}moveFrom", "{*}pPrChange", "{*}bookmarkStart", "{*}commentReference")
EAST_ASIAN_NUMBERING = ("chinese", "ideograph", "japanese", "korean", "taiwanese", "aiueo", "iroha")
LIST_PUNCTUATION = str.maketrans("、．（）", "..()")
CONTENTS_NOTE = "Text may have moved to other pages. To update page numbers in Word, select all and press F9."


def finish_translation(package: Package, main: str, edits: list[Edit], target: Target) -> list[str]:
    if not target.east_asian_font and (numbering := package.related(main, "numbering")):
        _count_in_digits(package, numbering)
    return finish_document(package, main, edits, target)


def finish_document(package: Package, main: str, edits: list[Edit], target: Target) -> list[str]:
    """What a bilingual document needs too."""
    _renumber_revisions([package.edit(part) for part in dict.fromkeys(edit.part for edit in edits)])
    _let_rows_grow(edits)
    fit_text_boxes(edits, Styles.of(package, main))
    fit_drawings(package, main, edits, target)
    if target.complex_script_font and (styles := package.related(main, "styles")):
        for properties in package.edit(styles).iter("{*}rPr"):
            match_complex_script(properties)
    codes = (code.text or "" for code in package.xml(main).iter("{*}instrText"))
    return [CONTENTS_NOTE] if any(code.lstrip().startswith(("TOC", "PAGEREF")) for code in codes) else []


def _let_rows_grow(edits: list[Edit]) -> None:
    """A row or frame of exact height would hide the end of a longer text."""
    for edit in edits:
        row = ancestor(edit.element, "tr")
        for height in (child(row, "trPr", "trHeight"), child(edit.element, "pPr", "framePr")):
            if height is not None and attribute(height, "hRule") == "exact" and _is_longer(edit):
                set_value(height, "atLeast", "hRule")


def _is_longer(edit: Edit) -> bool:
    widths = find_widths("Calibri", False)
    return widths.of(edit.translation) > widths.of(edit.original)


def _count_in_digits(package: Package, numbering: str) -> None:
    """A list that counts 一、二、三 would go on doing so in the translation."""
    for level in package.xml(numbering).iter("{*}lvl"):
        style, label = child(level, "numFmt"), child(level, "lvlText")
        if (
            style is not None
            and label is not None
            and attribute(style, "val").startswith(EAST_ASIAN_NUMBERING)
        ):
            package.edit(numbering)
            set_value(style, "decimal")
            set_value(label, attribute(label, "val").translate(LIST_PUNCTUATION))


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
