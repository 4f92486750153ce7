"""Walking a page's operators to find where each glyph lands."""

import math
from copy import copy
from dataclasses import replace
from typing import Any

import pikepdf

from formats.pdf.content.fonts import SourceFont, SourceFonts
from formats.pdf.content.layers import Layers
from formats.pdf.content.marks import Canvas, Content, Glyph, Picture, Shape
from formats.pdf.content.state import COLOURS, State
from formats.pdf.geometry import IDENTITY, Box, Matrix, matrix_of, multiply, view_to_frame

PATH = {"m", "l", "c", "v", "y", "re", "h"}
FILLS, STROKES = {"f", "F", "f*", "B", "B*", "b", "b*"}, {"S", "s", "B", "B*", "b", "b*"}
PATH_ENDS = FILLS | STROKES | {"n"}
SPACINGS = {"Tc": "letter_space", "Tw": "word_space", "Tz": "stretch", "TL": "leading", "Ts": "rise"}
TEXT_MOVES = {"BT", "Tm", "Td", "TD", "T*"}
SHOWS = {"Tj", "TJ", "'", '"'}
DEEPEST_FORM = 16
LONGEST_SHAPE = 40  # operators
SHORTEST_OUTLINE = 12


def read_content(canvas: Canvas, to_view: Matrix, view: Box, fonts: SourceFonts, layers: Layers) -> Content:
    content = Content(canvas, [], [], [])
    Interpreter(content, canvas, State(to_view, view), fonts, layers, ()).run()
    return content


class Interpreter:
    def __init__(
        self,
        content: Content,
        canvas: Canvas,
        state: State,
        fonts: SourceFonts,
        layers: Layers,
        callers: tuple[tuple[int, int], ...],
    ) -> None:
        self.content, self.canvas, self.state = content, canvas, state
        self.fonts, self.layers, self.callers = fonts, layers, callers
        self.saved: list[State] = []
        self.text = self.line = IDENTITY
        self.path: list[Any] = []
        self.clipping = False
        self.marked: list[tuple[int, int, Any, bool]] = []  # instruction, first glyph, ActualText, hidden

    def run(self) -> None:
        for index, instruction in enumerate(self.canvas.instructions):
            name = instruction.operator.unparse().decode("latin-1")
            if name in PATH:
                self.path.append(instruction)
                continue
            try:
                self._execute(index, name, instruction)
            except ValueError, TypeError, IndexError, AttributeError:
                continue  # Viewers pass over an operator with the wrong operands too.

    def _execute(self, index: int, name: str, instruction: Any) -> None:
        state, operands = self.state, instruction.operands
        if name in SHOWS:
            self._show(index, name, operands)
        elif name in TEXT_MOVES:
            self._move(name, operands)
        elif name in PATH_ENDS:
            self._end_path(index, name, instruction)
        elif name in COLOURS:
            state.set_colour(name, list(operands), self.canvas)
        elif name in SPACINGS:
            setattr(state, SPACINGS[name], float(operands[0]))
        elif name == "q":
            self.saved.append(copy(state))
        elif name == "Q":
            self.state = self.saved.pop()
        elif name == "cm":
            state.matrix = multiply(matrix_of(operands), state.matrix)
        elif name == "Tf":
            state.font, state.size = (
                self.fonts.get(self.canvas.resource("/Font", operands[0])),
                float(operands[1]),
            )
        elif name == "Tr":
            state.paint = replace(state.paint, mode=int(operands[0]))
        elif name == "w":
            a, b, c, d, _, _ = state.matrix
            state.paint = replace(state.paint, line_width=float(operands[0]) * abs(a * d - b * c) ** 0.5)
        elif name in ("W", "W*"):
            self.clipping = True
        elif name == "gs":
            self._set_parameters(self.canvas.resource("/ExtGState", operands[0]))
        elif name in ("BMC", "BDC"):
            self._begin_marked(index, operands)
        elif name == "EMC":
            self._end_marked()
        elif name == "Do":
            self._show_object(index, self.canvas.resource("/XObject", operands[0]))
        elif name == "INLINE IMAGE":
            self._show_object(index, instruction.iimage.obj)

    @property
    def _hidden(self) -> bool:
        return any(hidden for *_, hidden in self.marked) or not self.state.paint.opacity

    def _move(self, name: str, operands: Any) -> None:
        if name in ("BT", "Tm"):
            self.line = matrix_of(operands) if name == "Tm" else IDENTITY
        else:
            x, y = (0.0, -self.state.leading) if name == "T*" else map(float, operands)
            if name == "TD":
                self.state.leading = -y
            self.line = multiply((1, 0, 0, 1, x, y), self.line)
        self.text = self.line

    def _show(self, index: int, name: str, operands: Any) -> None:
        state = self.state
        if name == '"':
            state.word_space, state.letter_space = float(operands[0]), float(operands[1])
        if name in "'\"":
            self._move("T*", ())
        if not state.font or not state.size:
            return
        items = operands[0] if name == "TJ" else [operands[len(operands) - 1]]
        shown = self.canvas.strings[index] = self._place(state.font, items)
        glyphs = [item for item in shown if isinstance(item, Glyph)]
        if (
            glyphs
            and state.paint.mode < 3
            and min(state.clip.width, state.clip.height) > 0
            and not self._hidden
        ):
            clip = state.clip.through(view_to_frame(glyphs[0].angle))
            for glyph in glyphs:
                if 0.5 < glyph.size < 2000 and clip.meets(glyph.box.grown(0.01, 0)):
                    glyph.order = len(self.content.glyphs)
                    self.content.glyphs.append(glyph)

    def _place(self, font: SourceFont, items: Any) -> list[Glyph | float]:
        state = self.state
        across = state.size * state.stretch / 100
        a, b, c, d, e, f = multiply(
            (across, 0, 0, state.size, 0, state.rise), multiply(self.text, state.matrix)
        )
        run_x, run_y = (-c, -d) if font.vertical else (a, b)
        length = math.hypot(run_x, run_y) or 1e-9
        angle = _tidy_angle(math.degrees(math.atan2(run_y, run_x)))
        size = abs(a * d - b * c) / length * font.em
        cos, sin = view_to_frame(angle)[:2]
        sign = -1 if font.vertical else 1  # Vertical advances are negative.
        drop = 0.3 * size if font.vertical else 0  # Vertical glyphs hang by their middles.
        shown: list[Glyph | float] = []
        moved = 0.0
        for item in items:
            if not isinstance(item, pikepdf.String):
                shown.append(float(item))
                moved -= float(item) / 1000
                continue
            for character in font.decode(bytes(item)):
                space = state.letter_space + (state.word_space if character.code == b" " else 0)
                step = character.advance + space / state.size
                x, y = e + sign * moved * run_x, f + sign * moved * run_y
                x0, baseline = x * cos - y * sin, x * sin + y * cos + drop
                x1 = x0 + abs(character.advance) * length
                placing = (font, character, state.paint, (a, b, c, d, x, y), -1000 * step, 0)
                shown.append(Glyph(character.text, angle, x0, x1, baseline, size, *placing))
                moved += step
        x, y = (0, moved * state.size) if font.vertical else (moved * across, 0)
        self.text = multiply((1, 0, 0, 1, x, y), self.text)
        return shown

    def _end_path(self, index: int, name: str, instruction: Any) -> None:
        path, clipping, state = self.path, self.clipping, self.state
        self.path, self.clipping = [], False
        if name in FILLS and len(path) >= SHORTEST_OUTLINE:
            self.content.canvas.outlines += min(len(path) // SHORTEST_OUTLINE, _count_moves(path))
        if not (0 < len(path) <= LONGEST_SHAPE) or (name == "n" and not clipping):
            return
        box = Box.of_points([point for step in path for point in _points(step)], state.matrix)
        if clipping:
            state.clip = state.clip.clipped(box)
        elif not self._hidden:
            reach = state.paint.line_width / 2 if name in STROKES else 0
            drawing = ([*path, instruction], state.matrix, state.paint, name in FILLS)
            shape = Shape(box.grown(reach, reach), *drawing, len(self.content.glyphs))
            self.canvas.shapes[index] = shape
            self.content.shapes.append(shape)

    def _set_parameters(self, parameters: pikepdf.Dictionary) -> None:
        state = self.state
        if "/ca" in parameters:
            state.paint = replace(state.paint, opacity=float(parameters.ca) * state.group_opacity)
        if "/Font" in parameters:
            state.font, state.size = self.fonts.get(parameters.Font[0]), float(parameters.Font[1])

    def _begin_marked(self, index: int, operands: Any) -> None:
        properties = operands[1] if len(operands) > 1 else None
        if isinstance(properties, pikepdf.Name):
            properties = self.canvas.resource("/Properties", properties)
        known = isinstance(properties, pikepdf.Dictionary)
        hidden = known and operands[0] == "/OC" and self.layers.hides(properties)
        actual = properties.get("/ActualText") if isinstance(properties, pikepdf.Dictionary) else None
        self.marked.append((index, len(self.content.glyphs), actual, hidden))

    def _end_marked(self) -> None:
        index, first, actual, _ = self.marked.pop()
        if actual is None or not (glyphs := self.content.glyphs[first:]):
            return
        self.canvas.replaced_text[index] = glyphs
        text = str(actual)
        # A cluster or a ligature. Over a longer stretch, the glyphs' own text places the words better.
        if len(glyphs) <= 6 and text.isprintable() and 0 < len(text) <= 8 and " " not in text:
            for glyph in glyphs:
                glyph.text = text if glyph is glyphs[0] else ""

    def _show_object(self, index: int, shown: Any) -> None:
        state = self.state
        if self._hidden or self.layers.hides(shown.get("/OC")):
            return
        if shown.get("/Subtype") != "/Form":
            box = Box(0, 0, 1, 1).through(state.matrix).clipped(state.clip)
            masked = "/SMask" in shown or "/Mask" in shown or shown.get("/ImageMask") is True
            opaque = state.paint.opacity == 1 and not masked
            a, b, c, d, _, _ = state.matrix
            pixels = int(shown.get("/Width", 0) * shown.get("/Height", 0))
            picture = Picture(box, opaque, len(self.content.glyphs), pixels, abs(a * d - b * c))
            self.canvas.pictures[index] = picture
            self.content.pictures.append(picture)
        elif shown.objgen not in self.callers and len(self.callers) < DEEPEST_FORM:
            inner = copy(state)
            inner.matrix = multiply(matrix_of(shown.get("/Matrix", IDENTITY)), state.matrix)
            inner.clip = state.clip.clipped(Box(*map(float, shown.BBox)).through(inner.matrix))
            if "/Group" in shown:
                inner.group_opacity = state.paint.opacity
            form = self.canvas.forms[index] = Canvas.of(shown, self.canvas.resources)
            Interpreter(
                self.content, form, inner, self.fonts, self.layers, (*self.callers, shown.objgen)
            ).run()


def _count_moves(path: list[Any]) -> int:
    return sum(step.operator.unparse() == b"m" for step in path)


def _points(step: Any) -> list[tuple[float, float]]:
    numbers = [float(number) for number in step.operands]
    if step.operator.unparse() == b"re":
        x, y, width, height = numbers
        return [(x, y), (x + width, y), (x, y + height), (x + width, y + height)]
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def _tidy_angle(degrees: float) -> float:
    square = round(degrees / 90) * 90
    return float(square if abs(degrees - square) < 0.2 else round(degrees, 1)) % 360
