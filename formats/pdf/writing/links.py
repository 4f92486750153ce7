"""Moving links to where their words went."""

from itertools import groupby

import pikepdf

from formats.pdf.document import Document
from formats.pdf.geometry import Box, frame_to_view, invert, multiply
from formats.pdf.layout.model import Page
from formats.pdf.typeset.placing import Placed

TIED_TO_PLACE = ("/P", "/NM", "/StructParent", "/QuadPoints")


def move_links(document: Document, page: Page, lines: list[list[Placed]]) -> None:
    """Put a copy of each link wherever its words now lie. Pages not yet read may share the original."""
    target = document.pages[page.index].obj
    moved: dict[int, pikepdf.Object] = {}
    further = []
    for line in lines:
        for link, group in groupby(line, lambda placed: placed.link):
            if link is None:
                continue
            number, index = link
            to_page = multiply(frame_to_view(line[0].angle), invert(page.to_view))
            box = Box.around(placed.box for placed in group).grown(0.5, 0.5).through(to_page)
            copy = _copy(document, document.pages[number].obj.Annots[index], box)
            if number == page.index and index not in moved:
                moved[index] = copy
            else:
                further.append(copy)
    if moved or further:
        listed = target.get("/Annots", pikepdf.Array()).as_list()
        target.Annots = pikepdf.Array([*(moved.get(at, old) for at, old in enumerate(listed)), *further])


def _copy(document: Document, link: pikepdf.Object, box: Box) -> pikepdf.Object:
    entries = {key: value for key, value in link.items() if key not in TIED_TO_PLACE}
    copy = document.objects.make_indirect(pikepdf.Dictionary(entries))
    copy.Rect = pikepdf.Array([round(edge, 2) for edge in box])
    return copy
