"""Which pages share their margins and running heads, and where text flows from one into the next."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median_high, median_low

from formats.export.word.extents import bottom_of, top_of
from formats.pdf.geometry import Box
from formats.pdf.structure.boxes import around
from formats.pdf.structure.model import Sheet, Table, Text, blocks_in, texts_in

SAME_WIDTH, UNDER_TABLE = 14, 6  # points
MARGIN = 72  # of a page that has nothing to measure
NEARLY_FULL = 0.07  # of the page's height


@dataclass(eq=False)
class Leaf:
    sheet: Sheet
    content: Box
    area: Box  # within the margins
    held: bool  # Its text lies on artwork, and stays on its page.
    number: int = 0  # as Word counts
    follows: bool = False  # The page before flows into it.


@dataclass
class Section:
    leaves: list[Leaf]
    restarts: bool  # the page numbers
    by_parity: dict[int, Leaf] = field(default_factory=dict)  # the pages whose heads stand for the others

    @property
    def is_translated(self) -> bool:
        return any(text.original for leaf in self.leaves for text in texts_in(leaf.sheet.body))

    @cached_property
    def area(self) -> Box:
        first = self.leaves[0].area
        return first._replace(
            y0=min(leaf.area.y0 for leaf in self.leaves), y1=max(leaf.area.y1 for leaf in self.leaves)
        )


def running_heads(sheet: Sheet) -> str:
    """The same for two pages that can share them."""
    blocks = sheet.header + sheet.footer
    words = ["".join(run.text for run in text.runs if not run.is_page_number) for text in texts_in(blocks)]
    return f"{sorted(words)} {sorted(int(3 * block.box.centre / sheet.width) for block in blocks)}"


def plan_sections(sheets: list[Sheet]) -> list[Section]:
    for sheet in sheets:  # Word needs room under a table for the paragraph that ends its section.
        for table in (block for block in blocks_in(sheet.body) if isinstance(block, Table)):
            table.ys[-1] = min(table.ys[-1], max(table.ys[-2] + 1, sheet.height - UNDER_TABLE))
    leaves = [Leaf(sheet, _content(sheet), _content(sheet), sheet.designed) for sheet in sheets]
    _widen(leaves)
    sections: list[Section] = []
    last = None
    for leaf in leaves:
        expected = last.number + 1 if last else 1
        leaf.number = expected if leaf.sheet.number is None else leaf.sheet.number
        if last and leaf.number == expected and _belongs(leaf, sections[-1]):
            sections[-1].leaves.append(leaf)
            sections[-1].by_parity.setdefault(leaf.number % 2, leaf)
            leaf.follows = _flows(last, leaf)
        else:
            sections.append(Section([leaf], restarts=leaf.number != expected))
        last = leaf
    return sections


def _content(sheet: Sheet) -> Box:
    page = Box(0, 0, sheet.width, sheet.height)
    nodes = [*sheet.body, *sheet.footnotes]
    if not nodes:
        return page.grown(-min(MARGIN, sheet.width / 4), -min(MARGIN, sheet.height / 4))
    return around(nodes)._replace(y0=min(map(top_of, nodes)), y1=max(map(bottom_of, nodes))).clipped(page)


def _free_height(sheet: Sheet) -> tuple[float, float]:
    """Between the words of the header and those of the footer, which would push the body aside."""
    head = max((bottom_of(text) for text in texts_in(sheet.header)), default=0)
    return head, min((top_of(text) for text in texts_in(sheet.footer)), default=sheet.height)


def _widen(leaves: list[Leaf]) -> None:
    """A page with little on it has the margins of the others."""
    alike: dict[tuple[int, ...], list[Leaf]] = defaultdict(list)
    for leaf in leaves:
        alike[round(leaf.sheet.width / 5), round(leaf.sheet.height / 5), leaf.held].append(leaf)
    for group in alike.values():
        boxes = sorted((leaf.content for leaf in group), key=lambda box: box.y1)
        top, bottom = median_low(box.y0 for box in boxes), boxes[len(boxes) * 3 // 4].y1
        width = median_high(box.width for box in boxes)
        full = [leaf for leaf in group if leaf.content.width > width - SAME_WIDTH]
        sides = ([leaf for leaf in full if leaf.sheet.index % 2 == parity] or full for parity in (0, 1))
        lefts = [median_low(leaf.content.x0 for leaf in side) for side in sides]
        for leaf in group:
            box, sheet = leaf.content, leaf.sheet
            left = box.x0 if box.width > width - SAME_WIDTH else min(box.x0, lefts[sheet.index % 2])
            right = min(max(box.x1, left + width), sheet.width)
            if len(group) == 1 or right - left < 0.5 * sheet.width:
                left = min(left, max(sheet.width - right, 0.15 * sheet.width))
                if sheet.width - right > 1.5 * left:
                    right = max(right, sheet.width - max(left, min(MARGIN, sheet.width / 8)))
            head, foot = _free_height(sheet)
            leaf.area = Box(left, min(box.y0, max(top, head)), right, max(box.y1, min(bottom, foot)))


def _belongs(leaf: Leaf, section: Section) -> bool:
    first, sheet = section.leaves[0], leaf.sheet
    if leaf.held or first.held or abs(leaf.area.width - first.area.width) > SAME_WIDTH:
        return False
    if abs(sheet.width - first.sheet.width) + abs(sheet.height - first.sheet.height) > 8:
        return False
    for one, other in ((leaf, first), (first, leaf)):
        head, foot = _free_height(one.sheet)
        if other.area.y0 < max(head - 3, one.area.y0 - 30) or other.area.y1 > foot + 3:
            return False
    like = section.by_parity.get(leaf.number % 2)
    return not like or running_heads(like.sheet) == running_heads(sheet)


def _flows(last: Leaf, leaf: Leaf) -> bool:
    first = next(blocks_in(leaf.sheet.body), None)
    if leaf.sheet.index != last.sheet.index + 1 or not (first and last.sheet.body):
        return False
    if isinstance(first, Text) and first.continues:
        return True
    slack = NEARLY_FULL * leaf.sheet.height
    spare = last.area.y1 - last.content.y1
    if isinstance(first, Text) and first.role in ("heading", "caption") and first.level <= 1:
        spare += 0.6 * slack  # It may have been given a new page.
    short = leaf.content.height < 2 * slack and not isinstance(first, Table)
    full = spare < slack and last.content.y1 > 0.75 * last.sheet.height
    return full and not short and leaf.content.y0 - leaf.area.y0 < slack
