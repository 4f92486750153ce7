"""Finding the paragraphs of a tree, each with its inline elements as styles and fixed objects."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from engine.text.segment import Segment
from formats.tagged.dialect import Dialect
from formats.tagged.tokens import Kind, Node, Role
from formats.text.inline import Break, Inline, Leaf, Pair, Pairs, Text
from formats.text.splice import Copy, Edit, Piece, insertion

SPACE = " \t\n\f"


class Paragraph:
    def __init__(self, parent: Node, run: Sequence[Node], dialect: Dialect) -> None:
        self.parent, self._run, self._dialect = parent, run, dialect
        first, last = (dialect.text[node.start : node.end] for node in (run[0], run[-1]))
        self.start = run[0].start + len(first) - len(first.lstrip(SPACE))
        self.end = run[-1].end - len(last) + len(last.rstrip(SPACE))
        self.leaves: list[Leaf] = []
        self._read(run, ())
        self._strip_edges(self.start > run[0].start, self.end < run[-1].end)
        self._inline = Inline(self.leaves)
        self.segment = self._inline.segment

    def replace(self, translation: Segment) -> list[Edit]:
        return [Edit(self.start, self.end, self._write(translation, echo=False))]

    def follow(self, translation: Segment, language: str) -> list[Edit]:
        position, before, after = self._dialect.follower(self._run, self.end, language)
        return [insertion(position, before, *self._write(translation, echo=True), after)]

    def _write(self, translation: Segment, echo: bool) -> list[Piece]:
        pieces = self._inline.write(translation, lambda text: self._dialect.escape(text, self.parent), echo)
        return self._dialect.polish(pieces, self.parent)

    def _read(self, nodes: Sequence[Node], pairs: Pairs) -> None:
        pair: Pair | None = None
        for node in nodes:
            if node.role is Role.STYLE:
                # Editors cut one style into many equal elements, even inside a word.
                own = self._dialect.pair(node)
                if not (pair and not own.required and not pair.required and own.reopening == pair.reopening):
                    pair = own
                self._read(node.children, (*pairs, pair))
                continue
            pair = None
            if node.role is Role.ATOM:
                self.leaves.append(self._dialect.atom(node, pairs))
            elif node.role is Role.BREAK:
                self.leaves.append(Break(Copy(node.start, node.end), pairs))
            else:
                for leaf in self._dialect.read_text(node, pairs):
                    self._add(leaf, collapses=self._dialect.collapses_spaces)

    def _add(self, leaf: Leaf, collapses: bool) -> None:
        if isinstance(leaf, Text):
            last = self.leaves[-1] if self.leaves else None
            if collapses and (
                isinstance(last, Break) or (isinstance(last, Text) and last.text.endswith(" "))
            ):
                leaf = Text(leaf.text.lstrip(" "), leaf.pairs)
            if not leaf.text:
                return
        self.leaves.append(leaf)

    def _strip_edges(self, at_start: bool, at_end: bool) -> None:
        """The spaces round a paragraph stay in the file."""
        if at_start and self.leaves and isinstance(first := self.leaves[0], Text):
            self.leaves[0] = replace(first, text=first.text.lstrip(SPACE))
        if at_end and self.leaves and isinstance(last := self.leaves[-1], Text):
            self.leaves[-1] = replace(last, text=last.text.rstrip(SPACE))


def find_paragraphs(root: Node, dialect: Dialect) -> list[Paragraph]:
    """In reading order; the paragraphs inside an atom come after the one that holds it."""
    assign_roles(root, dialect)
    return list(_in_element(root, dialect))


def assign_roles(parent: Node, dialect: Dialect) -> None:
    among_text = parent.role is Role.STYLE or any(child.value.strip() for child in parent.children)
    for node in parent.children:
        if node.kind is Kind.TEXT:
            node.has_text = bool(node.value.strip())
            continue
        node.role, node.kept = dialect.role(node, among_text), dialect.keeps(node, parent.kept)
        assign_roles(node, dialect)
        if node.role is not Role.STYLE:
            continue
        if any(child.role is Role.BLOCK for child in node.children):
            node.role = Role.BLOCK
        elif node.kept or not any(map(_is_prose, node.children)) or dialect.is_mark(node):
            node.role = Role.ATOM
    parent.has_text = bool(parent.value.strip()) or any(child.has_text for child in parent.children)


def _is_prose(node: Node) -> bool:
    return node.role is not Role.ATOM


def _in_element(parent: Node, dialect: Dialect) -> Iterator[Paragraph]:
    for is_apart, group in groupby(parent.children, key=lambda node: parent.kept or node.role is Role.BLOCK):
        if is_apart:
            for node in group:
                yield from _in_element(node, dialect)
            continue
        for run in dialect.divide(list(group)):
            if trimmed := trim(run, dialect):
                yield Paragraph(trimmed[0].parent or parent, trimmed, dialect)
            yield from _in_atoms(run, dialect)


def _in_atoms(nodes: Sequence[Node], dialect: Dialect) -> Iterator[Paragraph]:
    for node in nodes:
        if node.children:
            yield from (
                _in_element(node, dialect) if node.role is Role.ATOM else _in_atoms(node.children, dialect)
            )


def trim(run: Sequence[Node], dialect: Dialect) -> Sequence[Node]:
    """Without the blanks, breaks and pictures at its ends; empty if there is no text to read."""
    if not any(node.has_text and _is_prose(node) for node in run):
        return ()
    shown = [
        index for index, node in enumerate(run) if (node.has_text if _is_prose(node) else dialect.echo(node))
    ]
    return run[shown[0] : shown[-1] + 1]
