"""A Markdown file as a document."""

import json
import re
from collections.abc import Iterator, Mapping
from urllib.parse import unquote

from engine.text.segment import Segment
from formats.html import elements
from formats.markdown import names
from formats.markdown.dialect import MarkdownDialect, markdown_block
from formats.markdown.reading import Reader
from formats.tagged.attributes import Attribute, Label, escape_value
from formats.tagged.paragraphs import Paragraph, find_paragraphs
from formats.tagged.tree import build_tree
from formats.text.document import Document
from formats.text.splice import Edit, insertion

SHOWN_FIELD = re.compile(
    r"""(?m)^(?:title|subtitle|description|summary|excerpt|sidebar_label)(?::[ \t]+| *= *(?=["']))"""
    r"""("[^"\\\n]*"|'(?:[^'\n]|'')*'|[>|][-+]?(?:\n[ \t].*+)++(?!\n+[ \t])"""
    r"""|[^\s"'>|&*!\[{#](?:(?! #).)*?(?=[ \t]*$| #))(?!\n[ \t])"""
)
FRAGMENT = re.compile(r"""(?:\]\(|\]:\s*|href=["'])#([^\s"')]+)""")


class Markdown(Document):
    def __init__(self, text: str) -> None:
        reader, dialect = Reader(text), MarkdownDialect(text)
        root = build_tree(reader.tokens(), len(text), elements.BLOCKS | names.BLOCKS, elements.IMPLIED_ENDS)
        slots: list[Paragraph | Label] = [
            *find_paragraphs(root, dialect),
            *dialect.labels(root),
            *reader.labels,
        ]
        slots += _front_matter_labels(text, *reader.front_matter)
        super().__init__(text, sorted(slots, key=lambda slot: slot.start))

    def edits(self, translations: Mapping[int, Segment], language: str, bilingual: bool) -> list[Edit]:
        edits = super().edits(translations, language, bilingual)
        return edits if bilingual else [*self._keep_anchors(translations), *edits]

    def _keep_anchors(self, translations: Mapping[int, Segment]) -> Iterator[Edit]:
        """A heading's anchor is made from its words, so one that the file links to is written out."""
        linked = {unquote(fragment).lower() for fragment in FRAGMENT.findall(self.text)}
        for index, translation in translations.items() if linked else ():
            slot = self.slots[index]
            block = markdown_block(slot.parent) if isinstance(slot, Paragraph) else None
            if block and block.name == names.HEADING and translation != slot.segment:
                anchor = re.sub(r"[^\w\- ]", "", block.text.strip().lower()).replace(" ", "-")
                if anchor in linked and f"#{anchor}" not in self.text[block.start : block.end]:
                    linked.remove(anchor)
                    yield insertion(block.start, f'<a id="{escape_value(anchor)}"></a>')


def _front_matter_labels(text: str, start: int, end: int) -> Iterator[Label]:
    for field in SHOWN_FIELD.finditer(text, start, end):
        value = field[1]
        if value[0] in "\"'":
            value = value[1:-1].replace("''", "'")
        elif value[0] in ">|":
            value = " ".join(value.split()[1:])
        yield Label.of(
            Attribute(value, *field.span(1)), lambda text: json.dumps(text, ensure_ascii=False)[1:-1]
        )
