"""Reading and changing a tag's attributes in place."""

import html
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from engine.text.segment import Segment
from formats.ooxml.markup import storable
from formats.tagged.tokens import COMMENT, Node
from formats.text.document import BESIDE
from formats.text.inline import Inline
from formats.text.placeholders import PLACEHOLDER, split_placeholders
from formats.text.splice import Edit, insertion

ATTRIBUTE = re.compile(r"""([^\s"'<>/=]++)(?:\s*+=\s*+("[^"]*+"|'[^']*+'|[^\s>]*+))?""")
XML_ENCODING = re.compile(r"""\s*<\?xml[^>]*?encoding\s*=\s*["'](?!(?i:utf-8)["'])([^"']*)""")


class Attribute(NamedTuple):
    value: str
    start: int  # of the value, with its quotation marks
    end: int


def read_attributes(text: str, node: Node) -> dict[str, Attribute]:
    """By their names in small letters. One with no value is left out."""
    start = node.start + 1 + len(node.name)
    if node.inner_start - start < 3 or not text.startswith("<", node.start) or node.name in ("", COMMENT):
        return {}
    attributes: dict[str, Attribute] = {}
    for found in ATTRIBUTE.finditer(text, start, node.inner_start):
        if raw := found[2]:
            value = html.unescape(raw[1:-1] if raw[0] in "\"'" else raw)
            attributes.setdefault(found[1].lower(), Attribute(value, *found.span(2)))
    return attributes


def attribute_values(text: str, node: Node) -> dict[str, str]:
    return {name: attribute.value for name, attribute in read_attributes(text, node).items()}


def set_attribute(text: str, node: Node, name: str, value: str) -> Edit:
    if old := read_attributes(text, node).get(name.lower()):
        return Edit(old.start, old.end, [f'"{escape_value(value)}"'])
    tag = text[node.start : node.inner_start].removesuffix(">").removesuffix("/").rstrip()
    return insertion(node.start + len(tag), f' {name}="{escape_value(value)}"')


def escape_text(text: str) -> str:
    return html.escape(storable(text), quote=False)


def escape_value(text: str) -> str:
    return escape_text(text).replace('"', "&quot;")


def declare_utf8(text: str) -> list[Edit]:
    found = XML_ENCODING.match(text)
    return [Edit(*found.span(1), ["UTF-8"])] if found else []


@dataclass(frozen=True)
class Label:
    """A value that people read, such as an attribute's. It has no markup, and is written between quotes."""

    attribute: Attribute
    inline: Inline
    escape: Callable[[str], str]
    quote: str

    @classmethod
    def of(cls, attribute: Attribute, escape: Callable[[str], str] = escape_value, quote: str = '"') -> Label:
        leaves = split_placeholders(" ".join(attribute.value.split()), PLACEHOLDER, escape)
        return cls(attribute, Inline(leaves), escape, quote)

    @property
    def start(self) -> int:
        return self.attribute.start

    @property
    def segment(self) -> Segment:
        return self.inline.segment

    def replace(self, translation: Segment) -> list[Edit]:
        return self._write("", translation)

    def follow(self, translation: Segment, language: str) -> list[Edit]:
        return self._write(self.escape(self.attribute.value + BESIDE), translation)

    def _write(self, lead: str, translation: Segment) -> list[Edit]:
        pieces = [self.quote, lead, *self.inline.write(translation, self.escape), self.quote]
        return [Edit(self.attribute.start, self.attribute.end, pieces)]
