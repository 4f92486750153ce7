"""What kind of typeface a source font is, from its name and the shapes of its letters."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import median
from typing import Literal

from formats.pdf.geometry import Box

Family = Literal["serif", "sans", "compact", "narrow", "mono"]

MATHS = re.compile(
    r"math|\b(cm(mi|sy|ex|bsy)|ms[ab]m|eu[fsre][mbx]|rsfs|stmary|wasy|lasy|bbm|dsrom|esint)"
    r"|\b(r|n|new)?[tp]x(b?mi|b?sy|ex)|\bmt(mi|sy|ex)|mt.?extra|symbol(mt|ps|\b)|dings|dingbat|awesome",
    re.I,
)
MONO = re.compile(r"mono(?!type)|courier|consol|menlo|typewriter|nimbusmon|\b(cm|sf|ec|tx)(sl|i)?tt", re.I)
SANS = re.compile(
    r"sans|arial|helvet|gothic|grotes|hei|verdana|tahoma|segoe|univers|futura|frutiger|roboto|dengxian"
    r"|avant|nimbussan|\b(cm|sf)ss|meiryo|dotum|gulim|#BA#DA|#E9#BB#91|#B5#C8#CF#DF|#E7#AD#89",
    re.I,
)
SERIF = re.compile(
    r"serif|times|nimbusrom|georgia|garamond|cambria|palatino|minion|song|sun\b|ming|mincho|kai|batang"
    r"|ryumin|naskh|fzss|\b(cm|sf|lm)(r|bx|ti|csc|sl)|#CB#CE|#E5#AE#8B",
    re.I,
)
COMPACT = re.compile(r"calibri|carlito|myriad|candara|corbel", re.I)
NARROW = re.compile(r"narrow|cond|(?-i:Cn)", re.I)
BOLD = re.compile(r"bold|black|heavy|demi(?!light)|-medi(?!um)|(?-i:Bd|Blk|\.B\b)|\b(cm|sf)(ss)?bx", re.I)
REGULAR = re.compile(r"regu|roman|book|light|medium", re.I)
ITALIC = re.compile(r"ital|obli|(?-i:It\b|\.B?I\b)|\b(cm|sf)(bx)?(ti|sl)", re.I)
SERIF_FLAG, ITALIC_FLAG = 2, 64
BOLD_STEM_WIDTH = 0.122  # ems: Times and Helvetica have 0.084, and their bolds 0.14
BARE_STEM_WIDTH = 0.2  # of its height: an l or an i any wider has serifs


@dataclass(frozen=True, slots=True)
class Traits:
    family: Family
    bold: bool
    italic: bool
    maths: bool
    half_width: bool  # code, unless it is the Latin of a Chinese or Japanese font
    tex_roman: bool  # TeX takes a formula's digits and operator names from this font


def traits_of(
    name: str,
    letters: dict[str, tuple[float, Box]],
    stems: Iterable[float],
    flags: int,
    bold: bool,
    italic: bool,
) -> Traits:
    """`letters` has the advance and the ink of the font's Latin letters; `stems`, how thick some are."""
    bold = bold or bool(BOLD.search(name))
    if not bold and not (REGULAR.search(name) or MATHS.search(name)):
        bold = median(list(stems) or [0]) > BOLD_STEM_WIDTH
    italic = italic or bool(ITALIC.search(name) or flags & ITALIC_FLAG) or _has_long_f(letters)
    family = _family(name, letters, flags, bold, italic)
    maths, tex_roman = bool(MATHS.search(name)), bool(re.match(r"CM(R|BX|SS)\d", name))
    return Traits(family, bold, italic, maths, 0.4 < _fixed_pitch(letters) <= 0.51, tex_roman)


def _fixed_pitch(letters: dict[str, tuple[float, Box]]) -> float:
    """The width that all letters have, or 0."""
    advances = {round(advance, 2) for advance, _ in letters.values()}
    telling = len(letters) > 5 and not letters.keys().isdisjoint("liI")
    return min(advances) if telling and len(advances) == 1 else 0


def _family(name: str, letters: dict[str, tuple[float, Box]], flags: int, bold: bool, italic: bool) -> Family:
    stems = [letters[letter][1] for letter in "liI" if letter in letters]
    if MONO.search(name) or 0.51 < _fixed_pitch(letters) < 0.7:
        return "mono"
    if COMPACT.search(name):
        return "compact"
    if SANS.search(name):
        serif = False
    elif SERIF.search(name):
        serif = True
    elif stems and not italic:
        serif = min(stem.width / stem.height for stem in stems) > BARE_STEM_WIDTH * (1.6 if bold else 1.2)
    elif "f" in letters and italic:
        serif = _has_long_f(letters)
    else:
        serif = bool(flags & SERIF_FLAG)
    return "serif" if serif else "narrow" if NARROW.search(name) else "sans"


def _has_long_f(letters: dict[str, tuple[float, Box]]) -> bool:
    """Only in the italic of a serif face does the f descend."""
    return "f" in letters and letters["f"][1].y0 < -0.1 and letters["f"][1].y1 > 0.55
