"""Each page beside its translation. The sheet grows to the reader's right, so the original does not move."""

from itertools import accumulate
from typing import Any

import pikepdf
from pikepdf import Name

from formats.pdf.bilingual.twins import Twins, redirect_links
from formats.pdf.content.removal import compressed
from formats.pdf.destinations import Destination
from formats.pdf.document import Document
from formats.pdf.geometry import Box, invert
from formats.pdf.objects import annotations, copy_of, listed, numbers

POINT_LISTS = ("/Rect", "/QuadPoints", "/Vertices", "/L", "/CL")
AXES = {"/XYZ": (0, 1), "/FitR": (0, 1, 0, 1), "/FitH": (1,), "/FitBH": (1,), "/FitV": (0,), "/FitBV": (0,)}

Shift = tuple[float, float]


def spread(document: Document, twins: Twins) -> None:
    sheets = {index: _sheet(document, index) for index in twins}

    def on_the_right(found: Destination) -> list[Any]:
        view, (_, shift) = list(found.view), sheets[found.page]
        for at, axis in enumerate(AXES.get(str(view[0]), ())[: len(view) - 1] if view else (), 1):
            view[at] = None if view[at] is None else float(view[at]) + shift[axis]
        return [document.pages[found.page].obj, *view]

    redirect_links(document, twins, on_the_right)
    for index, twin in twins.items():
        page, (box, shift) = document.pages[index].obj, sheets[index]
        _draw_beside(document.objects, page, _as_form(document.objects, twin, box), box, shift)
        _bring_annotations(page, twin, shift)
        page.MediaBox = page.CropBox = pikepdf.Array(Box.around([box, box.through((1, 0, 0, 1, *shift))]))
        for key in ("/TrimBox", "/BleedBox", "/ArtBox", "/Thumb"):
            if key in page:
                del page[key]
    if str(document.objects.Root.get("/PageLayout")).startswith("/Two"):
        document.objects.Root.PageLayout = Name.OneColumn


def _sheet(document: Document, index: int) -> tuple[Box, Shift]:
    """What a reader sees of the page, and the step to its right, in the page's own coordinates."""
    to_view, view = document.view(index)
    from_view = invert(to_view)
    return view.through(from_view), (view.width * from_view[0], view.width * from_view[1])


def _streams(page: pikepdf.Object) -> list[pikepdf.Stream]:
    contents = page.get("/Contents")
    return [stream for stream in listed(contents) or [contents] if isinstance(stream, pikepdf.Stream)]


def _as_form(document: pikepdf.Pdf, page: pikepdf.Object, box: Box) -> pikepdf.Stream:
    try:
        form = compressed(document, b"\n".join(stream.read_bytes() for stream in _streams(page)))
    except pikepdf.PdfError:  # The page is already noted as one that cannot be read.
        form = compressed(document, b"")
    form.Type, form.Subtype, form.BBox = Name.XObject, Name.Form, pikepdf.Array(box)
    for key in ("/Resources", "/Group"):
        if key in page:
            form[key] = page[key]
    return form


def _draw_beside(
    document: pikepdf.Pdf, page: pikepdf.Object, form: pikepdf.Stream, box: Box, shift: Shift
) -> None:
    name = f"/Translation{form.objgen[0]}"
    resources = copy_of(page.get("/Resources", pikepdf.Dictionary()))  # The form may share the old list.
    resources.XObject = copy_of(resources.get("/XObject", pikepdf.Dictionary()))
    resources.XObject[name] = form
    lowest, last = _nesting(page)
    # What the crop box hid must not show on the other half.
    before = f"q {box.x0:f} {box.y0:f} {box.width:f} {box.height:f} re W n {'q ' * -lowest}\n"
    after = f"\n{'Q ' * (last - lowest)}Q q 1 0 0 1 {shift[0]:f} {shift[1]:f} cm {name} Do Q"
    start, end = (document.make_stream(operators.encode()) for operators in (before, after))
    page.Contents, page.Resources = pikepdf.Array([start, *_streams(page), end]), resources


def _nesting(page: pikepdf.Object) -> tuple[int, int]:
    """The least and the last depth of saved states: not every page restores as often as it saves."""
    try:
        steps = [1 if str(one.operator) == "q" else -1 for one in pikepdf.parse_content_stream(page, "q Q")]
    except pikepdf.PdfError, TypeError:
        steps = []
    depths = [0, *accumulate(steps)]
    return min(depths), depths[-1]


def _bring_annotations(page: pikepdf.Object, twin: pikepdf.Object, shift: Shift) -> None:
    def shifted(points: Any) -> pikepdf.Array:
        return pikepdf.Array([value + shift[at % 2] for at, value in enumerate(numbers(points))])

    brought = [annotation for _, annotation in annotations(twin)]
    for annotation in brought:
        annotation.P = page
        for key in POINT_LISTS:
            if key in annotation:
                annotation[key] = shifted(annotation[key])
        if "/InkList" in annotation:
            annotation.InkList = pikepdf.Array([shifted(stroke) for stroke in listed(annotation.InkList)])
    if brought:
        page.Annots = pikepdf.Array([*listed(page.get("/Annots")), *brought])
