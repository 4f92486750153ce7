"""What a formula's references, table columns and defined names stand for."""

import re
from typing import Self

from formats.ooxml.excel.areas import IN_PLACE, LAST_COLUMN, LAST_ROW, Area, Spread, enclose, read_area
from formats.ooxml.excel.formulas.syntax import Node, unquote
from formats.ooxml.excel.formulas.uses import COMPUTED, NO_TEXT, Flow, Rule
from formats.ooxml.excel.workbook import Table, Workbook
from formats.ooxml.markup import number

SPECIFIER = re.compile(r"\[(@?)((?:'.|[^\[\]'])+)\]", re.DOTALL)
OTHER_WORKBOOK = re.compile(r"\[(?!0\])")
OWN_WORKBOOK = "[0]"
ANYWHERE = Spread(LAST_ROW, LAST_COLUMN, LAST_ROW, LAST_COLUMN)


def column_name(specifier: str) -> str:
    """Empty for a keyword such as #Totals."""
    return "" if specifier.startswith("#") else re.sub("'(.)", r"\1", specifier, flags=re.DOTALL)


def is_external(sheet: str | None) -> bool:
    return bool(sheet and OTHER_WORKBOOK.search(sheet))


class References:
    def __init__(self, sheets: list[str], tables: list[Table], names: dict[tuple[str, str], Rule]) -> None:
        """A name's key is its sheet, if it has one, and the name in folded case."""
        self.sheets, self.names = sheets, names
        self._positions = {name.casefold(): index for index, name in enumerate(self.sheets)}
        self._tables = {table.root.get("displayName", "").casefold(): table for table in tables}
        self._columns = {
            table: {name.casefold(): index for index, name in enumerate(table.names)} for table in tables
        }
        self.range_ends: set[str] = set()  # the sheets named in references such as Jan:Dec!A1
        self.pivot_terms = Rule("", "", "", [])  # It stands for the fields and items of all pivot tables.

    @classmethod
    def of(cls, workbook: Workbook) -> Self:
        sheets, names = [sheet.name for sheet in workbook.sheets], {}
        scopes = dict(enumerate(sheets))
        for element in workbook.root.iter("{*}definedName"):
            scope = scopes.get(number(element, "localSheetId", -1), "")
            rule = Rule(workbook.main, scope, element.text or "", [element], spread=ANYWHERE)
            names[scope, element.get("name", "").casefold()] = rule
        return cls(sheets, workbook.tables, names)

    def find_sheets(self, prefix: str | None, own: str) -> list[str]:
        """A name's formula has no sheet of its own: it means whichever sheet it is used on."""
        if not prefix or prefix == OWN_WORKBOOK:
            return [own] if own else self.sheets
        ends = unquote(prefix).removeprefix(OWN_WORKBOOK).casefold().split(":")
        positions = [self._positions[end] for end in ends if end in self._positions]
        if len(ends) > 1:
            self.range_ends.update(self.sheets[position] for position in positions)
        return self.sheets[min(positions) : max(positions) + 1] if positions else []

    def area(self, token: Node, own: str, spread: Spread = IN_PLACE) -> Flow:
        if is_external(token.sheet):
            return COMPUTED
        return frozenset(read_area(sheet, token.text, spread) for sheet in self.find_sheets(token.sheet, own))

    def find_name(self, token: Node, own: str) -> list[Rule]:
        name = token.text.casefold()
        local = [self.names.get((sheet, name)) for sheet in self.find_sheets(token.sheet, own)]
        return [rule for rule in (local if all(local) else [*local, self.names.get(("", name))]) if rule]

    def table(self, token: Node, own: str) -> Flow:
        name, bracket, rest = token.text.partition("[")
        if is_external(token.sheet) or (name and name.casefold() not in self._tables):
            return COMPUTED
        specifiers = [found[2] for found in SPECIFIER.finditer(bracket + rest)]
        if name:
            return self._part_of(self._tables[name.casefold()], specifiers)
        on_sheet = (table for table in self._tables.values() if table.area.sheet == own)
        return NO_TEXT.union(*(self._part_of(table, specifiers) for table in on_sheet))

    @property
    def all_tables(self) -> Flow:
        return frozenset(table.area for table in self._tables.values())

    @property
    def everything(self) -> Flow:
        return frozenset(map(Area, self.sheets))

    def _part_of(self, table: Table, specifiers: list[str]) -> Flow:
        keywords = {specifier.lower() for specifier in specifiers if specifier.startswith("#")}
        area = table.data if keywords <= {"#data", "#this row"} else table.area
        if keywords == {"#headers"}:
            area = area.row(0)
        elif keywords == {"#totals"}:
            area = area.row(area.bottom - area.top)
        names = [name.casefold() for name in map(column_name, specifiers) if name]
        if not names or not all(name in self._columns[table] for name in names):
            return frozenset([area])
        return frozenset([enclose(area.column(self._columns[table][name]) for name in names)])
