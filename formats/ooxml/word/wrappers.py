"""The things that stand round Word's runs, and how each is written again."""

from copy import deepcopy
from dataclasses import dataclass

from lxml import etree

from formats.ooxml.content import Piece
from formats.ooxml.markup import Element, append, child, discard, name_of

PROPERTIES = ("pPr", "rPr", "sdtPr", "sdtEndPr", "smartTagPr", "customXmlPr", "fldData")


@dataclass(eq=False)
class ElementWrapper:
    element: Element
    single: bool

    def open(self, parent: Element) -> Element:
        shell = etree.SubElement(parent, self.element.tag, dict(self.element.items()))
        for properties in [other for other in self.element if name_of(other) in PROPERTIES]:
            shell.append(properties if self.single else deepcopy(properties))
        if name_of(shell) != "sdt":
            return shell
        unbind(shell)
        return append(shell, "sdtContent")

    def close(self, parent: Element) -> None:
        """The element closes itself."""


@dataclass(eq=False)
class FieldWrapper:
    """A field whose result is prose: its code goes before the translated words, and its end after them."""

    code: list[Piece]
    end: Piece
    single: bool = True

    def open(self, parent: Element) -> Element:
        for piece in self.code:
            write_piece(parent, piece)
        return parent

    def close(self, parent: Element) -> None:
        write_piece(parent, self.end)


def write_piece(parent: Element, piece: Piece) -> None:
    if piece.run is not None:
        parent = etree.SubElement(parent, piece.run.tag)
        if (properties := child(piece.run, "rPr")) is not None:
            parent.append(deepcopy(properties))
    parent.append(piece.element)


def unbind(control: Element) -> None:
    """Word refills a bound control from its data on opening, which would bring the source text back."""
    discard(child(control, "sdtPr"), "dataBinding")
