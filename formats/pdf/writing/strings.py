"""A run's glyphs as the strings that show them, spaced as they were shaped and copying out as text."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from formats.pdf.geometry import Matrix
from formats.pdf.typeset.placing import Placed
from formats.pdf.typeset.shaping import Run
from formats.pdf.writing.fonts import EmbeddedFont

UNSEEN = 10  # thousandths of an em: a smaller move is saved up for the next
# In ems: from the top of a character's square to its baseline, and from a line's baseline to its middle.
SQUARE_TOP, LINE_MIDDLE = 0.88, 0.3


def show(run: Run, placed: Placed, font: EmbeddedFont) -> str:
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
            move = 1000 * (glyph.advance - glyph.x_offset) + stretch / unit - font.width(glyph.id)
            step = round(owed) if abs(owed) >= UNSEEN else 0
            string = f"{-step or ''}<{code:04X}>"
            if glyph.y_offset:
                string = f"]TJ {glyph.y_offset * placed.size:.2f} Ts[{string}]TJ 0 Ts["
            shown.append(string)
            # Rounded, so that the spaces of a line are all alike and pack well.
            owed += round(move) - step
        if not faithful:
            shown = [f"]TJ/Span<</ActualText<FEFF{text.encode('utf-16-be').hex()}>>>BDC[", *shown, "]TJ EMC["]
        operators += shown
    return "".join([*operators, "]TJ"]).replace("><", "").replace("[]TJ", " ")


def show_upright(run: Run, placed: Placed, font: EmbeddedFont) -> Iterator[tuple[Matrix, str]]:
    """Each glyph with its own matrix, turned back against the line that runs down the page."""
    top, size = placed.x, placed.size
    ends = [*(glyph.cluster for glyph in run.glyphs[1:]), len(run.text)]
    for glyph, stretch, end in zip(run.glyphs, placed.stretch, ends, strict=True):
        alone = replace(run, text=run.text[glyph.cluster : end], glyphs=[glyph._replace(cluster=0)])
        left = placed.baseline + (font.width(glyph.id) / 2000 - LINE_MIDDLE) * size
        yield (0, -1, -1, 0, top + SQUARE_TOP * size, left), show(alone, replace(placed, stretch=[0.0]), font)
        top += glyph.advance * size + stretch
