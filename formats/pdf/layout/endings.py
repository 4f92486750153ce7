"""Where one paragraph ends and the next begins, among evenly spaced lines."""

from itertools import pairwise

import regex

from formats.pdf.geometry import Box
from formats.pdf.layout.lines import is_on_picture
from formats.pdf.layout.markers import is_certain
from formats.pdf.layout.model import ROMAN_NUMBER, SENTENCE_END, UNSPACED, Inline, Letters, Line
from formats.pdf.layout.rows import Rows
from formats.pdf.layout.surface import ART, Surface

HAN_ITEM = regex.compile(r"[(（]?([\d一二三四五六七八九十]{1,3})[、)）．]|\d{1,2}\.(?!\d)|[①-⑳]")
FIGURE = regex.compile(rf"[^\p{{L}}\ufffc]*\d\P{{L}}*|{ROMAN_NUMBER.pattern}")
FIRST_WORD = regex.compile(rf"{UNSPACED.pattern}\p{{P}}*|(?:(?!{UNSPACED.pattern})\S)+")


class Endings:
    """The evidence that comes from the rest of the page."""

    def __init__(self, chains: list[list[Line]], after_initials: set[Line], surface: Surface) -> None:
        self._after_initials, self._surface = after_initials, surface
        self._lines = Rows((line.baseline, line) for chain in chains for line in chain)
        pairs = (pair for chain in chains for pair in pairwise(chain))
        self._full = Rows((a.baseline, a) for a, b in pairs if runs_on(a, b) and a.box.width > 10 * a.size)

    def cut(self, run: list[Line]) -> list[list[Line]]:
        groups = [[run[0]]]
        for index, line in enumerate(run[1:], 1):
            group, following = groups[-1], run[index + 1] if index + 1 < len(run) else None
            column = Box.around(other.box for other in run[max(0, index - 6) : index + 5])
            measure = self._known_measure(column, line)
            beside_initial = group[0] in self._after_initials and len(group) <= 4
            if (
                line in self._after_initials
                or self._begins_row(group, line)
                or (
                    not beside_initial
                    and _ends(group, line, following, measure or column, bool(measure), self._surface)
                )
            ):
                groups.append([])
            groups[-1].append(line)
        return groups

    def _known_measure(self, column: Box, line: Line) -> Box | None:
        """A few lines do not show how wide their column is, but the prose around them does."""
        size = line.size
        alike = [
            other.box
            for other in self._full.between(line.baseline - 30 * size, line.baseline + 30 * size)
            if abs(other.size - size) < 0.03 * size
            and abs(other.box.x0 - column.x0) < 0.2 * size
            and other.box.width < 1.3 * column.width
        ]
        return Box.around([column, *alike]) if len(alike) > 1 else None

    def _begins_row(self, group: list[Line], line: Line) -> bool:
        """In a table with no rules, a row shows by its term on the left or by its figures."""
        above, term = group[-1], self._mate(line, -1)
        if FIGURE.fullmatch(line.text) and FIGURE.fullmatch(above.text):
            return True
        if term and _is_quantity(line) and self._mate(above, -1) and above.box.width < 14 * line.size:
            return True
        painted_between = term and above.last < term.first < line.first < term.last + 8
        in_margin = above.box.width > 28 * line.size and runs_on(above, line)
        if (
            term
            and painted_between
            and term.box.width < 10 * line.size
            and not (in_margin or FIGURE.fullmatch(term.text))
        ):
            return True
        if runs_on(above, line) or _is_in_full_flow(group):  # Figures beside it are then a chart's.
            return False
        return self._has_figure(line) and any(map(self._has_figure, group[-4:]))

    def _has_figure(self, line: Line) -> bool:
        sides = (1, -1) if line.box.width < 20 * line.size else (1,)  # Numbers left of long lines count them.
        return any(
            mate and FIGURE.fullmatch(mate.text) for mate in (self._mate(line, side) for side in sides)
        )

    def _mate(self, line: Line, side: int) -> Line | None:
        """The next line on the same baseline, to the left (-1) or right (1), with no rule between."""
        level = self._lines.between(line.baseline - 0.15 * line.size, line.baseline + 0.15 * line.size)
        beside = (other for other in level if side * (other.box.x0 - line.box.x0) > 0)
        if not (mate := min(beside, key=lambda other: side * other.box.x0, default=None)):
            return None
        left, right = sorted((line.box, mate.box))
        between = Box(left.x1, line.box.y0, right.x0, line.box.y1)
        return None if self._surface.has_rule(line.angle, between, upright=True) else mate


def _is_in_full_flow(group: list[Line]) -> bool:
    """Whether its last lines are prose of one width, which stops in the middle of a sentence."""
    last, above = group[-4:], group[-1]
    full = above.box.width > max(12 * above.size, 0.8 * max(line.box.width for line in last))
    return full and sum(runs_on(*pair) for pair in pairwise(last)) > 1 and not SENTENCE_END.search(above.text)


def _is_quantity(line: Line) -> bool:
    """A figure with its unit."""
    digits, letters = (sum(map(kind, line.text)) for kind in (str.isdigit, str.isalpha))
    return 0 < letters < digits / 1.5 and line.box.width < 14 * line.size


def first_word_width(line: Line) -> float:
    """With the space before it."""
    word = FIRST_WORD.match(line.text)
    if isinstance(line.pieces[0], Inline):
        return line.pieces[0].box.width + line.size
    count = min(len(word[0]) if word else 1, len(line.glyphs))
    glyphs = line.glyphs[-count:] if line.right_to_left else line.glyphs[:count]
    return glyphs[-1].x1 - glyphs[0].x0 + 0.35 * line.size + line.box.x0 - line.outer.x0


def runs_on(above: Line, line: Line) -> bool:
    return line.text[:1].islower() and not line.marker and not SENTENCE_END.search(above.text)


def _ends(
    group: list[Line], line: Line, following: Line | None, column: Box, in_prose: bool, surface: Surface
) -> bool:
    """Whether `line` begins a new paragraph after `group`."""
    above, size = group[-1], line.size
    closed = bool(SENTENCE_END.search(above.text.rstrip("\ufffc")))
    if (
        is_certain(line)
        or (line.marker and (closed or _same_list(group[0], line)))
        or _changes_style(above, line)
    ):
        return True
    if (_lead_in(line) and _lead_in(group[0])) or (_opens_note(line) and _opens_note(group[0])):
        return True
    if HAN_ITEM.match(line.text) and UNSPACED.search(line.text) and (closed or above.text[-1] in "；;"):
        return True
    if not any(map(str.isalpha, above.text)) and len(group) == 1 and not runs_on(above, line):
        return True
    shift = above.box.x1 - line.box.x1 if line.right_to_left else line.box.x0 - above.box.x0
    centred = abs(above.box.centre - line.box.centre) < 0.3 * size and abs(shift) > 0.1 * size
    flush_end = abs(above.box.x1 - line.box.x1) < 0.15 * size and not line.right_to_left
    ragged_left = flush_end and abs(shift) > 4.5 * size and not _is_wrapped(above, line, surface)
    spare = _spare_width(above, column, centred or ragged_left, surface)
    word = first_word_width(line)
    if runs_on(above, line):
        short_list = not centred and spare > max(word + 4 * size, 0.5 * column.width)
        return (short_list and not _is_in_full_flow(group)) or (
            abs(shift) > 12 * size and not (centred or flush_end or _is_wrapped(above, line, surface))
        )
    hyphenated = above.text[-1] in "-\u00ad" and len(above.text) > 3
    if (
        spare > word + (0.2 if closed else 1.5) * size + (0 if closed else 0.08 * column.width)
        and not hyphenated
    ):
        return True
    if abs(shift) > 0.6 * size and not centred and not _is_wrapped(above, line, surface):
        if len(group) > 1:
            return closed or not flush_end
        indented = following and abs(following.box.x0 - above.box.x0) < 0.2 * size
        return bool(shift > 0 and closed and (indented or not following)) or (
            abs(shift) > 8 * size and not flush_end
        )
    if (
        len(group) == 1
        and closed
        and following
        and shift < 0.2 * size < line.box.x0 - following.box.x0 - 0.4 * size
    ):
        return True  # Two indented lines: the first is a paragraph of its own.
    near = [*group[-3:], line, *filter(None, [following])]
    flowing = any(runs_on(*pair) for pair in pairwise(near)) and len(above.text.split()) > 2
    flowing |= len(above.text.split()) > 6 and not closed
    return not (hyphenated or flowing or in_prose) and _is_listed(above, line, column, word, surface)


def _lead_in(line: Line) -> bool:
    """Whether it opens with a label in a style of its own, as in "**Date:** 1 May"."""
    styles = [piece.style for piece in line.pieces[:32] if isinstance(piece, Letters)]
    colon = line.text.find(":", 2, 28)
    return 0 < colon < len(styles) - 2 and styles[0] == styles[colon - 1] != styles[colon + 2]


def _opens_note(line: Line) -> bool:
    first = line.glyphs[0]
    return first.text.isdigit() and line.baseline - first.baseline > 0.15 * line.size


def _same_list(first: Line, line: Line) -> bool:
    if not (first.marker and line.marker):
        return False
    numbered = [
        any(glyph.text.isalnum() for glyph in marker.glyphs) for marker in (first.marker, line.marker)
    ]
    return numbered[0] == numbered[1] and abs(first.box.x0 - line.box.x0) < 2 * line.size


def _spare_width(line: Line, column: Box, both_sides: bool, surface: Surface) -> float:
    if both_sides:
        return column.width - line.box.width
    core = line.box.grown(0, -0.15 * line.size)
    spare = line.box.x0 - column.x0 if line.right_to_left else column.x1 - line.box.x1
    if is_on_picture(line, surface):
        return spare
    return surface.reach(line.angle, core, "left" if line.right_to_left else "right", spare)[0]


def _is_wrapped(above: Line, line: Line, surface: Surface) -> bool:
    """Whether a picture pushes one of the two lines in."""
    outer, inner = sorted((above, line), key=lambda one: one.box.x0)
    reach = 3 * line.size  # A drawing may have no ink beside its first or last line.
    top, bottom = inner.box.y0 - reach * (inner is above), inner.box.y1 + reach * (inner is line)
    notch = Box(outer.box.x0, top, inner.outer.x0 - 0.3 * line.size, bottom)
    return notch.width > 2.5 * line.size and surface.share(line.angle, notch, ART) > 0.002


def _changes_style(above: Line, line: Line) -> bool:
    """A heading is in a style that the line next to it lacks."""
    one, other = (
        {(p.style.bold, p.style.colour) for p in side.pieces if isinstance(p, Letters) and p.text.isalpha()}
        for side in (above, line)
    )
    full = above.box.width > max(0.85 * line.box.width, 12 * line.size)
    return (
        bool(one and other)
        and one.isdisjoint(other)
        and not (full and (runs_on(above, line) or above.text[-1] in ",;(-" or _opens_with_link(line)))
    )


def _opens_with_link(line: Line) -> bool:
    first = line.pieces[0]
    return isinstance(first, Letters) and bool(first.style.anchors) and not first.style.bold


def _is_listed(above: Line, line: Line, column: Box, word: float, surface: Surface) -> bool:
    """Short lines that were ended by hand, though there was room for more, as in an address."""
    size = line.size
    han = UNSPACED.search(above.text)
    if column.width > (14 if han else 20) * size or above.text[-1] in ",&/、，" or line.text[0] in "(（&":
        return False
    core = above.box.grown(0, -0.15 * size)
    left, right = (surface.reach(above.angle, core, side, word + 2 * size, ART) for side in ("left", "right"))
    centred = (
        abs(above.box.centre - line.box.centre) < 0.3 * size or abs(above.box.x1 - line.box.x1) < 0.2 * size
    )
    if right[1] and right[0] + left[0] * centred < word + (0.6 + 0.6 * centred) * size:
        return False  # a full line of a cell
    last_word = above.text.split()[-1]
    tight = line.baseline - above.baseline < 1.22 * size
    heading = all(piece.style.bold for piece in above.pieces if isinstance(piece, Letters)) or size > 15
    unfinished = (
        last_word.isalpha() and last_word.islower() and (len(last_word) <= 3 or len(above.text.split()) > 3)
    )
    return not (unfinished or (heading and (tight or size > 15) and not han))
