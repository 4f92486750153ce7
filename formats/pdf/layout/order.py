"""Reading order, and paragraphs that run on into the next column or page."""

from dataclasses import dataclass

from formats.pdf.geometry import Box
from formats.pdf.layout.endings import first_word_width
from formats.pdf.layout.markers import is_certain
from formats.pdf.layout.model import PROSE_WIDTH, SENTENCE_END, Letters, Page, Paragraph, Piece

MOST_PARTS = 8  # `rebuild` holds every page of a passage in memory.


def in_reading_order(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """The order of painting is nearly always the author's. Where it jumps about, geometry decides."""
    painted = sorted(paragraphs, key=lambda paragraph: min(line.first for line in paragraph.lines))
    prose = [paragraph for paragraph in painted if paragraph.is_prose]
    backwards = any(_comes_before(b, a) for at, a in enumerate(prose) for b in prose[at + 1 : at + 8])
    return by_columns(painted) if backwards else painted


def _comes_before(one: Paragraph, other: Paragraph) -> bool:
    if abs(one.size - other.size) > 0.05 * one.size:
        return False
    if one.box.shared_width(other.box) > 0.8 * max(one.box.width, other.box.width):
        return one.box.y1 < other.box.y0
    earlier_column = one.box.x0 > other.box.x1 if one.right_to_left else one.box.x1 < other.box.x0
    return earlier_column and one.box.shared_height(other.box) > 0


def by_columns(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Part columns where a gutter runs right through; otherwise part bands that share no gutter."""
    parts = _apart(paragraphs, across=True)
    if sum(paragraph.right_to_left for paragraph in paragraphs) > len(paragraphs) / 2:
        parts.reverse()
    if len(parts) == 1:
        parts = []
        for band in _apart(paragraphs, across=False):
            if parts and len(_apart(parts[-1] + band, across=True)) > 1:
                parts[-1] += band
            else:
                parts.append(band)
    return parts[0] if len(parts) == 1 else [paragraph for part in parts for paragraph in by_columns(part)]


def _apart(paragraphs: list[Paragraph], across: bool) -> list[list[Paragraph]]:
    """The groups between which a straight line could be drawn."""
    start, end = (0, 2) if across else (1, 3)
    groups: list[list[Paragraph]] = []
    reached = float("-inf")
    for paragraph in sorted(paragraphs, key=lambda paragraph: paragraph.box[start]):
        if paragraph.box[start] > reached:
            groups.append([])
        groups[-1].append(paragraph)
        reached = max(reached, paragraph.box[end])
    return groups


@dataclass(frozen=True)
class Block:
    """What is remembered of a paragraph once its page has been let go."""

    page: int
    index: int
    checksum: int
    pieces: list[Piece]
    box: Box
    look: tuple[object, ...]
    size: float
    column_width: float
    is_body: bool  # wide enough to be running text, and not in a margin
    is_sentences: bool  # more than a heading or a label
    may_continue: bool  # nothing in its first line says that it begins a paragraph
    first_word: float
    spare: float | None  # the room left on its last line, if its sentence is unfinished
    lower_case: bool
    right_to_left: bool
    doubtful: list[str]

    @classmethod
    def of(cls, page: Page, index: int) -> Block:
        paragraph = page.paragraphs[index]
        size, box, lines, style = paragraph.size, paragraph.box, paragraph.lines, paragraph.style
        column = _column(paragraph, page)
        backwards = paragraph.right_to_left
        indent = box.x1 - lines[0].box.x1 if backwards else lines[0].box.x0 - box.x0
        spare = lines[-1].box.x0 - column.x0 if backwards else column.x1 - lines[-1].box.x1
        unfinished = not SENTENCE_END.search(paragraph.text.rstrip()) or paragraph.text.endswith(":")
        lower_case = paragraph.text.lstrip()[:1].islower()
        running = lines[-1].box.width > 0.5 * column.width and (len(lines) > 1 or column is not box)
        is_body = column.width > 0.75 * PROSE_WIDTH * size and not _is_running_head(paragraph, page)
        return cls(
            page.index,
            index,
            paragraph.checksum,
            paragraph.pieces,
            box,
            (paragraph.angle, style and style.family, style and style.bold and len(lines) < 4),
            size,
            column.width,
            is_body,
            len(lines) > 1 or bool(SENTENCE_END.search(paragraph.text)),
            is_body
            and not is_certain(lines[0])
            and indent < 0.6 * size
            and _is_outermost(paragraph, page, -1, 1.5 if lower_case else 1000),
            first_word_width(lines[0]),
            spare if is_body and unfinished and running and _is_outermost(paragraph, page, 1, 1.5) else None,
            lower_case,
            backwards,
            paragraph.doubtful,
        )


def _column(paragraph: Paragraph, page: Page) -> Box:
    box = paragraph.box
    if len(paragraph.lines) > 3:
        return box
    alike = [
        other.box
        for other in page.paragraphs
        if len(other.lines) > 1
        and abs(other.size - paragraph.size) < 0.05 * other.size
        and abs(other.box.x0 - box.x0) < 3 * other.size
    ]
    return Box.around([box, min(alike, key=lambda other: abs(other.middle - box.middle))]) if alike else box


def _is_outermost(paragraph: Paragraph, page: Page, direction: int, ems: float) -> bool:
    """Whether no text like it comes within `ems` above it (-1) or below it (1) in its column."""
    box, size, width = paragraph.box, paragraph.size, _column(paragraph, page).width
    return not any(
        direction * (other.box.middle - box.middle) > 0
        and other.box.shared_width(box) > 0.5 * min(box.width, other.box.width)
        and other.box.shared_height(box) > -ems * size
        and other.size > 0.97 * size
        and (0.4 * width if direction > 0 else 0) < other.box.width < 1.6 * width
        and other.has_words
        and not _is_running_head(other, page)
        for other in page.paragraphs
    )


def _is_running_head(paragraph: Paragraph, page: Page) -> bool:
    box, view, size = paragraph.box, page.view, paragraph.size
    most_lines = 2 if box.y1 < 0.08 * view.height else 1
    if len(paragraph.lines) > most_lines or paragraph.angle or 0.12 < box.middle / view.height < 0.88:
        return False
    return not any(
        other is not paragraph
        and other.box.shared_width(box) > 0
        and other.box.shared_height(box) > -1.3 * size
        for other in page.paragraphs
    ) and not (paragraph.text[:1].islower() and SENTENCE_END.search(paragraph.text))


def join_continued(blocks: list[Block]) -> list[list[Block]]:
    """Group the blocks that are parts of one paragraph. Footnotes and captions may lie between them."""
    groups: list[list[Block]] = []
    latest: list[list[Block]] = []  # for each kind of body text, the group that came last
    for block in blocks:
        latest = [group for group in latest if group[-1].page >= block.page - 1]
        before = next((group for group in latest if _is_alike(group[-1], block)), None)
        if before and block.is_body and len(before) < MOST_PARTS and _continues(before[-1], block):
            before.append(block)
            continue
        groups.append([block])
        if block.is_body:
            latest = [group for group in latest if group is not before] + [groups[-1]]
    return groups


def _is_alike(one: Block, other: Block) -> bool:
    return one.look == other.look and abs(one.size - other.size) < 0.03 * one.size


def _continues(before: Block, block: Block) -> bool:
    if before.spare is None or not block.may_continue:
        return False
    widths = sorted((before.column_width, block.column_width))
    same_column = PROSE_WIDTH * block.size < widths[0] and widths[1] < 1.25 * widths[0]
    if not block.lower_case and not (block.is_sentences and same_column and _share_a_style(before, block)):
        return False
    if block.page == before.page:
        beside = block.box.x1 <= before.box.x0 if block.right_to_left else block.box.x0 >= before.box.x1
        # Cells of one row start level, and are short.
        tall = before.box.y0 - block.box.y0 > 3 * block.size or before.box.height > 4 * block.size
        if not (beside and block.box.y0 < before.box.y1 and (tall or block.lower_case)):
            return False
        if not tall and before.box.height < 2.5 * block.size:
            return False
    return before.spare < block.first_word + (3 if block.lower_case else 0.6) * block.size


def _share_a_style(before: Block, block: Block) -> bool:
    """A heading, or a paragraph that opens with one, does not finish a sentence."""
    last, first = (
        next(piece.style for piece in pieces if isinstance(piece, Letters))
        for pieces in (before.pieces[::-1], block.pieces)
    )
    return last.bold == first.bold and before.size < 15
