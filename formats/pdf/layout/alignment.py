"""How each paragraph is aligned. A single line shows it only by its surroundings."""

from collections import Counter

from formats.pdf.geometry import Box
from formats.pdf.layout.model import UNSPACED, Align, Paragraph
from formats.pdf.layout.rows import Rows
from formats.pdf.layout.surface import ART, Surface

BY_LIKELIHOOD: tuple[Align, ...] = ("left", "centre", "right")
NEIGHBOURHOOD = 9  # ems above and below


def set_alignments(paragraphs: list[Paragraph], view: Box, surface: Surface) -> None:
    """The paragraphs share one angle, and `view` is the page in its frame."""
    unclear = []
    for paragraph in paragraphs:
        if found := _from_lines(paragraph):
            paragraph.align = found
        elif paragraph.has_words:
            unclear.append(paragraph)
    justified = [paragraph.box for paragraph in paragraphs if paragraph.align == "justify"]
    rows = Rows((line.baseline, (line.box, p)) for p in paragraphs for line in p.lines)
    centred = Rows((p.lines[0].baseline, p) for p in paragraphs if p.align == "centre")
    for paragraph in unclear:
        paragraph.align = _from_surroundings(paragraph, rows, centred, view, surface)
    for paragraph in paragraphs:
        first = paragraph.lines[0].box
        two_lines = len(paragraph.lines) == 2 and paragraph.align == "left"
        if two_lines and any(abs(first.x1 - box.x1) < 0.06 * paragraph.size for box in justified):
            paragraph.align = "justify"


def _from_lines(paragraph: Paragraph) -> Align | None:
    boxes, size = [line.box for line in paragraph.lines], paragraph.size
    if len(boxes) == 1:
        return None

    def agree(values: list[float], within: float, share: float = 1.0) -> bool:
        middle = sorted(values)[len(values) // 2]
        return sum(abs(value - middle) < within * size for value in values) >= share * len(values)

    lefts, rights = [box.x0 for box in boxes], [box.x1 for box in boxes]
    starts, ends = (rights, lefts) if paragraph.right_to_left else (lefts, rights)
    # Punctuation may hang in the margin.
    hangs = sum(not line.glyphs[-1].text.isalnum() for line in paragraph.lines[:-1])
    slack = (
        0.6
        if UNSPACED.search(paragraph.text)
        else 0.3
        if hangs and len(boxes) > 3 and boxes[0].width > 14 * size
        else 0.12
    )
    if (
        len(boxes) > 2
        and agree(ends[:-1], slack, 0.7)
        and agree(starts[1:], 0.2, 0.6)
        and boxes[0].width > 9 * size
    ):
        return "justify"
    if agree(lefts, 0.15):
        return "left" if not agree(rights, 0.15) else "justify" if boxes[0].width > 25 * size else None
    if agree([box.centre for box in boxes], 0.3) and not (agree(rights, 0.15) or paragraph.lines[0].marker):
        return "centre"
    indented = len(boxes) == 2 and boxes[0].width > 20 * size and abs(lefts[0] - lefts[1]) < 4 * size
    return "right" if paragraph.right_to_left or (agree(rights, 0.15) and not indented) else "left"


def _from_surroundings(
    paragraph: Paragraph,
    rows: Rows[tuple[Box, Paragraph]],
    centred: Rows[Paragraph],
    view: Box,
    surface: Surface,
) -> Align:
    box, size = paragraph.box, paragraph.size
    if paragraph.lines[0].marker and not _is_centred_in_column(paragraph, rows):
        return "left"
    core = paragraph.outer.grown(0, -0.15 * size)
    (left, left_kind), (right, right_kind) = (
        surface.reach(paragraph.angle, core, side, 25 * size) for side in ("left", "right")
    )
    walled = left_kind == right_kind == ART

    votes: Counter[Align] = Counter()
    for other, owner in rows.between(box.y0 - NEIGHBOURHOOD * size, box.y1 + NEIGHBOURHOOD * size):
        if owner is paragraph or other.shared_width(box) <= 0 or abs(other.width - box.width) < 0.4 * size:
            continue
        offsets: dict[Align, float] = {
            "left": other.x0 - box.x0,
            "centre": other.centre - paragraph.outer.centre,
            "right": other.x1 - box.x1,
        }
        for align, offset in offsets.items():
            if abs(offset) < min(1.5, (0.2 if align == "centre" else 0.1) * size + 0.2):
                votes[align] += 1
    if (
        walled
        and votes["left"] < 3
        and left > 0.8 * size
        and abs(left - right) < (1.2 if votes["left"] else max(1.5, 0.06 * (left + right)))
    ):
        return "centre"
    if max(votes.values(), default=0) < 3:  # So few may line up with it by chance.
        at_margin = box.x0 - view.x0 < 0.12 * view.width and box.x1 < view.centre + 0.1 * view.width
        leans_left = left_kind == ART and left < size and right > 2.5 * left + 0.5 * size
        if leans_left or (at_margin and votes.total() == 1):
            return "left"
        if _is_among_centred_labels(paragraph, centred):
            return "centre"
    # A line that fills its column ends where the others do, without being set to the right.
    if votes["left"] and votes["right"] and box.width > 12 * size:
        return "left"
    if votes:
        return max(BY_LIKELIHOOD, key=votes.__getitem__)
    slack = 0.025 if box.x0 - view.x0 > 0.2 * view.width else 0.012
    if abs(box.centre - view.centre) < slack * view.width or (walled and abs(left - right) < 0.3 * size + 1):
        return "centre"
    near_wall = right_kind == ART and right < size and left > 3 * right + size
    at_margin = view.x1 - box.x1 < 0.17 * view.width and box.x0 > view.centre and left > 6 * size
    return "right" if near_wall or at_margin or paragraph.right_to_left else "left"


def _is_among_centred_labels(paragraph: Paragraph, centred: Rows[Paragraph]) -> bool:
    """As under the bars of a chart, where only the labels of two lines show how they are aligned."""
    baseline, size = paragraph.lines[0].baseline, paragraph.size
    level = centred.between(baseline - 0.1 * size, baseline + 0.1 * size)
    return paragraph.box.width < 12 * size and any(
        other.style == paragraph.style and abs(other.size - size) < 0.03 * size for other in level
    )


def _is_centred_in_column(paragraph: Paragraph, rows: Rows[tuple[Box, Paragraph]]) -> bool:
    box, size = paragraph.outer, paragraph.size
    return any(
        owner.is_prose
        and abs(owner.box.centre - box.centre) < 0.2 * size
        and box.x0 > owner.box.x0 + 3 * size
        for _, owner in rows.between(box.y0 - 3 * size, box.y1 + 3 * size)
    )
