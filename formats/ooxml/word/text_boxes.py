"""Word hides what does not fit a text box, so a longer translation is set smaller."""

import re

from formats.ooxml.drawing.text_body import POINT
from formats.ooxml.fitting.fonts import find_widths
from formats.ooxml.fitting.layout import UNCHANGED, Block, Shrink, measure
from formats.ooxml.fitting.steps import SMALLEST, first_that_fits, shrunk_size
from formats.ooxml.markup import Element, ancestor, child, ensure, name_of, number, qualify
from formats.ooxml.slots import Edit
from formats.ooxml.word.language import RUN_ORDER, set_value
from formats.ooxml.word.styles import Styles

LENGTH = re.compile(r"\s*(\d+\.?\d*|\.\d+)(pt|in|cm|mm|px)?")
UNITS = {"in": 72.0, "cm": 72 / 2.54, "mm": 7.2 / 2.54, "px": 0.75}
TWIP = 0.05  # points
VML_INSETS = (7.2, 3.6, 7.2, 3.6)  # points
SAFETY = 0.92  # Bullets, caps and letter spacing go unmeasured, and too little room would hide words.


def fit_text_boxes(edits: list[Edit], styles: Styles) -> None:
    originals = {edit.element: edit.original for edit in edits if name_of(edit.element) == "p"}
    for box in {ancestor(paragraph, "txbxContent") for paragraph in originals}:
        if box is not None and (room := _room(box)):
            _fit(list(box.iter("{*}p")), originals, room, styles)


def _fit(
    paragraphs: list[Element], originals: dict[Element, str], room: tuple[float, float], styles: Styles
) -> None:
    width, height = room[0] * SAFETY, room[1] * SAFETY
    sources = [paragraph for paragraph in paragraphs if originals.get(paragraph) != ""]
    before = [_block(paragraph, originals.get(paragraph), styles) for paragraph in sources]
    after = [_block(paragraph, None, styles) for paragraph in paragraphs]
    height = max(height, measure(before, width).height)
    shrink = first_that_fits(lambda step: measure(after, width, Shrink(step.font)).height <= height + 1)
    if shrink == UNCHANGED:
        return
    for paragraph in paragraphs:
        for run in list(paragraph.iter(qualify(paragraph, "r"))):
            half_points = round(2 * shrunk_size(_size(paragraph, run, styles), shrink or SMALLEST))
            for name in ("sz", "szCs"):
                set_value(ensure(ensure(run, "rPr"), name, RUN_ORDER), str(half_points))


def _block(paragraph: Element, text: str | None, styles: Styles) -> Block:
    """The whole paragraph is measured in the font of its longest run."""
    runs = list(paragraph.iter("{*}r"))
    run = max(runs, key=lambda run: len(_text(run)), default=None)
    block = Block(_size(paragraph, run, styles))
    family = styles.run_setting(paragraph, run, "rFonts", "ascii") or "Calibri"
    widths = find_widths(family, child(run, "rPr", "b") is not None)
    block.add("".join(map(_text, runs)) if text is None else text, block.size, widths)

    def length(name: str, field: str) -> float:
        return _length(styles.paragraph_setting(paragraph, name, field), TWIP)

    block.margin = length("ind", "left") + length("ind", "right")
    block.fixed_gap = length("spacing", "before") + length("spacing", "after")
    line = length("spacing", "line")
    if styles.paragraph_setting(paragraph, "spacing", "lineRule") in ("", "auto"):
        block.spacing = line / 12 or 1.0
    else:
        block.fixed_line = line
    return block


def _text(run: Element) -> str:
    return "".join(
        "\n" if name_of(part) == "br" else part.text or "" for part in run.iterchildren("{*}t", "{*}br")
    )


def _size(paragraph: Element, run: Element | None, styles: Styles) -> float:
    return _length(styles.run_setting(paragraph, run, "sz"), 0.5) or 10.0


def _length(value: str, unit: float = 1.0) -> float:
    """In points. A bare number counts in the given unit."""
    if not (found := LENGTH.match(value)):
        return 0.0
    return float(found[1]) * (UNITS.get(found[2], 1.0) if found[2] else unit)


def _room(box: Element) -> tuple[float, float] | None:
    """The width and height for text, unless the box grows with it or passes it on to another."""
    holder = box.getparent()
    if holder is None or (shape := holder.getparent()) is None:
        return None
    width, height = _vml_room(holder, shape) if name_of(holder) == "textbox" else _drawing_room(holder, shape)
    return (width, height) if width > 0 and height > 0 else None


def _drawing_room(holder: Element, shape: Element) -> tuple[float, float]:
    body, size = child(shape, "bodyPr"), child(shape, "spPr", "xfrm", "ext")
    if body is None or child(body, "spAutoFit") is not None or body.get("wrap") == "none" or holder.get("id"):
        return 0, 0
    width, height = number(size, "cx") / POINT, number(size, "cy") / POINT
    for group in shape.iterancestors("{*}wgp", "{*}grpSp"):
        outer, inner = (child(group, "grpSpPr", "xfrm", name) for name in ("ext", "chExt"))
        width *= number(outer, "cx", 1) / (number(inner, "cx") or number(outer, "cx") or 1)
        height *= number(outer, "cy", 1) / (number(inner, "cy") or number(outer, "cy") or 1)
    width -= (number(body, "lIns", 91_440) + number(body, "rIns", 91_440)) / POINT
    height -= (number(body, "tIns", 45_720) + number(body, "bIns", 45_720)) / POINT
    return (width, height) if body.get("vert", "horz") == "horz" else (height, width)


def _vml_room(holder: Element, shape: Element) -> tuple[float, float]:
    style = holder.get("style", "")
    if "mso-fit-shape-to-text:t" in style or "mso-wrap-style:none" in shape.get("style", ""):
        return 0, 0
    width, height = _vml_size(shape)
    for group in shape.iterancestors("{*}group"):
        outer_width, outer_height = _vml_size(group)
        across, _, down = group.get("coordsize", "1000,1000").partition(",")
        width, height = (
            width * outer_width / (_length(across) or 1),
            height * outer_height / (_length(down) or 1),
        )
    given = [*holder.get("inset", "").split(","), "", "", ""]
    left, top, right, bottom = (
        _length(inset, 1 / POINT) if inset.strip() else default
        for inset, default in zip(given, VML_INSETS, strict=False)
    )
    width, height = width - left - right, height - top - bottom
    return (height, width) if "layout-flow:vertical" in style else (width, height)


def _vml_size(shape: Element) -> tuple[float, float]:
    style = {
        name.strip(): value
        for name, _, value in (rule.partition(":") for rule in shape.get("style", "").split(";"))
    }
    return _length(style.get("width", "")), _length(style.get("height", ""))
