"""Lines of one angle into paragraphs: chain each line to the one beneath, then cut where a paragraph ends."""

from collections.abc import Callable
from itertools import pairwise
from statistics import median

import regex

from formats.pdf.geometry import Box
from formats.pdf.layout.hyphens import join_lines
from formats.pdf.layout.lines import is_on_picture
from formats.pdf.layout.markers import is_certain, restore_marker
from formats.pdf.layout.model import SENTENCE_END, UNSPACED, Inline, Letters, Line, Paragraph
from formats.pdf.layout.rows import Rows
from formats.pdf.layout.surface import ART, Surface

WIDEST_PITCH = 2.5  # ems: double spacing
HAN_ITEM = regex.compile(r"[(（]?([\d一二三四五六七八九十]{1,3})[、)）．]|\d{1,2}\.(?!\d)|[①-⑳]")
FIGURE = regex.compile(r"[^\p{L}\ufffc]*\d\P{L}*")
FIRST_WORD = regex.compile(rf"{UNSPACED.pattern}\p{{P}}*|(?:(?!{UNSPACED.pattern})\S)+")


def find_paragraphs(lines: list[Line], surface: Surface, reread: Callable[[Line], None]) -> list[Paragraph]:
    initials = _find_initials(lines)
    chains = _chains([line for line in lines if line not in initials.values()], surface)
    pitches = _usual_pitches(chains)
    in_rows = _beside_figures(lines, surface)
    prose = _prose_lines(chains)
    paragraphs = []
    for chain in chains:
        for run in _cut_at_spacing(chain, pitches):
            for group in _cut_at_ends(run, surface, initials, in_rows, prose):
                for line in group[1:]:
                    if line.marker:
                        restore_marker(line)
                        reread(line)
                initial = initials.pop(group[0], None)
                pieces = join_lines([line.pieces for line in group])
                if initial and isinstance(pieces[0], Letters):
                    pieces.insert(0, Letters(initial.text, pieces[0].style))
                elif initial:
                    initials[group[0]], initial = initial, None
                paragraphs.append(Paragraph(group, pieces, initial=initial))
    return paragraphs + [Paragraph([line], line.pieces) for line in initials.values()]


def first_word_width(line: Line) -> float:
    """With the space before it."""
    word = FIRST_WORD.match(line.text)
    if isinstance(line.pieces[0], Inline):
        return line.pieces[0].box.width + line.size
    count = min(len(word[0]) if word else 1, len(line.glyphs))
    glyphs = line.glyphs[-count:] if line.right_to_left else line.glyphs[:count]
    return glyphs[-1].x1 - glyphs[0].x0 + 0.35 * line.size + line.box.x0 - line.outer.x0


def _find_initials(lines: list[Line]) -> dict[Line, Line]:
    """Drop capitals, by the line that each begins."""
    found = {}
    for letter in (line for line in lines if len(line.text) == 1 and line.text.isupper()):
        beside = [
            line
            for line in lines
            if line.size < 0.55 * letter.size
            and -0.3 * line.size < line.box.x0 - letter.box.x1 < line.size
            and letter.box.y0 < line.baseline < letter.baseline + 0.3 * line.size
        ]
        if len(beside) > 1:
            found[min(beside, key=lambda line: line.baseline)] = letter
            letter.box = letter.box._replace(y0=min(line.box.y0 for line in beside), y1=letter.baseline)
    return found


def _chains(lines: list[Line], surface: Surface) -> list[list[Line]]:
    rows = Rows((line.baseline, line) for line in lines)

    def neighbour(line: Line, sign: int) -> Line | None:
        ends = sorted(line.baseline + sign * ems * line.size for ems in (0.7, WIDEST_PITCH))
        near = [other for other in rows.between(*ends) if other.outer.shared_width(line.outer) > 0]
        closest = min((abs(other.baseline - line.baseline) for other in near), default=0)
        level = [other for other in near if abs(other.baseline - line.baseline) < closest + 0.3 * line.size]
        return level[0] if len(level) == 1 else None

    chains: dict[Line, list[Line]] = {}
    for line in sorted(lines, key=lambda line: line.baseline):
        above = neighbour(line, -1)
        follows = above in chains and neighbour(above, 1) is line and _may_follow(above, line, surface)
        chain = chains.pop(above) if above and follows else []
        chain.append(line)
        chains[line] = chain
    return list(chains.values())


def _may_follow(above: Line, line: Line, surface: Surface) -> bool:
    if abs(above.size - line.size) > 0.07 * line.size or not (above.pieces and line.pieces):
        return False
    if line.kept or above.kept:
        # A line of a paragraph may hold nothing but a formula; a displayed one stands off.
        flush = abs(line.box.x0 - above.box.x0) < 0.2 * line.size
        wide = above.box.width > max(12 * line.size, line.box.width - line.size)
        if (
            (line.kept and above.kept)
            or not (flush and wide)
            or line.baseline - above.baseline > 1.45 * line.size
        ):
            return False
    left, right = max(above.box.x0, line.box.x0), min(above.box.x1, line.box.x1)
    between = Box(left, above.baseline, right, line.baseline - 0.6 * line.size)
    return not surface.has_rule(line.angle, between, upright=False) or is_on_picture(line, surface)


def _beside_figures(lines: list[Line], surface: Surface) -> set[Line]:
    """The lines that are level with a bare number: each is a row of a table with no rules."""
    rows = Rows((line.baseline, line) for line in lines)
    found = set()
    for line in lines:
        level = rows.between(line.baseline - 0.15 * line.size, line.baseline + 0.15 * line.size)
        after = min((o for o in level if o.box.x0 > line.box.x1), key=lambda o: o.box.x0, default=None)
        before = max((o for o in level if o.box.x1 < line.box.x0), key=lambda o: o.box.x1, default=None)
        # The numbers left of long lines only count them.
        for mate in filter(None, [after, before if line.box.width < 20 * line.size else None]):
            left, right = sorted((line.box, mate.box))
            between = Box(left.x1, line.box.y0, right.x0, line.box.y1)
            if FIGURE.fullmatch(mate.text) and not surface.has_rule(line.angle, between, upright=True):
                found.add(line)
    return found


def _prose_lines(chains: list[list[Line]]) -> Rows[Line]:
    """Lines that were plainly broken because they were full."""
    pairs = (pair for chain in chains for pair in pairwise(chain))
    return Rows((a.baseline, a) for a, b in pairs if _runs_on(a, b) and a.box.width > 10 * a.size)


def _known_measure(column: Box, line: Line, prose: Rows[Line]) -> Box | None:
    """A few lines do not show how wide their column is, but the prose around them does."""
    size = line.size
    alike = [
        other.box
        for other in prose.between(line.baseline - 30 * size, line.baseline + 30 * size)
        if abs(other.size - size) < 0.03 * size
        and abs(other.box.x0 - column.x0) < 0.2 * size
        and other.box.width < 1.3 * column.width
    ]
    return Box.around([column, *alike]) if len(alike) > 1 else None


def _usual_pitches(chains: list[list[Line]]) -> dict[int, float]:
    """By size, the distance between lines where a sentence plainly runs on."""
    found: dict[int, list[float]] = {}
    for above, line in (pair for chain in chains for pair in pairwise(chain)):
        wide = above.box.width > 12 * above.size and not SENTENCE_END.search(above.text)
        if wide and (_runs_on(above, line) or UNSPACED.match(above.text[-1:])):
            found.setdefault(round(line.size), []).append(line.baseline - above.baseline)
    return {size: median(steps) for size, steps in found.items()}


def _cut_at_spacing(chain: list[Line], usual: dict[int, float]) -> list[list[Line]]:
    steps = [line.baseline - above.baseline for above, line in pairwise(chain)]
    runs = [[chain[0]]]
    for index, (above, line) in enumerate(pairwise(chain)):
        size, step = line.size, steps[index]
        tightest = max(min(steps[max(0, index - 2) : index + 3]), 0.95 * size)
        known = usual.get(round(size))
        if _runs_on(above, line):
            apart = step > tightest + 0.6 * size or step > max(2.1 * size, (known or 0) + 0.2 * size)
        else:
            even = sum(abs(other - step) < 0.05 * size for other in steps[max(0, index - 1) : index + 2]) > 1
            loose = step > (known + 0.25 * size if known else 1.75 * size)
            apart = (step > tightest + 0.17 * size and not (even and not loose)) or (
                loose and not (even and step < 1.65 * size) and step > 1.35 * size
            )
        if apart:
            runs.append([])
        runs[-1].append(line)
    return runs


def _cut_at_ends(
    run: list[Line], surface: Surface, initials: dict[Line, Line], in_rows: set[Line], prose: Rows[Line]
) -> list[list[Line]]:
    groups = [[run[0]]]
    for index, line in enumerate(run[1:], 1):
        column = Box.around(other.box for other in run[max(0, index - 6) : index + 5])
        measure = _known_measure(column, line, prose)
        following = run[index + 1] if index + 1 < len(run) else None
        beside_initial = groups[-1][0] in initials and len(groups[-1]) <= 4
        new_row = (
            line in in_rows and not in_rows.isdisjoint(groups[-1]) and not _runs_on(groups[-1][-1], line)
        )
        if (
            new_row
            or line in initials
            or (
                not beside_initial
                and _ends(groups[-1], line, following, measure or column, bool(measure), surface)
            )
        ):
            groups.append([])
        groups[-1].append(line)
    return groups


def _runs_on(above: Line, line: Line) -> bool:
    return line.text[:1].islower() and not line.marker and not SENTENCE_END.search(above.text)


def _ends(
    group: list[Line], line: Line, following: Line | None, column: Box, in_prose: bool, surface: Surface
) -> bool:
    """Whether `line` begins a new paragraph after `group`."""
    above, size = group[-1], line.size
    closed = bool(SENTENCE_END.search(above.text.rstrip("\ufffc")))
    if is_certain(line) or (line.marker and (closed or group[0].marker)) or _changes_style(above, line):
        return True
    if HAN_ITEM.match(line.text) and UNSPACED.search(line.text) and (closed or above.text[-1] in "；;"):
        return True
    if not any(map(str.isalpha, above.text)) and len(group) == 1 and not _runs_on(above, line):
        return True
    shift = above.box.x1 - line.box.x1 if line.right_to_left else line.box.x0 - above.box.x0
    centred = abs(above.box.centre - line.box.centre) < 0.3 * size and abs(shift) > 0.1 * size
    flush_end = abs(above.box.x1 - line.box.x1) < 0.15 * size and not line.right_to_left
    ragged_left = flush_end and abs(shift) > 4.5 * size and not _is_wrapped(above, line, surface)
    spare = _spare_width(above, column, centred or ragged_left, surface)
    word = first_word_width(line)
    if _runs_on(above, line):
        short_list = not centred and spare > max(word + 4 * size, 0.5 * column.width)
        return short_list or (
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
    flowing = any(_runs_on(*pair) for pair in pairwise(near)) and len(above.text.split()) > 2
    return not (hyphenated or flowing or in_prose) and _is_listed(above, line, column, word, surface)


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
        and not (full and (_runs_on(above, line) or above.text[-1] in ",;(-"))
    )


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
    unfinished = last_word.islower() and (len(last_word) <= 3 or len(above.text.split()) > 3)
    return not (unfinished or (heading and (tight or size > 15) and not han))
