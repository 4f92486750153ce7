"""An entry of a table of contents and its page number are one paragraph."""

import regex

from formats.pdf.geometry import Box
from formats.pdf.structure.model import Block, Text

PLACE = regex.compile(r"\d|^[ivxlIVXL]+$")  # what dots may lead to


def join_leaders(blocks: list[Block]) -> list[Block]:
    texts = [block for block in blocks if isinstance(block, Text)]
    taken: set[Block] = set()
    for entry in (text for text in texts if text.leader and text not in taken):
        last = entry.lines[-1]
        after = [
            t for t in texts if t.box.x0 > last.x1 and abs(t.box.middle - last.middle) < 0.4 * last.height
        ]
        number = min(after, key=lambda text: text.box.x0, default=None)
        if (
            number
            and len(number.lines) == 1
            and len(number.text) < 12
            and PLACE.search(number.text)
            and not (number.marker or number in taken)
        ):
            tab = [number.runs[0]._replace(text="\t", link=None, image=None)] if number.runs else []
            if entry.original is not None:
                entry.original = entry.original + tab + (number.original or number.runs)
            entry.runs = entry.runs + tab + number.runs
            entry.box, entry.align = Box.around([entry.box, number.box]), "left"
            taken.add(number)
    return [block for block in blocks if block not in taken]
