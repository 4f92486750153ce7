"""OpenDocument's elements. Every program that writes it uses the standard's prefixes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from formats.opendocument.quoted import QuotedWords
from formats.tagged.attributes import escape_text
from formats.tagged.dialect import IDENTITY, Dialect, Follower
from formats.tagged.tokens import Kind, Node, Role
from formats.text.document import BESIDE
from formats.text.inline import Atom, Leaf, Pair, Pairs, Text
from formats.text.splice import Copy

PARAGRAPHS = ("text:p", "text:h")
LABELS = (
    "svg:title",
    "svg:desc",
    "text:index-title-template",
    "presentation:header-decl",
    "presentation:footer-decl",
)
SINGLES = ("text:meta", "text:ruby", "text:ruby-base", "loext:content-control")  # never cut in two
STYLES = ("text:span", "text:a", *SINGLES)
CHARACTERS = {"text:s": " ", "text:tab": "\t", "text:line-break": "\n"}
CELLS = ("table:table-cell", "table:covered-table-cell")
NOT_INLINE = ("draw:", "dr3d:", "office:", "text:note", "text:ruby-text")
WHITE_SPACE = re.compile(r"\t|\n|(?<= ) +")
MOST_SPACES = 500
STYLE = re.compile(r'<style:style\s[^<>]*?style:name="([^"]*)"[^<]*+(?:<style:paragraph-properties[^<]*+)?')
PAGE_BREAK = re.compile(r'fo:break-(?:before|after)="(?!auto)|style:master-page-name="[^"]')
TEXT_ID = re.compile(r'\stext:id="[^"]*"')


class OpenDialect(Dialect):
    collapses_spaces = False  # LibreOffice Calc writes and shows runs of them.
    spaces = re.compile(r"(?<! ) *+[\t\n][ \t\n]*")

    def __init__(self, text: str, quoted: QuotedWords) -> None:
        super().__init__(text)
        self._quoted = quoted
        self._page_breaks = {style[1] for style in STYLE.finditer(text) if PAGE_BREAK.search(style[0])}

    def role(self, node: Node, among_text: bool) -> Role:
        if node.name in CHARACTERS:
            return Role.TEXT
        if node.name in STYLES:
            return Role.STYLE
        is_in_paragraph = node.parent and node.parent.name in (*PARAGRAPHS, *STYLES)
        return Role.ATOM if is_in_paragraph else Role.BLOCK

    def keeps(self, node: Node, inherited: bool) -> bool:
        if node.name in PARAGRAPHS:
            return self._is_computed(node) or any(outer.name == "text:deletion" for outer in node.ancestors())
        return inherited if node.name in STYLES else node.name not in LABELS

    def _is_computed(self, paragraph: Node) -> bool:
        """Whether it shows a cell's number or result, or text that a formula needs."""
        if not (cell := paragraph.parent) or cell.name not in CELLS:
            return False
        values = self.attributes(cell)
        is_text = (
            values.get("office:value-type", "string") == "string" and "office:string-value" not in values
        )
        return not is_text or "table:formula" in values or self._quoted.names(paragraph.text)

    def read_text(self, node: Node, pairs: Pairs) -> Iterable[Leaf]:
        if node.kind is Kind.TEXT:
            return super().read_text(node, pairs)
        count = self.attributes(node).get("text:c", "1")
        return [
            Text(
                CHARACTERS[node.name] * (min(int(count[:9]), MOST_SPACES) if count.isdecimal() else 1), pairs
            )
        ]

    def pair(self, node: Node) -> Pair:
        pair = super().pair(node)
        if node.name == "text:span":
            return pair
        return replace(pair, reopening=None if node.name in SINGLES else pair.reopening, required=True)

    def atom(self, node: Node, pairs: Pairs) -> Atom:
        is_half = node.name.endswith(("-start", "-end")) or node.name == "office:annotation"
        return Atom(Copy(node.start, node.end), self.echo(node), pairs, ordered=is_half)

    def echo(self, node: Node) -> str:
        """A field is repeated as its text, so that no caption is counted twice."""
        if node.name in STYLES:
            return "".join(map(self.echo, node.children))
        if node.name.startswith(NOT_INLINE):
            return ""
        is_live = node.name in ("text:page-number", "text:page-count")
        return self.text[node.start : node.end] if is_live else escape_text(node.text)

    def escape(self, text: str, parent: Node) -> str:
        escaped = escape_text(text)
        return escaped if parent.name in LABELS else WHITE_SPACE.sub(_white_space, escaped)

    def follower(self, run: Sequence[Node], end: int, language: str) -> Follower:
        paragraph = run[0].parent or run[0]
        if paragraph.name not in PARAGRAPHS:
            return Follower(end, BESIDE)
        # A second heading would take a number and a line in the contents, and a second break a page.
        if (
            paragraph.name == "text:h"
            or self.attributes(paragraph).get("text:style-name") in self._page_breaks
        ):
            return Follower(paragraph.inner_end, "<text:line-break/>")
        opening = TEXT_ID.sub("", IDENTITY.sub("", self.text[paragraph.start : paragraph.inner_start]))
        return Follower(paragraph.end, opening, "</text:p>")


def _white_space(found: re.Match[str]) -> str:
    return {"\t": "<text:tab/>", "\n": "<text:line-break/>"}.get(
        found[0], f'<text:s text:c="{len(found[0])}"/>'
    )
