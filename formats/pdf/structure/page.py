"""One page's texts, tables, figures and rules, before they are put in order."""

from collections import Counter
from functools import cached_property

import numpy as np
from PIL import Image as Pillow

from formats.pdf.document import Document
from formats.pdf.drawing import Drawing
from formats.pdf.geometry import Box
from formats.pdf.layout.model import Page
from formats.pdf.structure.aligned import find_between_rules, is_tabular, tabulate
from formats.pdf.structure.artwork import THICKEST, Artwork, Patch, encode
from formats.pdf.structure.boxes import area, core, holds, is_prose, share_inside
from formats.pdf.structure.cells import explains, make_cell, paint
from formats.pdf.structure.colours import Colours, distance
from formats.pdf.structure.figures import gather, is_running_text, lies_under
from formats.pdf.structure.formulas import find_formulas
from formats.pdf.structure.grids import find_grid
from formats.pdf.structure.model import WHITE, Block, Figure, Image, Rule, Sheet, Stroke, Table, Text
from formats.pdf.structure.texts import Drafter

SURVEY_DPI, FIGURE_DPI, FORMULA_DPI = 144, 200, 300
MOST_SURVEY_PIXELS = 4e6
BLEED, SLIDE_SIZE = 4, 15  # points
SMALLEST_FIGURE = 30  # points; on a backdrop, anything smaller stays in it


def usual_size(texts: list[Text]) -> float:
    sizes: Counter[float] = Counter()
    for text in texts:
        sizes[text.font.size] += len(text.text) * (5 if is_prose(text) else 1)
    return max(sizes, key=sizes.__getitem__, default=10)


class PageReader:
    def __init__(self, document: Document, page: Page, links: dict[int, str | int], pictures: bool) -> None:
        self._document, self._page, self._pictures = document, page, pictures
        drafter = Drafter(page, Colours(document), links, self._draw_formula)
        self.drafts = [drafter.draft(paragraph) for paragraph in page.paragraphs]
        self._paragraphs = {
            draft.text: paragraph
            for draft, paragraph in zip(self.drafts, page.paragraphs, strict=True)
            if draft.text.runs
        }
        self._texts = list(self._paragraphs)  # those that nothing has claimed yet
        self._size = usual_size(self._texts)
        self._tables: list[Table] = []

    def sheet(self) -> Sheet:
        """Its `body` is in no order."""
        view = self._page.view
        sheet = Sheet(self._page.index, view.width, view.height)
        dpi = min(SURVEY_DPI, 72 * (MOST_SURVEY_PIXELS / area(view)) ** 0.5)
        artwork = Artwork(np.array(self._bare.picture(dpi=dpi)), view, self._page.scan is not None)
        patches = self._find_tables(artwork.patches(), artwork)
        tinted = distance(artwork.paper, WHITE) > (70 if self._page.scan else 4)
        panels = [patch for patch in patches if self._is_panel(patch, patches)]
        slide = view.width > view.height and self._size > SLIDE_SIZE
        if not (tinted or slide) and not any(
            self._is_ground(patch.box) for patch in patches if patch not in panels
        ):
            self._tables += [_make_panel(patch.box, artwork) for patch in panels]
            patches = [patch for patch in patches if patch not in panels]
        rules = [patch.box for patch in patches if _is_rule(patch)]
        art = [patch.box for patch in patches if not _is_rule(patch)]
        formulas = self._find_formulas(rules)
        art, rules = (
            [b for b in boxes if not any(holds(f.box, b) for f in formulas)] for boxes in (art, rules)
        )
        grounds = [box for box in art if self._is_ground(box)]
        art = [box for box in art if box not in grounds] + self._whole_pictures()
        figures = gather(art, rules, self._texts, self._tables, self._size)
        rules = [rule for rule in rules if not any(holds(figure.box, rule) for figure in figures)]
        if grounds or tinted:
            rules, sheet.designed = [], True
            figures = [
                f
                for f in figures
                if min(f.box.width, f.box.height) > SMALLEST_FIGURE and artwork.erase(f.box)
            ]
            for table in self._tables:
                artwork.erase(table.box)
            if self._pictures:
                sheet.backdrop = encode(Pillow.fromarray(artwork.pixels), view)
        inside = view.grown(-BLEED, -BLEED)
        bleeds = any(f.box.clipped(inside) != f.box and f.box.height > 0.15 * view.height for f in figures)
        turned = 2 * sum(bool(text.angle) for text in self._texts) > len(self._texts) and all(
            t.angle or not is_prose(t) for t in self._texts
        )
        sheet.designed = sheet.designed or slide or bleeds or turned
        for figure in figures:
            self._claim(figure.labels)
            figure.box = figure.box.clipped(view)
            figure.image = self._draw(self._bare, figure.box, FIGURE_DPI)
        lines = [Rule(box, _stroke(box, artwork)) for box in rules]
        sheet.body = list(self._nest([*self._texts, *formulas, *figures, *lines]))
        return sheet

    @cached_property
    def _bare(self) -> Drawing:
        marks = [mark for paragraph in self._paragraphs.values() for mark in paragraph.marks]
        return Drawing(self._document, self._page, [*marks, *self._page.leaders, *self._page.replaced])

    @cached_property
    def _whole(self) -> Drawing:
        return Drawing(self._document, self._page)

    def _draw(self, drawing: Drawing, box: Box, dpi: float) -> Image | None:
        return encode(drawing.picture(box, dpi), box) if self._pictures else None

    def _draw_formula(self, box: Box) -> Image | None:
        return self._draw(self._whole, box, FORMULA_DPI) if self._pictures else None

    def _claim(self, texts: list[Text]) -> None:
        claimed = set(texts)
        self._texts = [text for text in self._texts if text not in claimed]

    def _inside(self, box: Box) -> list[Text]:
        return [text for text in self._texts if holds(box, text.box)]

    def _find_tables(self, patches: list[Patch], artwork: Artwork) -> list[Patch]:
        """Return the patches that are left."""
        frames = sorted((p for p in patches if p.straight and not _is_rule(p)), key=lambda p: area(p.box))
        used: list[Patch] = []

        def keep(table: Table | None) -> None:
            if not table:
                return
            own = [p for p in patches if p.straight and share_inside(p.box, table.box.grown(3, 3)) > 0.9]
            if explains(table, [rule for patch in own if patch not in used for rule in patch.levels]):
                paint(table, artwork)
                self._tables.append(table)
                self._claim([text for cell in table.cells for text in cell.texts])
                used.extend(own)

        for patch in frames:
            if texts := self._inside(patch.box):
                keep(find_grid(patch, texts, artwork))
        rules = [rule for patch in patches if patch not in used for rule in patch.levels]
        art = [patch.box for patch in patches if not patch.straight] + [table.box for table in self._tables]
        for table in find_between_rules(rules, self._texts, art):
            keep(table)
        for patch in (patch for patch in frames if patch not in used and len(patch.levels) > 2):
            texts = self._inside(patch.box)
            if len(texts) > 5 and not _holds_art(patch.box, patches) and is_tabular(texts):
                keep(tabulate(texts, patch.box, patch.levels))
        return [patch for patch in patches if patch not in used]

    def _is_panel(self, patch: Patch, patches: list[Patch]) -> bool:
        box = patch.box
        rim = all(min(abs(rule.centre - box.x0), abs(rule.centre - box.x1)) < 8 for rule in patch.uprights)
        closed = sum(rule.width for rule in patch.levels) > 1.8 * box.width and len(patch.levels) < 6
        if not (rim and closed and share_inside(box, self._page.view.grown(-3, -3)) > 0.999):
            return False
        texts = self._inside(box)
        if not texts or any(text.angle or share_inside(core(text), box) < 0.95 for text in texts):
            return False
        running = any(is_running_text(text, self._size) for text in texts)
        return running or (box.width > 200 and not _holds_art(box, patches))

    def _find_formulas(self, bars: list[Box]) -> list[Figure]:
        found = find_formulas({text: self._paragraphs[text] for text in self._texts}, bars)
        for figure, texts in found:
            figure.image = self._draw_formula(figure.box)
            self._claim(texts)
        return [figure for figure, _ in found]

    def _is_ground(self, box: Box) -> bool:
        over = [text for text in self._texts if lies_under(box, text)]
        if area(box) > 0.7 * area(self._page.view):
            return bool(over) or any(holds(box, table.box) for table in self._tables)
        return any(is_running_text(text, self._size) for text in over)

    def _whole_pictures(self) -> list[Box]:
        """Their parts may lie far apart, on white."""
        boxes = (picture.box for picture in self._page.content.pictures)
        large = [box for box in boxes if min(box.width, box.height) > SMALLEST_FIGURE]
        others = [*self._texts, *self._tables]
        return [box for box in large if not any(box.meets(core(other)) for other in others)]

    def _nest(self, blocks: list[Block]) -> list[Block]:
        """Put each block into the smallest cell that holds it, and return those that none holds."""
        tables = sorted(self._tables, key=lambda table: area(table.box))
        outside = []
        for block in blocks + tables:
            hosts = (
                t for t in tables if area(t.box) > area(block.box) and share_inside(core(block), t.box) > 0.8
            )
            if host := next(hosts, None):
                max(host.cells, key=lambda cell: area(cell.box.clipped(block.box))).content.append(block)
            else:
                outside.append(block)
        return outside


def _is_rule(patch: Patch) -> bool:
    return patch.straight and patch.box.height < THICKEST and patch.box.width > 3 * THICKEST


def _holds_art(box: Box, patches: list[Patch]) -> bool:
    inner = (patch.box for patch in patches if not patch.straight and area(patch.box) < area(box))
    return sum(area(other.clipped(box)) for other in inner) > 0.25 * area(box)


def _make_panel(box: Box, artwork: Artwork) -> Table:
    xs, ys = [box.x0, box.x1], [box.y0, box.y1]
    paint(panel := Table(xs, ys, [make_cell(xs, ys, 0, 0)]), artwork)
    return panel


def _stroke(box: Box, artwork: Artwork) -> Stroke:
    return artwork.stroke(box._replace(y0=box.middle, y1=box.middle)) or Stroke(
        box.height, artwork.colour(box)
    )
