"""Displayed formulas, gathered from the many short lines that they are read as."""

from collections import defaultdict

import regex

from formats.pdf.content.fonts import Font, SourceFont
from formats.pdf.geometry import Box, Matrix
from formats.pdf.layout.model import Page, Paragraph
from formats.pdf.structure.boxes import merge_near, share_inside
from formats.pdf.structure.model import Figure, Text

OPERATOR = regex.compile(r"[\p{Sm}\ufffd]")
STANDING = frozenset("ABCDEFGHIKLMNOPRSTUVWXYZÞ")  # capitals that have no tail
NUMBER = regex.compile(r"\([A-Z]?[\d.–-]{1,7}[a-z]?\)")


def find_misnamed_fonts(page: Page) -> set[Font]:
    """Publishers' symbol fonts claim that = is Z and ) is Þ, but such capitals are off the baseline."""
    capitals = {(glyph.font, glyph.text): glyph for glyph in page.content.glyphs if glyph.text in STANDING}
    adrift: dict[Font, list[bool]] = defaultdict(list)
    for glyph in capitals.values():
        if isinstance(glyph.font, SourceFont) and (ink := glyph.ink) != glyph.box:
            adrift[glyph.font].append(abs(ink.y1 - glyph.baseline) > 0.1 * glyph.size)
    return {font for font, found in adrift.items() if 3 * sum(found) >= len(found)}


def find_formulas(
    paragraphs: dict[Text, Paragraph], bars: list[Box], to_sheet: Matrix, misnamed: set[Font]
) -> list[tuple[Figure, list[Text]]]:
    """Each formula, not yet drawn, and the texts that it stands for."""
    level = {text: paragraph for text, paragraph in paragraphs.items() if not text.angle}
    seeds = [
        _ink(paragraph).through(to_sheet)
        for text, paragraph in level.items()
        if _is_formula(text, paragraph, misnamed)
    ]
    if not seeds:
        return []
    numbers = [text for text in level if NUMBER.fullmatch(text.marker + text.text)]
    scraps = {t: _ink(p).through(to_sheet) for t, p in level.items() if t not in numbers and _is_scrap(t, p)}
    others = [text.box for text in level if text not in scraps]
    size = max(level.values(), key=lambda paragraph: len(paragraph.text)).size

    def is_clear(box: Box) -> bool:
        return not any(other.grown(0, -0.3 * size).meets(box) for other in others)

    short_bars = [bar for bar in bars if bar.width < 25 * size]
    wide = [box.grown(0.6 * size, 0) for box in [*scraps.values(), *short_bars]]
    found = []
    for group in merge_near(wide, 0.45 * size, lambda box: is_clear(box.grown(-0.6 * size, 0))):
        box = group.grown(1 - 0.6 * size, 1)
        if any(share_inside(seed, box) > 0.9 for seed in seeds):
            parts = [text for text, ink in scraps.items() if share_inside(ink, box) > 0.9]
            scraps = {text: ink for text, ink in scraps.items() if text not in parts}
            beside = [n for n in numbers if n.box.x1 > box.x1 and box.y0 < n.box.middle < box.y1 + size]
            number = [
                n for n in beside if is_clear(n.box._replace(x0=min(box.x1, n.box.x0) - 2, x1=n.box.x0 - 1))
            ][:1]
            numbers = [text for text in numbers if text not in number]
            if number and number[0].box.x0 < box.x1 + size:  # There is no room to type it beside.
                box, parts, number = Box.around([box, number[0].box]), parts + number, []
            if parts:
                spelt = " ".join(text.marker + text.text for text in parts)
                found.append((Figure(box, None, number, spelt.strip() or "?"), parts + number))
    return found


def _is_formula(text: Text, paragraph: Paragraph, misnamed: set[Font]) -> bool:
    line = paragraph.lines[0]
    if not line.kept or text.role == "code" or len(line.glyphs) < 3:
        return False
    symbolic = any(
        glyph.font.traits.maths or glyph.italic or glyph.size < 0.87 * line.size for glyph in line.glyphs
    )
    unnamed = any(glyph.font in misnamed for glyph in line.glyphs)
    return symbolic and (unnamed or bool(OPERATOR.search(line.characters)))


def _is_scrap(text: Text, paragraph: Paragraph) -> bool:
    if text.role == "code":
        return False
    indented_word = len(paragraph.lines) == 1 and len(paragraph.text) < 14
    return not paragraph.has_words or indented_word


def _ink(paragraph: Paragraph) -> Box:
    glyphs = [
        glyph
        for line in paragraph.lines
        for glyph in line.glyphs + (line.marker.glyphs if line.marker else [])
    ]
    return Box.around(glyph.ink for glyph in glyphs)
