"""XLIFF's inline codes."""

import re
from collections.abc import Iterable, Iterator

from formats.tagged.attributes import escape_text
from formats.tagged.dialect import Dialect
from formats.tagged.tokens import Kind, Node, Role, token
from formats.tagged.tree import adopt, build_tree
from formats.text.inline import Atom, Leaf, Pair, Pairs
from formats.text.placeholders import EMBEDDED, HAS_PLURAL, PLURAL, split_placeholders
from formats.text.splice import Copy

STARTS, ENDS = ("bpt", "bx", "sc", "sm"), ("ept", "ex", "ec", "em")
CODES = "#codes"  # a start code, its end code, and all between them
STYLES = ("g", "mrk", "pc", CODES)
INDENTATION = re.compile(r"[ \t]*\n[ \t]+")
# Angular writes each tag of its template as a lone code.
TAG_CODE = re.compile(r"(START|CLOSE)_(\w+?)(?:_\d+)?")


class XliffDialect(Dialect):
    collapses_spaces = False

    def role(self, node: Node, among_text: bool) -> Role:
        if node.local_name == "mrk" and self.attributes(node).get("mtype") == "seg":
            return Role.BLOCK
        if node.local_name in STYLES:
            return Role.STYLE
        return Role.BREAK if self.attributes(node).get("ctype") == "lb" else Role.ATOM

    def keeps(self, node: Node, inherited: bool) -> bool:
        values = self.attributes(node)
        is_protected = values.get("translate") == "no" or values.get("mtype") == "protected"
        return inherited or is_protected or node.local_name not in STYLES

    def read_text(self, node: Node, pairs: Pairs) -> Iterable[Leaf]:
        text = node.value
        if "\n" in text and not any(
            self.attributes(outer).get("xml:space") == "preserve" for outer in node.ancestors()
        ):
            text = INDENTATION.sub(" ", text)
        has_plural = node.parent and HAS_PLURAL.search(self.text, node.parent.start, node.parent.end)
        return split_placeholders(text, PLURAL if has_plural else EMBEDDED, escape_text, pairs)

    def pair(self, node: Node) -> Pair:
        return Pair(Copy(node.start, node.inner_start), Copy(node.inner_end, node.end), None, required=True)

    def atom(self, node: Node, pairs: Pairs) -> Atom:
        is_half = node.local_name in (*STARTS, *ENDS, "it") or node.kind is not Kind.ELEMENT
        return Atom(Copy(node.start, node.end), pairs=pairs, ordered=is_half)

    def echo(self, node: Node) -> str:
        """Every code is part of the sentence, for a reviewer to see."""
        return self.text[node.start : node.end]

    def pair_codes(self, parent: Node) -> None:
        """A start code and its end code become one element, so that what they enclose is a style."""
        for child in parent.children:
            if child.local_name in STYLES:
                self.pair_codes(child)
        if len(parent.children) > 2:
            root = build_tree(self._as_tags(parent), parent.inner_end)
            adopt(parent, list(root.children))
            for node in root.walk():
                node.name = CODES if node.name.startswith(CODES) else node.name

    def _as_tags(self, parent: Node) -> Iterator[Node]:
        for node in parent.children:
            values = self.attributes(node)
            name = values.get("rid") or values.get("startref") or values.get("id", "")
            if node.local_name in ("x", "ph") and (tag := TAG_CODE.fullmatch(values.get("equiv", name))):
                kind, name = Kind.OPENING if tag[1] == "START" else Kind.CLOSING, tag[2]
            elif node.local_name in (*STARTS, *ENDS):
                kind = Kind.OPENING if node.local_name in STARTS else Kind.CLOSING
            else:
                yield node
                continue
            yield token(kind, CODES + name, node.start, node.end)
