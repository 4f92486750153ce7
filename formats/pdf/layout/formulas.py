"""Which glyphs of a line are not words: formulas, footnote marks and code."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby, takewhile

import regex

from formats.pdf.content.fonts import UNKNOWN, Font
from formats.pdf.content.marks import Glyph
from formats.pdf.layout.model import UNSPACED, Line

FUNCTIONS = regex.compile(r"(arg)?(min|max)|arg|log|ln|exp|sin|cos|tan|lim|sup|inf|det|mod")
WORD = regex.compile(
    r"\p{L}{3,}|[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]|\b(?:if|or|is|of|to|in|as|by|at)\b"
)
OPERATOR = regex.compile(r"[\p{Sm}\d()\[\]{}/*^-]+")
CODE_SIGN = regex.compile(r"[{}\\=_;<>$#|@]|\w\(|--|//|\w\.\w\w")
MATHS_LETTER = regex.compile(r"[\U0001d400-\U0001d7ff]")
ORDINAL_ENDINGS = {"st", "nd", "rd", "th", "er", "re", "ème"}


@dataclass(frozen=True)
class FontUse:
    """What a page uses its fonts for."""

    code: frozenset[Font]
    typewritten: bool  # Its prose is in those fonts too.
    tex_body: bool  # Its prose is in the font that elsewhere means a formula's digits.
    wordless: frozenset[Font]  # Publishers' symbol fonts claim that = is Z, but never spell a word.

    @classmethod
    def of(cls, glyphs: list[Glyph]) -> FontUse:
        fonts = [glyph.font for glyph in glyphs if glyph.text.isalpha() and not glyph.font.traits.maths]
        east_asian = UNSPACED.search("".join(glyph.text for glyph in glyphs))
        code = frozenset(
            f for f in set(fonts) if f.traits.family == "mono" or (f.traits.half_width and not east_asian)
        )
        runs: dict[Font, list[str]] = defaultdict(list)
        for font, run in groupby(glyphs, lambda glyph: glyph.font):
            runs[font].append("".join(glyph.text for glyph in run))
        return cls(
            code,
            sum(font in code for font in fonts) > 0.85 * len(fonts),
            sum(font.traits.tex_roman for font in fonts) > 0.2 * len(fonts),
            frozenset(font for font, texts in runs.items() if len(runs) > 1 and _spell_nothing(texts)),
        )


def fixed_glyphs(line: Line, spaced: set[Glyph], use: FontUse) -> set[Glyph]:
    words: list[list[Glyph]] = []
    for glyph in line.glyphs:
        if not words or glyph in spaced or UNSPACED.search(words[-1][-1].text + glyph.text):
            words.append([])
        words[-1].append(glyph)
    is_prose = use.typewritten and len(CODE_SIGN.findall(line.characters)) <= len(words) / 3
    code = frozenset() if is_prose else use.code
    symbols = {glyph for word in words for glyph in _symbols(word, line, use)}
    fixed = {glyph for word in words for glyph in _fixed_in_word(word, line, symbols, code)}
    # Operators and numbers between two parts of a formula belong to it.
    for operands, group in groupby(words, lambda w: all(g in fixed or OPERATOR.fullmatch(g.text) for g in w)):
        run = [glyph for word in group for glyph in word]
        if operands and not symbols.isdisjoint(run):
            fixed.update(run)
    return fixed


def is_displayed(line: Line, has_fixed: bool) -> bool:
    """Whether a line that has been read is a formula or code, rather than words with some in them."""
    words = [word for word in WORD.findall(line.text) if not FUNCTIONS.fullmatch(word)]
    equation = "=" in line.characters and len(words) < 2 and sum(map(len, words)) < 0.25 * len(line.glyphs)
    abbreviations = all(len(word) == 3 and word.isupper() for word in words) and line.text.count("\ufffc") > 1
    return equation or abbreviations or (has_fixed and not words)


def _spell_nothing(texts: list[str]) -> bool:
    joined = " ".join(texts)
    return bool(regex.search("[A-Za-z]", joined)) and not regex.search(r"\p{L}{3}|\p{Ll}{2}|\p{Lo}", joined)


def _symbols(word: list[Glyph], line: Line, use: FontUse) -> list[Glyph]:
    if UNSPACED.search(line.characters):
        doubtful = []
    elif len(letters := [glyph for glyph in word if glyph.text.isalpha()]) == 1 and _is_variable(
        letters[0], line
    ):
        doubtful = letters
    else:
        doubtful = [glyph for glyph in word if glyph.font in use.wordless and glyph.text.isascii()]
        rest = (
            "".join(
                " " if g in doubtful or g.font.traits.maths or g.size < 0.87 * line.size else g.text
                for g in word
            )
            if doubtful
            else ""
        )
        if any(not FUNCTIONS.fullmatch(found) for found in regex.findall(r"\p{Ll}{3,}|\p{Lu}{4,}", rest)):
            doubtful = []  # an ornate initial
    return doubtful + [
        glyph
        for glyph in word
        if glyph.font.traits.maths
        or (glyph.font.traits.tex_roman and not use.tex_body)
        or MATHS_LETTER.match(glyph.text)
    ]


def _is_variable(letter: Glyph, line: Line) -> bool:
    """A lone italic letter among upright ones."""
    if not letter.italic or len(letter.text) > 1:
        return False
    at = line.glyphs.index(letter)
    near = [
        glyph
        for glyph in line.glyphs[max(0, at - 3) : at + 4]
        if glyph is not letter and glyph.text.isalpha()
    ]
    return sum(glyph.italic for glyph in near) < 2


def _logo(word: list[Glyph], line: Line) -> list[Glyph]:
    """Capitals that step up and down, as in the name of TeX."""
    capitals = list(takewhile(lambda glyph: glyph.text.isupper(), word))
    off = [abs(glyph.baseline - line.baseline) > 0.09 * line.size for glyph in capitals]
    return capitals if any(off) and not (off[0] or off[-1]) else []


def _fixed_in_word(word: list[Glyph], line: Line, symbols: set[Glyph], code: frozenset[Font]) -> list[Glyph]:
    shifted = [
        g for g in word if g.size < 0.87 * line.size and abs(g.baseline - line.baseline) > 0.09 * line.size
    ]
    if "".join(glyph.text for glyph in shifted) in ORDINAL_ENDINGS and word[0].text.isdigit():
        shifted = []
    if logo := _logo(word, line):
        return logo
    fixed = [
        glyph
        for glyph in word
        if glyph in shifted
        or glyph in symbols
        or UNKNOWN in glyph.text
        or (glyph.font in code and glyph.text.isascii())
    ]
    if not fixed:
        return []
    plain = "".join(glyph.text if glyph not in fixed else " " for glyph in word)
    letters = [found for found in regex.findall(r"\p{L}+", plain) if not FUNCTIONS.fullmatch(found)]
    # A name that is applied to symbols, as in sim(q, p), is part of the formula.
    applied = regex.match(r"\p{L}+\( ", plain) and not symbols.isdisjoint(word)
    formula = applied or all(len(found) == 1 for found in letters)
    if not formula or UNSPACED.search(plain) or (not letters and symbols.isdisjoint(word)):
        return fixed
    end = len(word)
    while word[end - 1].text in ",.;:" and word[end - 1] not in fixed:
        end -= 1
    return word[:end]
