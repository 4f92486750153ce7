"""Where a page's links lead."""

import re

import pikepdf

from formats.pdf.destinations import Destinations
from formats.pdf.objects import annotations

SAFE_ADDRESS = re.compile(r"(https?://|ftp://|mailto:|tel:)\S.{0,2000}", re.I)


def find_links(page: pikepdf.Object, destinations: Destinations) -> dict[int, str | int]:
    """By annotation, an address or a page's index. Links to files and programs are left out."""
    links: dict[int, str | int] = {}
    for index, annotation in annotations(page):
        action = annotation.get("/A")
        address = action.get("/URI") if isinstance(action, pikepdf.Dictionary) else None
        if isinstance(address, pikepdf.String):
            written = re.sub(r"(?i)^www\.", r"http://\g<0>", bytes(address).decode(errors="replace").strip())
            if SAFE_ADDRESS.fullmatch(written):
                links[index] = written
        elif destination := destinations.of(annotation):
            links[index] = destination.page
    return links
