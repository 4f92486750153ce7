"""Formulas as tokens and as trees, in the form that files store: English names, commas, A1 references."""

import re
from collections.abc import Callable
from typing import NamedTuple

LETTER = r"""[^\s!'"(),;:+\-*/^&=<>{}\[\]%#$@]"""
STRING = r'"(?:[^"]|"")*+"'
QUOTED_SHEET = r"'(?:[^']|'')++'"
BRACKETS = r"\[(?:'.|[^\[\]']|\[(?:'.|[^\[\]'])*+\])*+\]"
COLUMN, ROW = r"\$?[A-Za-z]{1,3}", r"\$?[0-9]{1,7}"
AREA = rf"(?:{COLUMN}{ROW}(?::{COLUMN}{ROW})?|{COLUMN}:{COLUMN}|{ROW}:{ROW})(?!{LETTER}|[(\[!])"
SHEET = rf"{QUOTED_SHEET}|(?:\[[0-9]+\])?(?:(?!{COLUMN}{ROW}:){LETTER}++:(?={LETTER}))?{LETTER}*+"
TOKEN = re.compile(
    rf"(?P<string>{STRING})"
    rf"|(?:(?P<sheet>{SHEET})!)?(?:"
    r"(?P<error>\#N/A|\#DIV/0!|\#[A-Z_]+[!?]?)"
    rf"|(?P<area>{AREA})"
    r"|(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[Ee][+-]?[0-9]+)?)"
    rf"|(?P<table>{LETTER}*+{BRACKETS})"
    rf"|(?P<call>{LETTER}++)\("
    rf"|(?P<name>{LETTER}++))"
    r"|(?P<operator><>|<=|>=|\S)",
    re.DOTALL,
)
RELATIVE_ROW = re.compile(
    rf"{STRING}|{QUOTED_SHEET}|{BRACKETS}|(?<!{LETTER})({COLUMN})([0-9]{{1,7}})(?!{LETTER}|[(\[!])", re.DOTALL
)
COMPARISONS = ("=", "<>", "<", ">", "<=", ">=")
ARITHMETIC = ("+", "-", "*", "/", "^")
ENDS = ("", ",", ";", ")", "}")


class Node(NamedTuple):
    kind: str  # a group of TOKEN, or "compare", "join", "arithmetic", "range" or "list"
    text: str = ""
    parts: tuple[Node, ...] = ()
    sheet: str | None = None
    position: int = 0  # of a string, among the formula's strings


NOTHING = Node("number")


class Unreadable(Exception):
    """A formula that this grammar does not cover."""


def unquote(text: str) -> str:
    return text[1:-1].replace(text[0] * 2, text[0]) if text[:1] in ("'", '"') else text


def quote(text: str, mark: str) -> str:
    return mark + text.replace(mark, mark * 2) + mark


def tokenise(formula: str) -> list[Node]:
    tokens, strings = [], 0
    for found in TOKEN.finditer(formula):
        kind = str(found.lastgroup)
        text = unquote(found[kind]) if kind == "string" else found[kind]
        tokens.append(Node(kind, text, (), found["sheet"], strings))
        strings += kind == "string"
    return tokens


def shape_of(formula: str, row: int) -> str:
    """Equal for formulas that were filled down from one."""
    return RELATIVE_ROW.sub(
        lambda found: f"{found[1]}\0{int(found[2]) - row}" if found[1] else found[0], formula
    )


def parse(tokens: list[Node]) -> Node:
    return _Parser(tokens).items("")


class _Parser:
    """Chains such as `A1+A2+A3` stay flat, however long they are."""

    def __init__(self, tokens: list[Node]) -> None:
        self._waiting = [Node("operator"), *reversed(tokens)]

    def items(self, closing: str) -> Node:
        found = self._arguments(closing)
        return found[0] if len(found) == 1 else Node("list", "", found)

    def _arguments(self, closing: str) -> tuple[Node, ...]:
        found = [self._comparison()]
        while self._take(",", ";"):
            found.append(self._comparison())
        if self._operator != closing:
            raise Unreadable
        self._waiting.pop()
        return tuple(found)

    @property
    def _operator(self) -> str | None:
        return self._waiting[-1].text if self._waiting[-1].kind == "operator" else None

    def _take(self, *operators: str) -> str:
        return self._waiting.pop().text if self._operator in operators else ""

    def _comparison(self) -> Node:
        node = self._join()
        while operator := self._take(*COMPARISONS):
            node = Node("compare", operator, (node, self._join()))
        return node

    def _chain(self, kind: str, operators: tuple[str, ...], operand: Callable[[], Node]) -> Node:
        parts = [operand()]
        while self._take(*operators):
            parts.append(operand())
        return parts[0] if len(parts) == 1 else Node(kind, "", tuple(parts))

    def _join(self) -> Node:
        return self._chain("join", ("&",), self._arithmetic)

    def _arithmetic(self) -> Node:
        """A sign or a percent mark is an operator with nothing on one side."""
        return self._chain("arithmetic", (*ARITHMETIC, "%"), self._range)

    def _range(self) -> Node:
        return self._chain("range", (":",), self._operand)

    def _operand(self) -> Node:
        if opening := self._take("(", "{"):
            return self.items(")" if opening == "(" else "}")
        if self._operator is not None:
            return NOTHING
        token = self._waiting.pop()
        return token._replace(parts=self._arguments(")")) if token.kind == "call" else token
