"""A document as its author would have typed it. Boxes are in points, in the page's view."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from formats.pdf.content.traits import Family
from formats.pdf.geometry import Box
from formats.pdf.layout.model import Align

Role = Literal["body", "heading", "item", "caption", "footnote", "code"]
BLACK, WHITE = "000000", "FFFFFF"


class Image(NamedTuple):
    data: bytes
    kind: Literal["png", "jpeg"]
    width: float
    height: float
    depth: float = 0  # how far it hangs below the baseline, in a line of text


class Font(NamedTuple):
    family: Family
    size: float
    bold: bool = False
    italic: bool = False
    colour: str = BLACK
    underlined: bool = False
    struck: bool = False
    shade: str = ""
    raised: int = 0  # 1 for a superscript and -1 for a subscript; `size` is that of the text around it


class Run(NamedTuple):
    text: str
    font: Font
    link: str | int | None = None  # an address, or the index of a page
    image: Image | None = None  # a formula that cannot be typed; `text` is what is known of it
    note: Text | None = None  # the footnote whose mark this is
    is_page_number: bool = False


@dataclass(eq=False)
class Text:
    """A paragraph, or the part of one that lies in one column."""

    box: Box  # with its marker
    font: Font  # of most of it
    runs: list[Run] = field(default_factory=list)  # translated, if it was. A tab leads to a page number.
    original: list[Run] | None = None  # only if it was translated
    role: Role = "body"
    level: int = 0  # of a heading or an item, from 1
    marker: str = ""  # the bullet or number before it, which is not in `runs`
    marker_indent: float = 0  # where later lines start further out than the marker
    align: Align = "left"
    lines: list[Box] = field(default_factory=list)  # in the frame of `angle`, without the marker
    pitch: float = 0  # from one baseline to the next
    angle: float = 0  # clockwise
    vertical: bool = False
    right_to_left: bool = False  # in the source
    rank: int = 0  # in the order that the page is read
    leader: bool = False  # Dots follow it.
    rest: list[Text] = field(default_factory=list)  # the later parts; their runs follow with nothing between
    continues: bool = False  # It is in the `rest` of another.

    @property
    def text(self) -> str:
        return "".join(run.text for run in self.runs)


@dataclass(eq=False)
class Figure:
    """A picture, a drawing or a displayed formula."""

    box: Box
    image: Image | None  # without its labels; None if pictures were not asked for
    labels: list[Text] = field(default_factory=list)  # for a formula, its number, outside `box`
    formula: str = ""  # its characters, if it is one
    behind: bool = False  # Text runs over it.


class Stroke(NamedTuple):
    width: float
    colour: str


@dataclass(eq=False)
class Rule:
    """A level line that is in no table."""

    box: Box
    stroke: Stroke


@dataclass(eq=False)
class Cell:
    box: Box
    row: int
    column: int
    rows: int = 1
    columns: int = 1
    content: list[Node] = field(default_factory=list)
    fill: str = ""
    borders: dict[str, Stroke] = field(default_factory=dict)  # by side: top, left, bottom, right

    @property
    def texts(self) -> list[Text]:
        return list(texts_in(self.content))


@dataclass(eq=False)
class Table:
    """With one cell, it is a panel: a frame or a tint round some paragraphs."""

    xs: list[float]  # the edges of its columns
    ys: list[float]
    cells: list[Cell]  # row by row; they cover the grid, and a merged one is listed once
    header_rows: int = 0

    @property
    def box(self) -> Box:
        return Box(self.xs[0], self.ys[0], self.xs[-1], self.ys[-1])


@dataclass(eq=False)
class Columns:
    """Things side by side, from the left."""

    box: Box
    columns: list[list[Node]]
    right_to_left: bool = False  # the order in which they are read


Block = Text | Figure | Rule | Table
Node = Block | Columns


@dataclass(eq=False)
class Sheet:
    """One page."""

    index: int
    width: float
    height: float
    body: list[Node] = field(default_factory=list)  # from the top down
    floating: list[Block] = field(
        default_factory=list
    )  # what overlaps the body, or has text wrapped round it
    header: list[Block] = field(default_factory=list)
    footer: list[Block] = field(default_factory=list)
    footnotes: list[Text] = field(default_factory=list)  # those that a `Run.note` points to
    backdrop: Image | None = None  # the whole page's artwork, less its figures, rules and tables
    designed: bool = False  # like a slide or a brochure, where things must stay in their places
    number: int | None = None  # as printed

    @property
    def blocks(self) -> list[Block]:
        """In reading order, without the header and the footer."""
        ordered = list(blocks_in(self.body))
        latest: dict[float, Block] = {}  # Turned texts come in the order that they are read.
        for block in self.floating:
            angle = block.angle if isinstance(block, Text) else 0
            above = (at + 1 for at, other in enumerate(ordered) if _leads_to(other.box, block.box))
            ordered.insert(
                ordered.index(latest[angle]) + 1 if angle in latest else max(above, default=0), block
            )
            if angle:
                latest[angle] = block
        return ordered + list(self.footnotes)


class Structure(NamedTuple):
    sheets: list[Sheet]
    notes: list[str]  # for the user


def blocks_in(nodes: Iterable[Node]) -> Iterator[Block]:
    for node in nodes:
        if isinstance(node, Columns):
            for column in reversed(node.columns) if node.right_to_left else node.columns:
                yield from blocks_in(column)
        else:
            yield node


def texts_in(nodes: Iterable[Node]) -> Iterator[Text]:
    """With those in cells and figures."""
    for block in blocks_in(nodes):
        if isinstance(block, Text):
            yield block
        elif isinstance(block, Figure):
            yield from block.labels
        elif isinstance(block, Table):
            for cell in block.cells:
                yield from texts_in(cell.content)


def _leads_to(box: Box, later: Box) -> bool:
    return box.y0 <= later.y0 and box.shared_width(later) > 0
