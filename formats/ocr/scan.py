"""A page's pixels, and the way back from its model to them."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import cv2
import numpy as np

from formats.ocr.erasing import erase_box, erase_words, put_back_words
from formats.ocr.reading.model import Pixels, Reading
from formats.ocr.reading.view import resampled, resized, view_of
from formats.ocr.strokes import Strokes
from formats.ocr.windows import Window
from formats.pdf.content.marks import Glyph, Mark, Picture, Shape
from formats.pdf.geometry import Box, Matrix, frame_to_view, invert, multiply
from formats.pdf.layout.needs import Need
from formats.pdf.layout.surface import difference

RIM = 1.5  # points of paper round a rule or a figure
BAND = 256  # rows


@dataclass(frozen=True)
class Scan:
    need: Need
    reading: Reading
    sheet: Pixels  # as OCR was given them
    pixels: Pixels  # of the reading's view
    to_view: Matrix  # from those pixels to the page's view
    words: dict[Any, tuple[Strokes, int]]  # by glyph
    typed: list[Glyph]  # the page's own that are to be seen
    printed: dict[Strokes, list[Glyph]]  # those of them that are in the pixels, by line

    @property
    def is_whole(self) -> bool:
        """The pixels are all that the page shows."""
        return self.need is Need.SCAN

    @property
    def lines(self) -> list[Strokes]:
        return list(self._words_among(self.words))

    @cached_property
    def bare(self) -> Pixels:
        """Without any word."""
        return self._erased(self.pixels, self.words)

    def without(self, marks: Collection[Mark], pixels: Pixels | None = None) -> Pixels:
        """A copy of the scan, or of other `pixels` that lie on it, with the background restored."""
        kept = self.words.keys() - marks
        if pixels is None and 3 * len(kept) < len(self.words):  # Layout has erased them all already.
            bare = self.bare.copy()
            gone = self._words_among(marks)
            for strokes, numbers in self._words_among(kept).items():
                put_back_words(bare, self.pixels, strokes, numbers - gone.get(strokes, set()))
        else:
            bare = self._erased(self.pixels if pixels is None else pixels, marks)
        for mark in marks:
            if (isinstance(mark, Shape) and not mark.instructions) or (
                isinstance(mark, Picture) and self.is_whole
            ):
                erase_box(bare, mark.box.through(invert(self.to_view)), RIM / self.to_view[0])
        return bare

    def restored(self, marks: Collection[Mark], original: Pixels) -> Pixels:
        """Like `without`, for the picture as it was before it was reduced, turned and straightened."""
        (height, width), (rows, columns) = original.shape[:2], self.sheet.shape[:2]
        view = view_of(resized(original, columns, rows), self.reading)
        bare = self.without(marks, view)
        changed = (difference(bare, view) > 0).view(np.uint8) * np.uint8(255)
        to_view = multiply((columns / width, 0, 0, rows / height, 0, 0), invert(self.reading.view_to_picture))
        restored = original.copy()
        for top in range(0, height, BAND):  # The original may be many times the size of the scan.
            band, to_band = restored[top : top + BAND], multiply((1, 0, 0, 1, 0, top), to_view)
            if (mask := resampled(changed, to_band, width, len(band))).any():
                cv2.copyTo(resampled(bare, to_band, width, len(band)), mask, band)
        return restored

    def patches(self, marks: Collection[Mark]) -> list[Box]:
        """The parts of the pixels that must cover the page, to hide these marks."""
        lines = (strokes for strokes in self._words_among(marks) if strokes not in self.printed)
        return [
            strokes.line.box.grown(0.3 * strokes.line.size, 0.3 * strokes.line.size).through(
                frame_to_view(strokes.line.angle)
            )
            for strokes in lines
        ]

    def is_stamped(self, rule: Shape) -> bool:
        """A stamp's edge may look like an underline."""
        box = rule.box.through(invert(self.to_view)).grown(1, 1)
        return not rule.instructions and any(
            window.box.meets(box) and stamp[window.slices(box)].mean() > 0.3 for window, stamp in self._stamps
        )

    def operators_of(self, marks: Collection[Mark]) -> set[Mark]:
        """The page's own marks that go with these."""
        return {glyph for strokes in self._words_among(marks) for glyph in self.printed.get(strokes, ())}

    @cached_property
    def _stamps(self) -> list[tuple[Window, Pixels]]:
        return [(one.window, one.stamp) for one in self.lines if one.stamp is not None and not one.line.angle]

    def _erased(self, pixels: Pixels, marks: Collection[Mark]) -> Pixels:
        bare = pixels.copy()
        for strokes, numbers in self._words_among(marks).items():
            erase_words(bare, strokes, numbers)
        return bare

    def _words_among(self, marks: Collection[Mark]) -> dict[Strokes, set[int]]:
        lines: dict[Strokes, set[int]] = defaultdict(set)
        chosen = set(marks)
        for glyph, (strokes, number) in self.words.items():
            if glyph in chosen:
                lines[strokes].add(number)
        return lines
