"""Reading a line: its words and their styles, and the formulas, marks and code that are not words."""

import unicodedata
from itertools import groupby, pairwise

import regex

from formats.pdf.content.fonts import UNKNOWN
from formats.pdf.content.marks import Glyph
from formats.pdf.geometry import view_to_frame
from formats.pdf.layout.model import RIGHT_TO_LEFT, UNSPACED, Inline, Letters, Line, Piece, Style

ACCENTS = dict(
    zip(
        "´`¨ˆ˜¯˘˙˚˝ˇ¸",
        "\u0301\u0300\u0308\u0302\u0303\u0304\u0306\u0307\u030a\u030b\u030c\u0327",
        strict=True,
    )
)
MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")
FUNCTIONS = regex.compile(r"(arg)?(min|max)|arg|log|exp|sin|cos|tan|lim|sup|inf|det|mod")
WORD = regex.compile(
    r"\p{L}{3,}|[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]|\b(?:if|or|is|of|to|in|as|by|at)\b"
)
OPERATOR = regex.compile(r"[\p{Sm}\d()\[\]{}/*^-]+")
CODE_SIGN = regex.compile(r"[{}\\=_;<>$#|@]|\w\(|--|//|\w\.\w\w")
ORDINAL_ENDINGS = {"st", "nd", "rd", "th", "er", "re", "ème"}


def read_line(line: Line, page: int, typewritten: bool, tex_body: bool) -> None:
    """`typewritten` and `tex_body` say that the page's prose is in a font that elsewhere means code or maths."""
    spaced = _spaces(line)
    fixed = _fixed_glyphs(line, spaced, typewritten, tex_body)
    pieces: list[Piece] = []
    for glyph in line.glyphs:
        previous = pieces[-1] if pieces else None
        if isinstance(previous, Inline) and glyph in fixed and not _may_break(previous, glyph, spaced):
            previous.glyphs.append(glyph)
            continue
        style = _style(glyph, line, page)
        if glyph in spaced and previous:
            pieces.append(Letters(" ", _space_style(previous, style)))
        if glyph in fixed:
            pieces.append(Inline([glyph], line.angle, line.baseline, link=style.link))
        elif glyph.text:
            pieces.append(Letters(glyph.text.replace("\u00ad", "-"), style))  # It is printed, so not soft.
    _give_bars(line, pieces)
    pieces = _compose_accents(pieces, line)
    line.pieces = _in_logical_order(pieces) if line.right_to_left else _turn_quoted_words(pieces)
    words = [word for word in WORD.findall(line.text) if not FUNCTIONS.fullmatch(word)]
    in_words = sum(map(len, words))
    line.kept = (bool(fixed) and not words) or (
        "=" in _raw(line) and len(words) < 2 and in_words < 0.25 * len(line.glyphs)
    )


def _raw(line: Line) -> str:
    return "".join(glyph.text for glyph in line.glyphs)


def _spaces(line: Line) -> set[Glyph]:
    """The glyphs that have a space before them, typed or only left."""
    gaps, end = [], line.glyphs[0].x1
    for glyph in line.glyphs[1:]:
        gaps.append(glyph.x0 - end)
        end = max(end, glyph.x1)
    tracking = max(0.0, sorted(gaps)[len(gaps) // 3]) if len(gaps) > 3 else 0.0
    blanks = [(blank.x0 + blank.x1) / 2 for blank in line.blanks]
    typed = {blank.order for blank in line.blanks}
    spaced = set()
    for (before, glyph), gap in zip(pairwise(line.glyphs), gaps, strict=True):
        unspaced = [bool(UNSPACED.match(side.text)) for side in (before, glyph)]
        if all(unspaced) and not "\u0e00" < glyph.text < "\u0e80":
            continue
        wide = gap > min(tracking, 0.4 * line.size) + (0.4 if any(unspaced) else 0.14) * max(
            before.size, glyph.size
        )
        if wide or (
            gap > 0.03 * line.size
            and (glyph.order - 1 in typed or before.order - 1 in typed)
            and any(
                before.x0 < middle < glyph.x1 and middle > (before.x0 + before.x1) / 2 for middle in blanks
            )
        ):
            spaced.add(glyph)
    return spaced


def _fixed_glyphs(line: Line, spaced: set[Glyph], typewritten: bool, tex_body: bool) -> set[Glyph]:
    words: list[list[Glyph]] = []
    for glyph in line.glyphs:
        apart = (
            not words or glyph in spaced or UNSPACED.match(glyph.text) or UNSPACED.match(words[-1][-1].text)
        )
        if apart:
            words.append([])
        words[-1].append(glyph)
    signs = len(CODE_SIGN.findall(_raw(line)))
    code = not typewritten or signs > len(words) / 3
    fixed = {glyph for word in words for glyph in _fixed_in_word(word, line, code, tex_body)}
    # Operators and numbers between two parts of a formula belong to it.
    for touching, group in groupby(enumerate(words), lambda at: _is_operand(at[1], fixed)):
        run = [glyph for _, word in group for glyph in word]
        if touching and any(glyph in fixed and glyph.font.traits.maths for glyph in run):
            fixed.update(run)
    return fixed


def _is_operand(word: list[Glyph], fixed: set[Glyph]) -> bool:
    return all(glyph in fixed or OPERATOR.fullmatch(glyph.text) for glyph in word)


def _fixed_in_word(word: list[Glyph], line: Line, code: bool, tex_body: bool) -> list[Glyph]:
    shifted = [
        g for g in word if g.size < 0.87 * line.size and abs(g.baseline - line.baseline) > 0.09 * line.size
    ]
    if "".join(glyph.text for glyph in shifted) in ORDINAL_ENDINGS and word[0].text.isdigit():
        shifted = []
    fixed = [
        glyph
        for glyph in word
        if glyph in shifted
        or UNKNOWN in glyph.text
        or glyph.font.traits.maths
        or (glyph.font.traits.tex_roman and not tex_body)
        or (code and glyph.font.traits.family == "mono" and glyph.text.isascii())
    ]
    plain = "".join(glyph.text if glyph not in fixed else " " for glyph in word)
    letters = [found for found in regex.findall(r"\p{L}+", plain) if not FUNCTIONS.fullmatch(found)]
    symbol = all(len(found) == 1 for found in letters) and not UNSPACED.search(plain)
    if not fixed or not symbol or not (letters or any(glyph.font.traits.maths for glyph in fixed)):
        return fixed
    end = len(word)
    while word[end - 1].text in ",.;:" and word[end - 1] not in fixed:
        end -= 1
    return word[:end]


def _may_break(formula: Inline, glyph: Glyph, spaced: set[Glyph]) -> bool:
    """A long formula is cut at a space, so that it can run over the end of a line."""
    if glyph not in spaced:
        return False
    last = formula.glyphs[-1]
    level = abs(glyph.baseline - formula.baseline) < 0.1 * glyph.size
    long = last.x1 - formula.glyphs[0].x0 > 4 * glyph.size
    return level and (long or last.font.traits.family == "mono" or glyph.x0 - last.x1 > 0.6 * glyph.size)


def _style(glyph: Glyph, line: Line, page: int) -> Style:
    scale = round(glyph.size / line.size, 2)
    small_capital = scale != 1 and 0.7 < scale < 1.4 and glyph.text.isupper() and _raw(line).isupper()
    raised = abs(glyph.baseline - line.baseline) > 0.09 * line.size
    return Style(
        glyph.font.traits.family,
        glyph.bold,
        glyph.italic,
        glyph.paint.stroke if glyph.paint.mode == 1 else glyph.paint.fill,
        glyph.paint.opacity,
        1.0 if small_capital or raised or abs(scale - 1) < 0.1 else scale,
        glyph.underlined,
        None if glyph.link is None else (page, glyph.link),
    )


def _space_style(before: Piece, after: Style) -> Style:
    """A link or an underline does not take in the space at its edge."""
    if isinstance(before, Inline) or before.style.underlined or before.style.link:
        return after
    return before.style


def _give_bars(line: Line, pieces: list[Piece]) -> None:
    for shape in list(line.shapes):
        box = shape.box.through(view_to_frame(line.angle))
        for piece in pieces:
            if isinstance(piece, Inline):
                start, end = piece.glyphs[0].x0, max(glyph.x1 for glyph in piece.glyphs)
                if start - 0.3 * line.size < box.x0 and box.x1 < end + 0.4 * line.size:
                    piece.shapes.append(shape)
                    break


def _compose_accents(pieces: list[Piece], line: Line) -> list[Piece]:
    """TeX prints an accent over its letter as a glyph of its own."""
    if not any(glyph.text in ACCENTS for glyph in line.glyphs):
        return pieces
    accents = [glyph for glyph in line.glyphs if glyph.text in ACCENTS]
    places = [at for at, piece in enumerate(pieces) if isinstance(piece, Letters) and piece.text in ACCENTS]
    if len(accents) != len(places):
        return pieces
    for accent, at in reversed(list(zip(accents, places, strict=True))):
        index, middle = line.glyphs.index(accent), (accent.x0 + accent.x1) / 2
        for step in (1, -1):
            if not (0 <= index + step < len(line.glyphs) and 0 <= at + step < len(pieces)):
                continue
            glyph, base = line.glyphs[index + step], pieces[at + step]
            if isinstance(base, Letters) and base.text.isalpha() and glyph.x0 < middle < glyph.x1:
                joined = unicodedata.normalize("NFC", base.text.replace("ı", "i") + ACCENTS[accent.text])
                pieces[at + step] = Letters(joined, base.style)
                del pieces[at]
                break
    return pieces


def _in_logical_order(pieces: list[Piece]) -> list[Piece]:
    """Read from the right, but numbers and Latin words from the left."""
    kinds = "".join(map(_direction, pieces))
    ordered = [
        Letters(piece.text.translate(MIRRORED), piece.style) if isinstance(piece, Letters) else piece
        for piece in pieces
    ]
    for run in regex.finditer(r"L(?:[^R]*L)?(?:[ .]*D)*|D(?:\.?D)*", kinds):
        ordered[run.start() : run.end()] = pieces[run.start() : run.end()][::-1]
    return ordered[::-1]


def _turn_quoted_words(pieces: list[Piece]) -> list[Piece]:
    if RIGHT_TO_LEFT.search("".join(piece.text for piece in pieces if isinstance(piece, Letters))):
        for run in regex.finditer(r"R(?:[ .]*R)*", "".join(map(_direction, pieces))):
            pieces[run.start() : run.end()] = pieces[run.start() : run.end()][::-1]
    return pieces


def _direction(piece: Piece) -> str:
    if isinstance(piece, Inline) or piece.text == " ":
        return " "
    kind = unicodedata.bidirectional(piece.text[0])
    return {"R": "R", "AL": "R", "L": "L", "EN": "D", "AN": "D"}.get(kind, ".")
