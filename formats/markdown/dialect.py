"""Markdown's elements, on top of HTML's."""

import re
from collections.abc import Sequence

from formats.html.dialect import HtmlDialect, is_whole
from formats.markdown import names
from formats.markdown.escaping import Delimiter, escape_inline, escape_line_start, mend_emphasis
from formats.tagged.dialect import Follower
from formats.tagged.tokens import Node, Role
from formats.text.document import BESIDE
from formats.text.inline import Pair
from formats.text.splice import Copy, Piece

ROLES = dict.fromkeys(names.BLOCKS, Role.BLOCK) | {names.BREAK: Role.BREAK, names.KEPT: Role.ATOM}
COMPONENT = re.compile(r"</?[A-Z]\w*[a-z]")  # of MDX
UNDERLINE = re.compile(r".*\n[ \t>]*([-=]+).*")


def markdown_block(node: Node) -> Node | None:
    """None inside a block of HTML."""
    return next((outer for outer in (node, *node.ancestors()) if outer.name in names.BLOCKS), None)


class MarkdownDialect(HtmlDialect):
    def role(self, node: Node, among_text: bool) -> Role:
        if not among_text and COMPONENT.match(self.text, node.start, node.inner_start):
            return Role.BLOCK
        return ROLES.get(node.name) or super().role(node, among_text)

    def is_link(self, node: Node) -> bool:
        return node.name == names.LINK or super().is_link(node)

    def pair(self, node: Node) -> Pair:
        if not node.name.startswith(names.PREFIX):
            return super().pair(node)
        closing = self.text[node.inner_end : node.end]
        if node.name != names.LINK:
            tag = node.name.removeprefix(names.PREFIX)
            opening = Delimiter.of(closing, f"<{tag}>")
            return Pair(opening, Delimiter.of(closing, f"</{tag}>"), opening)
        if closing in ("]", "][]"):  # The text was also the reference's name.
            name = re.sub(r"\s*\n[ \t>]*", " ", self.text[node.inner_start : node.inner_end])
            return Pair("[", f"][{name}]", "[", required=True)
        return Pair("[", Copy(node.inner_end, node.end), "[", required=True)

    def escape(self, text: str, parent: Node) -> str:
        if not (block := markdown_block(parent)):
            return super().escape(text, parent)
        escaped = escape_inline(text).replace("\n", "<br>")
        return escaped.replace("|", r"\|") if block.name == names.CELL else escaped

    def polish(self, pieces: list[Piece], parent: Node) -> list[Piece]:
        if not (block := markdown_block(parent)):
            return pieces
        shown = [piece if isinstance(piece, str) else self.text[slice(*piece)] for piece in pieces]
        for index, piece in enumerate(pieces):
            if type(piece) is not str:
                continue
            if block.name == names.PARAGRAPH and (index == 0 or "\n" in shown[index - 1]):
                piece = escape_line_start(piece)
            if piece.endswith("!") and "".join(shown[index + 1 : index + 2]).startswith("["):
                piece = piece[:-1] + r"\!"
            pieces[index] = shown[index] = piece
        mend_emphasis(pieces, shown)
        return pieces

    def follower(self, run: Sequence[Node], end: int, language: str) -> Follower:
        parent = run[0].parent or run[0]
        if not (block := markdown_block(parent)):
            return super().follower(run, end, language)
        if block is not parent or block.name == names.TITLE or not is_whole(run, block):
            return Follower(end, BESIDE)
        if block.name == names.CELL:
            return Follower(block.end, "<br>")
        lead = self.text[self.text.rfind("\n", 0, block.start) + 1 : block.start]
        markers, sharp, level = lead.partition("#")
        indent = re.sub(r"[^>\t]", " ", markers)
        new_block = f"\n{indent.rstrip()}\n{indent}"
        if block.name == names.PARAGRAPH:  # In a list, a new line keeps the item tight.
            return Follower(block.end, new_block if indent == lead else f"  \n{indent}")
        if not sharp and (underline := UNDERLINE.match(self.text, block.end)):
            return Follower(underline.end(), new_block, f"\n{indent}{underline[1]}")
        line_end = self.text.find("\n", block.end)
        return Follower(line_end if line_end >= 0 else len(self.text), new_block + sharp + level)
