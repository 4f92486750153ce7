"""What a picture says, in pixels, with y growing downwards.

The *view* is the picture set upright: turned by `Reading.turn`, then about its centre to undo `Reading.skew`.
As in a PDF, a line's boxes lie in its *frame*, the view turned so that the line runs left to right:
`box.through(frame_to_view(line.angle))`. For level text, frame and view are the same.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from formats.pdf.geometry import Box, Matrix, frame_to_view, multiply

Pixels = NDArray[np.uint8]  # (height, width) grey, or (height, width, 3) RGB
DOUBT = 0.8


class Picture(NamedTuple):
    pixels: Pixels
    dpi: float | None = None
    language: str = ""  # a hint; empty to detect it


class Word(NamedTuple):
    """Letters between spaces. In Chinese and Japanese, each character is a word."""

    text: str  # in logical order
    box: Box  # of its ink
    confidence: float  # 0 to 1
    spaced: bool = True  # a space parts it from the word before

    @property
    def doubtful(self) -> bool:
        return self.confidence < DOUBT


@dataclass(frozen=True)
class Line:
    """Words on one baseline, in reading order, with no column gap or rule between them."""

    words: tuple[Word, ...]
    baseline: float
    size: float  # of the font: an em
    angle: float = 0  # clockwise, in degrees: 90 reads downwards
    vertical: bool = False  # upright Chinese or Japanese characters, one under another; `angle` is 90
    noise: bool = False  # marks that are no language, such as a formula's debris: to be left as they are

    @cached_property
    def box(self) -> Box:
        return Box.around(word.box for word in self.words)

    @cached_property
    def text(self) -> str:
        return "".join(" " * word.spaced + word.text for word in self.words).lstrip()


@dataclass(frozen=True)
class Reading:
    width: int  # of the view
    height: int
    turn: int = 0  # clockwise, to set the picture upright: 0, 90, 180 or 270
    skew: float = 0  # how far clockwise the lines slope after that turn, in degrees
    language: str = ""  # empty if there are too few words to tell
    lines: tuple[Line, ...] = ()

    @property
    def view_to_picture(self) -> Matrix:
        width, height = (self.height, self.width) if self.turn % 180 else (self.width, self.height)
        centred = (1, 0, 0, 1, -self.width / 2, -self.height / 2)
        turned = multiply(centred, frame_to_view(self.skew - self.turn))
        return multiply(turned, (1, 0, 0, 1, width / 2, height / 2))

    def to_json(self) -> dict[str, Any]:
        lines = [
            [
                [[w.text, *map(round, w.box), round(w.confidence * 100), int(w.spaced)] for w in line.words],
                *(round(line.baseline, 1), round(line.size, 1), line.angle),
                *(int(line.vertical), int(line.noise)),
            ]
            for line in self.lines
        ]
        return vars(self) | {"lines": lines}

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> Self:
        lines = tuple(
            Line(
                tuple(Word(text, Box(*box), sure / 100, bool(spaced)) for text, *box, sure, spaced in words),
                *(baseline, size, angle),
                vertical=bool(vertical),
                noise=bool(noise),
            )
            for words, baseline, size, angle, vertical, noise in data["lines"]
        )
        return replace(cls(**data), lines=lines)
