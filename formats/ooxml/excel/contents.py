"""All of a workbook's text. Equal text is one passage, wherever it stands."""

from collections import defaultdict
from collections.abc import Mapping

from engine.text.segment import Segment
from formats.ooxml.excel.areas import Grid
from formats.ooxml.excel.formulas.agreement import agree
from formats.ooxml.excel.formulas.constraints import find_constraints
from formats.ooxml.excel.formulas.rewriting import rewrite_strings
from formats.ooxml.excel.names import follow_renaming
from formats.ooxml.excel.places import Place, find_places
from formats.ooxml.excel.strings import PlainString, plain
from formats.ooxml.excel.workbook import Workbook
from formats.ooxml.markup import Element, child, ensure
from formats.ooxml.slots import Edit
from formats.ooxml.target import Target

WORKBOOK_ORDER = (
    "fileVersion", "fileSharing", "workbookPr", "AlternateContent", "revisionPtr", "workbookProtection",
    "bookViews", "sheets", "functionGroups", "externalReferences", "definedNames", "calcPr",
)  # fmt: skip


class Contents:
    def __init__(self, workbook: Workbook) -> None:
        self.workbook, self.constraints = workbook, find_constraints(workbook)
        self.places: dict[Segment, list[Place]] = defaultdict(list)
        self.values: set[Segment] = set()
        for place in find_places(workbook):
            self.places[place.text.segment].append(place)
            if place.is_value:
                self.values.add(place.text.segment)
        for rule in self.constraints.rules:
            for _, pieces in sorted(rule.phrases.items()):
                for segment in map(plain, pieces[1::2]):
                    self.places.setdefault(segment, [])
                    self.values.add(segment)
        names = (sheet.name for sheet in workbook.sheets)
        self.sheet_names = [plain(name) for name in names if name not in self.constraints.named_sheets]
        self.segments = list(dict.fromkeys([*self.sheet_names, *self.places]))
        self.followers: dict[Element, str] = {}  # the formula cells that now show a translation

    def is_kept(self, segment: Segment) -> bool:
        return segment in self.values and segment.text.casefold() in self.constraints.kept

    def agree(self, translations: Mapping[Segment, Segment]) -> dict[str, str]:
        proposed: dict[str, str] = {}
        for old, new in translations.items():
            if old in self.values:
                proposed.setdefault(old.text, new.text)
        return agree(proposed, self.constraints)

    def write(
        self,
        translations: Mapping[Segment, Segment],
        values: Mapping[str, str],
        sheet_names: Mapping[str, str],
        target: Target,
    ) -> list[Edit]:
        """`values` are the translations that the formulas agree to."""
        package, compared = self.workbook.package, set().union(*self.constraints.groups)
        edits = []
        for old, places in self.places.items():
            text, new = old.text, translations.get(old)
            value = new if text in values else None
            if text in values and text in compared and (new is None or new.text != values[text]):
                value = plain(values[text])
            for place in places:
                if written := value if place.is_value else new:
                    place.text.write(written, target)
                    edits.append(Edit(place.part, place.element, text, written.text))
        for part in {edit.part for edit in edits}:
            package.edit(part)
        rewrite_strings(package, self.constraints.rules, values)
        follow_renaming(self.workbook, sheet_names, values)
        if values and any(sheet.formulas for sheet in self.workbook.sheets):
            self._update_results(values, target)
        return edits

    def _update_results(self, values: Mapping[str, str], target: Target) -> None:
        """A formula that hands on a cell's text gets the new text. Others are left to be recalculated."""
        workbook, rules = self.workbook, self.constraints.rules
        stored = Grid(
            (sheet.area_of(cell), (sheet, cell, PlainString(result)))
            for sheet in workbook.sheets
            for cell in sheet.formulas
            if cell.element.get("t") == "str" and (result := child(cell.element, "v")) is not None
        )
        for (sheet, cell, string), old in self.constraints.followers(
            stored, lambda found: found[2].segment.text
        ):
            if old in values:
                string.write(plain(values[old]), target)
                self.followers[cell.element] = old
                workbook.package.edit(sheet.part)
        if any(rule.result and rule.areas for rule in rules):
            ensure(workbook.package.edit(workbook.main), "calcPr", WORKBOOK_ORDER).set("fullCalcOnLoad", "1")
