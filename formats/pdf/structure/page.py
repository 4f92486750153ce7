"""One page's texts, tables, figures and rules, before they are put in order."""

from collections import Counter

import numpy as np
from PIL import Image as Pillow

from formats.pdf.document import Document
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
from formats.pdf.structure.markers import attach_right_markers
from formats.pdf.structure.model import WHITE, Block, Figure, Rule, Sheet, Stroke, Table, Text
from formats.pdf.structure.texts import Drafter
from formats.pdf.structure.typed import Typed
from formats.pdf.structure.view import View

SURVEY_DPI = 144
MOST_SURVEY_PIXELS = 4e6
BLEED, SLIDE_SIZE = 4, 15  # points
TINT, SCAN_TINT = 4, 70  # levels of 255
SMALLEST_FIGURE = 30  # points; on a backdrop, anything smaller stays in it


def usual_size(texts: list[Text]) -> float:
    sizes: Counter[float] = Counter()
    for text in texts:
        sizes[text.font.size] += len(text.text) * (5 if is_prose(text) else 1)
    return max(sizes, key=sizes.__getitem__, default=10)


class PageReader:
    def __init__(
        self, document: Document, page: Page, links: dict[int, str | int], pictures: bool, typed: Typed
    ) -> None:
        self._page, self._view, self._pictures = page, View(document, page, pictures), pictures
        drafter = Drafter(page, self._view, Colours(document), links)
        self.drafts = [drafter.draft(paragraph, rank) for rank, paragraph in enumerate(page.paragraphs)]
        self._misnamed = drafter.misnamed
        self._paragraphs = {
            draft.text: paragraph
            for draft, paragraph in zip(self.drafts, page.paragraphs, strict=True)
            if draft.text.runs
        }
        self._texts = attach_right_markers(list(self._paragraphs))  # those that nothing has claimed yet
        self._size = usual_size(self._texts)
        self._tables: list[Table] = []
        self._typed = list(typed.take(page, self._view))

    def sheet(self) -> Sheet:
        """Its `body` is in no order."""
        view, scanned = self._view.box, self._page.scan is not None
        sheet = Sheet(self._page.index, view.width, view.height)
        dpi = min(SURVEY_DPI, 72 * (MOST_SURVEY_PIXELS / area(view)) ** 0.5)
        artwork = Artwork(np.array(self._view.bare(dpi)), view, scanned)
        patches = [patch for patch in artwork.patches() if not (scanned and _is_edge(patch.box, view))]
        patches = self._find_tables(patches, artwork)
        tinted = distance(artwork.paper, WHITE) > (SCAN_TINT if scanned else TINT)
        slide = view.width > view.height and self._size > SLIDE_SIZE
        if not (tinted or slide):
            patches = self._find_panels(patches, artwork)
        formulas = self._find_formulas(patches)
        patches = [patch for patch in patches if not any(holds(one.box, patch.box) for one in formulas)]
        rules = [patch.box for patch in patches if _is_rule(patch)]
        art = [patch.box for patch in patches if not (_is_rule(patch) or self._is_ground(patch.box))]
        figures = gather(art + self._whole_pictures(), rules, self._texts, self._tables, self._size)
        on_band = scanned and self._lies_on_band(figures, artwork)
        if tinted or on_band or len(art) + len(rules) < len(patches):
            figures, rules, sheet.designed = self._lift_off(figures, artwork), [], True
            sheet.backdrop = encode(Pillow.fromarray(artwork.pixels), view) if self._pictures else None
        sheet.designed = sheet.designed or slide or self._is_freely_laid_out(figures)
        for figure in figures:
            self._claim(figure.labels)
            figure.box = figure.box.clipped(view)
            figure.image = self._view.figure(figure.box)
        lines = [
            Rule(box, _stroke(box, artwork)) for box in rules if not any(holds(f.box, box) for f in figures)
        ]
        sheet.body = list(self._nest([*self._texts, *self._typed, *formulas, *figures, *lines]))
        return sheet

    def _lift_off(self, figures: list[Figure], artwork: Artwork) -> list[Figure]:
        """Take tables and figures out of the backdrop, and return the figures that could be."""
        for table in self._tables:
            artwork.erase(table.box)
        large = [figure for figure in figures if min(figure.box.width, figure.box.height) > SMALLEST_FIGURE]
        return [figure for figure in large if artwork.erase(figure.box)]

    def _lies_on_band(self, figures: list[Figure], artwork: Artwork) -> bool:
        """Colour that runs off a scan shows no edges there, but its words would be lost without it."""
        frames: list[Block] = [*figures, *self._tables]
        free = (text for text in self._texts if not any(holds(frame.box, text.box) for frame in frames))
        return any(
            len(text.text) > 8 and distance(artwork.colour(text.box), artwork.paper) > SCAN_TINT
            for text in free
        )

    def _is_freely_laid_out(self, figures: list[Figure]) -> bool:
        """A picture runs off the page, or most of the text is not level."""
        view = self._view.box
        tall = (figure.box for figure in figures if figure.box.height > 0.15 * view.height)
        if any(box.clipped(view.grown(-BLEED, -BLEED)) != box for box in tall):
            return True
        level = [text for text in self._texts if not text.angle]
        return 2 * len(level) < len(self._texts) and not any(map(is_prose, level))

    def _find_panels(self, patches: list[Patch], artwork: Artwork) -> list[Patch]:
        """Return the patches that are left. On a page with a backdrop, panels are part of that."""
        panels = [patch for patch in patches if self._is_panel(patch, patches)]
        rest = [patch for patch in patches if patch not in panels]
        if any(self._is_ground(patch.box) for patch in rest):
            return patches
        self._tables += [_make_panel(patch.box, artwork) for patch in panels]
        return rest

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
            inner = (p.box for p in frames if p not in used and p.box.height > 25 and holds(table.box, p.box))
            if not any(
                box.width < 0.9 * table.box.width and box.height < 0.7 * table.box.height for box in inner
            ):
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
        if not (rim and closed and share_inside(box, self._view.box.grown(-3, -3)) > 0.999):
            return False
        texts = self._inside(box)
        if not texts or any(text.angle or share_inside(core(text), box) < 0.95 for text in texts):
            return False
        running = any(is_running_text(text, self._size) for text in texts)
        return running or (box.width > 200 and not _holds_art(box, patches))

    def _find_formulas(self, patches: list[Patch]) -> list[Figure]:
        """Those in a drawing are its labels."""
        bars = [patch.box for patch in patches if _is_rule(patch)]
        drawn = (patch.box for patch in patches if not patch.straight and patch.box.height > SMALLEST_FIGURE)
        drawings = [box for box in drawn if not self._is_ground(box)]
        free = (text for text in self._texts if not any(holds(box, text.box) for box in drawings))
        paragraphs = {text: self._paragraphs[text] for text in free}
        found = find_formulas(paragraphs, bars, self._view.frame(self._view.turn), self._misnamed)
        for figure, texts in found:
            figure.image = self._view.formula(figure.box)
            self._claim(texts)
        return [figure for figure, _ in found]

    def _is_ground(self, box: Box) -> bool:
        over = [text for text in self._texts if lies_under(box, text)]
        if area(box) > 0.7 * area(self._view.box):
            return bool(over) or any(holds(box, table.box) for table in self._tables)
        return any(is_running_text(text, self._size) for text in over)

    def _whole_pictures(self) -> list[Box]:
        """Their parts may lie far apart, on white."""
        large = [box for box in self._view.pictures if min(box.width, box.height) > SMALLEST_FIGURE]
        others: list[Block] = [*self._texts, *self._tables]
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


def _is_edge(box: Box, view: Box) -> bool:
    """The shadow that a scanner leaves round the paper."""
    return not box.meets(view.grown(-0.025 * view.width, -0.02 * view.height))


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
