"""The functions that compare text or find cells, each in its own way."""

import re
from functools import partial

from formats.ooxml.excel.areas import LAST_COLUMN, LAST_ROW, Area, read_area
from formats.ooxml.excel.formulas import functions
from formats.ooxml.excel.formulas.flow import Handler, Reader
from formats.ooxml.excel.formulas.syntax import AREA, NOTHING, Node, tokenise
from formats.ooxml.excel.formulas.uses import COMPUTED, NO_TEXT, Flow, Rule, Wildcards, areas_in

Arguments = tuple[Node, ...]
ENDS_IN_AREA = re.compile(rf"!({AREA})$")


def _padded(arguments: Arguments, length: int) -> Arguments:
    return (*arguments, *[NOTHING] * length)[:length]


def _constant(node: Node) -> int | None:
    """An argument that is left empty counts as 0."""
    if node.kind == "number" and len(node.text) < 9 and (node.text or "0").isdecimal():
        return int(node.text or "0")
    return {"FALSE": 0, "TRUE": 1}.get(node.text.upper()) if node.kind in ("name", "call") else None


def _look_up(reader: Reader, key: Node, keys: Flow, is_exact: bool) -> None:
    if is_exact:
        reader.seek(key, keys)
    else:
        reader.compare(reader.flow(key), keys, "<=")


def _criteria(reader: Reader, arguments: Arguments, start: int) -> Flow:
    pairs = list(zip(arguments[start::2], arguments[start + 1 :: 2], strict=False))
    reader.union((*arguments[:start], *arguments[start + 2 * len(pairs) :]))
    for cells, criterion in pairs:
        reader.seek(criterion, reader.flow(cells), is_criterion=True)
    return NO_TEXT


def _table_lookup(reader: Reader, arguments: Arguments, across: bool) -> Flow:
    key, table, index, mode = _padded(arguments, 4)
    flow = reader.flow(table)
    reader.convert((index, mode))

    def line(position: int) -> Flow:
        take = Area.row if across else Area.column
        return frozenset(take(item, position) if isinstance(item, Area) else item for item in flow)

    _look_up(reader, key, line(0), len(arguments) > 3 and _constant(mode) == 0)
    return line(position - 1) if (position := _constant(index)) else flow


def _match(reader: Reader, arguments: Arguments) -> Flow:
    key, keys, mode = _padded(arguments, 3)
    reader.convert([mode])
    _look_up(reader, key, reader.flow(keys), len(arguments) > 2 and _constant(mode) == 0)
    return NO_TEXT


def _new_lookup(reader: Reader, arguments: Arguments, results: int) -> Flow:
    key, keys, *rest = _padded(arguments, results + 4)
    mode, direction = rest[results:]
    reader.convert((mode, direction))
    is_backwards = direction.kind == "arithmetic" and _constant(direction.parts[-1]) == 1
    is_scan = _constant(direction) in (0, 1) or is_backwards
    if is_scan and _constant(mode) == 0:
        reader.compare(reader.flow(key), reader.flow(keys))
    else:
        _look_up(reader, key, reader.flow(keys), is_scan and _constant(mode) == 2)
    return reader.union(rest[:results])


def _sorted_lookup(reader: Reader, arguments: Arguments) -> Flow:
    key, keys, results = _padded(arguments, 3)
    _look_up(reader, key, flow := reader.flow(keys), is_exact=False)
    return reader.flow(results) if len(arguments) > 2 else flow


def _switch(reader: Reader, arguments: Arguments) -> Flow:
    cases, default = (arguments[1:], ()) if len(arguments) % 2 else (arguments[1:-1], arguments[-1:])
    reader.compare(reader.flow(arguments[0]), reader.union(cases[::2]))
    return reader.union((*cases[1::2], *default))


def _unique(reader: Reader, arguments: Arguments) -> Flow:
    flow = reader.union(arguments)
    reader.compare(flow, flow)
    return flow


def _error_test(reader: Reader, arguments: Arguments) -> Flow:
    """ISNUMBER(SEARCH(...)) asks whether the words occur, not where."""
    search = arguments[0]
    if search.kind == "call" and search.text.upper() == "SEARCH" and len(search.parts) == 2:
        reader.seek(search.parts[0], reader.flow(search.parts[1]), around=Wildcards("*", "*"))
    else:
        reader.union(arguments)
    return NO_TEXT


def _text(reader: Reader, arguments: Arguments) -> Flow:
    reader.convert(arguments[:1])
    reader.spell(reader.union(arguments[1:]))
    return reader.flow(arguments[0]) | COMPUTED


def _offset(reader: Reader, arguments: Arguments) -> Flow:
    start, down, across, height, width = _padded(arguments, 5)
    reader.convert(arguments[1:])

    def reach(first: int, last: int, shift: Node, size: Node, limit: int) -> tuple[int, int]:
        moved, length = _constant(shift), _constant(size)
        if moved is None:
            return 1, limit
        return first + moved, limit if length is None else max(last, last + length - 1) + moved

    flow = set(reader.flow(start))
    for area in areas_in(frozenset(flow)):
        top, bottom = reach(area.top, area.bottom, down, height, LAST_ROW)
        left, right = reach(area.left, area.right, across, width, LAST_COLUMN)
        flow.add(Area(area.sheet, top, left, bottom, right))
    return frozenset(flow)


def _indirect(reader: Reader, arguments: Arguments) -> Flow:
    address, references = arguments[0], reader.analysis.references
    reader.uses.addresses |= reader.union(arguments)
    if address.kind == "string" and len(arguments) == 1:
        return Reader(reader.analysis, Rule("", reader.rule.sheet, address.text, [])).result()
    last = address.parts[-1] if address.kind == "join" else NOTHING
    if last.kind == "string" and len(arguments) == 1 and (found := ENDS_IN_AREA.search(last.text)):
        return frozenset(read_area(sheet, found[1]) for sheet in references.sheets)
    if len(arguments) == 1 and (columns := _columns_with_any_rows(address)):
        return references.area(columns, reader.rule.sheet)
    if reader.offers_choices and address.kind != "join":  # A list that depends on another is a named one.
        named = (rule for (_, name), rule in references.names.items() if not name.startswith("_xlnm."))
        return references.all_tables.union(*map(reader.analysis.name, named))
    return references.everything


def _columns_with_any_rows(address: Node) -> Node | None:
    """What `"Data!A2:C"&B1` may come to."""
    if address.kind != "join" or address.parts[0].kind != "string":
        return None
    pieces = [part.text if part.kind == "string" else "1" for part in address.parts]
    tokens = tokenise("".join(pieces))
    if len(tokens) != 1 or tokens[0].kind != "area" or "!" in "".join(pieces[1:]):
        return None
    return tokens[0]._replace(text=re.sub(r"\$?[0-9]+", "", tokens[0].text))


def _hyperlink(reader: Reader, arguments: Arguments) -> Flow:
    reader.uses.addresses |= (address := reader.flow(arguments[0]))
    return reader.union(arguments[1:]) if len(arguments) > 1 else address


def _let(reader: Reader, arguments: Arguments) -> Flow:
    outer = dict(reader.variables)
    for variable, value in zip(arguments[:-1:2], arguments[1::2], strict=False):
        reader.variables[variable.text.casefold()] = reader.flow(value)
    flow, reader.variables = reader.flow(arguments[-1]), outer
    return flow


def _pivot_data(reader: Reader, arguments: Arguments) -> Flow:
    for name in (arguments[0], *arguments[2:]):
        reader.compare(reader.flow(name), frozenset([reader.analysis.references.pivot_terms]))
    return NO_TEXT


HANDLERS: dict[str, Handler] = {
    **{name: partial(_criteria, start=start) for name, start in functions.CRITERIA.items()},
    **dict.fromkeys(functions.ERROR_TESTS, _error_test),
    "GETPIVOTDATA": _pivot_data,
    "HLOOKUP": partial(_table_lookup, across=True),
    "HYPERLINK": _hyperlink,
    "INDIRECT": _indirect,
    "LET": _let,
    "LOOKUP": _sorted_lookup,
    "MATCH": _match,
    "OFFSET": _offset,
    "SWITCH": _switch,
    "TEXT": _text,
    "UNIQUE": _unique,
    "VLOOKUP": partial(_table_lookup, across=False),
    "XLOOKUP": partial(_new_lookup, results=2),
    "XMATCH": partial(_new_lookup, results=0),
}
