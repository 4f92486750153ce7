"""The outlines of HTML, and of EPUB and Markdown by way of it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.front_matter import front_matter_plugin

from formats import epub
from formats.base import Source
from formats.epub.metadata import Metadata
from formats.export.text.outline import BULLET, Block, Code, Hidden, Paragraph, Phrase, Table, in_one_cell
from formats.html import elements
from formats.html.dialect import tokenize_html
from formats.tagged.attributes import ATTRIBUTE, attribute_values
from formats.tagged.tokens import Kind, Node
from formats.tagged.tree import build_tree
from formats.text.archive import open_archive
from formats.text.lines import WRAP_IN_UNSPACED

UNSEEN = ("script", "style", "title", "template", "noscript", "select", "datalist", "rt", "rp", "annotation")
BOLD, ITALIC, CODE = ("b", "strong"), ("i", "em", "cite", "dfn"), ("code", "kbd", "samp", "tt")
STRUCK, RAISES = ("s", "strike", "del"), {"sup": 1, "sub": -1}
INVISIBLE = re.compile(r"(?i)(?:^|[;\s\"'])(?:display\s*:\s*none|visibility\s*:\s*hidden)")
SPACES = re.compile(r"[ \t\n\r\f]+")
WIDEST_SPAN = 100


def read_page(text: str) -> list[Block]:
    root = build_tree(tokenize_html(text, 0, len(text)), len(text), elements.BLOCKS, elements.IMPLIED_ENDS)
    return _Reader(text).read(root, Phrase(""))


def read_markdown(text: str) -> list[Block]:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    return read_page(parser.use(front_matter_plugin).use(footnote_plugin).render(text))


def read_book(source: Source) -> Iterator[Block]:
    with open_archive(source) as archive:
        for part, reader in epub.FORMAT.find_parts(archive).items():
            if reader is not Metadata:
                yield from read_page(archive.file(part).text)


@dataclass
class _List:
    is_ordered: bool
    number: int = 1


class _Reader:
    def __init__(self, text: str) -> None:
        self._text = text
        self._blocks: list[Block] = []
        self._open = Paragraph([])
        self._lists: list[_List] = []

    def read(self, node: Node, style: Phrase) -> list[Block]:
        for child in node.children:
            self._visit(child, style)
        self._close()
        return self._blocks

    def _close(self) -> None:
        """An item's marker waits for its first words."""
        if self._open.text.strip():
            self._blocks.append(self._open)
            self._open = replace(self._open, phrases=[], marker="")
        self._open.phrases.clear()

    def _visit(self, node: Node, style: Phrase) -> None:
        name = node.name
        if node.kind is Kind.TEXT:
            words = SPACES.sub(" ", WRAP_IN_UNSPACED.sub("", node.value))
            if self._open.phrases and self._open.phrases[-1].text.endswith(" "):
                words = words.lstrip(" ")
            self._open.phrases += [style._replace(text=words)] if words else []
        elif self._is_hidden(node):
            self._blocks.append(Hidden("text"))
        elif name == "br":
            self._open.phrases.append(Phrase("\n"))
        elif name == "pre":
            self._close()
            self._blocks.append(Code(_preformatted(node)))
        elif name == "table" and _holds_data(node):
            self._close()
            self._read_table(node, style)
        elif name in elements.BLOCKS and name not in UNSEEN:
            self._visit_block(node, style)
        elif name not in UNSEEN:
            link = attribute_values(self._text, node).get("href", "").strip() if name == "a" else style.link
            inner = Phrase(
                "",
                style.bold or name in BOLD,
                style.italic or name in ITALIC,
                style.code or name in CODE,
                link,
                struck=style.struck or name in STRUCK,
                raised=RAISES.get(name, style.raised),
            )
            for child in node.children:
                self._visit(child, inner)

    def _is_hidden(self, node: Node) -> bool:
        """A script shows a body that is hidden, and a search shows what is hidden until found."""
        attributes = ATTRIBUTE.finditer(self._text, node.start + 1 + len(node.name), node.inner_start)
        return node.name not in ("html", "body", *UNSEEN) and any(
            (name.lower() == "hidden" and "until-found" not in value)
            or (name.lower() == "style" and INVISIBLE.search(value))
            for name, value in (found.groups("") for found in attributes)
        )

    def _visit_block(self, node: Node, style: Phrase) -> None:
        self._close()
        name, around = node.name, replace(self._open, phrases=[])
        is_list = name in ("ol", "ul", "menu", "dir")
        if is_list:
            self._lists.append(_List(name == "ol", self._number(node, "start", 1)))
        elif name == "li":
            listing = self._lists[-1] if self._lists else _List(is_ordered=False)
            number = self._number(node, "value", listing.number)
            listing.number = number + 1
            self._open.depth = max(1, len(self._lists))
            self._open.marker = f"{number}." if listing.is_ordered else BULLET
        elif name in elements.HEADINGS:
            self._open.heading = int(name[1])
        elif name == "blockquote":
            self._open.is_quoted = True
        for child in node.children:
            self._visit(child, style)
        self._close()
        if is_list:
            self._lists.pop()
        self._open = replace(around, marker="" if name == "li" else self._open.marker)

    def _read_table(self, table: Node, style: Phrase) -> None:
        for caption in table.children:
            if caption.name == "caption":
                self._visit_block(caption, style)
        rows: list[list[list[Phrase]]] = []
        covered_until: dict[int, int] = {}  # by column, the first row that no merged cell covers
        for index, row in enumerate(row for row in _rows(table) if not self._is_hidden(row)):
            cells: list[list[Phrase]] = []
            for cell in (one for one in row.children if one.name in ("td", "th")):
                while covered_until.get(len(cells), 0) > index:
                    cells.append([])
                width = max(1, min(self._number(cell, "colspan", 1), WIDEST_SPAN))
                columns = range(len(cells), len(cells) + width)
                covered_until |= dict.fromkeys(columns, index + self._number(cell, "rowspan", 1))
                cells += [in_one_cell(_Reader(self._text).read(cell, style)), *([] for _ in columns[1:])]
            rows.append(cells)
        self._blocks.append(Table(rows))

    def _number(self, node: Node, name: str, default: int) -> int:
        value = attribute_values(self._text, node).get(name, "").strip()
        return int(value) if value.isdecimal() and len(value) < 9 else default


def _rows(table: Node) -> Iterator[Node]:
    for node in table.children:
        yield from [node] if node.name == "tr" else _rows(node)


def _holds_data(table: Node) -> bool:
    """Other tables only lay a page out."""
    has_columns = any(sum(cell.name in ("td", "th") for cell in row.children) > 1 for row in _rows(table))
    inner = (node for child in table.children for node in child.walk())
    return has_columns and not any(node.name == "table" or node.name in elements.HEADINGS for node in inner)


def _preformatted(node: Node) -> str:
    return "\n" if node.name == "br" else node.value or "".join(map(_preformatted, node.children))
