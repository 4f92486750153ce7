"""Moving links to where their words went."""

from itertools import groupby

import pikepdf

from formats.pdf.document import Document
from formats.pdf.geometry import Box, frame_to_view, invert, multiply
from formats.pdf.layout.model import Page
from formats.pdf.typeset.placing import Placed


def move_links(document: Document, page: Page, lines: list[list[Placed]]) -> None:
    """A link whose words now lie on several lines, or on another page, gets a copy for each further place."""
    target = document.pages[page.index].obj
    moved: set[tuple[int, int]] = set()
    copies = []
    for line in lines:
        for link, group in groupby(line, lambda placed: placed.link):
            if link is None:
                continue
            to_page = multiply(frame_to_view(line[0].angle), invert(page.to_view))
            box = Box.around(placed.box for placed in group).grown(0.5, 0.5).through(to_page)
            annotation = document.pages[link[0]].obj.Annots[link[1]]
            if link in moved or link[0] != page.index:
                entries = {k: v for k, v in annotation.items() if k not in ("/P", "/NM", "/StructParent")}
                annotation = document.objects.make_indirect(pikepdf.Dictionary(entries))
                copies.append(annotation)
            moved.add(link)
            annotation.Rect = pikepdf.Array([round(edge, 2) for edge in box])
            if "/QuadPoints" in annotation:
                del annotation["/QuadPoints"]
    if copies:
        target.Annots = pikepdf.Array([*target.get("/Annots", pikepdf.Array()).as_list(), *copies])
