"""Fitting a shape's translation: into free room first, and only then in smaller letters."""

from dataclasses import dataclass
from math import inf

from formats.ooxml.drawing.text_body import POINT
from formats.ooxml.fitting.layout import UNCHANGED, Extent, Shrink
from formats.ooxml.fitting.steps import READABLE, SMALLEST, first_that_fits
from formats.ooxml.markup import ensure, name_of
from formats.ooxml.slides.geometry import Box, free_height, free_width
from formats.ooxml.slides.shapes import Shape

SAFETY = 0.98  # Programs differ a little in where they break a line.
LENIENCE = 1.1
TOLERANCE = 1.0  # points


@dataclass
class Fit:
    shape: Shape
    width: float  # of the room for its text
    height: float
    may_grow: bool
    shrink: Shrink = UNCHANGED
    overflows: bool = False

    def holds(self, shrink: Shrink) -> bool:
        extent = self.shape.extent(self.width * SAFETY, shrink)
        return extent.height <= self.height + TOLERANCE and extent.width <= self.width + TOLERANCE

    def holds_whole_words(self, shrink: Shrink) -> bool:
        return self.holds(shrink) and not self.shape.extent(self.width * SAFETY, shrink).breaks_words

    def footprint(self) -> Box | None:
        """What the shape will cover once the fit is applied."""
        if not self.shape.is_upright or (self.shape.is_drawn and not self.may_grow):
            return self.shape.footprint()
        if self.shape.is_drawn:
            return self._grown_box()
        extent, (across, down) = self.shape.extent(self.width, self.shrink), self.shape.anchors
        return self.shape.text_area.with_width(extent.width, across).with_height(extent.height, down)

    def apply(self) -> None:
        shape, body = self.shape, self.shape.body
        assert body is not None
        if self.may_grow and (box := self._grown_box()) != shape.box:
            shape.move(box)
        area = shape.text_area
        if shape.wraps and self.width < min(area.width - TOLERANCE, shape.extent(inf, self.shrink).width):
            self._narrow(area.width - self.width)
        if self.shrink != UNCHANGED:
            # Office would undo a scale that the shape's own edges do not call for.
            fills_shape = (
                shape.wraps and self.height >= area.height - TOLERANCE and self._is_limited_by_height()
            )
            if body.autofit == "normAutofit" and fills_shape:
                body.scale(self.shrink)
            else:
                body.resize(self.shrink)

    def _is_limited_by_height(self) -> bool:
        return self.shrink == first_that_fits(self.holds)

    def _grown_box(self) -> Box:
        box, area, (across, down) = self.shape.box, self.shape.text_area, self.shape.anchors
        extent = self.shape.extent(self.width * SAFETY, self.shrink)
        wider = (self.width if self.shape.wraps else extent.width) - area.width
        taller = min(extent.height, self.height) - area.height
        if wider > TOLERANCE:
            box = box.with_width(box.width + wider, across)
        return box.with_height(box.height + taller, down) if taller > TOLERANCE else box

    def _narrow(self, amount: float) -> None:
        """Keep lines clear of a picture that stands over part of the shape."""
        body, across = self.shape.body, self.shape.anchors[0]
        assert body is not None
        for side, share in (("l", across), ("r", 1 - across)):
            inset = round((body.inset(side) + amount * share) * POINT)
            ensure(body.element, "bodyPr").set(f"{side}Ins", str(inset))


def plan_fit(shape: Shape, original: Shape, page: Box | None, neighbours: list[Box]) -> Fit:
    """The room is never less than the source text took, whatever its author let it cover."""
    area = shape.text_area
    had = _source_extent(original, area)
    has = shape.extent(area.width)
    if has.height <= had.height and has.width <= had.width and has.breaks_words <= had.breaks_words:
        return Fit(shape, area.width, had.height, may_grow=False)
    if page and shape.is_upright:
        fit = _find_room(shape, original, page, neighbours)
    else:
        fit = Fit(shape, area.width, area.height, may_grow=False)
    fit.width, fit.height = max(fit.width, had.width), max(fit.height, had.height)
    shrink = first_that_fits(fit.holds)
    if shrink and not fit.holds_whole_words(shrink):
        # Among many words, one that is broken is better than all of them tiny.
        is_label = sum(len(block.words) for block in shape.blocks) <= 4 and not had.breaks_words
        whole = first_that_fits(fit.holds_whole_words)
        shrink = whole if whole and (is_label or whole >= READABLE) else shrink
    fit.shrink, fit.overflows = shrink or SMALLEST, shrink is None
    return fit


def _source_extent(original: Shape, area: Box) -> Extent:
    """A label that overflows only by this measure was one line for its author, and gets no second one."""
    extent = original.extent(area.width)
    if extent.wraps and extent.height > area.height + TOLERANCE:
        lenient = original.extent(area.width * LENIENCE)
        return extent if lenient.wraps else lenient
    return extent


def _find_room(shape: Shape, original: Shape, page: Box, neighbours: list[Box]) -> Fit:
    area, (across, down) = shape.text_area, shape.anchors
    may_grow = _may_grow(shape)
    limit = page if may_grow else area
    bounds = Box(*map(min, limit[:2], area[:2], strict=True), *map(max, limit[2:], area[2:], strict=True))
    ink = area.with_width(original.ink.width, across).with_height(original.ink.height, down)
    unbroken = shape.extent(inf).width / SAFETY + TOLERANCE
    width = free_width(ink, across, bounds, neighbours)
    is_label = not original.extent(area.width).wraps and (not shape.is_drawn or not shape.wraps)
    width = min(width, max(unbroken, area.width) if is_label else area.width)
    height = free_height(ink.with_width(min(width, unbroken), across), down, bounds, neighbours)
    return Fit(shape, width, height, may_grow)


def _may_grow(shape: Shape) -> bool:
    """A drawn shape keeps its size unless it follows its text, and the layout's places are kept too."""
    has_own_place = name_of(shape.transform) == "xfrm" and shape.element in shape.transform.iterancestors()
    follows_text = shape.body is not None and shape.body.autofit == "spAutoFit"
    return has_own_place and not shape.is_title and (follows_text or not shape.is_drawn)
