"""What each paragraph is: a heading, an item, a caption or a footnote."""

from collections import Counter
from collections.abc import Iterator

import regex

from formats.pdf.structure.boxes import CAPTION, is_prose
from formats.pdf.structure.model import Columns, Font, Node, Run, Sheet, Table, Text, blocks_in, texts_in

SECTION_NUMBER = regex.compile(r"([A-Z\d]\d?(?:\.\d{1,2})*)\.?(?:\s|$)")
DIVISION = regex.compile(
    r"[IVX]+\.\s|[一二三四五六七八九十]+、|[（(][一二三四五六七八九十]+[）)]|第.{1,3}[章节節]"
)
FULL_STOP = regex.compile(r"[.。,，;；]\s*$")
NOTE_MARK = regex.compile(r"\d{1,3}|[*†‡§¶∗]{1,3}|[a-z]")
DEEPEST_HEADING = 6


def source_of(text: Text) -> list[Run]:
    return text.runs if text.original is None else text.original


def body_font(sheets: list[Sheet]) -> Font:
    fonts: Counter[Font] = Counter()
    for text in (text for sheet in sheets for text in texts_in(sheet.body)):
        fonts[text.font] += len(text.text) * (5 if is_prose(text) else 1)
    return max(fonts, key=fonts.__getitem__, default=Font("sans", 11))


def take_footnotes(sheet: Sheet, body: Font) -> None:
    """Before the body is put in order. A note is small, low on the page, and opens with a mark from above."""
    texts = [node for node in sheet.body if isinstance(node, Text) and not node.angle]
    marks = {
        run.text.strip(): (text, run)
        for text in reversed(texts)
        for run in text.runs[1:]
        if run.font.raised > 0 and NOTE_MARK.fullmatch(run.text.strip())
    }
    for note in sorted(texts, key=lambda text: -text.box.y0) if marks else ():
        first = next(iter(source_of(note)), None)
        mark = note.marker or (first.text.strip() if first and first.font.raised > 0 else "")
        if mark not in marks or note.font.size > 0.95 * body.size or note.box.y0 < 0.6 * sheet.height:
            continue
        host, run = marks[mark]
        below = [n for n in sheet.body if n.box.y0 > note.box.middle and n.box.shared_width(note.box) > 0]
        if below or host is note or host in sheet.footnotes or host.font.size <= note.font.size:
            continue
        del marks[mark]
        host.runs = [other._replace(note=note) if other is run else other for other in host.runs]
        if not note.marker:
            note.runs = _unindented([other for other in note.runs if other != first])
            note.original = note.original and _unindented(note.original[1:])
        note.role, note.marker = "footnote", mark
        sheet.footnotes.append(note)
        sheet.body.remove(note)
    sheet.footnotes.sort(key=lambda note: (round(note.box.x0 / 100), note.box.y0))
    for note in sheet.footnotes:  # The rule above the notes goes with them.
        above = note.box._replace(y0=note.box.y0 - 1.5 * body.size)
        sheet.body = [node for node in sheet.body if not (node.box.height < 2.5 and node.box.meets(above))]


def _unindented(runs: list[Run]) -> list[Run]:
    return [run._replace(text=run.text.lstrip()) for run in runs[:1]] + runs[1:]


def set_roles(sheets: list[Sheet], body: Font) -> None:
    headings = []
    for sheet in sheets:
        for text in (block for block in blocks_in(sheet.body) if isinstance(block, Text)):
            wording = "".join(run.text for run in source_of(text)).strip()
            if text.role != "body" or text.continues:
                continue
            if CAPTION.match(wording):
                text.role = "caption"
            elif _is_heading(text, wording, body):
                text.role = "heading"
                headings.append((text, f"{text.marker} {wording}".strip()))
    _rank(headings, body)
    for sheet in sheets:
        for stack in _stacks(sheet.body):
            _nest_items(stack)


def _is_heading(text: Text, wording: str, body: Font) -> bool:
    font = text.font
    letters = sum(map(str.isalpha, wording))
    bullet = text.marker and not any(map(str.isalnum, text.marker))
    if (
        letters < 2
        or letters < 0.4 * len(wording)
        or len(wording) > 200
        or bullet
        or "\t" in wording
        or text.rest
    ):
        return False
    if font.size > 1.15 * body.size:
        return len(text.lines) <= 5 and not (FULL_STOP.search(wording) and len(wording) > 40)
    if (
        len(text.lines) > 3
        or font.size < (0.75 if wording.isupper() else 0.9) * body.size
        or FULL_STOP.search(wording)
    ):
        return False
    words = [
        run.font for run in source_of(text) if any(map(str.isalpha, run.text)) and run.font.family != "mono"
    ]
    whole = f"{text.marker} {wording}".strip()
    if not body.bold and words and all(word.bold for word in words):
        return True
    coloured = all(word.colour != body.colour for word in words) and not any(run.link for run in text.runs)
    if coloured and words and wording[0].isupper() and font.colour != "FFFFFF" and len(text.lines) < 3:
        return True
    numbered = SECTION_NUMBER.match(whole) and font.italic and not body.italic
    return bool(
        len(wording) < 80
        and (
            numbered
            or (DIVISION.match(whole) and len(text.lines) == 1 and (wording.isupper() or len(wording) < 25))
        )
    )


def _rank(headings: list[tuple[Text, str]], body: Font) -> None:
    """By their looks, and among those that look alike by the depth of their numbers."""

    def look(text: Text) -> tuple[float, bool, bool]:
        return -round(max(text.font.size, body.size)), not text.font.bold, text.font.italic

    def depth(wording: str) -> int:
        number = SECTION_NUMBER.match(wording)
        return number[1].count(".") + 1 if number and any(map(str.isdigit, number[1])) else 0

    shallowest: dict[tuple[float, bool, bool], int] = {}
    for text, wording in headings:
        if depth(wording):
            shallowest[look(text)] = min(depth(wording), shallowest.get(look(text), 9))
    keys = [(look(text), depth(wording) or shallowest.get(look(text), 0)) for text, wording in headings]
    counts = Counter(keys)
    # In a long document, a look that is used once or twice takes the level of the next.
    ranks = sorted(key for key, count in counts.items() if len(counts) <= DEEPEST_HEADING or count > 2)
    for (text, _), key in zip(headings, keys, strict=True):
        text.level = min(1 + sum(rank < key for rank in ranks), DEEPEST_HEADING)


def _stacks(nodes: list[Node]) -> Iterator[list[Node]]:
    yield nodes
    for node in nodes:
        inner = (
            node.columns
            if isinstance(node, Columns)
            else [c.content for c in node.cells]
            if isinstance(node, Table)
            else []
        )
        for stack in inner:
            yield from _stacks(stack)


def _nest_items(stack: list[Node]) -> None:
    indents: list[float] = []
    for text in (node for node in stack if isinstance(node, Text)):
        is_item = text.marker and text.role in ("body", "code") and not text.continues
        indent = -text.box.x1 if text.right_to_left else text.box.x0
        while indents and indents[-1] > indent - (0.6 * text.font.size if is_item else 0):
            indents.pop()
        if is_item:
            indents.append(indent)
            text.role, text.level = "item", min(len(indents), 9)
