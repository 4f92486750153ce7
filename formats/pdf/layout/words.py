"""Reading a line: its words, their styles and its fixed objects, in the order they are read."""

import unicodedata
from itertools import pairwise

import regex

from formats.pdf.content.marks import Glyph
from formats.pdf.geometry import view_to_frame
from formats.pdf.layout.formulas import FontUse, fixed_glyphs, is_displayed
from formats.pdf.layout.model import RIGHT_TO_LEFT, UNSPACED, Inline, Letters, Line, Piece, Style

ACCENTS = dict(
    zip(
        "´`¨ˆ˜¯˘˙˚˝ˇ¸",
        "\u0301\u0300\u0308\u0302\u0303\u0304\u0306\u0307\u030a\u030b\u030c\u0327",
        strict=True,
    )
)
KASHIDA = "\u0640"  # only stretches an Arabic word to justify its line
MIRRORED = str.maketrans("()[]{}<>«»", ")(][}{><»«")
BACKWARD_BRACKET = regex.compile(r"(?<=\W)[)\]](?=\w)|(?<=\w)[(\[](?=\W)")


def read_line(line: Line, page: int, use: FontUse) -> None:
    spaced = _spaces(line)
    fixed = fixed_glyphs(line, spaced, use)
    pieces: list[Piece] = []
    styles: dict[tuple[object, ...], Style] = {}
    for glyph in line.glyphs:
        previous = pieces[-1] if pieces else None
        if isinstance(previous, Inline) and glyph in fixed and not _may_break(previous, glyph, spaced):
            previous.glyphs.append(glyph)
            continue
        look = (
            glyph.font,
            id(glyph.paint),
            glyph.matrix[:4],
            glyph.baseline,
            glyph.underlined,
            glyph.struck,
            glyph.shading,
            glyph.annotations,
            not glyph.twins,
        )
        style = styles.get(look) or styles.setdefault(look, _style(glyph, line, page))
        if glyph in spaced and previous:
            pieces.append(Letters(" ", _space_style(previous, style)))
        if glyph in fixed:
            pieces.append(Inline([glyph], line.angle, line.baseline, anchors=style.anchors))
        elif glyph.text.strip(KASHIDA):
            pieces.append(Letters(glyph.text.replace("\u00ad", "-"), style))  # It is printed, so not soft.
    _give_bars(line, pieces)
    pieces = _compose_accents(pieces, line)
    line.pieces = _in_logical_order(pieces) if line.right_to_left else _turn_quoted_words(pieces)
    line.text = "".join(p.text if isinstance(p, Letters) else "\ufffc" for p in line.pieces)
    line.kept = is_displayed(line, bool(fixed))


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
            # A whole empty square parts names or keywords, unless the line is spaced out.
            close_set = len(gaps) > 3 and tracking < 0.2 * line.size
            if close_set and gap > 0.7 * line.size and (before.text + glyph.text).isalpha():
                spaced.add(glyph)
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


def _may_break(formula: Inline, glyph: Glyph, spaced: set[Glyph]) -> bool:
    """A long formula is cut at a space, so that it can run over the end of a line."""
    last = formula.glyphs[-1]
    if glyph not in spaced or glyph.shading != last.shading:
        return glyph.shading != last.shading
    level = abs(glyph.baseline - formula.baseline) < 0.1 * glyph.size
    long = last.x1 - formula.glyphs[0].x0 > 4 * glyph.size
    return level and (
        long
        or last.font.traits.family == "mono"
        or last.font.traits.half_width
        or glyph.x0 - last.x1 > 0.6 * glyph.size
    )


def _style(glyph: Glyph, line: Line, page: int) -> Style:
    scale = round(glyph.size / line.size, 2)
    small_capital = scale != 1 and 0.7 < scale < 1.4 and glyph.text.isupper() and line.characters.isupper()
    raised = abs(glyph.baseline - line.baseline) > 0.09 * line.size
    return Style(
        glyph.font.traits.family,
        glyph.bold,
        glyph.italic,
        glyph.paint.stroke if glyph.paint.mode == 1 else glyph.paint.fill,
        glyph.paint.opacity,
        1.0 if small_capital or raised or abs(scale - 1) < 0.1 else scale,
        glyph.underlined,
        glyph.struck,
        glyph.shade,
        tuple((page, index) for index in glyph.annotations),
    )


def _space_style(before: Piece, after: Style) -> Style:
    """A link or an underline does not take in the space at its edge."""
    if isinstance(before, Inline) or before.style != before.style.undecorated:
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
    mirror = {} if _names_brackets_as_typed(pieces) else MIRRORED
    ordered = [
        Letters(piece.text.translate(mirror), piece.style) if isinstance(piece, Letters) else piece
        for piece in pieces
    ]
    for run in regex.finditer(r"L(?:[^R]*L)?(?:[ .]*D)*|D(?:\.?D)*", kinds):
        ordered[run.start() : run.end()] = pieces[run.start() : run.end()][::-1]
    return ordered[::-1]


def _names_brackets_as_typed(pieces: list[Piece]) -> bool:
    """Most PDFs name a bracket for its shape, so that from the left an opening one follows a space."""
    seen = f" {''.join(piece.text if isinstance(piece, Letters) else 'x' for piece in pieces)} "
    return len(BACKWARD_BRACKET.findall(seen)) > len(BACKWARD_BRACKET.findall(seen.translate(MIRRORED)))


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
