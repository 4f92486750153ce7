"""Changes to a whole deck, once its paragraphs are translated."""

from collections import defaultdict

from formats.ooxml.drawing.text_body import POINT
from formats.ooxml.markup import Element, ancestor, child, ensure, name_of, number
from formats.ooxml.package import Package
from formats.ooxml.parts import list_slides
from formats.ooxml.slides.geometry import Box
from formats.ooxml.slides.inheritance import Inheritance
from formats.ooxml.slides.slide_fit import find_artwork, fit_slide
from formats.ooxml.slots import Edit
from formats.ooxml.target import MIRRORED, Target, is_right_to_left

FITTED_PARTS = ("sld", "sldLayout", "sldMaster", "drawing")
MARGIN = 0.03  # of the slide, into which nothing grows


def finish_deck(package: Package, main: str, edits: list[Edit], target: Target) -> list[str]:
    slides = {part: position for position, part in enumerate(list_slides(package, main), 1)}
    diagrams = {
        link.part: slide
        for slide in slides
        for link in package.relationships(slide)
        if link.kind == "diagramDrawing"
    }
    page = _find_page(package.xml(main))
    artwork: dict[str | None, list[Box]] = {}
    crowded = set()
    for part, part_edits in _paragraphs_by_part(edits).items():
        root, slide = package.xml(part), diagrams.get(part, part)
        inheritance = Inheritance(package, main, slide)
        _mirror_alignment(part_edits, inheritance, target)
        if name_of(root) not in FITTED_PARTS:
            continue
        if (layout := package.related(slide, "slideLayout") if slide in slides else None) not in artwork:
            artwork[layout] = find_artwork(inheritance) if layout else []
        changed = _shapes_of(part_edits)
        if not fit_slide(root, package.original(part), changed, inheritance, page, artwork[layout]):
            crowded.add(slide)
    numbers = [str(position) for slide, position in slides.items() if slide in crowded]
    return [_overflow_note(numbers)] if numbers else []


def fit_drawings(package: Package, main: str, edits: list[Edit], target: Target) -> None:
    """Shapes and SmartArt that stand on no slide."""
    for part, part_edits in _paragraphs_by_part(edits).items():
        if name_of(root := package.xml(part)) in ("wsDr", "drawing", "userShapes"):
            inheritance = Inheritance(package, main, part)
            _mirror_alignment(part_edits, inheritance, target)
            sized = {
                shape for shape in _shapes_of(part_edits) if number(child(shape, "spPr", "xfrm", "ext"), "cx")
            }
            fit_slide(root, package.original(part), sized, inheritance, None, [])


def _paragraphs_by_part(edits: list[Edit]) -> dict[str, list[Edit]]:
    by_part: dict[str, list[Edit]] = defaultdict(list)
    for edit in edits:
        if name_of(edit.element) == "p":
            by_part[edit.part].append(edit)
    return by_part


def _shapes_of(edits: list[Edit]) -> set[Element]:
    return {shape for edit in edits for shape in edit.element.iterancestors("{*}sp", "{*}graphicFrame")}


def _find_page(presentation: Element) -> Box:
    size = child(presentation, "sldSz")
    width, height = number(size, "cx", 9_144_000) / POINT, number(size, "cy", 6_858_000) / POINT
    return Box(width * MARGIN, height * MARGIN, width * (1 - MARGIN), height * (1 - MARGIN))


def _mirror_alignment(edits: list[Edit], inheritance: Inheritance, target: Target) -> None:
    """Unlike Word, PowerPoint means the left by "left" in either direction."""
    for edit in edits:
        body = edit.element.getparent()
        if body is not None and is_right_to_left(edit.original) != target.right_to_left:
            shape = ancestor(body, "sp")
            text = inheritance.text_body(body, [] if shape is None else inheritance.lineage(shape))
            if mirrored := MIRRORED.get(text.alignment(edit.element)):
                ensure(edit.element, "pPr").set("algn", mirrored)


def _overflow_note(slides: list[str]) -> str:
    where = f"slide {slides[0]}" if len(slides) == 1 else f"slides {', '.join(slides)}"
    return f"Some text on {where} does not fit even at half its size. Shorten it, or make its shape larger."
