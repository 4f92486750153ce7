"""A book's package file, and the table of contents of EPUB 2."""

from collections.abc import Iterable, Iterator, Mapping

from engine.text.segment import Segment
from formats.html.language import direction_of, primary
from formats.tagged.attributes import Label, declare_utf8, escape_text, read_attributes, set_attribute
from formats.tagged.dialect import SPACES, Dialect
from formats.tagged.paragraphs import find_paragraphs
from formats.tagged.tokens import Node
from formats.tagged.xml import parse_xml
from formats.text.document import Document
from formats.text.inline import Leaf, Pairs
from formats.text.placeholders import EMBEDDED, split_placeholders
from formats.text.splice import Edit, insertion

SHOWN = ("title", "description", "subject", "text")


class MetadataDialect(Dialect):
    def keeps(self, node: Node, inherited: bool) -> bool:
        if node.local_name == "meta":
            return not self.attributes(node).get("property", "").lower().endswith(("description", "summary"))
        return node.local_name not in SHOWN or (node.parent or node).local_name == "docAuthor"

    def read_text(self, node: Node, pairs: Pairs) -> Iterable[Leaf]:
        """A description is often escaped HTML."""
        return split_placeholders(SPACES.sub(" ", node.value), EMBEDDED, escape_text, pairs)


class Metadata(Document):
    def __init__(self, text: str) -> None:
        self._root = parse_xml(text)
        guide = (read_attributes(text, node) for node in self._root.walk() if node.local_name == "reference")
        labels = [Label.of(attributes["title"]) for attributes in guide if "title" in attributes]
        super().__init__(text, [*find_paragraphs(self._root, MetadataDialect(text)), *labels])

    def edits(self, translations: Mapping[int, Segment], language: str, bilingual: bool) -> list[Edit]:
        marks = self._add_language(language) if bilingual else self._change_language(language)
        return [*declare_utf8(self.text), *super().edits(translations, language, bilingual), *marks]

    def _languages(self) -> list[Node]:
        return [node for node in self._root.walk() if node.local_name == "language" and node.children]

    def _add_language(self, language: str) -> Iterator[Edit]:
        listed = self._languages()
        if listed and all(primary(node.text) != primary(language) for node in listed):
            yield insertion(listed[-1].end, f"<{listed[-1].name}>{language}</{listed[-1].name}>")

    def _change_language(self, language: str) -> Iterator[Edit]:
        for node in self._languages()[:1]:
            yield Edit(node.inner_start, node.inner_end, [language])
        direction = direction_of(language)
        version = ""
        for node in self._root.walk():
            attributes = read_attributes(self.text, node)
            if node.local_name == "package" and "version" in attributes:
                version = attributes["version"].value
            if not node.kept or node.local_name in ("package", "ncx"):
                changes = {"xml:lang": language, "dir": direction}
                yield from (
                    set_attribute(self.text, node, *new) for new in changes.items() if new[0] in attributes
                )
            # Pages turn as the text runs, but vertical Japanese and Chinese turn from the right too.
            turns = "page-progression-direction" in attributes and primary(language) not in ("ja", "zh")
            if node.local_name == "spine" and (turns or (direction == "rtl" and version.startswith("3"))):
                yield set_attribute(self.text, node, "page-progression-direction", direction)
