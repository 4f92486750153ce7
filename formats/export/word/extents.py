"""The room that things take in Word, whose lines are taller than their letters."""

from formats.export.word.markup import HAIR
from formats.pdf.content.marks import DESCENT
from formats.pdf.geometry import Box, view_to_frame
from formats.pdf.structure.model import Columns, Node, Rule, Text

ABOVE_BASELINE = 0.8  # of a line of exact height
TIGHTEST = 0.95  # ems: letters are clipped in a lower line


def pitch_of(text: Text) -> float:
    return max(text.pitch, TIGHTEST * text.font.size)


def extent(text: Text) -> tuple[float, float]:
    """The top and the bottom of its lines in Word."""
    first, pitch = text.lines[0], pitch_of(text)
    top = first.y1 - DESCENT * first.height - ABOVE_BASELINE * pitch
    return top, top + len(text.lines) * pitch


def framed(text: Text) -> Box:
    """Its box in the frame of its angle."""
    if text.angle % 90:
        return Box.around(text.lines).grown(text.font.size * bool(text.marker), 0)
    return text.box.through(view_to_frame(text.angle)) if text.angle else text.box


def top_of(node: Node) -> float:
    if isinstance(node, Columns):
        return min(top_of(column[0]) for column in node.columns)
    return extent(node)[0] if isinstance(node, Text) else node.box.y0 - HAIR * isinstance(node, Rule)


def bottom_of(node: Node) -> float:
    if isinstance(node, Columns):
        return max(bottom_of(column[-1]) for column in node.columns)
    return extent(node)[1] if isinstance(node, Text) else node.box.y1
