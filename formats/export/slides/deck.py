"""The deck's package, and each slide as a canvas that takes a page's own measures."""

from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from urllib.parse import quote

import pptx
from pptx.opc.constants import RELATIONSHIP_TYPE
from pptx.opc.packuri import PackURI
from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls
from pptx.parts.image import ImagePart
from pptx.parts.slide import SlidePart
from pptx.util import Emu

from formats.ooxml.drawing.text_body import POINT
from formats.ooxml.markup import append, discard, ensure
from formats.pdf.geometry import Box
from formats.pdf.structure.model import Image, Sheet

SHORTEST_SIDE, LONGEST_SIDE = 72, 56 * 72  # PowerPoint's limits, in points
TITLE_ONLY, BLANK = 5, 6  # layouts of python-pptx's template
FIRST_SLIDE_ID = 256
NAMESPACES = nsdecls("a", "p", "r")


class Deck:
    """All slides have one size, that of most pages. Other pages are scaled to fit it."""

    def __init__(self, sheets: list[Sheet]) -> None:
        self._presentation: Any = pptx.Presentation()
        self._images: dict[bytes, ImagePart] = {}
        sizes = Counter((round(sheet.width, 1), round(sheet.height, 1)) for sheet in sheets)
        width, height = sizes.most_common(1)[0][0]
        scale = min(1.0, LONGEST_SIDE / max(width, height))
        self.width, self.height = (max(SHORTEST_SIDE, side * scale) for side in (width, height))
        self._resize()
        layouts = self._presentation.slide_layouts
        self.title_layout = layouts[TITLE_ONLY].part
        blank = layouts[BLANK].part
        self.canvases = [
            Canvas(self, self._add_slide(at, blank), sheet) for at, sheet in enumerate(sheets, 1)
        ]
        self.slides_by_page = {canvas.sheet.index: canvas.part for canvas in reversed(self.canvases)}

    def _add_slide(self, number: int, layout: Any) -> Any:
        """python-pptx's own call goes through all the slides before it."""
        part = self._presentation.part
        slide = SlidePart.new(PackURI(f"/ppt/slides/slide{number}.xml"), part.package, layout)
        link = part.rels._add_relationship(RELATIONSHIP_TYPE.SLIDE, slide)
        part._element.get_or_add_sldIdLst()._add_sldId(id=FIRST_SLIDE_ID + number, rId=link)
        return slide.slide

    def _resize(self) -> None:
        """The template's placeholders are stretched too, for the slides that people add."""
        presentation = self._presentation
        across = self.width * POINT / presentation.slide_width
        down = self.height * POINT / presentation.slide_height
        for template in (presentation.slide_master, *presentation.slide_layouts):
            for corner in template.element.xpath("//p:sp//a:xfrm/*"):
                for name, value in corner.items():
                    corner.set(name, str(round(int(value) * (across if name.endswith("x") else down))))
        presentation.slide_width = Emu(round(self.width * POINT))
        presentation.slide_height = Emu(round(self.height * POINT))
        presentation.element.sldSz.attrib.pop("type", None)

    def image_part(self, image: Image) -> ImagePart:
        """python-pptx would search the whole package for each picture."""
        if image.data not in self._images:
            name = PackURI(f"/ppt/media/image{len(self._images) + 1}.{image.kind}")
            package = self._presentation.part.package
            self._images[image.data] = ImagePart(name, f"image/{image.kind}", package, image.data)
        return self._images[image.data]

    def save(self, output: Path) -> None:
        """Without the template's author, thumbnail and printer."""
        part, facts = self._presentation.part, self._presentation.core_properties
        facts.title = facts.author = facts.last_modified_by = facts.comments = ""
        facts.created = facts.modified = datetime.now(UTC)
        for owner, links in ((part, part.rels), (part.package, part.package._rels)):
            for link in list(links.values()):
                if link.reltype in (RELATIONSHIP_TYPE.THUMBNAIL, RELATIONSHIP_TYPE.PRINTER_SETTINGS):
                    owner.drop_rel(link.rId)
        self._presentation.save(str(output))


class Canvas:
    def __init__(self, deck: Deck, slide: Any, sheet: Sheet) -> None:
        self._deck, self._element, self.part, self.sheet = deck, slide.element, slide.part, sheet
        self.scale = min(deck.width / sheet.width, deck.height / sheet.height)
        self._left = (deck.width - sheet.width * self.scale) / 2
        self._top = (deck.height - sheet.height * self.scale) / 2
        self._count = 1  # of shapes, with the group that holds them

    @property
    def fills_slide(self) -> bool:
        return max(self._left, self._top) < 1

    def length(self, points: float) -> int:
        return round(points * self.scale * POINT)

    def corners(self, box: Box) -> str:
        x, y = round(self._left * POINT) + self.length(box.x0), round(self._top * POINT) + self.length(box.y0)
        width, height = (max(0, self.length(side)) for side in (box.width, box.height))
        return f'<a:off x="{x}" y="{y}"/><a:ext cx="{width}" cy="{height}"/>'

    def identity(self, name: str) -> str:
        self._count += 1
        return f'id="{self._count}" name="{name} {self._count - 1}"'

    def add(self, shape: str) -> None:
        """Each shape lies over those before it, and is read after them."""
        self._element.cSld.spTree.append(parse_xml(shape.replace(">", f" {NAMESPACES}>", 1)))

    def picture_fill(self, image: Image) -> str:
        identity = self.part.relate_to(self._deck.image_part(image), RELATIONSHIP_TYPE.IMAGE)
        return f'<a:blip r:embed="{identity}"/><a:stretch><a:fillRect/></a:stretch>'

    def set_background(self, image: Image) -> None:
        background = ensure(self._element.cSld, "bg")
        discard(background, "bgRef", "bgPr")
        properties = append(background, "bgPr")
        properties.append(parse_xml(f"<a:blipFill {NAMESPACES}>{self.picture_fill(image)}</a:blipFill>"))
        properties.append(parse_xml(f"<a:effectLst {NAMESPACES}/>"))

    def use_title_layout(self) -> None:
        [old] = (
            key for key, link in self.part.rels.items() if link.reltype == RELATIONSHIP_TYPE.SLIDE_LAYOUT
        )
        self.part.rels.pop(old)
        self.part.relate_to(self._deck.title_layout, RELATIONSHIP_TYPE.SLIDE_LAYOUT)

    def link(self, target: str | int) -> str:
        """The attributes of a link to an address or a page. Empty if that page has no slide."""
        if isinstance(target, str):
            address = quote(target, safe="%/:?#@!$&'()*+,;=~")  # PowerPoint refuses a deck with a bad one.
            return f'r:id="{self.part.relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)}"'
        if (slide := self._deck.slides_by_page.get(target, self.part)) is self.part:
            return ""
        return (
            f'r:id="{self.part.relate_to(slide, RELATIONSHIP_TYPE.SLIDE)}" action="ppaction://hlinksldjump"'
        )
