"""How the things on a page lie to one another."""

from collections.abc import Callable, Iterable

import regex

from formats.pdf.geometry import Box
from formats.pdf.structure.model import Node, Text

PROSE_WIDTH = 12  # ems
CAPTION = regex.compile(
    r"(fig(ure|ura)?|table(au)?|tab(elle|la|ela|ella)?|abb(ildung)?|chart|exhibit|example|listing|рис(унок)?|таблица)"
    r"\.? ?[A-Z]?[-.]?[\dIVX]+([-–.]\d+)*+[a-z]?+(\s*[.:：—–|]|\s+(?-i:\p{Lu})|$)|(图表?|圖|図|表) ?\d+",
    regex.I,
)


def area(box: Box) -> float:
    return max(0, box.width) * max(0, box.height)


def share_inside(box: Box, other: Box) -> float:
    return area(box.clipped(other)) / (area(box) or 1)


def holds(box: Box, other: Box) -> bool:
    return box.x0 <= other.centre <= box.x1 and box.y0 <= other.middle <= box.y1


def around(nodes: Iterable[Node]) -> Box:
    return Box.around(node.box for node in nodes)


def core(node: Node) -> Box:
    """Less the edges by which neighbours often overlap."""
    box = node.box
    down = 0.2 * node.font.size if isinstance(node, Text) else 1.5
    return box.grown(-min(0.8, box.width / 3), -min(down, box.height / 3))


def is_prose(node: Node) -> bool:
    if not isinstance(node, Text) or len(node.lines) < 2:
        return False
    return max(line.width for line in node.lines) > PROSE_WIDTH * node.font.size


def are_level(one: Node, other: Node) -> bool:
    """Whether they could be cells of one row."""
    slack = 0.3 * min((node.font.size for node in (one, other) if isinstance(node, Text)), default=20)
    a, b = one.box, other.box
    return min(abs(a.y0 - b.y0), abs(a.middle - b.middle), abs(a.y1 - b.y1)) < slack


def apart[T](nodes: Iterable[T], extent: Callable[[T], tuple[float, float]]) -> list[list[T]]:
    """The groups between which a straight line could be drawn."""
    groups: list[list[T]] = []
    reached = float("-inf")
    for (start, end), node in sorted(((extent(node), node) for node in nodes), key=lambda entry: entry[0]):
        if start > reached:
            groups.append([])
        groups[-1].append(node)
        reached = max(reached, end)
    return groups


def across(node: Node) -> tuple[float, float]:
    return core(node)[::2]


def down(node: Node) -> tuple[float, float]:
    return core(node)[1::2]


def merge_near(boxes: Iterable[Box], reach: float, allowed: Callable[[Box], bool]) -> list[Box]:
    merged: list[Box] = []
    for box in sorted(boxes, key=area, reverse=True):
        while True:
            wide = box.grown(reach, reach)
            near = (other for other in merged if wide.meets(other))
            other = next(
                (one for one in near if share_inside(box, one) > 0.9 or allowed(Box.around([box, one]))), None
            )
            if other is None:
                break
            merged.remove(other)
            box = Box.around([box, other])
        merged.append(box)
    return merged
