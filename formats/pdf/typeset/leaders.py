"""The dots after an entry give way to a longer translation, and reach back to a shorter one."""

from formats.pdf.content.marks import Glyph
from formats.pdf.geometry import Box
from formats.pdf.layout.model import Inline, Paragraph
from formats.pdf.layout.rows import Rows
from formats.pdf.typeset.placing import Placed

CLEARANCE = 0.2  # ems


class Leaders:
    def __init__(self, dots: list[Glyph]) -> None:
        self._rows = Rows((dot.baseline, dot) for dot in dots)

    def covered_by(self, line: list[Placed]) -> list[Glyph]:
        box = Box.around(placed.box for placed in line).grown(CLEARANCE * line[0].size, 0)
        near = self._rows.between(box.y0, box.y1 + line[0].size)
        return [dot for dot in near if dot.angle == line[0].angle and dot.box.meets(box)]

    def added_after(self, line: list[Placed], source: Paragraph) -> list[Placed]:
        """`line` is the last of the translation."""
        last, size = source.lines[-1], source.size
        row = self._rows.between(last.baseline - 0.5 * size, last.baseline + 0.2 * size)
        dots = sorted((d for d in row if d.angle == last.angle and d.x1 > last.box.x1), key=lambda d: d.x0)
        if (
            len(dots) < 2
            or dots[0].x0 > last.box.x1 + 2 * size
            or abs(line[0].baseline - last.baseline) > size / 2
        ):
            return []
        dot, pitch = dots[0], max(dots[1].x0 - dots[0].x0, 0.1 * size)
        gap = dot.x0 - max(placed.box.x1 for placed in line) - CLEARANCE * size
        copy, width = Inline([dot], dot.angle, dot.baseline), dot.x1 - dot.x0
        return [
            Placed(copy, dot.angle, dot.x0 - step * pitch, dot.baseline, width, dot.size, 1, 1, [])
            for step in range(int(gap / pitch), 0, -1)
        ]
