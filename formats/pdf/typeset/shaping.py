"""Styled text into glyphs, and the width of any stretch of it."""

import unicodedata
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby
from typing import NamedTuple

import regex
import uharfbuzz as hb
from icu4py.breakers import LineBreaker

from formats.pdf.layout.model import Inline, Letters, Piece, Style
from formats.pdf.typeset.bidi import RIGHT_TO_LEFT_LANGUAGES, embedding_levels, in_visual_order
from formats.pdf.typeset.faces import CJK_FACES, Typeface, typeface_for

OBJECT = "\ufffc"
STAND_IN = "□"
UNPRINTED = regex.compile(r"(?![\n\u200c\u200d])[\p{Cc}\p{Cf}\p{Cs}\ufe00-\ufe0f\ufffc]")
ASTRAL = regex.compile(r"[\U00010000-\U0010ffff]")
FEATURES = {"liga": False, "clig": False}  # Some viewers cannot search through a ligature.


class ShapedGlyph(NamedTuple):
    id: int
    cluster: int  # where its characters begin in the run's text
    advance: float  # in ems, like the offsets
    x_offset: float
    y_offset: float


@dataclass(frozen=True)
class Run:
    text: str
    style: Style
    typeface: Typeface
    backwards: bool
    glyphs: list[ShapedGlyph]  # from left to right
    upright: bool  # Its line is a column, in which each glyph stands on its feet.


class Character(NamedTuple):
    text: str
    look: Style | Inline
    typeface: Typeface | None


class Text:
    """A paragraph to be set. Widths are in ems of the paragraph's size."""

    def __init__(self, characters: list[Character], language: str, size: float, vertical: bool) -> None:
        self.characters, self.language, self.size, self.vertical = characters, language, size, vertical
        self.string = "".join(character.text for character in characters)
        self.right_to_left = language in RIGHT_TO_LEFT_LANGUAGES

    @classmethod
    def of(cls, pieces: list[Piece], language: str, size: float, vertical: bool = False) -> Text:
        characters: list[Character] = []
        for piece in pieces:
            if isinstance(piece, Inline):
                characters.append(Character(OBJECT, piece, None))
                continue
            for letter in unicodedata.normalize("NFC", UNPRINTED.sub("", piece.text.replace("\t", " "))):
                characters.append(_character(Letters(letter, piece.style), characters[-1:], language))
        return cls(_with_bare_edges(characters), language, size, vertical and language in CJK_FACES)

    def cut(self, start: int, end: int | None = None) -> Text:
        return Text(self.characters[start:end], self.language, self.size, self.vertical)

    @cached_property
    def breaks(self) -> list[int]:
        """Where a new line may begin, the end of the text included."""
        # To ICU an object is a word apart, even when it is a footnote mark that must stay on its word.
        # It also counts in UTF-16, so no character may take two units.
        breaker = LineBreaker(ASTRAL.sub("字", self.string.replace(OBJECT, "x")), self.language)
        return [end for _, end in breaker.segments()] or [0]

    @cached_property
    def offsets(self) -> list[float]:
        """The width of all that comes before each character."""
        widths = [0.0] * len(self.string)
        for start, _, run in self._runs(0, len(self.string), ""):
            if isinstance(run, Inline):
                widths[start] = run.box.width / self.size
            else:
                for glyph in run.glyphs:
                    widths[start + glyph.cluster] += glyph.advance * run.style.scale
        return [0.0, *accumulate(widths)]

    @cached_property
    def inlines(self) -> list[tuple[int, Inline]]:
        return [(at, c.look) for at, c in enumerate(self.characters) if isinstance(c.look, Inline)]

    def line(self, start: int, end: int, hyphen: bool) -> list[Run | Inline]:
        """From left to right."""
        runs = self._runs(start, end, "-" * hyphen)
        return in_visual_order([run for _, _, run in runs], [level for _, level, _ in runs])

    @cached_property
    def _levels(self) -> list[int]:
        return embedding_levels(self.string, self.right_to_left)

    def _runs(self, start: int, end: int, suffix: str) -> list[tuple[int, int, Run | Inline]]:
        runs: list[tuple[int, int, Run | Inline]] = []
        looks = zip((c[1:] for c in self.characters[start:end]), self._levels[start:end], strict=True)
        for ((look, typeface), level), group in groupby(looks):
            stop = start + len(list(group))
            if isinstance(look, Inline):
                runs.append((start, level, look))
            elif typeface:
                text = self.string[start:stop].replace("\n", " ") + (suffix if stop == end else "")
                upright = self.vertical and typeface.has("国")
                glyphs = _shape(text, typeface, level % 2 == 1, upright, self.language)
                runs.append((start, level, Run(text, look, typeface, level % 2 == 1, glyphs, upright)))
            start = stop
        return runs


def _with_bare_edges(characters: list[Character]) -> list[Character]:
    """A link, an underline or shading does not take in the space at its edge."""
    for at, (text, look, typeface) in enumerate(characters):
        if text != " " or isinstance(look, Inline) or not _is_decorated(look):
            continue
        if not all(_is_decorated(one.look) for one in characters[max(0, at - 1) : at + 2]):
            characters[at] = Character(text, look.undecorated, typeface)
    return characters


def _is_decorated(look: Style | Inline) -> bool:
    return bool(look.anchors or look.shade) if isinstance(look, Inline) else look != look.undecorated


def _character(letter: Letters, before: list[Character], language: str) -> Character:
    text, style = letter
    previous = before[0].typeface if before and before[0].look == style else None
    # A mark or a joiner is shaped with its letter, and a space need not break the run.
    leans = unicodedata.category(text) in ("Mn", "Mc", "Cf") or text in " \n"
    if previous and leans and (previous.has(text) or not text.isprintable()):
        return Character(text, style, previous)
    plain = " " if text.isspace() else unicodedata.normalize("NFKC", text)[0]
    for shown in (text, plain, STAND_IN):
        if typeface := typeface_for(shown, style.family, style.bold, style.italic, language):
            return Character(text if text == "\n" else shown, style, typeface)
    return Character(text, style, None)


def _shape(text: str, typeface: Typeface, backwards: bool, upright: bool, language: str) -> list[ShapedGlyph]:
    buffer = hb.Buffer()
    buffer.add_codepoints(list(map(ord, text)))
    buffer.direction = "rtl" if backwards else "ltr"
    buffer.language = language
    buffer.guess_segment_properties()
    hb.shape(typeface.font, buffer, {} if backwards else FEATURES | {"vert": upright})
    em = typeface.face.upem
    return [
        ShapedGlyph(info.codepoint, info.cluster, at.x_advance / em, at.x_offset / em, at.y_offset / em)
        for info, at in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True)
    ]
