"""Fitting all the translated shapes of one slide or diagram, so that they keep clear of each other."""

from collections import defaultdict

from formats.ooxml.fitting.steps import READABLE
from formats.ooxml.markup import Element, ancestor, name_of
from formats.ooxml.slides.geometry import Box
from formats.ooxml.slides.inheritance import Inheritance, placeholder_of
from formats.ooxml.slides.shape_fit import Fit, plan_fit
from formats.ooxml.slides.shapes import find_shapes
from formats.ooxml.slides.table_fit import fit_table, table_of

MOST_SHAPES = 500  # Beyond this a slide is a drawing with no free room, and searching it would be slow.


def find_artwork(inheritance: Inheritance) -> list[Box]:
    """What the layout and the master draw on a slide."""
    shapes = (shape for root in inheritance.templates for shape in find_shapes(root, inheritance))
    drawn = (shape for shape in shapes if placeholder_of(shape.element) is None)
    return [box for shape in drawn if (box := shape.footprint())]


def fit_slide(
    root: Element,
    source: Element,
    changed: set[Element],
    inheritance: Inheritance,
    page: Box | None,
    artwork: list[Box],
) -> bool:
    """`source` is the slide before translation, `changed` its rewritten shapes. Return whether all fit.

    Without a page, shapes keep their size.
    """
    originals = dict(zip(find_shapes(root, inheritance), find_shapes(source, inheritance), strict=True))
    is_diagram = name_of(root) == "drawing"
    has_room = page is not None and not is_diagram and len(originals) <= MOST_SHAPES
    taken = {shape: original.footprint() for shape, original in originals.items() if has_room}
    frames = [shape.box for shape in originals if name_of(shape.element) == "graphicFrame"]
    fits: list[Fit] = []
    tables_fit = True
    for shape in sorted(originals, key=lambda shape: shape.box.top):
        if shape.element not in changed:
            if shape.has_text and placeholder_of(shape.element) is None:  # It may shrink with its set.
                fits.append(Fit(shape, shape.text_area.width, shape.text_area.height, may_grow=False))
            continue
        twins = ancestor(shape.element, "AlternateContent")  # A fallback stands where its twin does.
        neighbours = artwork + [
            box
            for other, box in taken.items()
            if box
            and other is not shape
            and (twins is None or twins is not ancestor(other.element, "AlternateContent"))
        ]
        if page and table_of(shape) is not None:
            tables_fit &= fit_table(shape, originals[shape], inheritance, page, neighbours)
            taken[shape] = shape.box
        elif shape.has_text and not shape.is_word_art:
            # Text that stands on a chart or table has no free room round it.
            is_free = has_room and not any(map(originals[shape].ink.overlaps, frames))
            fits.append(plan_fit(shape, originals[shape], page if is_free else None, neighbours))
            if has_room:
                taken[shape] = fits[-1].footprint()
    _shrink_siblings_alike(fits, is_diagram)
    for fit in fits:
        fit.apply()
    return tables_fit and not any(fit.overflows for fit in fits)


def _shrink_siblings_alike(fits: list[Fit], is_diagram: bool) -> None:
    """Shapes of one size with letters of one size are a set. One crowded member does not make all tiny."""
    sets: dict[object, list[Fit]] = defaultdict(list)
    for fit in fits:
        shape = fit.shape
        size = max(block.size for block in shape.blocks if block.words)
        outline = None if is_diagram else (round(shape.box.width / 5), round(shape.box.height / 5))
        sets[outline, size, shape.is_title].append(fit)
    for siblings in sets.values():
        common = max(min(fit.shrink for fit in siblings), READABLE)
        for fit in siblings:
            fit.shrink = min(fit.shrink, common)
