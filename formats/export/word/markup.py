"""Writing WordprocessingML as text, which is many times faster than building it element by element."""

from dataclasses import dataclass, field, replace
from html import escape

from formats.ooxml.markup import NOT_IN_XML
from formats.pdf.structure.model import Stroke

OPEN_XML, MICROSOFT = "http://schemas.openxmlformats.org", "http://schemas.microsoft.com/office/word/2010"
NAMESPACES = {
    "w": f"{OPEN_XML}/wordprocessingml/2006/main",
    "r": f"{OPEN_XML}/officeDocument/2006/relationships",
    "wp": f"{OPEN_XML}/drawingml/2006/wordprocessingDrawing",
    "a": f"{OPEN_XML}/drawingml/2006/main",
    "pic": f"{OPEN_XML}/drawingml/2006/picture",
    "mc": f"{OPEN_XML}/markup-compatibility/2006",
    "wps": f"{MICROSOFT}/wordprocessingShape",
    "wpg": f"{MICROSOFT}/wordprocessingGroup",
}
LONGEST = 1584  # points: Word takes no larger page, indent or space
HAIR = 1.0  # the height of a paragraph that only carries something


def twips(points: float) -> int:
    return round(20 * min(max(points, -LONGEST), LONGEST))


def quoted(text: str) -> str:
    return escape(NOT_IN_XML.sub("", text))


def tag(name: str, content: str = "", /, **attributes: object) -> str:
    """Attributes that are None are left out."""
    written = "".join(f' w:{key}="{value}"' for key, value in attributes.items() if value is not None)
    return f"<w:{name}{written}>{content}</w:{name}>" if content else f"<w:{name}{written}/>"


def root(name: str, content: str) -> str:
    declared = "".join(f' xmlns:{prefix}="{address}"' for prefix, address in NAMESPACES.items())
    return f"<w:{name}{declared}>{content}</w:{name}>"


def border(side: str, stroke: Stroke) -> str:
    return tag(side, val="single", sz=min(max(round(8 * stroke.width), 2), 48), space=0, color=stroke.colour)


def shading(colour: str) -> str:
    return tag("shd", val="clear", color="auto", fill=colour) if colour else ""


@dataclass(eq=False)
class Paragraph:
    """It is written last, because what follows it settles its spacing and its section."""

    content: str = ""
    style: str = ""
    line: float | None = HAIR
    exact: bool = True
    before: float = 0
    after: float = 0
    start: float = 0  # indents
    end: float = 0
    first: float = 0
    align: str = ""
    keeps_next: bool | None = None  # on its page; None leaves that to its style
    new_page: bool = False
    frame: str = ""
    numbering: str = ""
    borders: str = ""
    fill: str = ""
    tabs: str = ""
    right_to_left: bool = False
    mark: str = ""  # the properties of its paragraph mark, which its bullet takes
    section: str = ""
    anchored: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        if self.anchored and self.right_to_left:  # LibreOffice would mirror the places of what it holds.
            holder = Paragraph(keeps_next=True, new_page=self.new_page, anchored=self.anchored)
            before, after = self.before - HAIR, self.after - max(0, HAIR - self.before)
            return f"{holder}{replace(self, before=before, after=after, new_page=False, anchored=[])}"
        first = twips(self.first)
        indents = {
            "left": twips(self.start) if self.numbering else twips(self.start) or None,
            "right": twips(self.end) or None,
            "hanging" if first < 0 else "firstLine": abs(first) if self.numbering else abs(first) or None,
        }
        spacing = tag(
            "spacing",
            before=twips(max(0, self.before)),
            after=twips(max(0, self.after)),
            line=twips(self.line) if self.line else 240,
            lineRule="auto" if not self.line else "exact" if self.exact else "atLeast",
        )
        mark = self.mark or (tag("sz", val=2) if self.line == HAIR else "")
        properties = (
            tag("pStyle", val=self.style) if self.style else "",
            "" if self.keeps_next is None else tag("keepNext", val=int(self.keeps_next)),
            "<w:pageBreakBefore/>" * self.new_page,
            self.frame,
            self.numbering,
            self.borders and tag("pBdr", self.borders),
            shading(self.fill),
            self.tabs and tag("tabs", self.tabs),
            tag("bidi", val=0) if self.anchored else "<w:bidi/>" * self.right_to_left,
            spacing,
            tag("ind", **indents) if any(value is not None for value in indents.values()) else "",
            self.align and tag("jc", val=self.align),
            mark and tag("rPr", mark),
            self.section,
        )
        return f"<w:p><w:pPr>{''.join(properties)}</w:pPr>{''.join(self.anchored)}{self.content}</w:p>"
