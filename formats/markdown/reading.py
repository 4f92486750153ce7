"""Markdown as the same stream of tags and text that HTML gives, so that each may hold the other."""

import html
import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from markdown_it.common.utils import unescapeAll
from markdown_it.token import Token

from formats.html.dialect import tokenize_html
from formats.markdown import names
from formats.markdown.escaping import escape_inline, escape_title
from formats.markdown.parser import markdown_parser
from formats.tagged.attributes import Attribute, Label
from formats.tagged.tokens import Kind, Node, token
from formats.text.lines import SENTENCE_END, UNSPACED

BLOCK_NAMES = {"paragraph_open": names.PARAGRAPH, "heading_open": names.HEADING}
BLOCK_NAMES |= dict.fromkeys(("th_open", "td_open"), names.CELL)
LINE_BREAK = re.compile(r"(?: *|\\)\n[ \t]*")
QUOTED_TEXT = re.compile(r"(?m)(?P<markers>\n[ \t>]*|^[ \t>]+)|.+")
LINK_TITLE = re.compile(r"""\s("(?:[^"\\]|\\.)*"|'[^']*')\s*\)\Z""")
IMAGE_TEXT = re.compile(r"!\[((?:[^\[\]\\]|\\.)+)\](?:\(|\[[^\]])")
NOT_FOR_READING = re.compile(r"\[[ xX!]|\[TOC|\[\^|\{[:#. ]|!\[")


class Reader:
    def __init__(self, text: str) -> None:
        self.labels: list[Label] = []
        self.front_matter = (0, 0)
        self._text = text.replace("\0", "\ufffd")
        self._line_starts = [0, *(found.end() for found in re.finditer("\n", text)), len(text)]
        self._references: dict[str, Any] = {}
        self._done = 0

    def tokens(self) -> Iterator[Node]:
        blocks = markdown_parser().parse(self._text, self._references)
        for before, block in pairwise([Token("", "", 0), *blocks]):
            if not block.map:
                continue
            start, end = self._line_starts[block.map[0]], self._line_starts[block.map[1]]
            if block.type == "front_matter":
                self.front_matter = (start, end)
            elif block.type == "html_block":
                yield from self._html(block, start, end)
            elif block.type == "inline" and block.content:
                yield from self._block(before, block)

    def _html(self, block: Token, start: int, end: int) -> Iterator[Node]:
        """In a quotation, the `>` that starts each line is no part of it."""
        is_quoted = self._text.count(">", start, end) != block.content.count(">")
        for node in tokenize_html(self._text, start, end):
            if not is_quoted or node.kind is not Kind.TEXT:
                yield node
                continue
            for found in QUOTED_TEXT.finditer(self._text, node.start, node.end):
                yield token(
                    Kind.TEXT, "", *found.span(), " " if found["markers"] else html.unescape(found[0])
                )

    def _block(self, opening: Token, inline: Token) -> Iterator[Node]:
        name = BLOCK_NAMES.get(opening.type, names.TITLE)
        content = inline.content.replace("|", r"\|") if name == names.CELL else inline.content
        places = self._locate(content, (inline.map or [0])[0], is_cell=name == names.CELL)
        if not places:
            return
        start = places.offset(0)
        if opening.type == "admonition_title_open" and self._text[start - 1] != '"':
            return  # The title was made from the admonition's kind.
        self._done = end = places.offset(len(content))
        parser = markdown_parser()
        children = parser.inline.parse(content, parser, self._references, [])
        yield token(Kind.OPENING, name, start, start)
        yield from self._inline(content, children, places)
        yield token(Kind.CLOSING, name, end, end)

    def _locate(self, content: str, first_line: int, is_cell: bool) -> Places | None:
        places, position = Places(), 0
        for number, line in enumerate(content.split("\n"), first_line):
            start, end = self._line_starts[number : number + 2]
            words = line.lstrip(" \t")
            if is_cell:
                found = self._text.find(words, max(start, self._done), end)
            else:
                found = self._text.rfind(words, start, end)
            if found < 0:
                return None
            places.add(position + len(line) - len(words), found)
            position += len(line) + 1
        return places

    def _inline(self, content: str, children: list[Token], places: Places) -> Iterator[Node]:
        end = 0
        for child in children:
            start, end = _span(child, content, end)
            place = places.offset(start), places.offset(end)
            if child.type in ("text", "text_special"):
                yield token(Kind.TEXT, "", *place, child.content)
            elif child.type == "softbreak" and not _is_meant(content, start, end):
                is_unspaced = UNSPACED.match(content[start - 1]) and UNSPACED.match(content, end)
                yield token(Kind.TEXT, "", *place, "" if is_unspaced else " ")
            elif child.type in ("softbreak", "hardbreak"):
                yield token(Kind.ELEMENT, names.BREAK, *place)
            elif child.type == "html_inline":
                yield from (node for node in tokenize_html(self._text, *place) if node.kind is not Kind.TEXT)
            elif child.nesting:
                yield token(
                    Kind.OPENING if child.nesting > 0 else Kind.CLOSING, names.PREFIX + child.tag, *place
                )
            else:
                is_read = child.type != "image" and not NOT_FOR_READING.match(content, start)
                yield token(Kind.ELEMENT, names.KEPT, *place, child.content if is_read else "")
            if child.type in ("image", "link_close"):
                self._note_labels(*place)

    def _note_labels(self, start: int, end: int) -> None:
        if found := IMAGE_TEXT.match(self._text, start, end):
            self.labels.append(Label.of(Attribute(unescapeAll(found[1]), *found.span(1)), escape_inline, ""))
        if found := LINK_TITLE.search(self._text, start, end):
            self.labels.append(Label.of(Attribute(unescapeAll(found[1][1:-1]), *found.span(1)), escape_title))


class Places:
    """Where each line of a paragraph stands in the file, past the markers of lists and quotations."""

    def __init__(self) -> None:
        self._in_content: list[int] = []
        self._in_file: list[int] = []

    def add(self, in_content: int, in_file: int) -> None:
        self._in_content.append(in_content)
        self._in_file.append(in_file)

    def offset(self, position: int) -> int:
        line = max(0, bisect_right(self._in_content, position) - 1)
        return self._in_file[line] + position - self._in_content[line]


def _span(child: Token, content: str, done: int) -> tuple[int, int]:
    """Tokens follow each other with no gaps."""
    if "span" in child.meta:
        return done, child.meta["span"][1]
    if child.type in ("softbreak", "hardbreak"):
        found = LINE_BREAK.search(content, done)
        return done, found.end() if found else done
    typed = "[" if child.type == "link_open" else child.content if child.type == "text" else child.markup
    return done, done + len(typed)


def _is_meant(content: str, start: int, end: int) -> bool:
    """A line that ends with its sentence, or a new one that starts with a label, was not just wrapped."""
    return bool(SENTENCE_END.search(content, max(0, start - 8), start)) or (
        content.startswith(("**", "[!["), end) and content[end + 2 : end + 3].isupper()
    )
