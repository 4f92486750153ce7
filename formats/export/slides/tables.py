"""A page's table as a real one, whose rows keep their heights."""

from bisect import bisect_left
from collections.abc import Callable, Sequence
from itertools import pairwise, product

from formats.export.slides.deck import Canvas
from formats.export.slides.fitting import Setting
from formats.export.slides.frames import SLACK
from formats.export.slides.pieces import Piece
from formats.export.slides.shapes import fill, outline
from formats.pdf.geometry import Box
from formats.pdf.structure.model import Cell, Table

NO_STYLE = "{2D5ABB26-0587-4C30-8999-92F81FD0307C}"
BORDERS = {"left": "lnL", "right": "lnR", "top": "lnT", "bottom": "lnB"}
EMPTY_SIZE = 10  # points, of text that is typed into an empty cell, if its row is high enough
PADDING = 1.0


def is_stacked(pieces: Sequence[Piece]) -> bool:
    """Whether a cell can hold them: level, and one under another."""
    in_order = all(below.baseline > above.bottom for above, below in pairwise(pieces))
    return in_order and not any(piece.text.angle for piece in pieces)


def room_in(cell: Cell, pieces: Sequence[Piece]) -> Box:
    """The side that the text keeps to stays where it was."""
    words, box = Box.around(piece.outer for piece in pieces), cell.box
    left, right = max(0, words.x0 - box.x0), max(0, box.x1 - words.x1)
    least = max(0, min(left, right, pieces[0].size) - SLACK * pieces[0].size - 0.01 * box.width)
    aligns = {piece.text.align for piece in pieces}
    if aligns == {"centre"}:
        nearer = min(left, right)
        left, right = left - nearer + least, right - nearer + least
    elif aligns == {"right"} or pieces[0].text.right_to_left:
        left = least
    else:
        right = least
    end = min([box.x1 - right, *(piece.number.box.x0 for piece in pieces if piece.number)])
    return Box(box.x0 + left, box.y0, end, box.y1)


def add_table(
    canvas: Canvas, table: Table, contents: dict[Cell, list[Setting]], write: Callable[[list[Setting]], str]
) -> None:
    # LibreOffice breaks up a table that has a row or a column in which no cell starts.
    tops, lefts = sorted({cell.row for cell in table.cells}), sorted({cell.column for cell in table.cells})
    xs, ys = (
        [*(edges[at] for at in starts), edges[-1]] for edges, starts in ((table.xs, lefts), (table.ys, tops))
    )
    spans = {
        cell: (_span(tops, cell.row, cell.rows), _span(lefts, cell.column, cell.columns))
        for cell in table.cells
    }
    covering = {place: cell for cell, span in spans.items() for place in product(*span)}
    widths, heights = (
        [canvas.length(b) - canvas.length(a) for a, b in pairwise(edges)] for edges in (xs, ys)
    )
    rows = []
    for row, height in enumerate(heights):
        size = max(100, round(100 * canvas.scale * min(EMPTY_SIZE, (ys[row + 1] - ys[row]) / 1.6)))
        empty = f'<a:p><a:endParaRPr sz="{size}"/></a:p>'
        cells = []
        for column in range(len(widths)):
            cell = covering[row, column]
            down, across = spans[cell]
            settings = contents.get(cell, []) if (row, column) == (down.start, across.start) else []
            cells.append(
                _cell(canvas, cell, _merging(down, across, row, column), settings, write(settings) or empty)
            )
        rows.append(f'<a:tr h="{height}">{"".join(cells)}</a:tr>')
    columns = "".join(f'<a:gridCol w="{width}"/>' for width in widths)
    canvas.add(
        f"<p:graphicFrame><p:nvGraphicFramePr><p:cNvPr {canvas.identity('Table')}/><p:cNvGraphicFramePr>"
        '<a:graphicFrameLocks noGrp="1"/></p:cNvGraphicFramePr><p:nvPr/></p:nvGraphicFramePr>'
        f"<p:xfrm>{canvas.corners(table.box)}</p:xfrm><a:graphic>"
        '<a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/table">'
        f'<a:tbl><a:tblPr firstRow="{table.header_rows > 0:d}">'
        f"<a:tableStyleId>{NO_STYLE}</a:tableStyleId></a:tblPr>"
        f"<a:tblGrid>{columns}</a:tblGrid>{''.join(rows)}</a:tbl></a:graphicData></a:graphic></p:graphicFrame>"
    )


def _span(starts: list[int], first: int, count: int) -> range:
    return range(bisect_left(starts, first), bisect_left(starts, first + count))


def _merging(down: range, across: range, row: int, column: int) -> str:
    spans = {
        "rowSpan": len(down) if row == down.start and len(down) > 1 else 0,
        "gridSpan": len(across) if column == across.start and len(across) > 1 else 0,
        "hMerge": int(column > across.start),
        "vMerge": int(row > down.start),
    }
    return "".join(f' {name}="{value}"' for name, value in spans.items() if value)


def _cell(canvas: Canvas, cell: Cell, merging: str, settings: list[Setting], paragraphs: str) -> str:
    margins = {"L": PADDING, "R": PADDING, "T": 0.0, "B": 0.0}
    if settings:
        first, box = settings[0], cell.box
        margins |= {"L": first.left - box.x0, "R": box.x1 - first.right, "T": first.top - box.y0}
    padding = "".join(f' mar{side}="{canvas.length(max(0, margin))}"' for side, margin in margins.items())
    borders = "".join(outline(canvas, cell.borders.get(side), tag) for side, tag in BORDERS.items())
    return (
        f"<a:tc{merging}><a:txBody><a:bodyPr/><a:lstStyle/>{paragraphs}</a:txBody>"
        f"<a:tcPr{padding}>{borders}{fill(cell.fill)}</a:tcPr></a:tc>"
    )
