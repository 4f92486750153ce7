"""Matching start and end tags, as leniently as a browser."""

from collections import defaultdict
from collections.abc import Container, Iterable, Mapping

from formats.tagged.tokens import Kind, Node

GREATEST_HEIGHT = 150  # Tags further out stay unmatched, which keeps recursion shallow.


def build_tree(
    tokens: Iterable[Node],
    end: int,
    blocks: Container[str] = (),
    implied_ends: Mapping[str, Container[str]] | None = None,
) -> Node:
    """A block may lack its end tag. `implied_ends` names the open blocks that each start tag ends."""
    builder = _Builder(blocks)
    for node in tokens:
        if node.kind is Kind.CLOSING:
            builder.close(node)
            continue
        if implied_ends and node.name in implied_ends:
            builder.end_blocks(implied_ends[node.name], node.start)
        builder.add(node)
    builder.unwind(0, end)
    root = Node(Kind.ELEMENT, "", 0, 0, end, end)
    adopt(root, builder.nodes)
    return root


def adopt(parent: Node, children: list[Node]) -> None:
    parent.children = children
    for child in children:
        child.parent = parent


class _Builder:
    """Nodes lie in one list until an end tag folds them into their parent."""

    def __init__(self, blocks: Container[str]) -> None:
        self.nodes: list[Node] = []
        self._blocks = blocks
        self._open: list[int] = []  # This and the next two hold indexes of nodes.
        self._open_blocks: list[int] = []
        self._open_by_name: dict[str, list[int]] = defaultdict(list)
        self._folds_from = 0

    def add(self, node: Node) -> None:
        if node.kind is Kind.OPENING:
            self._open.append(len(self.nodes))
            self._open_by_name[node.name].append(len(self.nodes))
            if node.name in self._blocks:
                self._open_blocks.append(len(self.nodes))
        self.nodes.append(node)

    def close(self, tag: Node) -> None:
        index = (self._open_by_name[tag.name] or [-1])[-1]
        crosses_block = tag.name not in self._blocks and self._open_blocks and self._open_blocks[-1] > index
        if index >= 0 and not crosses_block:
            self.unwind(index + 1, tag.start)
            if self._fold(self._pop(), tag.start, tag.end):
                return
        self.nodes.append(tag)

    def end_blocks(self, names: Container[str], position: int) -> None:
        while self._open_blocks and self.nodes[self._open_blocks[-1]].name in names:
            self.unwind(self._open_blocks[-1], position)

    def unwind(self, first: int, position: int) -> None:
        while self._open and self._open[-1] >= first:
            if self.nodes[index := self._pop()].name in self._blocks:
                self._fold(index, position, position)

    def _pop(self) -> int:
        name = self.nodes[self._open[-1]].name
        self._open_by_name[name].pop()
        if name in self._blocks:
            self._open_blocks.pop()
        return self._open.pop()

    def _fold(self, index: int, inner_end: int, end: int) -> bool:
        if index < self._folds_from:
            return False
        node = self.nodes[index]
        adopt(node, self.nodes[index + 1 :])
        del self.nodes[index + 1 :]
        node.kind, node.inner_end, node.end = Kind.ELEMENT, inner_end, end
        node.height = 1 + max((child.height for child in node.children), default=0)
        if node.height >= GREATEST_HEIGHT:
            self._folds_from = index
        return True
