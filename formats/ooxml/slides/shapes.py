"""The shapes of a slide: where each stands, and where its text stands in it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from math import inf

from formats.ooxml.drawing.text_body import POINT, TextBody
from formats.ooxml.fitting.layout import UNCHANGED, Block, Extent, Shrink, measure
from formats.ooxml.markup import Element, attribute, child, ensure, name_of, number, qualify
from formats.ooxml.slides.geometry import Box
from formats.ooxml.slides.inheritance import TITLES, Inheritance, placeholder_of

SHAPES = ("{*}sp", "{*}pic", "{*}cxnSp", "{*}graphicFrame")
FILLS = ("solidFill", "gradFill", "blipFill", "pattFill", "grpFill")
ANCHORS = {"ctr": 0.5, "b": 1.0, "r": 1.0}
DEGREE = 60_000
# The share of a preset shape's width and height that holds text.
TEXT_AREAS = {
    **dict.fromkeys(("ellipse", "wedgeEllipseCallout", "flowChartConnector", "hexagon"), (0.71, 0.71)),
    **dict.fromkeys(("cloud", "cloudCallout", "pentagon"), (0.65, 0.65)),
    **dict.fromkeys(("diamond", "flowChartDecision", "triangle", "rtTriangle"), (0.5, 0.5)),
    **dict.fromkeys(("leftArrow", "rightArrow", "leftRightArrow"), (0.85, 0.5)),
    **dict.fromkeys(("upArrow", "downArrow"), (0.5, 0.85)),
    **dict.fromkeys(("chevron", "parallelogram", "trapezoid"), (0.7, 1.0)),
    **dict.fromkeys(("roundRect", "wedgeRoundRectCallout", "flowChartAlternateProcess"), (0.96, 0.92)),
    "homePlate": (0.88, 1.0),
}


@dataclass(eq=False)
class Shape:
    lineage: list[Element]
    transform: Element
    box: Box  # on the slide, before it is rotated
    angle: float
    body: TextBody | None

    @property
    def element(self) -> Element:
        return self.lineage[0]

    @cached_property
    def blocks(self) -> list[Block]:
        return self.body.blocks() if self.body else []

    @property
    def has_text(self) -> bool:
        return any(block.words for block in self.blocks)

    @property
    def is_title(self) -> bool:
        return attribute(placeholder_of(self.element), "type") in TITLES

    @property
    def is_word_art(self) -> bool:
        """Warped text is stretched to its shape already."""
        warp = child(self.element, "txBody", "bodyPr", "prstTxWarp")
        return attribute(warp, "prst", "textNoShape") != "textNoShape"

    @property
    def is_upright(self) -> bool:
        return self.angle == 0 and not self._has_vertical_text

    @property
    def wraps(self) -> bool:
        return not self.body or self.body.setting("wrap", "square") != "none"

    @cached_property
    def is_drawn(self) -> bool:
        """Whether it shows more than its text."""
        if name_of(self.element) != "sp":
            return True
        areas = [found for shape in self.lineage if (found := child(shape, "spPr")) is not None]
        outlines = [found for area in areas if (found := child(area, "ln")) is not None]
        style = child(self.element, "style")
        return _is_painted(areas, child(style, "fillRef")) or _is_painted(outlines, child(style, "lnRef"))

    @property
    def anchors(self) -> tuple[float, float]:
        """From where its text grows, across and down."""
        if not self.body or not self.body.paragraphs:
            return 0.0, 0.0
        alignment = self.body.alignment(self.body.paragraphs[0])
        return ANCHORS.get(alignment, 0.0), ANCHORS.get(self.body.setting("anchor", "t"), 0.0)

    @property
    def text_area(self) -> Box:
        area = self.box
        if name_of(self.transform) != "txXfrm":
            preset = attribute(child(self.element, "spPr", "prstGeom"), "prst")
            across, down = TEXT_AREAS.get(preset, (1.0, 1.0))
            area = area.with_width(area.width * across, 0.5).with_height(area.height * down, 0.5)
        if self.body:
            area = area.inset(*map(self.body.inset, "ltrb"))
        return area.turned() if self._has_vertical_text else area

    def extent(self, width: float, shrink: Shrink = UNCHANGED) -> Extent:
        columns = max(1, number(child(self.element, "txBody", "bodyPr"), "numCol", 1))
        extent = measure(self.blocks, width / columns if self.wraps else inf, shrink)
        return extent if columns == 1 else extent._replace(width=width, height=extent.height / columns)

    @cached_property
    def ink(self) -> Box:
        area, (across, down) = self.text_area, self.anchors
        extent = self.extent(area.width)
        return area.with_width(extent.width, across).with_height(extent.height, down)

    def footprint(self) -> Box | None:
        """What others must keep clear of."""
        if not self.is_drawn and not self.has_text:
            return None
        if self.is_drawn or not self.is_upright:
            return self.box.turned() if 45 < self.angle % 180 < 135 else self.box
        return self.ink

    def move(self, box: Box) -> None:
        offset, size = ensure(self.transform, "off"), ensure(self.transform, "ext", ("off", "ext"))
        for start, length, old, new in (
            ("x", "cx", self.box.transposed(), box.transposed()),
            ("y", "cy", self.box, box),
        ):
            units = (
                number(size, length) / old.height if old.height else POINT
            )  # A group has units of its own.
            offset.set(start, str(round(number(offset, start) + (new.top - old.top) * units)))
            size.set(length, str(max(0, round(new.height * units))))
        self.box = box

    @property
    def _has_vertical_text(self) -> bool:
        return self.body is not None and self.body.setting("vert", "horz") != "horz"


def find_shapes(root: Element, inheritance: Inheritance) -> Iterator[Shape]:
    for element in root.iter(*SHAPES):
        lineage = inheritance.lineage(element)
        transforms = (
            child(shape, *path) for shape in lineage for path in (["txXfrm"], ["xfrm"], ["spPr", "xfrm"])
        )
        if (transform := next((found for found in transforms if found is not None), None)) is None:
            continue
        box, angle = _rectangle(transform, "off", "ext"), number(transform, "rot")
        if name_of(transform) == "txXfrm":
            angle += number(child(element, "spPr", "xfrm"), "rot")
        for group in element.iterancestors(qualify(element, "grpSp")):
            if (frame := child(group, "grpSpPr", "xfrm")) is not None:
                box, angle = _out_of_group(box, frame), angle + number(frame, "rot")
        body = child(element, "txBody")
        text = None if body is None else inheritance.text_body(body, lineage)
        yield Shape(lineage, transform, box, angle / DEGREE % 360, text)


def _rectangle(transform: Element, offset: str, size: str) -> Box:
    x, y = (number(child(transform, offset), name) / POINT for name in "xy")
    width, height = (number(child(transform, size), name) / POINT for name in ("cx", "cy"))
    return Box(x, y, x + width, y + height)


def _out_of_group(box: Box, frame: Element) -> Box:
    outer, inner = _rectangle(frame, "off", "ext"), _rectangle(frame, "chOff", "chExt")
    if not (inner.width and inner.height):
        return box
    left, right = (outer.left + (x - inner.left) * outer.width / inner.width for x in (box.left, box.right))
    top, bottom = (outer.top + (y - inner.top) * outer.height / inner.height for y in (box.top, box.bottom))
    return Box(left, top, right, bottom)


def _is_painted(chain: list[Element], style: Element | None) -> bool:
    fills = (name for properties in chain for name in map(name_of, properties) if name in (*FILLS, "noFill"))
    return next(fills, "solidFill" if number(style, "idx") else "noFill") != "noFill"
