"""What a markup language says about its elements. The base class suits XML that it knows nothing of."""

import re
from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

from formats.tagged.attributes import attribute_values, escape_text
from formats.tagged.tokens import COMMENT, Kind, Node, Role
from formats.text.document import BESIDE
from formats.text.inline import Atom, Leaf, Pair, Pairs
from formats.text.lines import WRAP_IN_UNSPACED
from formats.text.placeholders import PLACEHOLDER, split_placeholders
from formats.text.splice import Copy, Piece

SPACES = re.compile(r"[ \t\n\f]+")
IDENTITY = re.compile(r"""(?i)\s(?:xml:)?id\s*=\s*(?:"[^"]*"|'[^']*'|[^\s>]+)""")


class Follower(NamedTuple):
    """Where a translation goes when its source stays, and the markup round it."""

    position: int
    before: str
    after: str = ""


class Dialect:
    collapses_spaces = True  # across tags
    spaces = SPACES  # what reads as one space

    def __init__(self, text: str, kept_names: Container[str] = ()) -> None:
        self.text = text
        self._kept_names = kept_names

    def attributes(self, node: Node) -> dict[str, str]:
        return attribute_values(self.text, node)

    def role(self, node: Node, among_text: bool) -> Role:
        """`among_text` says whether the element's parent has words of its own, or is itself inline."""
        if node.name == COMMENT:
            return Role.ATOM
        return Role.STYLE if among_text else Role.BLOCK

    def keeps(self, node: Node, inherited: bool) -> bool:
        return inherited or node.name in self._kept_names

    def is_mark(self, node: Node) -> bool:
        """Whether an inline element's text is no part of the sentence, like a footnote's number."""
        return False

    def divide(self, run: Sequence[Node]) -> Iterable[Sequence[Node]]:
        """The paragraphs of a run of inline nodes."""
        return [run]

    def read_text(self, node: Node, pairs: Pairs) -> Iterable[Leaf]:
        return split_placeholders(self.shown(node), PLACEHOLDER, lambda code: self._code(code, node), pairs)

    def shown(self, node: Node) -> str:
        """A text node as a reader sees it."""
        text = node.value
        if "\n" in text and not text.isascii():
            text = WRAP_IN_UNSPACED.sub("", text)
        return self.spaces.sub(" ", text)

    def _code(self, code: str, node: Node) -> str:
        """A template tag keeps the signs that its author left unescaped."""
        is_as_typed = code in self.text[node.start : node.end] and not self.text.startswith("<", node.start)
        return code if is_as_typed else escape_text(code)

    def pair(self, node: Node) -> Pair:
        opening = self.text[node.start : node.inner_start]
        reopening = IDENTITY.sub("", opening)
        closing = Copy(node.inner_end, node.end)
        return Pair(Copy(node.start, node.inner_start), closing, reopening, required=reopening != opening)

    def atom(self, node: Node, pairs: Pairs) -> Atom:
        is_half = node.kind is not Kind.ELEMENT or node.name == COMMENT
        return Atom(Copy(node.start, node.end), "" if is_half else self.echo(node), pairs, ordered=is_half)

    def echo(self, node: Node) -> str:
        """An atom with text belongs to the sentence; a picture or an anchor is not repeated."""
        return IDENTITY.sub("", self.text[node.start : node.end]) if node.has_text else ""

    def escape(self, text: str, parent: Node) -> str:
        return escape_text(text)

    def polish(self, pieces: list[Piece], parent: Node) -> list[Piece]:
        """A last look at a whole translated paragraph."""
        return pieces

    def follower(self, run: Sequence[Node], end: int, language: str) -> Follower:
        return Follower(end, BESIDE)
