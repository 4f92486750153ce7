"""Setting blocks one under another, with the gaps that they had."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from formats.export.word.drawings import Graphic, Wrap
from formats.export.word.extents import TIGHTEST, extent, top_of
from formats.export.word.fitting import Fit
from formats.export.word.labels import loose_labels, stack_up, write_figure, write_label
from formats.export.word.markup import HAIR, Paragraph, border, tag, twips
from formats.export.word.paragraphs import Room, write_text
from formats.export.word.runs import RunWriter
from formats.export.word.tabbed import level_texts, write_tabbed
from formats.export.word.tables import Grid, side_by_side, turn_of, write_table
from formats.ooxml.target import is_right_to_left
from formats.pdf.content.marks import DESCENT
from formats.pdf.geometry import Box, view_to_frame
from formats.pdf.structure.model import Block, Cell, Columns, Figure, Node, Rule, Run, Table, Text, texts_in

MOST_SAVED = 0.2  # of a gap


class Placed(NamedTuple):
    paragraph: Paragraph
    top: float
    room: Room


class Flow:
    """`y` is how far down the source's page the writing has come."""

    def __init__(self, writer: RunWriter, room: Room, y: float, style: str = "") -> None:
        self.writer, self.room, self.y, self._style = writer, room, y, style
        self.items: list[Paragraph | Grid] = []
        self.placed: list[Placed] = []
        self.joined: Mapping[Text, list[Text]] = {}  # A later part has no parts: the first has them all.
        self.owed = 0.0  # height to be saved in the gaps, so that a full page does not run over
        self.at_top = True  # of a page, a column or a cell
        self.new_page = False

    def add(self, nodes: Iterable[Node]) -> None:
        for node in nodes:
            if isinstance(node, Text):
                self._text(node)
            elif isinstance(node, Figure):
                self._figure(node)
            elif isinstance(node, Rule):
                self._rule(node)
            elif isinstance(node, Table):
                self.put_table(self.table(node), node.box)
            elif texts := self._as_one_line(node):
                self.put(*write_tabbed(self.writer, texts, self.room, self._style))
            else:
                top = min(top_of(column[0]) for column in node.columns)
                table = side_by_side(node, self.room.left, self.room.right, max(top, self.y))
                fill = partial(self._cell, snug=True)
                self.put_table(write_table(table, self.room.left, fill, keeps_height=False), table.box)

    def put(self, paragraph: Paragraph, top: float, bottom: float) -> None:
        gap = max(0, top - self.y)
        saved = min(self.owed, MOST_SAVED * gap)
        self.owed -= saved
        last = self.items[-1] if self.items else None
        if isinstance(last, Paragraph) and not self.at_top:
            last.after += gap - saved
        else:
            paragraph.before += gap - saved
        paragraph.new_page, self.new_page, self.at_top = self.new_page, False, False
        self.items.append(paragraph)
        self.placed.append(Placed(paragraph, self.y + gap - paragraph.before, self.room))
        self.y += gap + bottom - top

    def tighten(self, excess: float) -> None:
        """Take it out of the gaps, where blocks that overlapped have made the page too long."""
        paragraphs = [placed.paragraph for placed in self.placed if placed.room == self.room]
        share = min(max(excess, 0) / (sum(paragraph.after for paragraph in paragraphs) or 1), 0.7)
        for paragraph in paragraphs:
            paragraph.after *= 1 - share

    def carrier(self, content: str = "") -> Paragraph:
        """A paragraph too low to be seen."""
        self.put(paragraph := Paragraph(content), self.y, self.y + HAIR)
        return paragraph

    def last_paragraph(self) -> Paragraph:
        last = self.items[-1] if self.items else None
        return last if isinstance(last, Paragraph) and not (self.at_top or last.section) else self.carrier()

    def put_table(self, grid: Grid, box: Box) -> None:
        if self.items or self.new_page or box.y0 - self.y > 2:
            above = self.last_paragraph()
            above.after += max(0, box.y0 - self.y)
            if above.style == "Caption" and not (self.room.held or self.room.in_cell):
                above.keeps_next = True
        self.items.append(grid)
        self.y, self.at_top = max(self.y, box.y0) + grid.height, False

    def table(self, table: Table) -> Grid:
        mirrors = not self.room.held and not any(map(turn_of, table.cells))
        mirrored = (
            mirrors and reads_from_the_right(table) and not any(t.right_to_left for t in texts_in([table]))
        )
        return write_table(table, self.room.left, self._cell, mirrored)

    def set_afloat(self, blocks: Sequence[Block], on_page: bool) -> None:
        """Tie each to the paragraph that it stands beside."""
        texts = [block for block in blocks if isinstance(block, Text)]
        for block in blocks:
            if isinstance(block, Figure):
                loose = loose_labels(block)
                wrap: Wrap = "over" if len(loose) < len(block.labels) else "behind"
                self._anchor(write_figure(self.writer, block), block, wrap, on_page)
                texts += loose
            elif isinstance(block, Table):
                content = f"{self._fresh(block.box).table(block)}{Paragraph()}"
                box = block.box._replace(x1=block.box.x1 + 2, y1=block.box.y1 + 8)
                self._anchor(
                    self.writer.drawings.text_box(content, box, box, "horz", 0), block, "over", on_page
                )
        for stack in stack_up(texts):
            self._anchor(write_label(self.writer, stack), stack[0], "over", on_page)

    def _anchor(self, graphic: Graphic, block: Block, wrap: Wrap, on_page: bool) -> None:
        box, wrap = graphic.box, "square" if block.box in self.room.obstacles else wrap
        if not self.placed:
            self.carrier()

        def remoteness(placed: Placed) -> tuple[bool, bool, float]:
            beside = not placed.room.left - 80 < box.centre < placed.room.right + 80
            return beside, placed.top > box.y0 + 3, abs(box.y0 - placed.top)

        first = on_page and (wrap != "over" or (isinstance(block, Text) and block.angle))
        paragraph, top, room = self.placed[0] if first else min(self.placed, key=remoteness)
        x, y = (box.x0, box.y0) if on_page else (box.x0 - room.left, box.y0 - top)
        paragraph.anchored.append(self.writer.drawings.floating(graphic, x, y, wrap, on_page))

    def __str__(self) -> str:
        if not self.items or isinstance(self.items[-1], Grid):
            self.carrier()
        return "".join(map(str, self.items))

    def _fresh(self, box: Box, snug: bool = False) -> Flow:
        flow = Flow(
            self.writer, Room(box.x0, box.x1, self.room.held, snug, in_cell=True), box.y0, self._style
        )
        flow.owed = self.owed * snug
        return flow

    def _text(self, text: Text) -> None:
        top, bottom = extent(text)
        if not (parts := self.joined.get(text, [text])):
            self.y, self.at_top = bottom, False
            return
        first, *others = write_text(self.writer, parts, self.room, self._style)
        if text.role == "heading" and (self.room.held or self.room.in_cell):
            first.keeps_next = False
        self.put(first, top, bottom)
        self.items += others

    def _figure(self, figure: Figure) -> None:
        box, room, writer = figure.box, self.room, self.writer
        picture = writer.drawings.inline(write_figure(writer, figure))
        paragraph = Paragraph(
            picture, exact=False, start=box.x0 - room.left, end=min(0, room.right - box.x1 - 1)
        )
        if figure.formula and figure.labels:
            number = figure.labels[0]
            runs = [Run("\t" + number.marker, number.font), *number.runs]
            level = Fit(rise=max(0, box.y1 - number.box.y1 + DESCENT * number.font.size))
            paragraph.content += writer.write(runs, writer.shared.styles.font(""), level, False)
            paragraph.line = number.font.size
            paragraph.tabs = tag("tab", val="right", pos=twips(min(number.box.x1, room.right) - room.left))
        elif abs(box.centre - (room.left + room.right) / 2) < 2 and box.width < room.right - room.left - 2:
            paragraph.start, paragraph.align = 0, "center"
        self.put(paragraph, box.y0, box.y1)
        if writer.shared.bilingual and not room.held and any(label.original for label in figure.labels):
            source = replace(figure, labels=[untranslated(label) for label in figure.labels])
            self.items.append(second := replace(paragraph, before=0, new_page=False, anchored=[]))
            self._label(second, figure)
            figure, paragraph.content = source, writer.drawings.inline(write_figure(writer, source))
        self._label(paragraph, figure)

    def _label(self, paragraph: Paragraph, figure: Figure) -> None:
        for stack in () if figure.formula else stack_up(loose_labels(figure)):
            label = write_label(self.writer, stack)
            x, y = label.box.x0 - self.room.left, label.box.y0 - figure.box.y0 + paragraph.before
            paragraph.anchored.append(self.writer.drawings.floating(label, x, y, "over", on_page=False))

    def _rule(self, rule: Rule) -> None:
        box, room = rule.box, self.room
        line = Paragraph(
            borders=border("bottom", rule.stroke), start=box.x0 - room.left, end=room.right - box.x1
        )
        self.put(line, box.y0 - HAIR, box.y0 + rule.stroke.width)

    def _as_one_line(self, columns: Columns) -> list[Text]:
        """Its texts, if tabs can part them."""
        texts = level_texts(columns)
        may_grow = not (self._style or self.room.held) and any(text.original for text in texts[:-1])
        turned = reads_from_the_right(columns) and not self._style
        joined = any(text in self.joined for text in texts)
        return [] if may_grow or turned or joined or self.writer.shared.bilingual else texts

    def _cell(self, cell: Cell, room: Box, snug: bool = False) -> tuple[str, float]:
        room = room.through(view_to_frame(turn_of(cell)))
        flow = self._fresh(room, snug)
        flow.add(sorted(cell.content, key=top_of) if turn_of(cell) else cell.content)
        if not flow.items:  # It is ready to be typed in.
            size = max(1, min(self.writer.shared.styles.font("").size, 0.6 * room.height))
            return str(Paragraph(line=1.2 * size, mark=tag("sz", val=round(2 * size)))), room.y0
        first, last, text = flow.items[0], flow.items[-1], cell.content[-1]
        if flow.y > room.y1 and isinstance(first, Paragraph):  # It would make its row taller.
            lift = min(flow.y - room.y1, first.before)
            first.before, flow.y = first.before - lift, flow.y - lift
        if flow.y > room.y1 and isinstance(last, Paragraph) and last.line and isinstance(text, Text):
            closer = max(0, min((flow.y - room.y1) / len(text.lines), last.line - TIGHTEST * text.font.size))
            last.line, flow.y = last.line - closer, flow.y - closer * len(text.lines)
        return str(flow), flow.y


def reads_from_the_right(node: Node) -> bool:
    return is_right_to_left("".join(text.text[:100] for text in texts_in([node])))


def untranslated(text: Text) -> Text:
    source = copy(text)
    source.runs, source.original = text.runs if text.original is None else text.original, None
    return source
