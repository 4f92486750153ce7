"""Cutting HTML or XML into tags and text. Parsing libraries repair what they read, and lose its offsets."""

import html
import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from formats.errors import DocumentRefused

# Each alternative also ends at the end of the text, so that no stretch is scanned twice.
MARKUP = re.compile(
    r"""(?sx)
    <(?P<slash>/)?(?P<name>[^\W\d][^\s/<>]*+)(?:[^>=]++|=\s*+(?:"[^"]*+"|'[^']*+')?+)*+(?:>|\Z)
    | <!\[CDATA\[(?P<literal>.*?)(?:\]\]>|\Z)
    | <!--.*?(?:-->|\Z) | <\?(?:php|=).*?(?:\?>|\Z) | <%.*?(?:%>|\Z) | <[!?][^>]*+(?:>|\Z)
    """
)
COMMENT = "#comment"  # also a declaration, or a server's code


class Kind(Enum):
    TEXT = auto()
    OPENING = auto()  # In a tree, these two are tags that found no partner.
    CLOSING = auto()
    ELEMENT = auto()


class Role(Enum):
    TEXT = auto()
    STYLE = auto()  # part of a sentence, like bold or a link
    BREAK = auto()
    ATOM = auto()  # stands in a sentence, whole; it may hold paragraphs of its own
    BLOCK = auto()  # ends a paragraph


@dataclass(eq=False, slots=True)
class Node:
    kind: Kind
    name: str
    start: int
    inner_start: int
    inner_end: int
    end: int
    value: str = ""  # a text's characters
    children: Sequence[Node] = ()
    parent: Node | None = None
    height: int = 0
    role: Role = Role.TEXT
    kept: bool = False  # whether its own text stays as it is
    has_text: bool = False

    def walk(self) -> Iterator[Node]:
        """Itself and the elements in it, in the order of the text."""
        waiting = [self]
        while waiting:
            yield (node := waiting.pop())
            waiting += [child for child in reversed(node.children) if child.kind is not Kind.TEXT]

    def ancestors(self) -> Iterator[Node]:
        node = self
        while node.parent:
            yield (node := node.parent)

    @property
    def text(self) -> str:
        return self.value or "".join([child.text for child in self.children])

    @property
    def local_name(self) -> str:
        return self.name.rpartition(":")[2]


def token(kind: Kind, name: str, start: int, end: int, value: str = "") -> Node:
    return Node(kind, name, start, end, end, end, value)


def tokenize(
    text: str,
    start: int,
    end: int,
    void: Container[str] = (),
    raw: Container[str] = (),
    is_html: bool = False,
) -> Iterator[Node]:
    """A void element has no end tag, and a raw one has no tags inside."""
    while found := MARKUP.search(text, start, end):
        if found.start() > start:
            yield _text(text, start, found.start())
        start = found.end()
        if found["literal"] is not None and not is_html:
            yield token(Kind.TEXT, "", *found.span(), found["literal"])
        elif not found["name"]:
            _refuse_entities(found[0])
            yield token(Kind.ELEMENT, COMMENT, *found.span())
        elif (name := found["name"].lower() if is_html else found["name"]) in void or _is_empty(found[0]):
            yield token(Kind.ELEMENT, name, *found.span())
        elif found["slash"]:
            yield token(Kind.CLOSING, name, *found.span())
        else:
            yield token(Kind.OPENING, name, *found.span())
            if name in raw:
                closing = re.compile(rf"(?i)</{name}[\s>]").search(text, start, end)
                start = closing.start() if closing else end
                yield _text(text, found.end(), start)
    if start < end:
        yield _text(text, start, end)


def _is_empty(tag: str) -> bool:
    """In `<a href=/shop/>`, as minifiers write it, the slash ends the address and not the element."""
    return tag.endswith("/>") and (tag[-3] in "\"'}" or "=" not in tag.rsplit(maxsplit=1)[-1])


def _text(text: str, start: int, end: int) -> Node:
    return token(Kind.TEXT, "", start, end, html.unescape(text[start:end]))


def _refuse_entities(declaration: str) -> None:
    if "<!ENTITY" in declaration and declaration.startswith(("<!DOCTYPE", "<!ENTITY")):
        raise DocumentRefused(
            "The file declares XML entities, which can be unsafe. Save it again with the entities expanded."
        )
