"""Extracting a workbook's passages, and writing their translations."""

from collections.abc import Sequence

from engine.text.segment import Segment
from formats.base import Extraction, Passage
from formats.limits import Limits
from formats.ooxml.excel.contents import Contents
from formats.ooxml.excel.formulas.agreement import is_numbered
from formats.ooxml.excel.formulas.uses import FIXED, Literal
from formats.ooxml.excel.layout.finishing import finish_workbook
from formats.ooxml.excel.names import choose_sheet_names
from formats.ooxml.excel.strings import plain
from formats.ooxml.excel.workbook import Workbook
from formats.ooxml.package import Package
from formats.ooxml.passages import note_embedded_objects
from formats.ooxml.slots import Edit
from formats.ooxml.target import Target
from formats.quoting import quoted

KEPT = "Text that formulas, filters or queries depend on letter for letter is not translated"
RESULTS = "Text that formulas give as their result is not translated"
REFUSED = "Text whose translation would change a result or spoil a list is not translated"
NUMBERED = (
    "Different entries that got the same translation are numbered, so that formulas can tell them apart"
)
SHEETS_KEPT = "Sheets keep their names where a formula, macro, query or control could not follow a new one"
MACROS = "Macros are kept as they are. Check any that look for text in cells."


def extract_workbook(package: Package, main: str, limits: Limits) -> Extraction:
    contents = Contents(workbook := Workbook(package, main))
    renamed = set(contents.sheet_names)
    passages, kept = [], []
    for index, segment in enumerate(contents.segments):
        if not segment.has_words:
            continue
        is_kept = contents.is_kept(segment)
        places = contents.places.get(segment, [])
        if is_kept and any(place.is_value for place in places):
            kept.append(segment.text)
        is_free = segment in contents.values and not is_kept
        if is_free or segment in renamed or not all(place.is_value for place in places):
            passages.append(Passage({"text": index}, segment))
    results = {
        item.text
        for rule in contents.constraints.rules
        for item in rule.result
        if rule.areas and isinstance(item, Literal) and item.position == FIXED and plain(item.text).has_words
    }
    notes = [*_note(KEPT, kept), *_note(RESULTS, sorted(results))]
    notes += _note(SHEETS_KEPT, sorted(contents.constraints.named_sheets)) + [MACROS] * workbook.has_macros
    return Extraction(passages, notes + note_embedded_objects(package, workbook.parts))


def rewrite_workbook(
    package: Package, main: str, passages: Sequence[Passage], target: Target
) -> tuple[list[Edit], list[str]]:
    contents = Contents(workbook := Workbook(package, main))
    given = {passage.place["text"]: passage.segment for passage in passages}
    translations: dict[Segment, Segment] = {
        old: new for index, old in enumerate(contents.segments) if (new := given.get(index, old)) != old
    }
    values = contents.agree(translations)
    proposed = {old.text: translations[old].text for old in contents.sheet_names if old in translations}
    sheet_names = choose_sheet_names(workbook, proposed)
    edits = contents.write(translations, values, sheet_names, target)
    if edits:
        finish_workbook(workbook, edits, contents.followers, target)
    refused = [
        old.text
        for old in translations
        if old in contents.values and old.text not in values and not contents.is_kept(old)
    ]
    unnamed = [name for name in proposed if name not in sheet_names]
    doubles = [
        values[old.text]
        for old, new in translations.items()
        if is_numbered(values.get(old.text, ""), new.text)
    ]
    return edits, [*_note(REFUSED, refused), *_note(NUMBERED, doubles), *_note(SHEETS_KEPT, unnamed)]


def _note(finding: str, texts: list[str]) -> list[str]:
    return [f"{finding}: {quoted(texts)}."] if texts else []
