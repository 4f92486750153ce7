"""From what each formula does to what a translation must respect, across the whole workbook."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from formats.ooxml.excel.areas import Area, Grid
from formats.ooxml.excel.formulas.flow import Analysis
from formats.ooxml.excel.formulas.lookups import HANDLERS
from formats.ooxml.excel.formulas.pivots import read_pivots
from formats.ooxml.excel.formulas.references import References
from formats.ooxml.excel.formulas.rules import read_rules
from formats.ooxml.excel.formulas.uses import COMPUTED, FIXED, Flow, Literal, Origin, Rule, Uses, Wildcards
from formats.ooxml.excel.workbook import Workbook

MONTHS = (
    "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    "|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
)
CONVERTIBLE = re.compile(rf"true|false|(?=.*\d)(?:[\W\d]|{MONTHS}|[ap]m|[et年月日时分秒])++", re.IGNORECASE)
WILDCARD = re.compile(r"[*?~]")


@dataclass
class Constraints:
    rules: list[Rule]
    listed: set[str]
    kept: set[str] = field(default_factory=set)  # in folded case, as Excel compares
    groups: list[set[str]] = field(default_factory=list)  # texts that meet in comparisons
    sought: dict[Wildcards, set[str]] = field(default_factory=dict)
    computed: set[Origin] = field(default_factory=set)
    named_sheets: set[str] = field(default_factory=set)  # whose names must stay

    def followers[Item](
        self, results: Grid[Item], text_of: Callable[[Item], str]
    ) -> Iterator[tuple[Item, str]]:
        """The formula cells that hand on some cell's text unchanged, each once, with that text."""
        seen = set()
        for rule in self.rules:
            if rule.result and rule not in self.computed:
                own = {item.text for item in rule.result if isinstance(item, Literal)}
                for cell in results.within_any(rule.areas):
                    if id(cell) not in seen and (text := text_of(cell)) not in own:
                        seen.add(id(cell))
                        yield cell, text


def find_constraints(workbook: Workbook) -> Constraints:
    analysis = Analysis(References.of(workbook), HANDLERS)
    rules = read_rules(workbook, analysis)
    read_pivots(workbook, analysis)
    analysis.uses.names_sheets |= workbook.is_read_by_code
    columns = [name for table in workbook.tables for name in table.names]
    return weigh_uses(analysis, rules, workbook.texts, columns)


def weigh_uses(
    analysis: Analysis, rules: list[Rule], cells: Grid[str], columns: Iterable[str] = ()
) -> Constraints:
    """The rules must have been read. `columns` are the names of tables' columns."""
    uses, graph = analysis.uses, _Graph(cells, rules)
    found = Constraints(rules, uses.listed)
    compared = graph.reach(item for pair in uses.equated | uses.ordered for side in pair for item in side)
    known = graph.reach([*compared, *(rule for rule in rules if rule.result)])
    found.computed = graph.leading_to(COMPUTED, known)
    with_text = graph.leading_to(filter(graph.holds_text, known), known)
    meetings = _weigh_comparisons(uses, found.computed, with_text)

    converted = graph.reach(uses.converted)
    uses.spelled.update(item for item in converted if isinstance(item, Rule) and item.result >= COMPUTED)
    kept = set(filter(CONVERTIBLE.fullmatch, graph.texts(converted)))
    kept |= graph.texts(graph.reach(uses.spelled | uses.addresses))
    addresses = "".join(graph.texts(graph.reach(uses.addresses)))
    names_sheets = uses.names_sheets or "!" in addresses
    # A new name may need quotes, and LibreOffice cannot read a quoted range of sheets.
    found.named_sheets = set(analysis.references.sheets) if names_sheets else analysis.references.range_ends
    if "[" in addresses:
        kept.update(columns)

    found.sought = {around: graph.texts(graph.reach(items)) for around, items in uses.sought.items()}
    sought = set().union(*found.sought.values())
    kept.update(filter(WILDCARD.search, sought))
    for items in graph.connect(meetings):
        found.groups.append(texts := graph.texts(items))
        kept.update(item.text for item in items if isinstance(item, Literal) and item.position == FIXED)
        kept.update(filter(CONVERTIBLE.fullmatch, texts & sought))
        if any(text.startswith(("<", ">", "=")) and any(map(str.isalpha, text)) for text in texts & sought):
            kept |= texts  # A cell's text acts as an operator.
    found.kept = {text.casefold() for text in kept}
    return found


def _weigh_comparisons(uses: Uses, computed: set[Origin], with_text: set[Origin]) -> list[Flow]:
    """Return what must stay equal or unequal. What must keep its very letters joins `uses.spelled`."""
    meetings = list(uses.distinct)
    for left, right in uses.ordered:
        if left & with_text and right & with_text:
            uses.spelled |= left | right
    for left, right in uses.equated:
        is_between_texts = left & with_text and right & with_text
        if is_between_texts and (left & computed or right & computed):
            uses.spelled |= left | right
        elif is_between_texts or any(isinstance(item, Literal) for item in left | right):
            meetings.append(left | right)
    return meetings


class _Graph:
    """An area leads to the formulas in it, and a formula to wherever its text comes from."""

    def __init__(self, cells: Grid[str], rules: list[Rule]) -> None:
        self._cells = cells
        self._rules = Grid((area, rule) for rule in rules if rule.result for area in rule.areas)
        self._steps: dict[Area, list[Rule]] = {}

    def reach(self, starts: Iterable[Origin]) -> set[Origin]:
        return _closure(starts, self._next)

    def leading_to(self, ends: Iterable[Origin], among: set[Origin]) -> set[Origin]:
        earlier = defaultdict(list)
        for item in among:
            for following in self._next(item):
                earlier[following].append(item)
        return _closure(ends, earlier.__getitem__)

    def connect(self, meetings: list[Flow]) -> Iterable[set[Origin]]:
        links = [list(meeting) for meeting in meetings if meeting]
        items = self.reach(item for link in links for item in link)
        links += [[item, *self._next(item)] for item in items]
        neighbours: dict[Origin, list[Origin]] = defaultdict(list)
        for first, *others in links:
            neighbours[first] += others
            for other in others:
                neighbours[other].append(first)
        while items:
            yield (component := _closure([items.pop()], neighbours.__getitem__))
            items -= component

    def holds_text(self, item: Origin) -> bool:
        return self._cells.has_any(item) if isinstance(item, Area) else not isinstance(item, Rule)

    def texts(self, items: set[Origin]) -> set[str]:
        areas = [item for item in items if isinstance(item, Area)]
        literals = {item.text for item in items if isinstance(item, Literal)}
        return literals.union(self._cells.within_any(areas)) if areas else literals

    def _next(self, item: Origin) -> Iterable[Origin]:
        if isinstance(item, Area):
            if item not in self._steps:
                self._steps[item] = list(self._rules.within(item))
            return self._steps[item]
        return item.result if isinstance(item, Rule) else ()


def _closure(starts: Iterable[Origin], following: Callable[[Origin], Iterable[Origin]]) -> set[Origin]:
    found = set(starts)
    waiting = list(found)
    while waiting:
        for item in following(waiting.pop()):
            if item not in found:
                found.add(item)
                waiting.append(item)
    return found
