"""Pictures and text boxes, in a line or floating."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from formats.export.word.markup import NAMESPACES, quoted
from formats.export.word.package import Story
from formats.pdf.geometry import Box
from formats.pdf.structure.model import Image

Wrap = Literal["behind", "square", "over"]
RECTANGLE = '<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>'


class Graphic(NamedTuple):
    kind: Literal["pic", "wps", "wpg"]
    content: str
    box: Box
    description: str = ""


def emu(points: float) -> int:
    return round(12700 * points)


class Drawings:
    def __init__(self, story: Story, ids: Iterator[int]) -> None:
        self._story, self._ids = story, ids

    def picture(self, image: Image, box: Box, origin: Box | None = None, description: str = "") -> Graphic:
        content = (
            f'<pic:pic><pic:nvPicPr><pic:cNvPr id="{next(self._ids)}" name="Picture"/><pic:cNvPicPr/>'
            f'</pic:nvPicPr><pic:blipFill><a:blip r:embed="{self._story.picture(image)}"/>'
            "<a:stretch><a:fillRect/></a:stretch></pic:blipFill>"
            f"<pic:spPr><a:xfrm>{_place(box, origin or box)}</a:xfrm>{RECTANGLE}</pic:spPr></pic:pic>"
        )
        return Graphic("pic", content, box, description)

    def text_box(self, paragraphs: str, box: Box, origin: Box, flow: str, angle: float) -> Graphic:
        content = (
            f'<wps:wsp><wps:cNvPr id="{next(self._ids)}" name="Label"/><wps:cNvSpPr txBox="1"/><wps:spPr>'
            f'<a:xfrm rot="{round(angle * 60000)}">{_place(box, origin)}</a:xfrm>{RECTANGLE}'
            "<a:noFill/><a:ln><a:noFill/></a:ln></wps:spPr>"
            f"<wps:txbx><w:txbxContent>{paragraphs}</w:txbxContent></wps:txbx>"
            f'<wps:bodyPr vert="{flow}" wrap="square" lIns="0" tIns="0" rIns="0" bIns="0" anchor="t">'
            "<a:noAutofit/></wps:bodyPr></wps:wsp>"
        )
        return Graphic("wps", content, box)

    def group(self, members: list[Graphic], box: Box) -> Graphic:
        inner = f'<a:chOff x="0" y="0"/><a:chExt {_size(box)}/>'
        frame = f"<wpg:cNvGrpSpPr/><wpg:grpSpPr><a:xfrm>{_place(box, box)}{inner}</a:xfrm></wpg:grpSpPr>"
        return Graphic(
            "wpg", f"<wpg:wgp>{frame}{''.join(member.content for member in members)}</wpg:wgp>", box
        )

    def inline(self, graphic: Graphic, properties: str = "") -> str:
        content = f'<wp:inline distT="0" distB="0" distL="0" distR="0">{self._body(graphic, "")}</wp:inline>'
        return _run(graphic, content, properties)

    def floating(self, graphic: Graphic, x: float, y: float, wrap: Wrap, on_page: bool) -> str:
        """From the page's corner, or else from the column's edge and the paragraph's top."""
        across, down = ("page", "page") if on_page else ("column", "paragraph")
        wrapping = '<wp:wrapSquare wrapText="largest"/>' if wrap == "square" else "<wp:wrapNone/>"
        side = emu(4) if wrap == "square" else 0
        content = (
            f'<wp:anchor distT="0" distB="0" distL="{side}" distR="{side}" simplePos="0" '
            f'relativeHeight="{next(self._ids)}" behindDoc="{int(wrap == "behind")}" locked="0" '
            'layoutInCell="1" allowOverlap="1"><wp:simplePos x="0" y="0"/>'
            f'<wp:positionH relativeFrom="{across}"><wp:posOffset>{emu(x)}</wp:posOffset></wp:positionH>'
            f'<wp:positionV relativeFrom="{down}"><wp:posOffset>{emu(y)}</wp:posOffset></wp:positionV>'
            f"{self._body(graphic, wrapping)}</wp:anchor>"
        )
        return _run(graphic, content, "")

    def _body(self, graphic: Graphic, wrapping: str) -> str:
        number = next(self._ids)
        name = "Text Box" if graphic.kind == "wps" else "Picture"
        return (
            f'<wp:extent {_size(graphic.box)}/><wp:effectExtent l="0" t="0" r="0" b="0"/>{wrapping}'
            f'<wp:docPr id="{number}" name="{name} {number}" descr="{quoted(graphic.description[:500])}"/>'
            f'<wp:cNvGraphicFramePr/><a:graphic><a:graphicData uri="{NAMESPACES[graphic.kind]}">'
            f"{graphic.content}</a:graphicData></a:graphic>"
        )


def _run(graphic: Graphic, content: str, properties: str) -> str:
    drawing = f"<w:drawing>{content}</w:drawing>"
    if graphic.kind != "pic":
        choice = f'<mc:Choice Requires="{graphic.kind}">{drawing}</mc:Choice>'
        drawing = f"<mc:AlternateContent>{choice}</mc:AlternateContent>"
    return f"<w:r>{properties and f'<w:rPr>{properties}</w:rPr>'}{drawing}</w:r>"


def _size(box: Box) -> str:
    return f'cx="{max(1, emu(box.width))}" cy="{max(1, emu(box.height))}"'


def _place(box: Box, origin: Box) -> str:
    return f'<a:off x="{emu(box.x0 - origin.x0)}" y="{emu(box.y0 - origin.y0)}"/><a:ext {_size(box)}/>'
