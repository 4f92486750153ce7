"""A section's page: its size, margins, headers and footers."""

from formats.export.word.extents import bottom_of, top_of
from formats.export.word.flow import Flow
from formats.export.word.markup import tag, twips
from formats.export.word.paragraphs import Room
from formats.export.word.runs import RunWriter, Shared
from formats.export.word.sections import Leaf, Section, running_heads
from formats.pdf.geometry import Box
from formats.pdf.structure.arrangement import Arranger
from formats.pdf.structure.model import Block, Figure, Node, Text, texts_in

EDGE = 12  # points from the paper's edge to an empty header
SLACK = 16  # below the lowest line of pages that flow


class PageSetup:
    def __init__(self, shared: Shared, section: Section, facing: bool) -> None:
        self._shared, self._section = shared, section
        first = section.leaves[0]
        if first.held:  # LibreOffice may misplace a header's text box, and this page is a section.
            for margin in (first.sheet.header, first.sheet.footer):
                beside = [one for one in margin if isinstance(one, Text) and _is_beside(one, section.area)]
                first.sheet.floating += beside
                margin[:] = [block for block in margin if block not in beside]
        odd, even = (
            section.by_parity.get(parity) or section.by_parity.get(1 - parity) or first for parity in (1, 0)
        )
        like = even if first.number % 2 == 0 else odd
        self._has_title = running_heads(first.sheet) != running_heads(like.sheet)
        leaves = (
            {"default": odd}
            | ({"even": even} if facing else {})
            | ({"first": first} if self._has_title else {})
        )
        heads = {kind: _arrange(leaf.sheet.header, section.area) for kind, leaf in leaves.items()}
        feet = {kind: _arrange(leaf.sheet.footer, section.area) for kind, leaf in leaves.items()}
        sheet, area = first.sheet, section.area
        self._head = max(
            0, min((top_of(nodes[0]) for nodes, _ in heads.values() if nodes), default=min(EDGE, area.y0 - 2))
        )
        self._foot = min(
            sheet.height,
            max((bottom_of(nodes[-1]) for nodes, _ in feet.values() if nodes), default=sheet.height),
        )
        ceiling = min((top_of(nodes[0]) for nodes, _ in feet.values() if nodes), default=self._foot - 2)
        flows = any(leaf.follows for leaf in section.leaves)
        floor = (
            area.y1 + _slack(section) if flows else max(area.y1 + 2 * SLACK, sheet.height - max(area.y0, 36))
        )
        if flows and section.is_translated:
            floor = area.y1
        self.bottom = max(area.y1, ceiling if first.held else min(floor, ceiling - 3))
        self._references = "".join(
            [self._part("header", kind, leaves[kind], *heads[kind]) for kind in leaves]
            + [self._part("footer", kind, leaves[kind], *feet[kind]) for kind in leaves]
        )

    def properties(self, columns: str, opening: bool, right_to_left: bool) -> str:
        """A later part of the section, with other columns, goes on where the one before ends."""
        section = self._section
        first, area = section.leaves[0], section.area
        width, height = first.sheet.width, first.sheet.height
        margins = {"top": area.y0, "right": width - area.x1, "bottom": height - self.bottom, "left": area.x0}
        margins |= {"header": self._head, "footer": height - self._foot, "gutter": 0}
        texts = texts_in(first.sheet.header + first.sheet.footer)
        printed = next((run.text for text in texts for run in text.runs if run.is_page_number), "1")
        kind = None if printed.isdecimal() else "lowerRoman" if printed.islower() else "upperRoman"
        start = first.number if opening and section.restarts else None
        content = (
            self._references,
            tag("type", val="nextPage" if opening else "continuous"),
            tag("pgSz", w=twips(width), h=twips(height), orient="landscape" if width > height else None),
            tag("pgMar", **{side: twips(max(0, margin)) for side, margin in margins.items()}),
            tag("pgNumType", fmt=kind, start=start) if kind or start is not None else "",
            columns or tag("cols", space=720),
            "<w:titlePg/>" * (opening and self._has_title),
            "<w:bidi/>" * right_to_left,
        )
        return tag("sectPr", "".join(content))

    def _part(self, name: str, kind: str, leaf: Leaf, nodes: list[Node], floating: list[Block]) -> str:
        story, reference = self._shared.package.add(name)
        area = self._section.area
        top = self._head if name == "header" else top_of(nodes[0]) if nodes else 0
        flow = Flow(RunWriter(self._shared, story), Room(area.x0, area.x1, held=True), top, name.title())
        flow.add(nodes)
        if name == "footer" and nodes:
            flow.last_paragraph().after = self._foot - flow.y
        if name == "header" and (
            backdrop := leaf.sheet.backdrop
        ):  # There it is under all else, and out of the way.
            floating = [Figure(Box(0, 0, backdrop.width, backdrop.height), backdrop), *floating]
        flow.set_afloat(floating, on_page=True)
        story.fill("hdr" if name == "header" else "ftr", str(flow))
        return f'<w:{name}Reference w:type="{kind}" r:id="{reference}"/>'


def _slack(section: Section) -> float:
    """Text gains that much on each page, and must not gain the whole of the last page that it flows to."""
    slack, pages = float(SLACK), 0
    for leaf, following in zip(section.leaves, [*section.leaves[1:], None], strict=True):
        pages = pages + 1 if leaf.follows else 0
        if pages and not (following and following.follows):
            slack = min(slack, 0.5 * leaf.content.height / pages)
    return max(slack, 4)


def has_facing_heads(section: Section) -> bool:
    return len({running_heads(leaf.sheet) for leaf in section.by_parity.values()}) > 1


def _is_beside(block: Block, body: Box) -> bool:
    """Set in the flow of a header, it would push the body aside."""
    return bottom_of(block) > body.y0 + 2 and top_of(block) < body.y1 - 2


def _arrange(blocks: list[Block], body: Box) -> tuple[list[Node], list[Block]]:
    """Artwork goes behind, and its labels become the header's own words."""
    figures = [block for block in blocks if isinstance(block, Figure) and not block.formula]
    words = [block for block in blocks if block not in figures] + list(texts_in(figures))
    beside = [block for block in words if _is_beside(block, body)]
    arranger = Arranger()
    nodes = arranger.arrange([block for block in words if block not in beside])
    return nodes, [*(Figure(figure.box, figure.image) for figure in figures), *beside, *arranger.floating]
