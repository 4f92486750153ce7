"""The operators that draw a page's new text, and the source's formulas in their new places."""

from collections.abc import Iterable, Iterator
from itertools import groupby

import pikepdf
from pikepdf import Dictionary

from formats.pdf.content.fonts import UNKNOWN, SourceFont
from formats.pdf.content.marks import Colour, Glyph, Paint
from formats.pdf.content.seen import SeenGlyph
from formats.pdf.geometry import Box, Matrix, frame_to_view, invert, multiply, view_to_frame
from formats.pdf.layout.model import Inline
from formats.pdf.typeset.faces import typeface_for
from formats.pdf.typeset.placing import Placed
from formats.pdf.typeset.shaping import Run
from formats.pdf.writing.fonts import EmbeddedFonts
from formats.pdf.writing.strings import show, show_upright

DEVICE_OPERATORS = {"/DeviceGray": "g", "/DeviceRGB": "rg", "/DeviceCMYK": "k"}
SLANT = 0.2
THICKENING = 0.03  # ems of outline, where a font has no bold


class Painter:
    def __init__(self, resources: Dictionary, fonts: EmbeddedFonts, to_view: Matrix) -> None:
        self._resources, self._fonts = resources, fonts
        self._from_view = invert(to_view)
        self._names: dict[tuple[str, bytes], str] = {}

    def paint(self, lines: list[list[Placed]], seen: bool = True) -> bytes:
        items = [placed for line in lines for placed in line]
        operators = [
            self._rectangle(placed, placed.shade, placed.box.grown(0.1 * placed.size, 0.08 * placed.size))
            for placed in items
            if placed.shade
        ]
        for setting, group in groupby(items, self._setting):
            operators.append(f"q {setting} {''.join(self._glyphs(group))} {'ET ' * bool(setting)}Q")
        operators += [stroke for placed in items for stroke in self._strokes(placed)]
        return "\n".join([*(operators if seen else ["q 3 Tr", *operators, "Q"]), ""]).encode("latin-1")

    def _setting(self, placed: Placed) -> str:
        """What starts a run's text object. Runs that are set alike share one."""
        if isinstance(run := placed.item, Inline):
            return ""
        style, font = run.style, self._name("/Font", self._fonts.get(run.typeface).dictionary)
        thicken = style.bold and not run.typeface.bold
        paint = Paint(style.colour, style.colour, style.opacity, 2 * thicken, THICKENING * placed.size)
        return f"{self._paint(paint, strokes=thicken)} BT {font} {_numbers([placed.size], 3)} Tf"

    def _glyphs(self, items: Iterable[Placed]) -> Iterator[str]:
        for placed in items:
            if isinstance(run := placed.item, Inline):
                yield self._inline(run, placed) + "\n"
                continue
            font, slant = (
                self._fonts.get(run.typeface),
                SLANT * (run.style.italic and not run.typeface.italic),
            )
            level: Matrix = (placed.squeeze, 0, slant, -1, placed.x, placed.baseline)
            strings = show_upright(run, placed, font) if run.upright else [(level, show(run, placed, font))]
            for matrix, shown in strings:
                yield f"{_placing(matrix, self._to_page(placed))}{shown}\n"

    def _strokes(self, placed: Placed) -> Iterator[str]:
        """Under a run, and through it."""
        if isinstance(placed.item, Run):
            style, size = placed.item.style, placed.size
            for drawn, drop in ((style.underlined, 0.1), (style.struck, -0.3)):
                if drawn:
                    top = placed.baseline + drop * size
                    line = placed.box._replace(y0=top, y1=top + min(0.06 * size, 1.2))
                    yield self._rectangle(placed, Paint(style.colour, opacity=style.opacity), line)

    def _rectangle(self, placed: Placed, paint: Paint, box: Box) -> str:
        shape = _numbers((box.x0, box.y0, box.width, box.height), 2)
        return f"q {self._paint(paint, strokes=False)} {_numbers(self._to_page(placed))} cm {shape} re f Q"

    def _to_page(self, placed: Placed) -> Matrix:
        return multiply(frame_to_view(placed.angle), self._from_view)

    def _inline(self, inline: Inline, placed: Placed) -> str:
        across, down = placed.scale * placed.squeeze, placed.scale
        move = (
            across,
            0,
            0,
            down,
            placed.x - inline.box.x0 * across,
            placed.baseline - inline.baseline * down,
        )
        to_page = multiply(multiply(view_to_frame(inline.angle), move), self._to_page(placed))
        operators = []
        glyphs = sorted((g for glyph in inline.glyphs for g in (glyph, *glyph.twins)), key=lambda g: g.order)
        for (font, paint), group in groupby(glyphs, lambda glyph: (glyph.font, glyph.paint)):
            if not isinstance(font, SourceFont):
                operators += [f"q {self._paint(paint, False)}", *(self._seen(g, to_page) for g in group), "Q"]
                continue
            operators.append(
                f"q {self._paint(paint, paint.mode > 0)} BT {self._name('/Font', font.dictionary)} 1 Tf"
            )
            operators += [f"{_placing(g.matrix, to_page)}<{g.character.code.hex()}>Tj" for g in group]
            operators.append("ET Q")
        for shape in (one for one in inline.shapes if one.instructions):
            a, b, c, d, _, _ = shape.matrix
            width = shape.paint.line_width / abs(a * d - b * c) ** 0.5
            path = pikepdf.unparse_content_stream(shape.instructions).decode("latin-1")
            matrix = _numbers(multiply(shape.matrix, to_page))
            operators.append(f"q {self._paint(shape.paint, True)} {matrix} cm {width:.4f} w {path} Q")
        return " ".join(operators)

    def _seen(self, glyph: Glyph, to_page: Matrix) -> str:
        """One that OCR saw has no font to be shown in again."""
        if isinstance(glyph, SeenGlyph) and glyph.outline:
            return f"q {_numbers(multiply(frame_to_view(glyph.angle), to_page))} cm {glyph.outline} f* Q"
        letter, traits = glyph.text[0], glyph.font.traits
        if letter == UNKNOWN or not (
            face := typeface_for(letter, traits.family, traits.bold, traits.italic, "zh")
        ):
            return ""
        font, number = self._fonts.get(face), face.font.get_nominal_glyph(ord(letter))
        squeeze = min(1.1, 1000 * glyph.character.advance / (font.width(number) or 1000))
        placing = _placing(multiply((squeeze, 0, 0, 1, 0, 0), glyph.matrix), to_page)
        code, _ = font.code(number, letter)
        return f"BT {self._name('/Font', font.dictionary)} 1 Tf {placing}<{code:04X}>Tj ET"

    def _paint(self, paint: Paint, strokes: bool) -> str:
        operators = [self._colour(paint.fill, stroke=False)]
        if strokes:
            operators += [
                self._colour(paint.stroke, stroke=True),
                f"{paint.line_width:.3f} w {paint.mode} Tr",
            ]
        if paint.opacity < 1:
            operators.append(f"{self._name('/ExtGState', Dictionary(ca=paint.opacity, CA=paint.opacity))} gs")
        return " ".join(operators)

    def _colour(self, colour: Colour, stroke: bool) -> str:
        case = str.upper if stroke else str.lower
        values = _numbers(colour.values)
        if colour.space is None and colour.space_name in DEVICE_OPERATORS:
            return f"{values} {case(DEVICE_OPERATORS[colour.space_name])}" if values else ""
        if colour.space is None and colour.pattern is None:
            return ""
        space = "/Pattern" if colour.space is None else self._name("/ColorSpace", colour.space)
        if colour.pattern is not None:
            values += f" {self._name('/Pattern', colour.pattern)}"
        return f"{space} {case('cs')}" + (f" {values} {case('scn')}" if values else "")

    def _name(self, kind: str, resource: pikepdf.Object) -> str:
        key = kind, resource.unparse()
        if key not in self._names:
            if not any(known == kind for known, _ in self._names):  # Other pages may share the list.
                self._resources[kind] = Dictionary(dict(self._resources.get(kind, Dictionary()).items()))
            listed = self._resources[kind]
            name = f"/V{len(self._names)}"
            while name in listed:
                name += "x"
            listed[name], self._names[key] = resource, name
        return self._names[key]


def _placing(matrix: Matrix, to_page: Matrix) -> str:
    on_page = multiply(matrix, to_page)
    return f"{_numbers(on_page[:4])} {_numbers(on_page[4:], 2)} Tm"


def _numbers(values: Iterable[float], places: int = 5) -> str:
    return " ".join(f"{value:.{places}f}".rstrip("0").rstrip(".") for value in values)
