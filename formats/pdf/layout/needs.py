"""Which pages need OCR, judged from what their own operators say."""

from enum import Enum

from formats.pdf.content.fonts import UNKNOWN
from formats.pdf.geometry import Box, frame_to_view
from formats.pdf.layout.model import Page, Paragraph
from formats.pdf.legibility import is_gibberish

FEWEST_OUTLINES = 6  # on a page with no text
MANY_OUTLINES = 150
FEWEST_PICTURED_LINES = 12
MARGIN = 0.08  # of the page
SMALLEST_PICTURE = 40 * 14  # square points


class Need(Enum):
    SCAN = "the whole page is pixels"
    GARBLED = "its fonts do not say which letters they show"
    ARTWORK = "there may be words in its pictures, or drawn as outlines"


def need_of(page: Page, pictures: bool) -> Need | None:
    """`pictures` asks for the words in those of a page that has text of its own."""
    glyphs, outlines = page.content.glyphs, page.content.canvas.outlines
    worded = [paragraph for paragraph in page.paragraphs if paragraph.has_words]
    areas = [max(0, box.width) * max(0, box.height) for box, *_ in page.content.pictures]
    share = sum(areas) / (page.view.width * page.view.height)
    # A scan may have recognised text hidden in it, or a visible stamp in its margin.
    shown = sum(len(line.glyphs) for paragraph in page.paragraphs for line in paragraph.lines)
    hidden = sum(map(len, page.content.canvas.strings.values())) - shown
    stamped = all(_is_in_margin(paragraph, page.view) for paragraph in worded)
    if share > 0.8 and outlines < FEWEST_OUTLINES and (stamped or hidden > 100 + 4 * shown):
        return Need.SCAN
    if shown and sum(glyph.text == UNKNOWN for glyph in glyphs) > max(10, 0.5 * len(glyphs)):
        return Need.GARBLED
    if is_gibberish(" ".join(paragraph.text for paragraph in page.paragraphs)):
        return Need.GARBLED
    pictured = sum(areas) > SMALLEST_PICTURE
    if not worded:
        return Need.ARTWORK if pictured or outlines >= FEWEST_OUTLINES else None
    # Or it may be set in a page under a caption, or have been filled in or signed since.
    fewest_lines = 2 if share > 0.95 and shown < 60 else FEWEST_PICTURED_LINES
    is_written_on = share > 0.6 and shown < 600 and page.surface.count_pictured_lines() >= fewest_lines
    # A phone's scanning app sets its name under a picture of any shape.
    is_inset = (share > 0.2 and stamped) or (share > 0.4 and hidden > 100 + 4 * shown)
    is_outlined = outlines > MANY_OUTLINES + 2 * shown
    return Need.ARTWORK if (pictures and pictured) or is_written_on or is_inset or is_outlined else None


def _is_in_margin(paragraph: Paragraph, view: Box) -> bool:
    box = paragraph.box.through(frame_to_view(paragraph.angle))
    return not all(MARGIN < at < 1 - MARGIN for at in (box.centre / view.width, box.middle / view.height))
