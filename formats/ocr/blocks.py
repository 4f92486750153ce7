"""Evening out what OCR measures, because layout expects lines of one paragraph to match exactly."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

from formats.ocr.reading.model import Line
from formats.ocr.specimens import ink_of
from formats.pdf.layout.model import RIGHT_TO_LEFT
from formats.pdf.layout.rows import Rows

# Distances are in ems, and differences of size are ratios.
WIDEST_PITCH = 2.6
SAME_IN_BLOCK, SAME_IF_SHORT, SAME_ON_PAGE = 1.13, 1.3, 1.06
SAME_WIDTH = 1.07
FEW_LETTERS = 12
FLUSH = 0.22
NARROWEST_PROSE = 10
LONGEST_MARKER = 5  # letters

Block = list[int]  # lines of one size, one under another


def weighted_median(pairs: Iterable[tuple[float, float]]) -> float:
    """Of (value, weight) pairs."""
    ordered = sorted(pairs)
    rest = sum(weight for _, weight in ordered) / 2
    for value, weight in ordered:
        if (rest := rest - weight) <= 0:
            return value
    return ordered[-1][0]


def find_blocks(lines: Sequence[Line]) -> list[Block]:
    boxes, lengths = [line.box for line in lines], [len(line.text) for line in lines]
    widths = [_letter_width(line) for line in lines]
    blocks: list[Block] = []
    reachable: list[Block] = []

    def takes(block: Block, at: int) -> bool:
        size = weighted_median((lines[other].size, lengths[other]) for other in block[-6:])
        short = min(lengths[at], sum(lengths[other] for other in block[-6:])) < FEW_LETTERS
        alike = max(size, lines[at].size) < (SAME_IF_SHORT if short else SAME_IN_BLOCK) * min(
            size, lines[at].size
        )
        if not short:  # A line's length tells its size too, and is not misled by the lines round it.
            width = weighted_median((widths[other], lengths[other]) for other in block[-6:])
            alike |= max(width, widths[at]) < SAME_WIDTH * min(width, widths[at])
        return alike and any(boxes[other].shared_width(boxes[at]) > 0 for other in block[-2:])

    for at in sorted(range(len(lines)), key=lambda at: (lines[at].angle, lines[at].baseline)):
        line = lines[at]
        reachable = [
            block
            for block in reachable
            if (last := lines[block[-1]]).angle == line.angle
            and line.baseline - last.baseline < WIDEST_PITCH * last.size
        ]
        candidates = (block for block in reachable if takes(block, at))
        if not (block := max(candidates, key=lambda block: lines[block[-1]].baseline, default=[])):
            blocks.append(block)
            reachable.append(block)
        block.append(at)
    return blocks


def _letter_width(line: Line) -> float:
    """The size at which a common font's words would be as wide."""
    return sum(w.box.width for w in line.words) / max(
        0.1, sum(ink_of(w.text, "sans").width for w in line.words)
    )


def in_likely_order(lines: Sequence[Line]) -> list[Line]:
    """As a program would have painted them, which layout takes as evidence: rows across, and prose down."""
    boxes = [line.box for line in lines]
    places: dict[int, tuple[float, ...]] = {}
    row = (0.0, -1e9)
    for at in sorted(range(len(lines)), key=lambda at: (lines[at].angle, lines[at].baseline)):
        line = lines[at]
        if line.angle != row[0] or line.baseline - row[1] > 0.4 * line.size:
            row = line.angle, line.baseline
        places[at] = (*row, -boxes[at].x1 if RIGHT_TO_LEFT.search(line.text) else boxes[at].x0)
    for block in find_blocks(lines):
        if sum(boxes[at].width > NARROWEST_PROSE * lines[at].size for at in block) > max(1, len(block) / 2):
            places |= {at: (*places[block[0]][:3], *places[at]) for at in block}
    rows = Rows((line.baseline, at) for at, line in enumerate(lines))
    for at, line in enumerate(lines):
        if len(line.text) <= LONGEST_MARKER:
            level = rows.between(line.baseline - 0.4 * line.size, line.baseline + 0.4 * line.size)
            for item in (one for one in level if 0 < boxes[one].x0 - boxes[at].x1 < 2.6 * line.size):
                if len(places[item]) > 3:
                    places[at] = (*places[item][:-1], boxes[at].x0)
    return [lines[at] for at in sorted(places, key=places.__getitem__)]


def with_even_sizes(lines: Sequence[Line], blocks: list[Block]) -> list[Line]:
    """Each block gets one size, which it shares with any longer block that comes near it."""
    weights = [len(line.text) for line in lines]
    known: list[float] = []
    even = list(lines)
    for block in sorted(blocks, key=lambda block: -sum(weights[at] for at in block)):
        size = weighted_median((lines[at].size, weights[at]) for at in block)
        slack = SAME_IN_BLOCK if sum(weights[at] for at in block) < 2 * FEW_LETTERS else SAME_ON_PAGE
        if not (near := [other for other in known if max(size, other) < slack * min(size, other)]):
            known.append(size)
        for at in block:
            even[at] = replace(lines[at], size=near[0] if near else size)
    return even


def flush_edges(edges: dict[int, float], size: float) -> dict[int, float]:
    """A block's left or right edges, by line. Those that differ only as letters' shapes do become one."""
    groups: dict[float, list[int]] = defaultdict(list)
    latest: list[tuple[float, float]] = []  # An edge may drift down a page, so each is held against the last.
    for at, edge in edges.items():
        key = next((key for key, last in reversed(latest[-8:]) if abs(last - edge) < FLUSH * size), edge)
        key = key if abs(key - edge) < 2 * FLUSH * size else edge
        groups[key].append(at)
        latest.append((key, edge))
    flush: dict[int, float] = {}
    for group in groups.values():
        flush |= dict.fromkeys(group, weighted_median((edges[at], 1) for at in group))
    return flush
