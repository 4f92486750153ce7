"""The body of the document, section by section."""

from collections.abc import Mapping
from itertools import groupby

from formats.export.word.columns import Spans, column_of, find_joins, spans_of, write_columns
from formats.export.word.extents import bottom_of, top_of
from formats.export.word.flow import Flow, reads_from_the_right
from formats.export.word.margins import SLACK, PageSetup
from formats.export.word.markup import Paragraph, tag, twips
from formats.export.word.paragraphs import Room
from formats.export.word.runs import RunWriter, bookmark_name
from formats.export.word.sections import Leaf, Section
from formats.export.word.tables import Grid
from formats.pdf.structure.figures import is_wrapped
from formats.pdf.structure.model import Columns, Node, Rule, Table, Text, blocks_in, texts_in

COLUMN_BREAK = tag("r", tag("br", type="column"))


class SectionWriter:
    def __init__(self, writer: RunWriter, section: Section, setup: PageSetup, linked: set[int]) -> None:
        self._writer, self._section, self._setup, self._linked = writer, section, setup, linked
        self._area = area = section.area
        self._flow = Flow(writer, Room(area.x0, area.x1), area.y0)
        self._flow.joined = find_joins(section)
        self._spans: Spans = []
        self._backwards = False
        self._opening = True
        self._left, self._owed = area.x0, 0.0
        self._translated = section.is_translated

    def write(self, last: bool) -> str:
        for leaf in self._section.leaves:
            self._page(leaf)
        flow = self._flow
        if last:
            return f"{flow}{self._properties()}"
        flow.last_paragraph().section = self._properties()
        return str(flow)

    def _properties(self) -> str:
        opening, self._opening = self._opening, False
        return self._setup.properties(write_columns(self._spans), opening, self._backwards)

    def _room(self, leaf: Leaf) -> Room:
        return Room(leaf.area.x0, leaf.area.x0 + self._area.width, leaf.held)

    def _opens_above_columns(self, leaf: Leaf) -> bool:
        """LibreOffice gives the columns that open a section to whole pages, and cannot end them sooner."""
        leaves, nodes = self._section.leaves, leaf.sheet.body
        if leaf is not leaves[0] or not (nodes and spans_of(nodes[0], self._room(leaf))):
            return False
        return leaf.held or not all(spans_of(n, self._room(one)) for one in leaves for n in one.sheet.body)

    def _page(self, leaf: Leaf) -> None:
        flow, sheet = self._flow, leaf.sheet
        prose = [block for block in blocks_in(sheet.body) if isinstance(block, Text) and len(block.lines) > 2]
        wrapped = [
            block.box for block in sheet.floating if any(is_wrapped(block.box, text) for text in prose)
        ]
        room = self._room(leaf)._replace(obstacles=wrapped)
        flow.room, flow.placed, nodes, self._left = room, [], sheet.body, room.left
        if self._opens_above_columns(leaf):
            flow.carrier()
        elif not leaf.follows:
            self._set_columns(spans_of(nodes[0], room) if nodes else [], nodes[0] if nodes else None)
            flow.y, flow.at_top, flow.new_page = self._area.y0, True, bool(flow.items)
        elif (
            isinstance(table := nodes[0], Table)
            and isinstance(grid := flow.items[-1], Grid)
            and grid.is_continued_by(table)
        ):
            grid.extend(flow.table(table))
            flow.y, nodes = table.box.y1, nodes[1:]
        else:
            flow.y = top_of(nodes[0]) - _gap_before(nodes[0])
        owed = 0 if leaf.held else max(0, SLACK - (self._setup.bottom - leaf.content.y1))
        flow.owed = self._owed = min(owed, SLACK)
        # LibreOffice cannot set footnotes in a section that has columns.
        typed = sheet.footnotes if any(spans_of(node, room) for node in nodes) else []
        boxed = (run.note for text in texts_in(sheet.floating) for run in text.runs if run.note)
        typed = sheet.footnotes if any(boxed) else typed  # Nor can Word, in a text box.
        self._writer.shared.typed_notes.update(typed)
        for in_columns, group in groupby(nodes, lambda node: bool(spans_of(node, room))):
            stack = list(group)
            if not in_columns:
                self._set_columns([], stack[0])
                self._add_with_notes(stack, typed if stack[-1] is nodes[-1] else [])
            for node in (node for node in stack if in_columns and isinstance(node, Columns)):
                self._set_columns(spans_of(node, room), node)
                self._newspaper(node, leaf, room, node is nodes[-1])
        if not flow.placed and ((not nodes and not leaf.follows) or sheet.index in self._linked):
            flow.carrier()
        if not leaf.held:
            flow.tighten(flow.y - leaf.content.y1)
        self._decorate(leaf)

    def _decorate(self, leaf: Leaf) -> None:
        flow, sheet = self._flow, leaf.sheet
        if sheet.index in self._linked:
            self._linked.remove(sheet.index)
            number = next(self._writer.shared.package.ids)
            start = tag("bookmarkStart", id=number, name=bookmark_name(sheet.index))
            flow.placed[0].paragraph.anchored.append(start + tag("bookmarkEnd", id=number))
        flow.set_afloat(sheet.floating, on_page=leaf.held)

    def _set_columns(self, spans: Spans, node: Node | None) -> None:
        ours = [edge for span in self._spans for edge in span]
        theirs = [edge for span in spans for edge in span]
        if len(ours) == len(theirs) and all(abs(a - b) < 12 for a, b in zip(ours, theirs, strict=True)):
            return
        flow = self._flow
        if flow.items:
            paragraph = flow.last_paragraph()
            if node and (gap := top_of(node) - flow.y) > 0 and flow.placed:
                paragraph.after += gap
                flow.y += gap
            paragraph.section = self._properties()
            flow.at_top = True
        self._spans, self._backwards = spans, False
        if spans and isinstance(node, Columns):
            self._backwards = node.right_to_left if flow.room.held else reads_from_the_right(node)

    def _add_with_notes(self, nodes: list[Node], notes: list[Text]) -> None:
        """Notes that are not Word's own footnotes are framed at the foot, so that text can flow past them."""
        flow = self._flow
        if after := _small_print_after_break(nodes, flow.joined):
            nodes, notes = nodes[: -len(after)], [*texts_in(after), *notes]
        flow.add(nodes)
        if not notes or self._translated or not flow.placed:
            flow.add(notes)
            return
        framed = Flow(self._writer, flow.room, top_of(notes[0]) - 4)
        framed.joined = flow.joined
        framed.add(notes)
        width, x = twips(flow.room.right - flow.room.left), twips(flow.room.left - self._left)
        for paragraph in (item for item in framed.items if isinstance(item, Paragraph)):
            paragraph.frame = tag(
                "framePr", w=width, wrap="around", vAnchor="margin", hAnchor="margin", x=x, yAlign="bottom"
            )
        middle = (self._area.y0 + framed.y) / 2  # It is tied to a paragraph that is sure to be on this page.
        beside = [placed for placed in flow.placed if placed.room == flow.room] or flow.placed
        host = min(beside[:-1] or beside, key=lambda placed: abs(placed.top - middle)).paragraph
        at = next(at for at in reversed(range(len(flow.items))) if flow.items[at] is host)
        flow.items[at:at] = framed.items
        flow.y = framed.y

    def _newspaper(self, node: Columns, leaf: Leaf, room: Room, ends_page: bool) -> None:
        flow = self._flow
        top, bottom, overrun = flow.y, bottom_of(node), 0.0
        pairs = list(zip(node.columns, self._spans, strict=True))[:: -1 if node.right_to_left else 1]
        for at, (column, (left, right)) in enumerate(pairs):
            flow.room = room._replace(left=room.left + left, right=room.left + right)
            if at:
                flow.owed = self._owed
                runs_on = any(not flow.joined.get(text, [text]) for text in texts_in(column))
                short = flow.y < (leaf.area.y1 if ends_page else bottom) - 30
                if leaf.held or (short and not runs_on and not self._translated):
                    flow.carrier(COLUMN_BREAK)
                    flow.y = top + 1
                else:
                    flow.y = top_of(column[0]) - _gap_before(column[0])
            notes = [
                note for note in leaf.sheet.footnotes if column_of(note, self._spans, room) == (left, right)
            ]
            self._add_with_notes(column, notes if ends_page else [])
            overrun = max(overrun, 0 if notes else flow.y - bottom)
        flow.room, flow.y = room, bottom + overrun


def _small_print_after_break(nodes: list[Node], joined: Mapping[Text, list[Text]]) -> list[Node]:
    """What stands under a paragraph that runs on into the next column or page."""
    for at, text in reversed(list(enumerate(nodes))):
        if isinstance(text, Text) and text.rest and joined.get(text):
            after = nodes[at + 1 :]
            small = (isinstance(one, Text) and one.font.size < text.font.size for one in after)
            return after if sum(small) + sum(isinstance(one, Rule) for one in after) == len(after) else []
    return []


def _gap_before(node: Node) -> float:
    """For what stood at the top of a page or a column, and may now follow other text."""
    if isinstance(node, Columns):
        return _gap_before(node.columns[0][0])
    if isinstance(node, Text):
        indented = len(node.lines) > 1 and node.lines[0].x0 > node.lines[1].x0 + 2
        return 0 if indented else (1 if node.role == "heading" else 0.4) * node.font.size
    return 4
