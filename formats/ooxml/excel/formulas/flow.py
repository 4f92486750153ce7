"""Following text through a formula, without calculating it."""

import re
from collections.abc import Iterable
from typing import Protocol

from formats.ooxml.excel.areas import enclose
from formats.ooxml.excel.formulas import functions
from formats.ooxml.excel.formulas.references import References, is_external
from formats.ooxml.excel.formulas.syntax import Node, Unreadable, parse, tokenise
from formats.ooxml.excel.formulas.uses import (
    COMPUTED,
    FIXED,
    NO_TEXT,
    Flow,
    Literal,
    Origin,
    Rule,
    Uses,
    Wildcards,
    areas_in,
    fixed,
)

CRITERION = re.compile(r"(<>|<=|>=|[=<>])?(\**)(.*?)((?<!~)\**)", re.DOTALL)
PREFIX = re.compile(r"^(_xl[a-z]+\.)+", re.IGNORECASE)
NUMBER = re.compile(r"[-+\d.,%/: ]*")
EQUALITY = ("=", "<>")
WHOLE = Wildcards()


class Handler(Protocol):
    def __call__(self, reader: Reader, arguments: tuple[Node, ...], /) -> Flow: ...


class Analysis:
    """What the formulas of one workbook share."""

    def __init__(self, references: References, handlers: dict[str, Handler]) -> None:
        self.references, self.handlers, self.uses = references, handlers, Uses()
        self._names: dict[Rule, Flow] = {}

    def name(self, rule: Rule) -> Flow:
        if rule not in self._names:
            self._names[rule] = COMPUTED  # for a name that refers to itself
            self._names[rule] = Reader(self, rule).result()
        return self._names[rule]


class Reader:
    """Reads one formula, and records how it uses text."""

    def __init__(self, analysis: Analysis, rule: Rule, offers_choices: bool = False) -> None:
        self.analysis, self.uses, self.rule = analysis, analysis.uses, rule
        self.offers_choices = offers_choices
        self.variables: dict[str, Flow] = {}

    def read(self) -> Flow:
        tokens = tokenise(self.rule.formula)
        try:
            return self.flow(parse(tokens))
        except Unreadable, RecursionError:
            self.spell(self.union(token for token in tokens if token.kind != "operator"))
            return COMPUTED

    def result(self) -> Flow:
        """A string that is shown stays as it is, even if it is compared too."""
        flow = self.read()
        self.uses.spelled.update(
            Literal(self.rule.phrases[item.position][1])
            for item in flow
            if isinstance(item, Literal) and item.position in self.rule.phrases
        )
        return fixed(flow)

    def flow(self, node: Node) -> Flow:
        match node.kind:
            case "string":
                return frozenset([Literal(node.text, node.position)] if node.text else [])
            case "area":
                return self.analysis.references.area(node, self.rule.sheet, self.rule.spread)
            case "table":
                return self.analysis.references.table(node, self.rule.sheet)
            case "name":
                return self._name(node)
            case "call":
                return self._call(node)
            case "list":
                return self.union(node.parts)
            case "join":
                return self.union(node.parts) | COMPUTED
            case "range":
                ends = self.union(node.parts)
                areas = areas_in(ends)
                sheets = {area.sheet for area in areas}
                return ends | {enclose(area for area in areas if area.sheet == sheet) for sheet in sheets}
            case "arithmetic":
                self.convert(node.parts)
            case "compare":
                self._compare(node)
        return NO_TEXT

    def union(self, nodes: Iterable[Node]) -> Flow:
        return NO_TEXT.union(*map(self.flow, nodes))

    def spell(self, flow: Flow) -> None:
        self.uses.spelled |= flow

    def convert(self, nodes: Iterable[Node]) -> None:
        for flow in map(self.flow, nodes):
            (self.uses.spelled if flow >= COMPUTED else self.uses.converted).update(flow)

    def compare(self, left: Flow, right: Flow, operator: str = "=") -> None:
        if operator not in EQUALITY:
            self.uses.ordered.add((left, right))
            return
        for item in left | right:
            if isinstance(item, Literal) and item.position != FIXED:
                self.rule.phrases.setdefault(item.position, ["", item.text, ""])
        self.uses.equated.add((left, right))

    def seek(self, node: Node, among: Flow, is_criterion: bool = False, around: Wildcards = WHOLE) -> None:
        """A search that knows wildcards. A criterion may also start with an operator."""
        operator, before, node, after = _unwrap(node, is_criterion)
        if operator not in ("", *EQUALITY):
            self.compare(self.flow(node), among, operator)
            return
        for item in (flow := self.flow(node)):
            outer = Wildcards(around.before + before, around.after + after)
            if isinstance(item, Literal) and item.position != FIXED:
                self._seek_literal(item, among, is_criterion and not operator + before, outer)
            else:
                self.uses.sought[outer].add(item)
        others = (item for item in flow if not isinstance(item, Literal) or item.position == FIXED)
        self.compare(frozenset(others), among)

    def _seek_literal(self, literal: Literal, among: Flow, is_criterion: bool, around: Wildcards) -> None:
        operator, before, words, after = _split(literal.text, is_criterion)
        if operator and NUMBER.fullmatch(words):
            return
        sought: Origin = Literal(words, literal.position)
        if operator in ("", *EQUALITY):
            self.rule.phrases[literal.position] = [operator + before, words, after]
            self.uses.sought[Wildcards(around.before + before, after + around.after)].add(sought)
        self.compare(frozenset([sought]), among, operator or "=")

    def _compare(self, node: Node) -> None:
        left, right = node.parts
        if left.kind == "call" and left.text.upper() == "LEN" and right == right._replace(text="0"):
            self.union(left.parts)  # It asks only whether there is any text.
        else:
            self.compare(self.flow(left), self.flow(right), node.text)

    def _name(self, node: Node) -> Flow:
        name = node.text.casefold()
        if name in self.variables or name in ("true", "false"):
            return self.variables.get(name, NO_TEXT)
        references = self.analysis.references
        if not is_external(node.sheet) and (rules := references.find_name(node, self.rule.sheet)):
            return NO_TEXT.union(*map(self.analysis.name, rules))
        return references.table(node, self.rule.sheet)

    def _call(self, node: Node) -> Flow:
        name, arguments = PREFIX.sub("", node.text).upper(), node.parts
        if handler := self.analysis.handlers.get(name):
            return handler(self, arguments)
        if name in functions.PASSING:
            passed = range(len(arguments))[functions.PASSING[name]]
            self.convert(argument for index, argument in enumerate(arguments) if index not in passed)
            return self.union(arguments[index] for index in passed)
        if name in functions.CONVERTING:
            self.convert(arguments)
            return NO_TEXT
        flow = self.union(arguments)
        if name in functions.IGNORING:
            return NO_TEXT
        if name in functions.JOINING:
            return flow | COMPUTED
        self.spell(flow)
        self.uses.names_sheets |= name in functions.NAMING_SHEETS or (name, len(arguments)) == ("ADDRESS", 5)
        return NO_TEXT if name in functions.MEASURING else COMPUTED


def _split(text: str, is_criterion: bool) -> tuple[str, str, str, str]:
    """The operator, the wildcards before, the words, and the wildcards after."""
    found = CRITERION.fullmatch(text if is_criterion else "=" + text if text[:1] in "<>=" else text)
    assert found
    return (found[1] or "" if is_criterion else ""), found[2], found[3], found[4]


def _unwrap(node: Node, is_criterion: bool) -> tuple[str, str, Node, str]:
    """Take apart what is written as `">"&A1` or `"*"&A1&"*"`."""
    parts = list(node.parts) if node.kind == "join" else [node]
    operator = before = after = ""
    if len(parts) > 1 and parts[0].kind == "string":
        operator, before, words, _ = _split(parts[0].text, is_criterion)
        if words:
            return "", "", node, ""
        del parts[0]
    if len(parts) > 1 and parts[-1].kind == "string" and not parts[-1].text.strip("*"):
        after = parts.pop().text
    return (operator, before, parts[0], after) if len(parts) == 1 else ("", "", node, "")
