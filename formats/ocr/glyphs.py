"""Words that OCR read, as the glyphs and lines that a PDF's own text gives."""

from itertools import accumulate, pairwise

import cv2
import numpy as np
import regex

from formats.ocr.looks import Look
from formats.ocr.reading.model import Word
from formats.ocr.specimens import GRAPHEME, ink_of, specimens
from formats.ocr.strokes import Strokes
from formats.pdf.content.fonts import UNKNOWN, Character
from formats.pdf.content.marks import Colour, Paint
from formats.pdf.content.seen import SeenFont, SeenGlyph
from formats.pdf.content.traits import Traits
from formats.pdf.geometry import Box, Matrix, frame_to_view, multiply, view_to_frame
from formats.pdf.layout.markers import BULLET
from formats.pdf.layout.model import RIGHT_TO_LEFT, UNSPACED
from formats.pdf.layout.words import MIRRORED

ILLEGIBLE = 0.4  # A sign that is read with less confidence is kept as it looks.
WORDY = regex.compile(r"\p{L}{2}|\p{Lo}")
SIGN = regex.compile(r"[-–—*>]")
TICK_BOXES = "□■☐☑☒"
NOTE_MARK = regex.compile(r"[\[(〔]?[\d*†‡①-⑳]{1,3}[\])〕]?")
DIGITS_OR_SIGN = regex.compile(r"[\p{N}\p{Latin}]+(?:[.,:/%-][\p{N}\p{Latin}]+)*|\X")
NARROWEST_SPACE = 0.18  # ems
TRACED_EM = 100  # pixels


class GlyphMaker:
    """`to_view` takes the reading's view to the page's. It may scale, turn and move, but not shear."""

    def __init__(self, to_view: Matrix, turn: float, first: int) -> None:
        self._to_view, self._turn, self._first = to_view, turn, first
        self._fonts: dict[Traits, SeenFont] = {}
        self._paints: dict[tuple[float, ...], Paint] = {}
        self.glyphs: list[SeenGlyph] = []
        self.words: dict[SeenGlyph, tuple[Strokes, int]] = {}

    def make(
        self, strokes: Strokes, looks: list[Look], spans: list[Box]
    ) -> tuple[list[SeenGlyph], list[SeenGlyph]]:
        """A line's glyphs and its blanks."""
        line = strokes.line
        angle = round(line.angle + self._turn, 2) % 360
        to_frame = multiply(multiply(frame_to_view(line.angle), self._to_view), view_to_frame(angle))
        scale, (right, down) = to_frame[0], to_frame[4:]
        glyphs: list[SeenGlyph] = []
        blanks: list[SeenGlyph] = []

        def add(text: str, x0: float, x1: float, ink: Box, look: Look, raised: float = 0) -> SeenGlyph:
            size = scale * line.size * (0.65 if raised else 1)
            x0, x1, baseline = (
                x0 * scale + right,
                x1 * scale + right,
                (raised or line.baseline) * scale + down,
            )
            traits = Traits(look.family, look.bold, look.italic, False, False, False)
            font = self._fonts.get(traits) or self._fonts.setdefault(traits, SeenFont(traits))
            font.inks.append(
                Box(
                    0,
                    (baseline - ink.y1 * scale - down) / size,
                    (x1 - x0) / size,
                    (baseline - ink.y0 * scale - down) / size,
                )
            )
            character = Character(b"", text, (x1 - x0) / size, len(font.inks) - 1)
            matrix = multiply((size, 0, 0, -size, x0, baseline), frame_to_view(angle))
            placing = (font, character, self._paint(look), matrix, 0, self._first + len(self.glyphs))
            self.glyphs.append(
                glyph := SeenGlyph(text, angle, x0, x1, baseline, size, *placing, vertical=line.vertical)
            )
            return glyph

        for number, (word, look, span) in enumerate(zip(line.words, looks, spans, strict=True)):
            if number and word.spaced:
                left, after = sorted((spans[number - 1], span))
                blanks.append(add(" ", left.x1, max(left.x1, after.x0), span, look))
            traced = _is_illegible(word) or bool(BULLET.fullmatch(word.text) or SIGN.fullmatch(word.text))
            letters = [UNKNOWN] if _is_illegible(word) else _from_left_to_right(word.text)
            ends = list(
                accumulate((one.advance for one in specimens("".join(letters), look.family)), initial=0)
            )
            edges = [span.x0 + span.width * end / ends[-1] for end in ends]
            raised = word.box.y1 if _is_note_mark(word, strokes) and not traced else 0
            for letter, (x0, x1) in zip(letters, pairwise(edges), strict=False):
                glyphs.append(glyph := add(letter, x0, x1, word.box, look, raised))
                glyph.doubt = word.text if word.doubtful and any(map(str.isalnum, word.text)) else ""
                glyph.outline = _trace(strokes, number, to_frame) if traced else ""
                self.words[glyph] = strokes, number
        return glyphs, blanks

    def _paint(self, look: Look) -> Paint:
        if look.colour not in self._paints:
            values = tuple(round(value / 255, 3) for value in look.colour)
            self._paints[look.colour] = Paint(Colour(values, "/DeviceRGB"))
        return self._paints[look.colour]


def find_spans(strokes: Strokes, looks: list[Look]) -> list[Box]:
    """Each word's box, with the room that its letters take beside their ink."""
    words, em = strokes.line.words, strokes.line.size
    spans = []
    for word, look in zip(words, looks, strict=True):
        letters = specimens(word.text, look.family)
        ink = ink_of(word.text, look.family)
        before, after = max(0, ink.x0), max(0, sum(letter.advance for letter in letters) - ink.x1)
        if UNSPACED.match(word.text) and not word.text.isalpha():  # Punctuation is often set half-width.
            before, after = min(before, 0.15), min(after, 0.3)
        spans.append(word.box._replace(x0=word.box.x0 - before * em, x1=word.box.x1 + after * em))
    for at in range(1, len(words)):
        first, second = sorted((at - 1, at), key=lambda number: words[number].box.centre)
        left, right = spans[first], spans[second]
        gap, middle = right.x0 - left.x1, (left.x1 + right.x0) / 2
        wanted = max(gap, NARROWEST_SPACE * em) if words[at].spaced else 0
        spans[first] = left._replace(x1=max(left.x0 + 0.05 * em, middle - wanted / 2))
        spans[second] = right._replace(x0=min(right.x1 - 0.05 * em, middle + wanted / 2))
    return spans


def _is_illegible(word: Word) -> bool:
    if word.doubtful and word.text in TICK_BOXES:  # A tick must be neither lost nor made up.
        return True
    return word.confidence < ILLEGIBLE and not WORDY.search(word.text) and not UNSPACED.match(word.text)


def _is_note_mark(word: Word, strokes: Strokes) -> bool:
    line = strokes.line
    small = word.box.height < 0.7 * line.size and word.box.y1 < line.baseline - 0.2 * line.size
    return small and len(line.words) > 1 and not line.vertical and bool(NOTE_MARK.fullmatch(word.text))


def _from_left_to_right(text: str) -> list[str]:
    if not RIGHT_TO_LEFT.search(text):
        return list(GRAPHEME.findall(text))
    parts = DIGITS_OR_SIGN.findall(text.translate(MIRRORED))
    return [letter for part in reversed(parts) for letter in GRAPHEME.findall(part)]


def _trace(strokes: Strokes, number: int, to_frame: Matrix) -> str:
    window = strokes.window
    rows, columns = window.slices(strokes.line.words[number].box.grown(1, 1))
    zoom = max(1, round(TRACED_EM / strokes.line.size))
    depth = cv2.resize(strokes.depth[rows, columns], None, fx=zoom, fy=zoom, interpolation=cv2.INTER_CUBIC)
    inked = np.greater(depth, 0.42 * strokes.words[number].contrast).view(np.uint8)
    corner = np.array([window.x + columns.start, window.y + rows.start])
    paths = []
    for contour in cv2.findContours(inked, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
        points = ((cv2.approxPolyDP(contour, 0.7, True)[:, 0] + 0.5) / zoom + corner) * to_frame[
            0
        ] + to_frame[4:]
        paths += [f"{x:.2f} {y:.2f} {'l' if at else 'm'}" for at, (x, y) in enumerate(points)]
    return " ".join(paths)
