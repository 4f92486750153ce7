"""Running heads and feet, and the page numbers in them."""

from collections import Counter
from collections.abc import Iterator

import regex

from formats.pdf.layout.model import ROMAN_NUMBER
from formats.pdf.structure.boxes import CAPTION, apart, around, down
from formats.pdf.structure.model import Block, Figure, Rule, Run, Sheet, Table, Text, blocks_in, texts_in

ZONE = 0.15  # of the page's height
NUMBER = regex.compile(r"(?<![\d.,])\d{1,4}(?![\d.,]*\d)|^[ivxlIVXL]{1,7}$")
BARE_NUMBER = regex.compile(
    r"(page|seite|p\.|第|\p{Lu}(?=-))?[\s\p{Pd}·|]*#[\s\p{Pd}·|]*((of|von|de|/) ?#|页)?", regex.I
)
ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}


def part_margins(sheets: list[Sheet], body_size: float) -> None:
    """Move them out of each sheet's body, which is not yet in order."""
    bands = {(sheet, top): _outer_bands(sheet, top) for sheet in sheets for top in (True, False)}
    seen = Counter(
        key
        for (sheet, top), found in bands.items()
        for key in {_key(block, sheet, top) for band in found for block in band}
    )
    enough = 2 if len(sheets) < 12 else 3
    for (sheet, top), found in bands.items():
        margin = sheet.header if top else sheet.footer
        for band in found:
            repeated = [block for block in band if seen[_key(block, sheet, top)] >= enough]
            if worded := [
                block for block in repeated if isinstance(block, Text)
            ]:  # A tall logo may reach the body.
                band = [b for b in band if b in repeated or b.box.shared_height(around(worded)) > 0]
            if not _is_running(band, repeated, sheet, body_size, outermost=not margin):
                break
            margin += band
        sheet.body = [node for node in sheet.body if node not in margin]
        for text in (text for text in texts_in(margin) if text.marker.isdecimal()):
            _unmark(text)
    _number_pages(sheets)


def _unmark(text: Text) -> None:
    """A page number just before a running head looks like the number of an item."""
    number = [Run(f"{text.marker}\u2003", text.font)]
    text.runs, text.original = number + text.runs, text.original and number + text.original
    text.marker, text.lines[0] = "", text.lines[0]._replace(x0=text.box.x0)


def read_number(written: str) -> int:
    if written.isdecimal():
        return int(written)
    values = [ROMAN[letter] for letter in written.lower()]
    return sum(
        -value if value < following else value
        for value, following in zip(values, [*values[1:], 0], strict=True)
    )


def _outer_bands(sheet: Sheet, top: bool) -> list[list[Block]]:
    """From the edge inwards."""
    blocks = list(blocks_in(sheet.body))
    limit = ZONE * sheet.height
    inner = [b for b in blocks if (b.box.y1 > limit if top else b.box.y0 < sheet.height - limit)]
    outer = [block for block in blocks if block not in inner]
    solid = [block for block in inner if not isinstance(block, Figure) or block.box.width > 30]
    if solid:
        edge = around(solid)
        outer = [
            b for b in outer if (b.box.middle < edge.y0 if top else b.box.middle > edge.y1) or _is_folio(b)
        ]
    return apart(outer, down)[:: 1 if top else -1][:3]


def _wording(block: Block) -> str:
    texts = ("".join(run.text for run in text.original or text.runs) for text in texts_in([block]))
    return " ".join(NUMBER.sub("#", text.strip()) for text in texts)


def _is_folio(block: Block) -> bool:
    return bool(BARE_NUMBER.fullmatch(_wording(block)))


def _key(block: Block, sheet: Sheet, top: bool) -> tuple[object, ...]:
    wording = _wording(block)
    place = block.box.y0 if top else sheet.height - block.box.y1
    return top, wording or (round(block.box.width / 4), round(block.box.height / 4)), round(place / 12)


def _is_title_block(table: Table, repeated: bool) -> bool:
    """Rather than a table of figures that every page opens with."""
    figures = sum(not any(map(str.isalpha, text.text)) for text in texts_in([table]))
    return len(table.cells) <= 4 or (repeated and figures <= 3)


def _is_running(
    band: list[Block], repeated: list[Block], sheet: Sheet, body_size: float, outermost: bool
) -> bool:
    texts = list(texts_in(band))
    if any(isinstance(block, Table) and not _is_title_block(block, block in repeated) for block in band):
        return False
    if any(len(t.lines) > 3 or CAPTION.match(t.text) or t.rest or t.continues for t in texts):
        return False
    if any(
        isinstance(block, Text) and block.font.size > 1.35 * body_size and not _is_folio(block)
        for block in band
    ):
        return False
    rest = [node for node in sheet.body if node not in band and node not in sheet.header + sheet.footer]
    gap = min(
        (-node.box.shared_height(around(band)) for node in rest if not isinstance(node, Rule)), default=99
    )
    if not texts:
        return len(repeated) == len(band)
    if any(map(_wording, repeated)) and (gap > 0.5 * body_size or len(repeated) == len(band)):
        return True
    if (
        outermost
        and any(map(_is_folio, band))
        and len(band) < 5
        and (gap > 0.5 * body_size or len(band) == 1)
    ):
        return True
    at_edge = not 0.065 < around(band).middle / sheet.height < 0.935
    small = all(
        len(text.lines) == 1 and text.font.size < body_size and not text.runs[0].font.raised
        for text in texts
        if text.runs
    )
    return outermost and at_edge and small and gap > 1.2 * body_size


def _numbers(sheet: Sheet) -> Iterator[tuple[Text, str]]:
    for text in texts_in(sheet.header + sheet.footer):
        for written in NUMBER.findall(text.text.strip()):
            if written.isdecimal() or ROMAN_NUMBER.fullmatch(written) or "l" in written.lower():
                yield text, written


def _number_pages(sheets: list[Sheet]) -> None:
    """A page number stands alone, or rises with the pages."""
    offsets = Counter(offset for s in sheets for offset in {read_number(n) - s.index for _, n in _numbers(s)})
    for sheet in sheets:
        scored = [
            (min(offsets[read_number(written) - sheet.index], 3) + 1.5 * _is_folio(text), text, written)
            for text, written in _numbers(sheet)
        ]
        score, text, written = max(scored, key=lambda entry: entry[0], default=(0, None, ""))
        if text and score >= 2:
            sheet.number = read_number(written)
            text.runs = _mark(text.runs, written)


def _mark(runs: list[Run], written: str) -> list[Run]:
    for at, run in enumerate(runs):
        if found := regex.search(rf"(?<!\d){written}(?!\d)", run.text):
            number = run._replace(text=written, is_page_number=True)
            parts = [
                run._replace(text=run.text[: found.start()]),
                number,
                run._replace(text=run.text[found.end() :]),
            ]
            return [*runs[:at], *(part for part in parts if part.text), *runs[at + 1 :]]
    return runs
