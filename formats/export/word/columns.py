"""Which columns flow as a newspaper's do, and which paragraphs run on through them."""

from itertools import pairwise

from formats.export.word.markup import tag, twips
from formats.export.word.paragraphs import Room
from formats.export.word.sections import Section
from formats.pdf.structure.boxes import around, is_prose
from formats.pdf.structure.model import Columns, Node, Text

Spans = list[tuple[float, float]]  # of columns, from the left margin


def spans_of(node: Node, room: Room) -> Spans:
    """Those of columns that flow into one another as a newspaper's do. None for anything else."""
    if not isinstance(node, Columns) or len(node.columns) > 5:
        return []
    boxes = [around(column) for column in node.columns]
    width = room.right - room.left
    gutter = min(b.x0 - a.x1 for a, b in pairwise(boxes))
    pitch = (boxes[-1].x0 - room.left) / (len(boxes) - 1)
    each = width - pitch * (len(boxes) - 1)
    if not 4 < pitch - each < 0.3 * each:
        each = (width - gutter * (len(boxes) - 1)) / len(boxes)
        pitch = each + gutter
    spans = [(at * pitch, at * pitch + each) for at in range(len(boxes))]
    inside = all(
        room.left + a - 8 < box.x0 and box.x1 < room.left + b + 8
        for box, (a, b) in zip(boxes, spans, strict=True)
    )
    prose = [
        sum(len(block.lines) for block in column if isinstance(block, Text) and is_prose(block))
        for column in node.columns
    ]
    running = min(prose) >= 4 or (max(prose) >= 15 and not room.held)
    return spans if inside and running and gutter > 4 else []


def column_of(note: Text, spans: Spans, room: Room) -> tuple[float, float]:
    return min(spans, key=lambda span: abs(room.left + span[0] - note.box.x0))


def write_columns(spans: Spans) -> str:
    return tag("cols", num=len(spans), space=twips(spans[1][0] - spans[0][1])) if spans else ""


def find_joins(section: Section) -> dict[Text, list[Text]]:
    """The parts of a paragraph are set as one where nothing holds them to their pages."""
    stretch: dict[Text, tuple[int, int]] = {}
    count = 0
    for leaf in (leaf for leaf in section.leaves if not leaf.held):
        count += not leaf.follows
        room = Room(leaf.area.x0, leaf.area.x0 + section.area.width)
        for node in leaf.sheet.body:
            columns = node.columns if isinstance(node, Columns) and spans_of(node, room) else [[node]]
            stretch |= {
                text: (count, len(columns)) for column in columns for text in column if isinstance(text, Text)
            }
    joins: dict[Text, list[Text]] = {}
    for text in (text for text in stretch if text.rest):
        first = text
        for before, part in pairwise([text, *text.rest]):
            if before in stretch and stretch.get(part) == stretch[before]:
                joins.setdefault(first, [first]).append(part)
                joins[part] = []
            else:
                first = part
    return joins
