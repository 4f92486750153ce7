"""A page's paragraphs as texts, with what is needed to word them once the whole document has been read."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

import regex

from formats.pdf.content.fonts import UNKNOWN, SourceFont
from formats.pdf.content.marks import Glyph
from formats.pdf.geometry import frame_to_view, multiply
from formats.pdf.layout.model import Inline, Letters, Page, Paragraph, Piece, Style
from formats.pdf.layout.rows import Rows
from formats.pdf.structure.colours import Colours
from formats.pdf.structure.formulas import find_misnamed_fonts
from formats.pdf.structure.model import Font, Run, Text
from formats.pdf.structure.view import View

UNTYPABLE = regex.compile(r"[\ufffd\p{Co}\p{Cc}]")
MATHS_LETTER = regex.compile(r"[\U0001d400-\U0001d7ff]")
SINGLE_SPACING = 1.17  # ems
DINGBAT_FONT = regex.compile(r"Wingdings[ -]?([23]?)")
DINGBATS = {  # by the font's number and the character's code
    **{("", code): sign for code, sign in zip(b"\x6f\xa8\xfb\xfc\xfd\xfe", "☐☐✗✓☒☑", strict=True)},
    **{("2", code): sign for code, sign in zip(b"OPQRST", "✗✓☒☑☒☒", strict=True)},
}
FIRST_GLYPH = 29  # Wingdings 2 numbers its glyphs this much lower than their codes.


@dataclass(eq=False)
class Draft:
    text: Text
    pieces: list[Piece]
    looks: dict[Style | Inline, list[Run]]  # For a style, one run with no text.


class Drafter:
    def __init__(self, page: Page, view: View, colours: Colours, links: dict[int, str | int]) -> None:
        self._view, self._colours, self._links = view, colours, links
        self.misnamed = find_misnamed_fonts(page)
        self._dots = Rows((dot.baseline, dot) for dot in page.leaders)

    def draft(self, paragraph: Paragraph, rank: int) -> Draft:
        size, last = paragraph.size, paragraph.lines[-1]
        looks: dict[Style | Inline, list[Run]] = {}
        for piece in paragraph.pieces:
            if isinstance(piece, Inline):
                looks[piece] = self._spell(piece, size)
            elif piece.style not in looks:
                looks[piece.style] = [self._look(piece.style, size)]
        runs = to_runs(paragraph.pieces, looks)
        fonts: Counter[Font] = Counter()
        for run in runs:
            fonts[run.font._replace(raised=0, underlined=False, struck=False, shade="")] += len(run.text)
        marker = paragraph.lines[0].marker
        dots = self._dots.between(last.baseline - 0.3 * size, last.baseline + 0.3 * size)
        angle, frame = (paragraph.angle - self._view.turn) % 360, self._view.frame(paragraph.angle)
        text = Text(
            paragraph.outer.through(multiply(frame, frame_to_view(angle))),
            max(fonts, key=fonts.__getitem__, default=Font("sans", self._points(size))),
            runs,
            marker=_spell_marker(marker) if marker else "",
            marker_indent=self._view.scale * (marker.box.x0 - paragraph.outer.x0) if marker else 0,
            align=paragraph.align,
            lines=[line.box.through(frame) for line in paragraph.lines],
            pitch=self._view.scale * (paragraph.pitch or SINGLE_SPACING * size),
            angle=angle,
            vertical=paragraph.is_vertical,
            right_to_left=paragraph.right_to_left,
            rank=rank,
            leader=any(-size < dot.x0 - last.box.x1 < 3 * size for dot in dots),
        )
        if last.kept and text.font.family == "mono":
            text.role = "code"
        return Draft(text, paragraph.pieces, looks)

    def _points(self, size: float) -> float:
        return max(0.5, round(size * self._view.scale, 1))

    def _look(self, style: Style, size: float) -> Run:
        shade = self._colours[style.shade.fill] if style.shade else ""
        font = Font(
            *(style.family, self._points(size * style.scale), style.bold, style.italic),
            *(self._colours[style.colour], style.underlined, style.struck, shade),
        )
        return Run("", font, self._link(index for _, index in style.anchors))

    def _link(self, annotations: Iterable[int]) -> str | int | None:
        return next((self._links[index] for index in annotations if index in self._links), None)

    def _spell(self, inline: Inline, size: float) -> list[Run]:
        """Symbols, indices and code are typed. What is stacked, or has unnamed glyphs, is drawn."""
        runs: list[Run] = []
        end = inline.glyphs[0].x0
        for glyph in inline.glyphs:
            space = " " * (glyph.x0 - end > 0.2 * size)
            end = max(end, glyph.x1)
            run = Run(space + _symbol(glyph), self._font(glyph, inline, size), self._link(glyph.annotations))
            if runs and runs[-1][1:] == run[1:]:
                run = run._replace(text=runs.pop().text + run.text)
            runs.append(run)
        spelt = "".join(run.text for run in runs)
        unnamed = UNTYPABLE.search(spelt)
        misnamed = any(glyph.font in self.misnamed and glyph.text.isascii() for glyph in inline.glyphs)
        if inline.angle == self._view.turn and (inline.shapes or unnamed or misnamed):
            box = inline.box.grown(0.2, 0.2)
            if image := self._view.formula(box.through(self._view.frame(inline.angle))):
                image = image._replace(depth=self._view.scale * (box.y1 - inline.baseline))
                return [Run(UNTYPABLE.sub("", spelt), runs[0].font._replace(raised=0), image=image)]
        return [run._replace(text=UNTYPABLE.sub(UNKNOWN, run.text)) for run in runs] if unnamed else runs

    def _font(self, glyph: Glyph, inline: Inline, size: float) -> Font:
        rise = (inline.baseline - glyph.baseline) / size
        raised = 0 if glyph.size > 0.87 * size or abs(rise) < 0.09 else 1 if rise > 0 else -1
        traits = glyph.font.traits
        return Font(
            "serif" if traits.maths else "mono" if traits.half_width else traits.family,
            self._points(size if raised or abs(glyph.size - size) < 0.05 * size else glyph.size),
            glyph.bold,
            glyph.italic and glyph.text.isalnum() and not MATHS_LETTER.match(glyph.text),
            self._colours[glyph.paint.fill],
            glyph.underlined,
            shade=self._colours[glyph.shade.fill] if glyph.shade else "",
            raised=raised,
        )


def to_runs(pieces: list[Piece], looks: dict[Style | Inline, list[Run]]) -> list[Run]:
    runs: list[Run] = []
    for piece in pieces:
        if isinstance(piece, Letters):
            runs.append(looks[piece.style][0]._replace(text=piece.text))
        else:
            runs += looks[piece]
    return runs


def _symbol(glyph: Glyph) -> str:
    """Fonts of dingbats do not name them, and a ticked box must not be taken for a bullet."""
    font = glyph.font
    name = str(font.dictionary.get("/BaseFont")) if isinstance(font, SourceFont) and font.traits.maths else ""
    if not (found := DINGBAT_FONT.search(name)):
        return glyph.text
    code = glyph.character.code
    if len(code) == 1:
        return DINGBATS.get((found[1], code[0]), glyph.text)
    return (
        DINGBATS.get((found[1], int.from_bytes(code) + FIRST_GLYPH), glyph.text) if found[1] else glyph.text
    )


def _spell_marker(marker: Inline) -> str:
    spelt = "".join(map(_symbol, marker.glyphs))
    return "•" if not spelt or UNTYPABLE.search(spelt) else spelt
