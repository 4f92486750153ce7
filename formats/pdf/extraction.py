"""From a PDF or a picture to its passages."""

from engine.text.segment import Segment, Span
from formats.base import Extraction, Passage, Source
from formats.pdf.document import open_document
from formats.pdf.labels import find_labels
from formats.pdf.layout.hyphens import hyphen_settler, join_lines
from formats.pdf.layout.model import Page
from formats.pdf.layout.order import Block, join_continued
from formats.pdf.pages import Pages
from formats.pdf.passages import to_segment
from formats.pdf.revisiting import keeping_scans


def extract(source: Source) -> Extraction:
    with open_document(source) as document:
        pages = Pages(document)
        passages = passages_of(
            [block for page in keeping_scans(document, pages) for block in blocks_of(page)]
        )
        for name, label in find_labels(document, document.page_objects(pages.chosen)).items():
            if (segment := Segment.of([Span(label.text)])).has_words:
                passages.append(Passage({"label": name}, segment))
        return Extraction(passages, pages.notes, document.readings)


def blocks_of(page: Page) -> list[Block]:
    return [Block.of(page, at) for at, paragraph in enumerate(page.paragraphs) if paragraph.has_words]


def passages_of(blocks: list[Block]) -> list[Passage]:
    groups = join_continued(blocks)
    segments = [to_segment(join_lines([block.pieces for block in group])) for group in groups]
    settle = hyphen_settler(segment.text for segment in segments)
    return [
        Passage(
            {"blocks": [[block.page, block.index, block.checksum] for block in group]},
            Segment.of(Span(settle(p.text), p.style) if isinstance(p, Span) else p for p in segment.parts),
            tuple(word for block in group for word in block.doubtful),
        )
        for group, segment in zip(groups, segments, strict=True)
    ]
