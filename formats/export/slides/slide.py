"""One page as one slide: its artwork first, and then its words in the order in which they are read."""

from collections.abc import Iterable, Iterator
from functools import cached_property, partial

from formats.export.slides import frames, shapes, tables
from formats.export.slides.deck import Canvas
from formats.export.slides.fitting import TINY, Setting, fit_text
from formats.export.slides.paragraphs import ParagraphWriter
from formats.export.slides.pieces import Piece
from formats.export.slides.room import Room
from formats.export.slides.wrapping import unwrapped
from formats.export.word.fonts import find_language
from formats.pdf.content.marks import DESCENT
from formats.pdf.geometry import Box
from formats.pdf.structure.model import (
    Block,
    Cell,
    Figure,
    Node,
    Rule,
    Stroke,
    Table,
    Text,
    blocks_in,
    texts_in,
)


class SlideWriter:
    def __init__(self, canvas: Canvas, translated: bool, language: str) -> None:
        self._canvas, self._sheet = canvas, canvas.sheet
        blocks = [*self._sheet.header, *self._sheet.blocks, *self._sheet.footer]
        blocks = [
            part for block in blocks for part in (unwrapped(block) if isinstance(block, Text) else [block])
        ]
        pieces = (Piece(text, translated) for text in texts_in(blocks))
        self._pieces = {piece.text: piece for piece in pieces if piece.words.strip() or piece.pictures}
        self._figures = {block for block in blocks if isinstance(block, Figure)}  # those in no cell
        self._in_cells: set[Text] = set()
        self._blocks = list(self._flattened(blocks))
        words = "".join(piece.words for piece in self._pieces.values())
        self._paragraphs = ParagraphWriter(canvas, find_language(language, words))
        self.has_tiny_text = False

    def write(self) -> None:
        self._add_backdrop()
        for block in sorted(self._blocks, key=lambda block: block not in self._figures):
            if isinstance(block, Figure) and block.image:
                shapes.add_picture(self._canvas, block.image, block.box, block.formula)
            elif isinstance(block, Rule):
                shapes.add_line(
                    self._canvas, block.box._replace(y0=block.box.middle, y1=block.box.middle), block.stroke
                )
            elif isinstance(block, Table) and _is_panel(block):
                shapes.add_panel(self._canvas, block.box, block.cells[0].fill, block.cells[0].borders)
            elif isinstance(block, Table):
                self._add_table(block)
            elif isinstance(block, Text) and block in self._frames:
                self._add_text(self._frames[block])

    def _flattened(self, nodes: Iterable[Node]) -> Iterator[Block]:
        """A slide's cells hold only paragraphs, so all else in them is laid over the table."""
        for block in blocks_in(nodes):
            if not isinstance(block, Text) or (block in self._pieces and block not in self._in_cells):
                yield block
            if isinstance(block, Figure):
                yield from self._flattened(block.labels)
            for cell in block.cells if isinstance(block, Table) else ():
                if (
                    isinstance(block, Table)
                    and not _is_panel(block)
                    and tables.is_stacked(own := self._own(cell))
                ):
                    self._in_cells.update(piece.text for piece in own)
                yield from self._flattened(cell.content)

    def _own(self, cell: Cell) -> list[Piece]:
        return [
            self._pieces[one]
            for one in blocks_in(cell.content)
            if isinstance(one, Text) and one in self._pieces
        ]

    @cached_property
    def _title(self) -> Text | None:
        """The largest heading in the page's upper part names the slide."""
        headings = [
            block
            for block in self._blocks
            if isinstance(block, Text) and block.role == "heading" and block.box.y0 < 0.6 * self._sheet.height
        ]
        return max(headings, key=lambda text: text.font.size, default=None)

    @cached_property
    def _frames(self) -> dict[Text, list[Piece]]:
        """Each text box's paragraphs, under the first of them."""
        found: dict[Text, list[Piece]] = {}
        frame: list[Piece] = []
        for block in self._blocks:
            if not isinstance(block, Text):
                frame = []
                continue
            piece = self._pieces[block]
            if (
                frame
                and self._title not in (block, frame[0].text)
                and frames.can_follow(frame, piece, self._others(frame, piece))
            ):
                frame.append(piece)
            else:
                frame = found[block] = [piece]
        return found

    def _others(self, frame: list[Piece], piece: Piece) -> Iterator[Box]:
        """What a shared box must not reach over. What lies under all of it does no harm."""
        own = {piece.text, *(one.text for one in frame)}
        whole = Box.around(text.box for text in own)
        return (block.box for block in self._blocks if block not in own and block.box.clipped(whole) != whole)

    @cached_property
    def _room(self) -> Room:
        room, sheet = Room(self._sheet), self._sheet
        if sheet.backdrop:
            room.take_artwork(sheet.backdrop, Box(0, 0, sheet.width, sheet.height))
        for block in self._blocks:
            if isinstance(block, Table):
                for cell in block.cells:
                    room.take_outline(cell.box)
            elif isinstance(block, Figure) and block.image and (block.labels or block.behind):
                room.take_artwork(block.image, block.box)
            elif not isinstance(block, Text):
                room.take_shape(block.box)
        for text, piece in self._pieces.items():
            room.take_text(piece.outer if piece.number else text.box)
            if piece.number:
                room.take_text(piece.number.box)
        return room

    def _add_backdrop(self) -> None:
        if (backdrop := self._sheet.backdrop) and self._canvas.fills_slide:
            self._canvas.set_background(backdrop)
        elif backdrop:
            shapes.add_picture(self._canvas, backdrop, Box(0, 0, self._sheet.width, self._sheet.height))

    def _add_text(self, frame: list[Piece]) -> None:
        text = frame[0].text
        if frame[0].is_drawn:
            self._add_drawn_lines(frame[0])
            return
        may_grow = not text.angle and any(piece.is_translated for piece in frame)
        settings = fit_text(frame, frames.rooms_for(frame, self._room if may_grow else None))
        box = Box(settings[0].left, settings[0].top, settings[0].right, settings[-1].bottom)
        if may_grow:
            self._room.take_text(box)
        if is_title := text is self._title:
            self._canvas.use_title_layout()
        shapes.add_text_box(
            self._canvas, box, self._paragraphs.write(settings), text.angle, text.vertical, is_title
        )
        self._finish(settings)

    def _add_drawn_lines(self, piece: Piece) -> None:
        """Formulas, and lines whose fonts do not name their letters, keep their places."""
        for image, line in zip(piece.pictures, piece.lines, strict=True):
            foot = line.y1 - DESCENT * piece.size + image.depth
            shapes.add_picture(
                self._canvas, image, Box(line.x0, foot - image.height, line.x0 + image.width, foot)
            )

    def _add_table(self, table: Table) -> None:
        contents = {
            cell: fit_text(own, [tables.room_in(cell, own)], may_rise=True)
            for cell in table.cells
            if (own := self._own(cell)) and own[0].text in self._in_cells
        }
        tables.add_table(self._canvas, table, contents, partial(self._paragraphs.write, in_table=True))
        for settings in contents.values():
            self._finish(settings)

    def _finish(self, settings: list[Setting]) -> None:
        self.has_tiny_text |= settings[0].fit.font < TINY and any(one.piece.is_translated for one in settings)
        for image, box in (formula for setting in settings for formula in setting.formulas()):
            shapes.add_picture(self._canvas, image, box)
        for setting in settings:
            if number := setting.piece.number:
                self._add_leader(setting, number)
                self._add_text([number])

    def _add_leader(self, entry: Setting, number: Piece) -> None:
        (start, _), size = entry.end_of(len(entry.piece.runs)), number.size
        if (dots := Box(start + size, number.baseline, number.box.x0 - size, number.baseline)).width > size:
            shapes.add_line(self._canvas, dots, Stroke(0.08 * size, number.text.font.colour), dotted=True)


def _is_panel(table: Table) -> bool:
    return len(table.cells) == 1
