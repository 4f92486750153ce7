"""Reading XML, as a tree or as a document whose vocabulary is unknown."""

from collections.abc import Container

from lxml import etree

from formats.errors import DocumentRefused
from formats.tagged.dialect import Dialect
from formats.tagged.paragraphs import find_paragraphs
from formats.tagged.tokens import Node, tokenize
from formats.tagged.tree import build_tree
from formats.text.document import Document


def parse_xml(text: str) -> Node:
    return build_tree(tokenize(text, 0, len(text)), len(text))


def parse_well_formed(text: str) -> Node:
    root = parse_xml(text)  # first, for it refuses entities
    parser = etree.XMLParser(encoding="utf-8", resolve_entities=False, huge_tree=True)
    try:
        etree.fromstring(text.lstrip().encode(), parser)
    except etree.XMLSyntaxError as fault:
        raise DocumentRefused(
            f"The file is not valid XML: {fault.msg}. Export it again from the program that made it."
        ) from fault
    return root


def read_xml(text: str, kept_names: Container[str] = ()) -> Document:
    """Any XML, or a fragment. An element that stands among words is inline; any other is a paragraph."""
    return Document(text, find_paragraphs(parse_xml(text), Dialect(text, kept_names)))
