"""The page model: lines, paragraphs, and what they are made of."""

import zlib
from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Literal, NamedTuple

import regex

from formats.pdf.content.marks import ASCENT, DESCENT, Colour, Content, Glyph, Mark, Paint, Shape
from formats.pdf.content.seen import SeenGlyph
from formats.pdf.content.traits import Family
from formats.pdf.geometry import Box, Matrix, view_to_frame
from formats.pdf.layout.surface import Surface

if TYPE_CHECKING:
    from formats.ocr.scan import Scan

Align = Literal["left", "centre", "right", "justify"]
Anchor = tuple[int, int]  # a link or a highlight: its page, and its index among the annotations
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\u3000-\u303f\u30fc\uff00-\uffef]")
RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
SENTENCE_END = regex.compile(r"[.!?:。！？：؟।][\p{Pe}\p{Pf}\"']*$")
ROMAN_NUMBER = regex.compile(r"(?=[ivx])x{0,3}(i[xv]|v?i{0,3})|(?=[IVX])X{0,3}(I[XV]|V?I{0,3})")
PROSE_WIDTH = 13  # ems


@dataclass(frozen=True, slots=True)
class Style:
    family: Family
    bold: bool
    italic: bool
    colour: Colour
    opacity: float = 1.0
    scale: float = 1.0  # of the paragraph's size
    underlined: bool = False
    struck: bool = False
    shade: Paint | None = None
    anchors: tuple[Anchor, ...] = ()

    @property
    def undecorated(self) -> Style:
        """Without what would show on a space."""
        return Style(self.family, self.bold, self.italic, self.colour, self.opacity, self.scale)


class Letters(NamedTuple):
    text: str
    style: Style


@dataclass(eq=False)
class Inline:
    """Source marks that are moved but never reset: a formula, a footnote mark, code, a bullet."""

    glyphs: list[Glyph]
    angle: float
    baseline: float
    shapes: list[Shape] = field(default_factory=list)
    anchors: tuple[Anchor, ...] = ()

    @property
    def shade(self) -> Paint | None:
        return self.glyphs[0].shade if self.glyphs else None

    @cached_property
    def box(self) -> Box:
        boxes = [glyph.ink._replace(x0=glyph.x0, x1=glyph.x1) for glyph in self.glyphs]
        return Box.around(boxes + [shape.box.through(view_to_frame(self.angle)) for shape in self.shapes])


Piece = Letters | Inline


@dataclass(eq=False)
class Line:
    """Glyphs from left to right, with no column gap between them. Blanks are kept apart."""

    glyphs: list[Glyph]
    blanks: list[Glyph] = field(default_factory=list)
    shapes: list[Shape] = field(default_factory=list)  # underlines and fraction bars
    marker: Inline | None = None  # a bullet or a number before it
    pieces: list[Piece] = field(default_factory=list)  # in reading order
    text: str = ""  # of the pieces, with U+FFFC for each object
    kept: bool = False  # a displayed formula or code

    def __post_init__(self) -> None:
        self.measure()

    def measure(self) -> None:
        glyphs = self.glyphs
        glyphs.sort(key=lambda glyph: round(glyph.x0, 1))
        sizes = Counter(round(glyph.size, 2) for glyph in glyphs)
        common = max(sizes.values())
        self.size: float = max(size for size, count in sizes.items() if count >= 0.4 * common)
        baselines = sorted(glyph.baseline for glyph in glyphs if round(glyph.size, 2) == self.size)
        self.baseline: float = baselines[len(baselines) // 2]
        self.angle: float = glyphs[0].angle
        self.characters: str = "".join(glyph.text for glyph in glyphs)
        self.first, self.last = min(g.order for g in glyphs), max(g.order for g in glyphs)
        top, bottom = self.baseline - ASCENT * self.size, self.baseline + DESCENT * self.size
        self.box: Box = Box(glyphs[0].x0, top, max(glyph.x1 for glyph in glyphs), bottom)

    @property
    def outer(self) -> Box:
        return self.box._replace(x0=min(self.marker.box.x0, self.box.x0)) if self.marker else self.box

    @property
    def is_watermark(self) -> bool:
        """Other text runs across it."""
        return self.angle % 90 > 10 and self.angle % 90 < 80 and self.size > 30

    @cached_property
    def right_to_left(self) -> bool:
        letters = [glyph.text for glyph in self.glyphs if glyph.text.isalpha()]
        return 2 * len(RIGHT_TO_LEFT.findall("".join(letters))) > len(letters)


@dataclass(eq=False)
class Paragraph:
    """A paragraph, heading, item or cell; or the part of one that lies in one column."""

    lines: list[Line]
    pieces: list[Piece]
    align: Align = "left"
    initial: Line | None = None  # a drop capital

    @cached_property
    def box(self) -> Box:
        return Box.around(line.box for line in [*self.lines, *filter(None, [self.initial])])

    @cached_property
    def outer(self) -> Box:
        return Box.around([self.box, self.lines[0].outer])

    @cached_property
    def size(self) -> float:
        return max(self.lines, key=lambda line: len(line.glyphs)).size

    @cached_property
    def style(self) -> Style | None:
        counts: Counter[Style] = Counter()
        for piece in self.pieces:
            if isinstance(piece, Letters):
                counts[piece.style] += len(piece.text)
        return max(counts, key=counts.__getitem__, default=None)

    @cached_property
    def text(self) -> str:
        return "".join(piece.text for piece in self.pieces if isinstance(piece, Letters))

    @property
    def angle(self) -> float:
        return self.lines[0].angle

    @property
    def right_to_left(self) -> bool:
        return 2 * sum(line.right_to_left for line in self.lines) > len(self.lines)

    @cached_property
    def is_vertical(self) -> bool:
        return 2 * sum(glyph.vertical for glyph in self.lines[0].glyphs) > len(self.lines[0].glyphs)

    @property
    def pitch(self) -> float | None:
        """From one baseline to the next."""
        steps = sorted(b.baseline - a.baseline for a, b in zip(self.lines, self.lines[1:], strict=False))
        return steps[(len(steps) - 1) // 2] if steps else None

    @property
    def has_words(self) -> bool:
        """A lone letter is a label or a variable. A lone Han character is a word."""
        letters = [character for character in self.text if character.isalpha()]
        if self.lines[0].kept or ROMAN_NUMBER.fullmatch(self.text):
            return False
        return len(letters) > 1 or any(map(UNSPACED.match, letters))

    @property
    def is_prose(self) -> bool:
        return (
            len(self.lines) >= (2 if self.align == "justify" else 3)
            and self.box.width > PROSE_WIDTH * self.size
        )

    @property
    def doubtful(self) -> list[str]:
        """The words that OCR may have misread."""
        glyphs = (glyph for line in self.lines for glyph in line.glyphs if isinstance(glyph, SeenGlyph))
        return list(dict.fromkeys(glyph.doubt for glyph in glyphs if glyph.doubt))

    @property
    def checksum(self) -> int:
        return zlib.crc32(self.text.encode(errors="replace"))

    @property
    def marks(self) -> list[Mark]:
        """All that goes when the paragraph is set anew."""
        glyphs: list[Glyph] = []
        shapes: list[Shape] = []
        for line in [*self.lines, *filter(None, [self.initial])]:
            glyphs += line.glyphs + line.blanks + (line.marker.glyphs if line.marker else [])
            shapes += line.shapes + (line.marker.shapes if line.marker else [])
        shapes += [shape for glyph in glyphs for shape in glyph.shading]
        return [*glyphs, *(twin for glyph in glyphs for twin in glyph.twins), *shapes]


@dataclass(frozen=True)
class Page:
    index: int
    to_view: Matrix
    view: Box
    content: Content
    surface: Surface
    paragraphs: list[Paragraph]  # in reading order, with those that have no words
    leaders: list[Glyph]  # dots that lead the eye, and give way to longer text
    replaced: dict[Glyph, Glyph]  # those painted over, each with one of the text that took its place
    scan: Scan | None = None  # if OCR read it
    fault: str = ""  # why it has no paragraphs, if it could not be read
