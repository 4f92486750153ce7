"""The graphics state: what q saves and Q restores."""

from dataclasses import dataclass, field, replace
from typing import Any

import pikepdf

from formats.pdf.content.fonts import SourceFont
from formats.pdf.content.marks import Canvas, Colour, Paint
from formats.pdf.geometry import Box, Matrix

DEVICE_SPACES = {"g": "/DeviceGray", "rg": "/DeviceRGB", "k": "/DeviceCMYK"}
COLOURS = {name for low in (*DEVICE_SPACES, "cs", "sc", "scn") for name in (low, low.upper())}


@dataclass(slots=True)
class State:
    matrix: Matrix
    clip: Box
    paint: Paint = field(default_factory=Paint)
    group_opacity: float = 1.0
    font: SourceFont | None = None
    size: float = 0.0
    letter_space: float = 0.0
    word_space: float = 0.0
    stretch: float = 100.0
    leading: float = 0.0
    rise: float = 0.0

    def set_colour(self, name: str, operands: list[Any], canvas: Canvas) -> None:
        paint, kind = self.paint, name.lower()
        colour = paint.fill if name.islower() else paint.stroke
        if kind in DEVICE_SPACES:
            colour = Colour(tuple(map(float, operands)), DEVICE_SPACES[kind])
        elif kind == "cs":
            colour = Colour((), str(operands[0]), space=canvas.resource("/ColorSpace", operands[0]))
        elif isinstance(operands[-1], pikepdf.Name):
            values, pattern = tuple(map(float, operands[:-1])), canvas.resource("/Pattern", operands[-1])
            colour = replace(colour, values=values, pattern_name=str(operands[-1]), pattern=pattern)
        else:
            colour = replace(colour, values=tuple(map(float, operands)))
        self.paint = replace(paint, fill=colour) if name.islower() else replace(paint, stroke=colour)
