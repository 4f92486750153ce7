"""Lines of one angle into paragraphs: chain each line to the one beneath, then cut where a paragraph ends."""

from collections.abc import Callable
from itertools import pairwise
from statistics import median

import regex

from formats.pdf.content.seen import SeenGlyph
from formats.pdf.geometry import Box
from formats.pdf.layout.endings import Endings, runs_on
from formats.pdf.layout.hyphens import join_lines
from formats.pdf.layout.lines import is_on_picture
from formats.pdf.layout.markers import restore_marker
from formats.pdf.layout.model import SENTENCE_END, UNSPACED, Letters, Line, Paragraph
from formats.pdf.layout.rows import Rows
from formats.pdf.layout.surface import Surface

WIDEST_PITCH = 2.5  # ems: double spacing
WIDEST_TYPED_PITCH = 2.9  # A typewriter's letters are small for their size.
CASELESS = regex.compile(r"\p{Lo}")


def find_paragraphs(lines: list[Line], surface: Surface, reread: Callable[[Line], None]) -> list[Paragraph]:
    initials = _find_initials(lines)
    chains = _chains([line for line in lines if line not in initials.values()], surface)
    pitches = _usual_pitches(chains)
    endings = Endings(chains, set(initials), surface)
    paragraphs = []
    for chain in chains:
        for run in _cut_at_spacing(chain, pitches):
            for group in endings.cut(run):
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
        widest = WIDEST_TYPED_PITCH if _is_typewritten(line) else WIDEST_PITCH
        ends = sorted(line.baseline + sign * ems * line.size for ems in (0.7, widest))
        near = [other for other in rows.between(*ends) if _shares_column(other, line)]
        # Text that flows round a figure goes on beneath the figure's notes.
        in_turn = [o for o in near if 0 < (o.first - line.last if sign > 0 else line.first - o.last) <= 3]
        if len(in_turn) == 1 and runs_on(*sorted((line, in_turn[0]), key=lambda one: one.baseline)):
            near = [other for other in near if abs(other.size - line.size) < 0.07 * line.size]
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


def _is_typewritten(line: Line) -> bool:
    return isinstance(first := line.glyphs[0], SeenGlyph) and first.font.traits.family == "mono"


def _shares_column(one: Line, other: Line) -> bool:
    """A Chinese paragraph's second line may be no longer than the indent of its first."""
    if one.outer.shared_width(other.outer) > 0:
        return True
    above, below = (one, other) if one.baseline < other.baseline else (other, one)
    indented = abs(above.box.x0 - below.box.x0 - 2 * above.size) < 0.3 * above.size
    return indented and above.box.width > 20 * above.size and bool(UNSPACED.match(below.characters))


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


def _usual_pitches(chains: list[list[Line]]) -> dict[int, float]:
    """By size, the distance between lines where a sentence plainly runs on."""
    found: dict[int, list[float]] = {}
    for above, line in (pair for chain in chains for pair in pairwise(chain)):
        wide = above.box.width > 12 * above.size and not SENTENCE_END.search(above.text)
        if wide and (runs_on(above, line) or UNSPACED.match(last := above.text[-1:]) or CASELESS.match(last)):
            found.setdefault(round(line.size), []).append(line.baseline - above.baseline)
    return {size: median(steps) for size, steps in found.items()}


def _cut_at_spacing(chain: list[Line], usual: dict[int, float]) -> list[list[Line]]:
    steps = [line.baseline - above.baseline for above, line in pairwise(chain)]
    runs = [[chain[0]]]
    for index, (above, line) in enumerate(pairwise(chain)):
        size, step = line.size, steps[index]
        tightest = max(min(steps[max(0, index - 2) : index + 3]), 0.95 * size)
        known = usual.get(round(size))
        if runs_on(above, line) and _is_typewritten(above) and above.box.width > 25 * size:
            apart = False  # Typists mix single and double spacing.
        elif runs_on(above, line):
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
