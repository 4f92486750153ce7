"""A page's `lang` and `dir`."""

import re
from collections import Counter
from collections.abc import Iterator

from formats.html.elements import CODE
from formats.ooxml.target import find_target
from formats.tagged.attributes import attribute_values, set_attribute
from formats.tagged.tokens import Node
from formats.text.splice import Edit

NAMES = ("lang", "xml:lang")
MAY_HAVE_LANGUAGE = re.compile(r"(?i)\b(?:lang|dir)\s*=")
# A word processor marks text with the language of the keyboard, whatever was typed.
WORD_PROCESSOR = re.compile(
    r"(?i)schemas-microsoft-com:office|<meta[^<>]{0,80}(?:Microsoft |Libre|OpenOffice)"
)


def direction_of(language: str) -> str:
    return "rtl" if find_target(language).right_to_left else "ltr"


def language_attributes(language: str) -> str:
    return f' lang="{language}" dir="{direction_of(language)}"'


def primary(tag: str) -> str:
    return re.split("[-_]", tag.strip().lower())[0]


class Languages:
    """A page's own language is the one that marks the most text. Quotations in others are `foreign`."""

    def __init__(self, text: str, root: Node) -> None:
        self._text = text
        self._marked = {
            node: attribute_values(text, node)
            for node in root.walk()
            if node.name == "html"
            or (node is not root and MAY_HAVE_LANGUAGE.search(text, node.start, node.inner_start))
        }
        self._amounts = Counter[str]()
        self._count(root, "")
        main = max(self._amounts, key=self._amounts.__getitem__, default="")
        is_trusted = bool(main) and not WORD_PROCESSOR.search(text)
        around_main = {
            outer for node in self._marked if self._language(node) == main for outer in node.ancestors()
        }
        self.foreign = {
            node
            for node in self._marked
            if is_trusted and self._language(node) not in ("", main) and node not in around_main
        }

    def _language(self, node: Node) -> str:
        values = self._marked.get(node, {})
        return primary(values.get("lang") or values.get("xml:lang") or "")

    def _count(self, node: Node, language: str) -> None:
        for child in node.children:
            if child.value:
                self._amounts[language] += len(child.value.strip())
            elif child.name not in CODE:
                self._count(child, (child in self._marked and self._language(child)) or language)

    def edits(self, language: str) -> Iterator[Edit]:
        direction = direction_of(language)
        outermost = [values for node, values in self._marked.items() if node.name in ("html", "body")]
        was_right_to_left = any(values.get("dir", "").lower() == "rtl" for values in outermost)
        turns = direction == "rtl" and not was_right_to_left
        for node, values in self._marked.items():
            if node.kept and node.name != "html":
                continue
            names = [name for name in NAMES if name in values]
            for name in names or NAMES[: node.name == "html"]:
                yield set_attribute(self._text, node, name, language)
            old = values.get("dir", "").lower()
            if (turns and (old == "ltr" or node.name == "html")) or (old == "rtl" and direction == "ltr"):
                yield set_attribute(self._text, node, "dir", direction)
