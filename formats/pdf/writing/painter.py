"""The operators that draw a page's new text, and the source's formulas in their new places."""

from itertools import groupby, pairwise

import pikepdf
from pikepdf import Dictionary

from formats.pdf.content.marks import Colour, Paint
from formats.pdf.geometry import Matrix, frame_to_view, invert, multiply, view_to_frame
from formats.pdf.layout.model import Inline
from formats.pdf.typeset.placing import Placed
from formats.pdf.typeset.shaping import Run
from formats.pdf.writing.fonts import EmbeddedFont, EmbeddedFonts

DEVICE_OPERATORS = {"/DeviceGray": "g", "/DeviceRGB": "rg", "/DeviceCMYK": "k"}
SLANT = 0.2
THICKENING = 0.03  # ems of outline, where a font has no bold


class Painter:
    def __init__(self, resources: Dictionary, fonts: EmbeddedFonts, to_view: Matrix) -> None:
        self._resources, self._fonts = resources, fonts
        self._from_view = invert(to_view)
        self._names: dict[tuple[str, bytes], str] = {}

    def paint(self, lines: list[list[Placed]]) -> bytes:
        operators = []
        for placed in (placed for line in lines for placed in line):
            item = placed.item
            drawn = self._inline(item, placed) if isinstance(item, Inline) else self._run(item, placed)
            operators.append(f"q {drawn} Q\n")
        return "".join(operators).encode("latin-1")

    def _run(self, run: Run, placed: Placed) -> str:
        style, font, size = run.style, self._fonts.get(run.typeface), placed.size
        to_page = multiply(frame_to_view(placed.angle), self._from_view)
        slant = SLANT if style.italic and not run.typeface.italic else 0
        matrix = multiply((placed.squeeze, 0, slant, -1, placed.x, placed.baseline), to_page)
        thicken = style.bold and not run.typeface.bold
        paint = Paint(style.colour, style.colour, style.opacity, 2 * thicken, THICKENING * size)
        drawn = (
            f"{self._paint(paint, strokes=thicken)} BT {self._name('/Font', font.dictionary)} {size:.3f} Tf "
            f"{_numbers(matrix)} Tm {_show(run, placed, font)} ET"
        )
        if style.underlined:
            line = (placed.x, placed.baseline + 0.1 * size, placed.width, min(0.06 * size, 1.2))
            drawn += f" {_numbers(to_page)} cm {_numbers(line)} re f"
        return drawn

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
        to_page = multiply(
            multiply(view_to_frame(inline.angle), move),
            multiply(frame_to_view(placed.angle), self._from_view),
        )
        operators = []
        glyphs = sorted((g for glyph in inline.glyphs for g in (glyph, *glyph.twins)), key=lambda g: g.order)
        for (font, paint), group in groupby(glyphs, lambda glyph: (glyph.font, glyph.paint)):
            operators.append(
                f"q {self._paint(paint, paint.mode > 0)} BT {self._name('/Font', font.dictionary)} 1 Tf"
            )
            operators += [
                f"{_numbers(multiply(g.matrix, to_page))} Tm <{g.character.code.hex()}> Tj" for g in group
            ]
            operators.append("ET Q")
        for shape in inline.shapes:
            a, b, c, d, _, _ = shape.matrix
            width = shape.paint.line_width / abs(a * d - b * c) ** 0.5
            path = pikepdf.unparse_content_stream(shape.instructions).decode("latin-1")
            matrix = _numbers(multiply(shape.matrix, to_page))
            operators.append(f"q {self._paint(shape.paint, True)} {matrix} cm {width:.4f} w {path} Q")
        return " ".join(operators)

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


def _show(run: Run, placed: Placed, font: EmbeddedFont) -> str:
    starts = sorted({glyph.cluster for glyph in run.glyphs})
    texts = {start: run.text[start:end] for start, end in pairwise([*starts, len(run.text)])}
    unit = placed.size * placed.squeeze / 1000
    operators, owed = ["["], 0.0
    for cluster, group in groupby(zip(run.glyphs, placed.stretch, strict=True), lambda pair: pair[0].cluster):
        members, text = list(group), texts[cluster]
        bearer = max(members, key=lambda member: member[0].advance) if run.backwards else members[0]
        shown, faithful = [], len(members) == 1
        for member in members:
            glyph, stretch = member
            code, copies = font.code(glyph.id, text if member is bearer else "")
            faithful &= copies
            owed += 1000 * glyph.x_offset
            step = round(owed)
            string = f"{-step or ''}<{code:04X}>"
            if glyph.y_offset:
                string = f"]TJ {glyph.y_offset * placed.size:.2f} Ts[{string}]TJ 0 Ts["
            shown.append(string)
            owed += 1000 * (glyph.advance - glyph.x_offset) + stretch / unit - font.width(glyph.id) - step
        if not faithful:
            shown = [f"]TJ/Span<</ActualText<FEFF{text.encode('utf-16-be').hex()}>>>BDC[", *shown, "]TJ EMC["]
        operators += shown
    return "".join([*operators, "]TJ"]).replace("><", "").replace("[]TJ", " ")


def _numbers(values: tuple[float, ...]) -> str:
    return " ".join(f"{value:.5f}".rstrip("0").rstrip(".") for value in values)
