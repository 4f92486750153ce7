"""Figures with their labels, and the few texts that lie outside the flow of a page."""

from formats.export.word.drawings import Graphic
from formats.export.word.paragraphs import Room, extent, write_text
from formats.export.word.runs import RunWriter
from formats.pdf.geometry import Box, frame_to_view, view_to_frame
from formats.pdf.structure.model import Figure, Text

FLOWS = {90.0: "vert", 270.0: "vert270"}


def write_label(writer: RunWriter, text: Text, origin: Box | None = None) -> Graphic:
    box = text.box.through(view_to_frame(text.angle)) if text.angle % 90 == 0 else Box.around(text.lines)
    spare = 0.15 * box.width + 0.5 * text.font.size if len(text.lines) == 1 else 1
    left = {"centre": spare / 2, "right": spare}.get(text.align, 0)
    top, bottom = extent(text)
    frame = Box(box.x0 - left, top, box.x1 + spare - left, bottom + 0.3 * text.font.size)
    paragraphs = write_text(writer, [text], Room(frame.x0, frame.x1, held=True))
    placed, angle = frame.through(frame_to_view(text.angle)), 0.0
    if text.angle and text.angle not in FLOWS:
        centre = Box(placed.centre, placed.middle, placed.centre, placed.middle)
        placed, angle = centre.grown(frame.width / 2, frame.height / 2), text.angle
    flow = "eaVert" if text.vertical else FLOWS.get(text.angle, "horz")
    return writer.drawings.text_box("".join(map(str, paragraphs)), placed, origin or placed, flow, angle)


def write_figure(writer: RunWriter, figure: Figure) -> Graphic:
    """Its labels are grouped with it, so that they move as one. LibreOffice would level those on their side."""
    assert figure.image
    picture = writer.drawings.picture(figure.image, figure.box, description=figure.formula)
    level = [label for label in figure.labels if label.angle not in FLOWS]
    if figure.formula or not level:
        return picture
    labels = [write_label(writer, label, figure.box) for label in level]
    return writer.drawings.group([picture, *labels], figure.box)
