"""From a PDF or a picture to its structure."""

from collections.abc import Sequence

from formats.base import Passage, Source
from formats.doubts import note_doubts
from formats.pdf.destinations import Destinations
from formats.pdf.document import name_pages, open_document
from formats.pdf.layout.order import Block
from formats.pdf.pages import Pages
from formats.pdf.structure.arrangement import Arranger
from formats.pdf.structure.links import find_links
from formats.pdf.structure.margins import part_margins
from formats.pdf.structure.model import Sheet, Structure, blocks_in
from formats.pdf.structure.page import PageReader
from formats.pdf.structure.roles import body_font, set_roles, take_footnotes
from formats.pdf.structure.texts import Draft
from formats.pdf.structure.typed import Typed
from formats.pdf.structure.wording import set_wording

FOOT = 20  # points
UNMATCHED = (
    "Some text is left untranslated, because it is no longer read as it was: {}. Translate the file again."
)


def read_structure(source: Source, passages: Sequence[Passage] = (), pictures: bool = True) -> Structure:
    """The passages are translations, which take the place of their sources."""
    sheets: list[Sheet] = []
    drafts: dict[tuple[int, int], Draft] = {}
    blocks: list[Block] = []
    with open_document(source) as document:
        destinations = Destinations(document.objects, document.pages)
        pages = Pages(document)
        typed = Typed(document, pages.chosen, passages, pictures)
        for page in pages:
            links = find_links(document.pages[page.index].obj, destinations)
            reader = PageReader(document, page, links, pictures, typed)
            sheets.append(reader.sheet())
            for at, paragraph in enumerate(page.paragraphs):
                if paragraph.has_words:
                    blocks.append(Block.of(page, at))
                    drafts[page.index, at] = reader.drafts[at]
        unmatched = set_wording(drafts, blocks, passages)
    body = body_font(sheets)
    part_margins(sheets, body.size)
    for sheet in sheets:
        if not sheet.designed:
            take_footnotes(sheet, body)
        arranger = Arranger(sheet.height - FOOT if sheet.designed else None)
        sheet.body = arranger.arrange(list(blocks_in(sheet.body)))
        sheet.floating = arranger.floating
    set_roles(sheets, body)
    notes = [] if passages else pages.notes + note_doubts(pages.doubtful)  # Extraction has given them.
    return Structure(sheets, notes + [UNMATCHED.format(name_pages(unmatched))] * bool(unmatched))
