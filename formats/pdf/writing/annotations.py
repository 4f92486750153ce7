"""Moving links and highlights to where their words went."""

from collections import defaultdict

import pikepdf

from formats.pdf.document import Document
from formats.pdf.geometry import Box, Matrix, frame_to_view, invert, multiply
from formats.pdf.layout.model import Anchor, Page
from formats.pdf.objects import copy_of, listed
from formats.pdf.typeset.placing import Placed

TIED_TO_PLACE = ("/P", "/NM", "/StructParent", "/QuadPoints", "/Popup", "/AP")

Stretch = tuple[Box, Matrix]  # of one line, and from its frame to the page


def move_annotations(
    document: Document, page: Page, target: pikepdf.Object, lines: list[list[Placed]]
) -> None:
    """`target` is the page that takes the translation."""
    if not (found := _stretches(page, lines)):
        return
    entries = listed(target.get("/Annots"))
    for (number, index), stretches in found.items():
        own = number == page.index
        source = entries[index] if own else document.pages[number].obj.Annots[index]
        if source.Subtype == "/Link":
            # Pages not yet read may share the original.
            moved = [_cover(_copy(document, source), [stretch]) for stretch in stretches]
        else:
            # Replies and pop-ups refer to a highlight, so it stays the same object.
            moved = [_cover(source if own else _copy(document, source, "/Contents", "/RC"), stretches)]
        if own:
            entries[index] = moved.pop(0)
        entries += moved
    target.Annots = pikepdf.Array(entries)


def _stretches(page: Page, lines: list[list[Placed]]) -> dict[Anchor, list[Stretch]]:
    found: dict[Anchor, list[Stretch]] = defaultdict(list)
    for line in lines:
        to_page = multiply(frame_to_view(line[0].angle), invert(page.to_view))
        before: tuple[Anchor, ...] = ()
        for placed in line:
            for anchor in placed.anchors:
                joined = [found[anchor].pop()[0]] if anchor in before else []
                found[anchor].append((Box.around([placed.box.grown(0.5, 0.5), *joined]), to_page))
            before = placed.anchors
    return found


def _copy(document: Document, annotation: pikepdf.Object, *leaving_out: str) -> pikepdf.Object:
    return document.objects.make_indirect(copy_of(annotation, (*TIED_TO_PLACE, *leaving_out)))


def _cover(annotation: pikepdf.Object, stretches: list[Stretch]) -> pikepdf.Object:
    around = Box.around(box.through(to_page) for box, to_page in stretches)
    annotation.Rect = pikepdf.Array([round(edge, 2) for edge in around])
    if annotation.Subtype != "/Link":
        corners = (
            Box.of_points([(x, y)], to_page)[:2]
            for box, to_page in stretches
            for y in (box.y0, box.y1)
            for x in (box.x0, box.x1)
        )
        annotation.QuadPoints = pikepdf.Array([round(value, 2) for corner in corners for value in corner])
        if "/AP" in annotation:
            del annotation["/AP"]  # Viewers draw a highlight from its corners.
    return annotation
