"""The glyphs and small shapes on a page, each knowing the operator that painted it."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pikepdf

from formats.pdf.content.fonts import Character, Font
from formats.pdf.geometry import Box, Matrix, multiply, view_to_frame

ASCENT, DESCENT = 0.76, 0.22  # of the size: what a line of text is taken to cover


@dataclass(frozen=True, slots=True)
class Colour:
    """A colour as the source gave it, so that print colours stay print colours."""

    values: tuple[float, ...] = (0.0,)
    space_name: str = "/DeviceGray"
    pattern_name: str = ""
    space: pikepdf.Object | None = field(default=None, compare=False)
    pattern: pikepdf.Object | None = field(default=None, compare=False)


@dataclass(frozen=True, slots=True)
class Paint:
    fill: Colour = Colour()
    stroke: Colour = Colour()
    opacity: float = 1.0
    mode: int = 0  # the text rendering mode
    line_width: float = 1.0  # in the view


@dataclass(eq=False)
class Canvas:
    """A page's content, or one showing of a form XObject."""

    owner: pikepdf.Object
    resources: Any
    instructions: list[Any]
    strings: dict[int, list[Glyph | float]] = field(default_factory=dict)  # by instruction, as below
    forms: dict[int, Canvas] = field(default_factory=dict)
    replaced_text: dict[int, list[Glyph]] = field(default_factory=dict)  # under an /ActualText
    shapes: dict[int, Shape] = field(default_factory=dict)
    pictures: dict[int, Picture] = field(default_factory=dict)
    outlines: int = 0  # filled paths with as many curves and corners as a letter has

    @classmethod
    def of(cls, owner: pikepdf.Object, borrowed: Any) -> Canvas:
        """It uses the `borrowed` resources if it has none."""
        return cls(owner, owner.get("/Resources", borrowed), pikepdf.parse_content_stream(owner))

    def resource(self, kind: str, name: pikepdf.Name) -> Any:
        return self.resources.get(kind, {}).get(name)


@dataclass(eq=False, slots=True)
class Glyph:
    text: str
    angle: float
    x0: float  # in the frame of its angle
    x1: float
    baseline: float
    size: float
    font: Font
    character: Character
    paint: Paint
    matrix: Matrix  # from text space at size 1 to the view
    skip: float  # the TJ number that moves as far as this glyph does
    order: int
    underlined: bool = False
    struck: bool = False
    shading: tuple[Shape, ...] = ()  # the patch of colour behind its word, and any frame round that
    vertical: bool = False  # It stands upright in a column.
    annotations: tuple[int, ...] = ()  # the links and highlights over it, as indexes into the page's list
    twins: tuple[Glyph, ...] = ()  # copies beneath it, for a shadow or to look bold

    @property
    def box(self) -> Box:
        return Box(self.x0, self.baseline - ASCENT * self.size, self.x1, self.baseline + DESCENT * self.size)

    @property
    def ink(self) -> Box:
        drawn = self.font.ink(self.character).through(multiply(self.matrix, view_to_frame(self.angle)))
        return drawn if not self.font.vertical and 0 < drawn.height < 4 * self.size else self.box

    @property
    def shade(self) -> Paint | None:
        paint = self.shading[0].paint if self.shading else None
        return paint and Paint(paint.fill, opacity=paint.opacity)

    @property
    def bold(self) -> bool:
        return self.font.traits.bold or self.paint.mode == 2 or any(t.paint == self.paint for t in self.twins)

    @property
    def italic(self) -> bool:
        a, b, c, d, _, _ = self.matrix
        return self.font.traits.italic or abs(a * c + b * d) > 0.12 * abs(a * d - b * c)


@dataclass(eq=False, slots=True)
class Shape:
    """A simple path, which may belong to text: an underline, a fraction bar, a bullet, shading."""

    box: Box  # in the view
    instructions: list[Any]
    matrix: Matrix
    paint: Paint
    filled: bool
    order: int  # of the next glyph


class Picture(NamedTuple):
    box: Box  # in the view
    opaque: bool
    order: int  # of the next glyph
    pixels: int = 0  # how many it has, with any that are clipped away
    area: float = 0  # that those cover in the view


Mark = Glyph | Shape | Picture


@dataclass(frozen=True)
class Content:
    canvas: Canvas
    glyphs: list[Glyph]  # those that are meant to be seen
    shapes: list[Shape]
    pictures: list[Picture]
