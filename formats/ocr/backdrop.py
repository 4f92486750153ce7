"""What a scanned PDF page shows beneath its translation: the scan, with its words erased."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pikepdf
from pikepdf import Dictionary

from formats.ocr.frames import flattened
from formats.ocr.images import is_bilevel, pack, pack_jpeg
from formats.ocr.scan import Scan
from formats.ocr.windows import Window
from formats.pdf.content.marks import Mark
from formats.pdf.content.removal import compressed, without
from formats.pdf.document import Document
from formats.pdf.geometry import Box, Matrix, invert, multiply
from formats.pdf.layout.model import Page
from formats.pdf.objects import copy_of, listed

PAPER_SHARE, PAPER_SHADES = 0.6, 24
MOST_TILTED = 0.15  # of the letters


class Backdrop(NamedTuple):
    operators: bytes
    resources: Dictionary
    to_view: Matrix  # from the page's own coordinates, for what is drawn on it


def backdrop_of(document: Document, page: Page, scan: Scan, gone: Collection[Mark]) -> Backdrop:
    if scan.is_whole:
        return _whole(document, page, scan, gone)
    kept, resources = without(document.objects, page.content.canvas, {*gone, *scan.operators_of(gone)})
    if patches := scan.patches(gone):
        height, width = scan.pixels.shape[:2]
        bounds = Window.around(Box.around(patches).clipped(Box(0, 0, width, height)), 0)
        bare = scan.without(gone)
        pixels = np.full_like(bare, 255)  # What the patches leave out packs to nothing.
        for box in patches:
            at = Window(0, 0, 0, width, height).slices(box.grown(16, 16))
            pixels[at] = bare[at]
        image = pack(document.objects, bounds.cut(pixels))
        resources.XObject = copy_of(resources.XObject)
        resources.XObject[name := f"/Patches{image.objgen[0]}"] = image
        clip = " ".join(f"{box.x0:.1f} {box.y0:.1f} {box.width:.1f} {box.height:.1f} re" for box in patches)
        kept += _draw(name, bounds.box, multiply(scan.to_view, invert(page.to_view)), f"{clip} W n")
    return Backdrop(kept, resources, page.to_view)


def turn_upright(document: Document, page: Page, target: pikepdf.Object) -> None:
    """The original turns with its translation, which may come to lie beside it."""
    if page.scan and page.scan.is_whole and (turn := page.scan.reading.turn):
        drawn = document.drawn[page.index]
        drawn.set_rotation(rotation := (drawn.rotation + turn) % 360)
        target.Rotate = document.pages[page.index].obj.Rotate = rotation


def fill_blank_pages(document: Document, twins: Mapping[int, pikepdf.Object]) -> None:
    """A picture's pages get their pixels last, since most get erased ones."""
    for index, frame in enumerate(document.frames):
        pages = [document.pages[index].obj, *([twins[index]] if index in twins else [])]
        if blank := [page for page in pages if not page.Resources.get("/XObject", {}).keys()]:
            if jpeg := frame.plain_jpeg():
                image = pack_jpeg(document.objects, jpeg)
            else:
                image = pack(document.objects, pixels := flattened(frame.image()), is_bilevel(pixels))
            width, height = frame.points
            shown = f"q {width:f} 0 0 {height:f} 0 0 cm /Scan Do Q\n".encode()
            for page in blank:
                page.Resources = copy_of(page.Resources)
                page.Resources.XObject = Dictionary(Scan=image)
                page.Contents = compressed(document.objects, shown + page.Contents.read_bytes())


def _whole(document: Document, page: Page, scan: Scan, gone: Collection[Mark]) -> Backdrop:
    """The old scan goes, with any text hidden in it. Paper is set straight; a photograph stays as it is."""
    reading, to_view = scan.reading, page.to_view
    is_marked_up = listed(document.pages[page.index].obj.get("/Annots"))
    if reading.skew and (is_marked_up or not (_is_paper(scan) and _is_all_level(scan))):
        pixels, to_scan = scan.restored(gone, scan.sheet), invert(reading.view_to_picture)
    else:
        straighten = multiply(reading.view_to_picture, invert(replace(reading, skew=0).view_to_picture))
        to_view = multiply(multiply(to_view, invert(scan.to_view)), multiply(straighten, scan.to_view))
        pixels, to_scan = scan.without(gone), (1, 0, 0, 1, 0, 0)
    image = pack(document.objects, pixels, is_bilevel(scan.sheet))
    to_page = multiply(multiply(to_scan, scan.to_view), invert(to_view))
    operators = _draw("/Scan", Box(0, 0, pixels.shape[1], pixels.shape[0]), to_page)
    return Backdrop(operators, Dictionary(XObject=Dictionary(Scan=image)), to_view)


def _is_paper(scan: Scan) -> bool:
    sample = scan.pixels[::16, ::16].astype(int)
    return bool(np.mean(abs(sample - np.median(sample, axis=(0, 1))) < PAPER_SHADES) > PAPER_SHARE)


def _is_all_level(scan: Scan) -> bool:
    """A page that is designed with tilted panels is straight already."""
    lines = [strokes.line for strokes in scan.lines]
    tilted = sum(len(line.text) for line in lines if line.angle % 90)
    return tilted <= MOST_TILTED * sum(len(line.text) for line in lines)


def _draw(name: str, box: Box, to_page: Matrix, clip: str = "") -> bytes:
    matrix = " ".join(f"{value:.8f}" for value in to_page)
    return f"q {matrix} cm {clip} {box.width} 0 0 {-box.height} {box.x0} {box.y1} cm {name} Do Q\n".encode()
