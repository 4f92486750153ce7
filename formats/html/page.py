"""A whole page or a fragment, as a document."""

import re
from collections.abc import Iterator, Mapping

from engine.text.segment import Segment
from formats.html import elements
from formats.html.dialect import HtmlDialect, tokenize_html
from formats.html.language import Languages
from formats.tagged.attributes import Label, declare_utf8, set_attribute
from formats.tagged.paragraphs import Paragraph, find_paragraphs
from formats.tagged.tokens import Node, tokenize
from formats.tagged.tree import build_tree
from formats.text.document import Document
from formats.text.splice import Edit, insertion

CHARSET = re.compile(r"""(?i)charset\s*=\s*["']?([\w:.-]+)""")
DOCTYPE = re.compile(r"(?i)\s*<!doctype[^>]*>")
FOREIGN_NOTE = "Text that is marked as being in another language is kept as it is."


class Page(Document):
    def __init__(self, text: str, is_xml: bool = False) -> None:
        self._is_xml = is_xml or text.lstrip().startswith("<?xml")
        tokens = tokenize(text, 0, len(text), elements.VOID) if is_xml else tokenize_html(text, 0, len(text))
        self._root = build_tree(tokens, len(text), elements.BLOCKS, None if is_xml else elements.IMPLIED_ENDS)
        self._languages = Languages(text, self._root)
        self._dialect = HtmlDialect(
            text, self._languages.foreign, self._is_xml or "/1999/xhtml" in text[:1000]
        )
        slots: list[Paragraph | Label] = [
            *find_paragraphs(self._root, self._dialect),
            *self._dialect.labels(self._root),
        ]
        super().__init__(text, sorted(slots, key=lambda slot: slot.start))
        if any(node.has_text for node in self._languages.foreign):
            self.notes.append(FOREIGN_NOTE)

    def edits(self, translations: Mapping[int, Segment], language: str, bilingual: bool) -> list[Edit]:
        edits = super().edits(translations, language, bilingual)
        if edits:
            edits += self._keep_option_values()
            edits += () if bilingual else self._languages.edits(language)
        return [*declare_utf8(self.text), *self._declare_charset(bool(edits)), *edits]

    def _named(self, name: str) -> Iterator[Node]:
        return (node for node in self._root.walk() if node.name == name)

    def _keep_option_values(self) -> Iterator[Edit]:
        """An option with no value submits its text, which the server knows only in the source language."""
        for node in self._named("option"):
            opening = self.text[node.start : node.inner_start]
            if not node.kept and "value" not in opening.lower() and any(map(str.isalpha, node.text)):
                yield set_attribute(self.text, node, "value", " ".join(node.text.split()))

    def _declare_charset(self, is_changed: bool) -> list[Edit]:
        found = (CHARSET.search(self.text, node.start, node.end) for node in self._named("meta"))
        if declared := list(filter(None, found)):
            return [Edit(*old.span(1), ["utf-8"]) for old in declared if old[1].lower() != "utf-8"]
        if self._is_xml or (self.text.isascii() and not is_changed):
            return []
        if holder := next(self._named("head"), None) or next(self._named("html"), None):
            return [insertion(holder.inner_start, '<meta charset="utf-8"/>')]
        doctype = DOCTYPE.match(self.text)
        return [insertion(doctype.end(), '<meta charset="utf-8"/>')] if doctype else []
