"""The shapes of a slide, as PresentationML."""

from html import escape

from formats.export.slides.deck import Canvas
from formats.ooxml.markup import storable
from formats.pdf.geometry import Box, frame_to_view
from formats.pdf.structure.model import Image, Stroke

DEGREE = 60_000
RECTANGLE = '<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>'


def fill(colour: str) -> str:
    return f'<a:solidFill><a:srgbClr val="{colour}"/></a:solidFill>' if colour else "<a:noFill/>"


def outline(canvas: Canvas, stroke: Stroke | None, tag: str = "ln", dotted: bool = False) -> str:
    width, colour = stroke or (0, "")
    dash = '<a:prstDash val="dot"/>' * dotted
    return f'<a:{tag} w="{canvas.length(width)}">{fill(colour)}{dash}</a:{tag}>'


def add_picture(canvas: Canvas, image: Image, box: Box, description: str = "") -> None:
    canvas.add(
        f'<p:pic><p:nvPicPr><p:cNvPr {canvas.identity("Picture")} descr="{escape(storable(description))}"/>'
        '<p:cNvPicPr><a:picLocks noChangeAspect="1"/></p:cNvPicPr><p:nvPr/></p:nvPicPr>'
        f"<p:blipFill>{canvas.picture_fill(image)}</p:blipFill>"
        f"<p:spPr><a:xfrm>{canvas.corners(box)}</a:xfrm>{RECTANGLE}</p:spPr></p:pic>"
    )


def add_line(canvas: Canvas, box: Box, stroke: Stroke, dotted: bool = False) -> None:
    canvas.add(
        f"<p:cxnSp><p:nvCxnSpPr><p:cNvPr {canvas.identity('Line')}/><p:cNvCxnSpPr/><p:nvPr/></p:nvCxnSpPr>"
        f'<p:spPr><a:xfrm>{canvas.corners(box)}</a:xfrm><a:prstGeom prst="line"><a:avLst/></a:prstGeom>'
        f"{outline(canvas, stroke, dotted=dotted)}</p:spPr></p:cxnSp>"
    )


def add_panel(canvas: Canvas, box: Box, colour: str, borders: dict[str, Stroke]) -> None:
    is_framed = len(borders) == 4
    canvas.add(
        f"<p:sp><p:nvSpPr><p:cNvPr {canvas.identity('Rectangle')}/><p:cNvSpPr/><p:nvPr/></p:nvSpPr>"
        f"<p:spPr><a:xfrm>{canvas.corners(box)}</a:xfrm>{RECTANGLE}{fill(colour)}"
        f"{outline(canvas, borders['top'] if is_framed else None)}</p:spPr></p:sp>"
    )
    x0, y0, x1, y1 = box
    edges = {
        "top": (x0, y0, x1, y0),
        "left": (x0, y0, x0, y1),
        "bottom": (x0, y1, x1, y1),
        "right": (x1, y0, x1, y1),
    }
    for side, stroke in () if is_framed else borders.items():
        add_line(canvas, Box(*edges[side]), stroke)


def add_text_box(
    canvas: Canvas, box: Box, paragraphs: str, angle: float, vertical: bool, is_title: bool
) -> None:
    """The box is in the frame of the angle. A shape is turned about its centre."""
    view = box.through(frame_to_view(angle))
    level = Box(view.centre, view.middle, view.centre, view.middle).grown(box.width / 2, box.height / 2)
    turn = f' rot="{round(angle % 360 * DEGREE)}"' if angle and not vertical else ""
    role = (
        '<p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr><p:nvPr><p:ph type="title"/></p:nvPr>'
        if is_title
        else '<p:cNvSpPr txBox="1"/><p:nvPr/>'
    )
    canvas.add(
        f"<p:sp><p:nvSpPr><p:cNvPr {canvas.identity('Title' if is_title else 'Text')}/>{role}</p:nvSpPr>"
        f"<p:spPr><a:xfrm{turn}>{canvas.corners(view if vertical else level)}</a:xfrm>{RECTANGLE}"
        f'<a:noFill/></p:spPr><p:txBody><a:bodyPr vert="{"eaVert" if vertical else "horz"}" wrap="square" '
        'lIns="0" tIns="0" rIns="0" bIns="0" anchor="t"><a:noAutofit/></a:bodyPr><a:lstStyle/>'
        f"{paragraphs}</p:txBody></p:sp>"
    )
