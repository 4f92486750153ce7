"""Keeping a spreadsheet's results, by the rules for Excel workbooks. Its formulas are not rewritten."""

from collections.abc import Iterator, Mapping

from engine.text.segment import Segment
from formats.ooxml.excel.areas import Grid, enclose
from formats.ooxml.excel.formulas.agreement import agree
from formats.ooxml.excel.formulas.constraints import Constraints, weigh_uses
from formats.ooxml.excel.formulas.flow import Analysis, Reader
from formats.ooxml.excel.formulas.lookups import HANDLERS
from formats.ooxml.excel.formulas.references import ANYWHERE, References
from formats.ooxml.excel.formulas.rules import filled_down, spread_over
from formats.ooxml.excel.formulas.uses import Rule
from formats.ooxml.excel.strings import plain
from formats.opendocument.cells import Cell, find_cells
from formats.opendocument.dialect import CHARACTERS, OpenDialect
from formats.opendocument.formulas import excel_reference, in_excel_notation
from formats.tagged.attributes import set_attribute
from formats.tagged.paragraphs import Paragraph
from formats.tagged.tokens import Node
from formats.text.inline import Text
from formats.text.splice import Edit

NAMES = ("table:named-range", "table:named-expression", "table:database-range")


class Spreadsheet:
    def __init__(self, body: Node, dialect: OpenDialect, paragraphs: list[Paragraph]) -> None:
        self._body, self._dialect = body, dialect
        self._sheets = {
            dialect.attributes(node).get("table:name", ""): node
            for node in body.children
            if node.name == "table:table"
        }
        cells = {name: list(find_cells(dialect.text, node, name)) for name, node in self._sheets.items()}
        self._formulas = {name: [cell for cell in found if cell.formula] for name, found in cells.items()}
        typed = [cell for found in cells.values() for cell in found if cell.is_text and not cell.formula]
        self._texts = {cell.node: self._text_of(cell) for cell in typed}
        self._constraints = self._trace(Grid((cell.area, self._texts[cell.node]) for cell in typed))
        self._compared = set().union(*self._constraints.groups)
        # Only a cell that is one passage can be given the translation that the formulas agree to.
        in_pieces = {
            text
            for one in paragraphs
            if (text := self._value(one)) in self._compared and text != one.segment.text
        }
        quoted = {pieces[1] for rule in self._constraints.rules for pieces in rule.phrases.values()}
        self._constraints.kept.update(text.casefold() for text in in_pieces | quoted | self._loosely_sought())

    def keeps(self, paragraph: Paragraph) -> bool:
        return (text := self._value(paragraph)) is not None and text.casefold() in self._constraints.kept

    def agree(self, proposed: Mapping[Paragraph, Segment]) -> tuple[dict[Paragraph, Segment], list[Edit]]:
        """What to write for each paragraph, and the edits to the stored results that show one."""
        whole = {
            one.segment.text: new.text
            for one, new in proposed.items()
            if self._value(one) == one.segment.text
        }
        values = agree({old: new for old, new in whole.items() if new != old}, self._constraints)
        agreed = {}
        for paragraph, new in proposed.items():
            if (old := self._value(paragraph)) not in self._compared or values.get(old) == new.text:
                agreed[paragraph] = new
            elif old in values:
                agreed[paragraph] = plain(values[old])
        return agreed, list(self._update_results(values))

    def _value(self, paragraph: Paragraph) -> str | None:
        """The whole text of its cell."""
        return self._texts.get(paragraph.parent.parent or paragraph.parent)

    def _text_of(self, cell: Cell) -> str:
        return "\n".join(map(self._characters, cell.paragraphs))

    def _characters(self, node: Node) -> str:
        if node.name == "text:p" or node.children:
            return "".join(map(self._characters, node.children))
        if node.name in CHARACTERS:
            return "".join(leaf.text for leaf in self._dialect.read_text(node, ()) if isinstance(leaf, Text))
        return node.value

    def _loosely_sought(self) -> set[str]:
        """A file may let searches match part of a cell, or read their text as a regular expression."""
        found = (node for node in self._body.children if node.name == "table:calculation-settings")
        settings = next(map(self._dialect.attributes, found), {})
        sought = set().union(*self._constraints.sought.values())
        if settings.get("table:search-criteria-must-apply-to-whole-cell") == "false":
            return set().union(*(texts for texts in self._constraints.groups if texts & sought))
        return set() if settings.get("table:use-regular-expressions") == "false" else sought

    def _trace(self, texts: Grid[str]) -> Constraints:
        names = dict(self._names())
        analysis = Analysis(References(list(self._sheets), [], names), HANDLERS)
        rules = [rule for cells in self._formulas.values() for rule in _rules(cells)]
        for rule in rules:
            rule.result = Reader(analysis, rule).result()
        return weigh_uses(analysis, [*names.values(), *rules], texts)

    def _names(self) -> Iterator[tuple[tuple[str, str], Rule]]:
        for scope, parent in (("", self._body), *self._sheets.items()):
            lists = (node for node in parent.children if node.name.endswith(("-expressions", "-ranges")))
            for node in (node for listing in lists for node in listing.children if node.name in NAMES):
                values = self._dialect.attributes(node)
                address = values.get("table:cell-range-address") or values.get("table:target-range-address")
                formula = (
                    excel_reference(address)
                    if address
                    else in_excel_notation(values.get("table:expression", ""))
                )
                yield (
                    (scope, values.get("table:name", "").casefold()),
                    Rule("", scope, formula, [], spread=ANYWHERE),
                )

    def _update_results(self, values: Mapping[str, str]) -> Iterator[Edit]:
        """LibreOffice shows the stored result of `=A1` until something changes."""
        text = self._dialect.text
        stored = Grid(
            (cell.area, cell) for cells in self._formulas.values() for cell in cells if cell.is_text
        )
        for cell, old in self._constraints.followers(stored, self._text_of):
            if old in values and len(cell.paragraphs) == 1:
                (shown,) = cell.paragraphs
                yield Edit(shown.inner_start, shown.inner_end, [self._dialect.escape(values[old], shown)])
                yield set_attribute(text, cell.node, "office:string-value", values[old])


def _rules(cells: list[Cell]) -> Iterator[Rule]:
    for run in filled_down((cell.row, cell.column, cell.formula, cell) for cell in cells):
        first, area = run[0], enclose(cell.area for cell in run)
        yield Rule("", area.sheet, first.formula, [], [area], spread_over(area, first.row, first.column))
