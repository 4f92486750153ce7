"""The outline of a deck: each slide's title, its shapes in their order, and its notes."""

from collections.abc import Iterator

from formats.export.packages import OfficeFile
from formats.export.text.equations import typed
from formats.export.text.graphics import addresses, read_graphic
from formats.export.text.numbering import spelled, whole
from formats.export.text.outline import BULLET, Block, Hidden, Paragraph, Phrase, Table, in_one_cell
from formats.export.text.symbols import in_font
from formats.ooxml.markup import Element, attribute, child, is_on, name_of, number
from formats.ooxml.package import Package
from formats.ooxml.parts import list_slides
from formats.ooxml.slides.inheritance import FURNITURE, TITLES, Inheritance, placeholder_of

BULLETS = ("{*}buNone", "{*}buChar", "{*}buBlip", "{*}buAutoNum")
NUMBER_FORMS = {"ParenBoth": "({})", "ParenR": "{})", "Plain": "{}"}


def read(file: OfficeFile) -> Iterator[Block]:
    slides = list_slides(file.package, file.main)
    file.package.limits.check_pages(len(slides))
    for part in slides:
        if not is_on(file.package.xml(part), "show", default=True):
            yield Hidden("slides")
            continue
        yield from _Slide(file.package, file.main, part).blocks()
        if notes := file.package.related(part, "notesSlide"):
            for block in _Slide(file.package, file.main, notes).blocks():
                if isinstance(block, Paragraph):
                    yield Paragraph(block.phrases, marker=block.marker, is_quoted=True)


class _Slide:
    def __init__(self, package: Package, main: str, part: str) -> None:
        self._package, self._part = package, part
        self._inheritance = Inheritance(package, main, part)
        self._addresses = addresses(package, part)

    def blocks(self) -> Iterator[Block]:
        everything = self._package.xml(self._part).iter("{*}sp", "{*}graphicFrame")
        shapes = [one for one in everything if next(one.iterancestors("{*}Fallback"), None) is None]
        for shape in sorted(shapes, key=lambda shape: _role(shape) not in TITLES):
            if _is_hidden(shape):
                yield Hidden("shapes")
            elif name_of(shape) == "graphicFrame":
                yield from self._graphic(shape)
            elif _role(shape) in TITLES:
                lines = (Paragraph(self._phrases(line)) for line in shape.iterfind("{*}txBody/{*}p"))
                yield Paragraph(in_one_cell(lines), heading=1 if _role(shape) == "ctrTitle" else 2)
            elif _role(shape) not in FURNITURE:
                yield from self._paragraphs(child(shape, "txBody"), self._inheritance.lineage(shape))

    def _graphic(self, frame: Element) -> Iterator[Block]:
        for element in frame.iterfind("{*}graphic/{*}graphicData/*"):
            if name_of(element) == "tbl":
                rows = (row.iterfind("{*}tc") for row in element.iterfind("{*}tr"))
                yield Table(
                    [
                        [in_one_cell(self._paragraphs(child(cell, "txBody"), [])) for cell in row]
                        for row in rows
                    ]
                )
            elif name_of(element) in ("chart", "relIds"):
                yield from read_graphic(self._package, self._part, element)

    def _paragraphs(self, body: Element | None, lineage: list[Element]) -> Iterator[Paragraph]:
        if body is None:
            return
        styles = self._inheritance.text_body(body, lineage).list_styles
        counts: dict[int, int] = {}
        for line in body.iterchildren("{*}p"):
            paragraph, depth = Paragraph(self._phrases(line)), whole(child(line, "pPr"), "lvl")
            if not paragraph.text.strip():
                continue
            levels = [child(line, "pPr"), *(child(style, f"lvl{depth + 1}pPr") for style in styles)]
            bullets = (one for level in levels if level is not None for one in level.iterchildren(*BULLETS))
            bullet = next(bullets, None)
            is_numbered = bullet is not None and name_of(bullet) == "buAutoNum"
            counts = {at: count for at, count in counts.items() if at < depth + is_numbered}
            if is_numbered:
                counts[depth] = counts.get(depth, (whole(bullet, "startAt") or 1) - 1) + 1
                system = attribute(bullet, "type")
                form = next((form for ending, form in NUMBER_FORMS.items() if system.endswith(ending)), "{}.")
                paragraph.marker = form.format(spelled(counts[depth], system))
            elif bullet is not None and name_of(bullet) != "buNone":
                paragraph.marker = BULLET
            paragraph.depth = depth + 1 if paragraph.marker else 0
            yield paragraph

    def _phrases(self, line: Element) -> list[Phrase]:
        phrases = []
        for run in line.iter("{*}r", "{*}fld", "{*}br", "{*}oMath"):
            if next(run.iterancestors("{*}Fallback", "{*}oMath"), None) is None:
                style = child(run, "rPr")
                text = "\n" if name_of(run) == "br" else typed(run)
                link = self._addresses.get(attribute(child(style, "hlinkClick"), "id"), "")
                bold, italic = (attribute(style, name) in ("1", "true") for name in "bi")
                struck = attribute(style, "strike", "noStrike") != "noStrike"
                rise = number(style, "baseline")
                text = in_font(text, attribute(child(style, "latin"), "typeface"))
                text = in_font(text, attribute(child(style, "sym"), "typeface"), only_private=True)
                phrases.append(
                    Phrase(text, bold, italic, link=link, struck=struck, raised=(rise > 0) - (rise < 0))
                )
        return phrases


def _is_hidden(shape: Element) -> bool:
    holders = (shape, *shape.iterancestors("{*}grpSp"))
    return any(is_on(holder.find("*/{*}cNvPr"), "hidden") for holder in holders)


def _role(shape: Element) -> str:
    return attribute(placeholder_of(shape), "type")
