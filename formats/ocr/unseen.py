"""What OCR read, as invisible text that lies on the words' ink."""

from collections.abc import Collection, Iterator
from itertools import groupby

from formats.ocr.scan import Scan
from formats.pdf.content.marks import Colour, Glyph, Mark
from formats.pdf.layout.model import RIGHT_TO_LEFT, Letters, Page, Style
from formats.pdf.typeset.placing import Placed
from formats.pdf.typeset.shaping import Run, Text

PLAIN = Style("sans", False, False, Colour())


def unseen_words(page: Page, scan: Scan, but: Collection[Mark]) -> list[list[Placed]]:
    """In reading order, each as wide as its ink, so that selecting it covers it."""
    lines = []
    for line in (line for p in page.paragraphs for line in filter(None, [p.initial, *p.lines])):
        own = [*(line.marker.glyphs if line.marker else []), *line.glyphs]
        glyphs = [
            glyph for glyph in own if glyph in scan.words and glyph not in but and glyph.text != "\ufffd"
        ]
        words = sorted(
            ((key[1], key[0], [*group]) for key, group in groupby(glyphs, scan.words.__getitem__)),
            key=lambda word: word[2][0].order,
        )
        placed: list[Placed] = []
        for number, strokes, letters in words:
            read = strokes.line.words
            placed += _place(read[number].text, letters, letters[0].x0, letters[-1].x1)
            if not read[number + 1 :] or read[number + 1].spaced:
                x = letters[0].x0 - 0.15 * line.size if line.right_to_left else letters[-1].x1
                placed += _place(" ", letters, x, x + 0.15 * line.size)
        lines.append(placed)
    return lines


def _place(word: str, letters: list[Glyph], start: float, end: float) -> Iterator[Placed]:
    size, first = letters[0].size, letters[0]
    text = Text.of([Letters(word, PLAIN)], "ar" if RIGHT_TO_LEFT.search(word) else "en", size)
    squeeze = (end - start) / max(0.01, text.offsets[-1] * size)
    for run in text.line(0, len(text.string), hyphen=False):
        if isinstance(run, Run):
            width = sum(glyph.advance for glyph in run.glyphs) * size * squeeze
            yield Placed(
                run, first.angle, start, first.baseline, width, size, 1, squeeze, [0.0] * len(run.glyphs)
            )
            start += width
