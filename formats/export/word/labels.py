"""Figures with their labels, and the few texts that lie outside the flow of a page."""

from itertools import pairwise

from formats.export.word.drawings import Graphic
from formats.export.word.extents import extent, framed
from formats.export.word.paragraphs import Room, write_text
from formats.export.word.runs import RunWriter
from formats.pdf.geometry import Box, frame_to_view
from formats.pdf.structure.model import Figure, Text

MOST_OPEN = 30  # stacks that a text is tried against
FLOWS = {90.0: "vert", 270.0: "vert270"}


def stack_up(texts: list[Text]) -> list[list[Text]]:
    """Turned paragraphs that follow one another share a text box."""
    stacks: list[list[Text]] = []
    for text in sorted(texts, key=lambda text: extent(text)[0]) if len(texts) > 1 else texts:
        host = next((stack for stack in reversed(stacks[-MOST_OPEN:]) if _follows(stack, text)), None)
        if host:
            host.append(text)
        else:
            stacks.append([text])
    rank = {text: at for at, text in enumerate(texts)}
    return sorted(stacks, key=lambda stack: rank[stack[0]])


def _follows(stack: list[Text], text: Text) -> bool:
    last = stack[-1]
    if not text.angle or abs(text.angle - last.angle) > 0.5 or not (text.vertical or len(text.lines) > 1):
        return False
    outer, box, size = Box.around(map(framed, stack)), framed(text), text.font.size
    aligned = (
        outer.shared_width(box) > 0.6 * min(outer.width, box.width) and abs(outer.x0 - box.x0) < 8 * size
    )
    return aligned and -0.5 * size < extent(text)[0] - extent(last)[1] < 2.5 * size


def write_label(writer: RunWriter, texts: list[Text], origin: Box | None = None) -> Graphic:
    text, box = texts[0], Box.around(map(framed, texts))
    alone = len(texts) == len(text.lines) == 1
    spare = 0.15 * box.width + 0.5 * text.font.size if alone else 1
    left = {"centre": spare / 2, "right": spare}.get(text.align, 0)
    frame = Box(
        box.x0 - left, extent(text)[0], box.x1 + spare - left, extent(texts[-1])[1] + 0.3 * text.font.size
    )
    paragraphs = [write_text(writer, [one], Room(frame.x0, frame.x1, held=True))[0] for one in texts]
    for paragraph, (one, following) in zip(paragraphs, pairwise(texts), strict=False):
        paragraph.after = extent(following)[0] - extent(one)[1]
    ease = 0.03 * frame.width + 1  # Its lines may come out a little longer than was reckoned.
    before = {"centre": ease / 2, "right": ease}.get(text.align, 0)
    frame = frame._replace(x0=frame.x0 - before, x1=frame.x1 + ease - before)
    placed, angle = frame.through(frame_to_view(text.angle)), 0.0
    if text.angle and text.angle not in FLOWS:
        centre = Box(placed.centre, placed.middle, placed.centre, placed.middle)
        placed, angle = centre.grown(frame.width / 2, frame.height / 2), text.angle
    flow = "eaVert" if any(one.vertical for one in texts) else FLOWS.get(text.angle, "horz")
    return writer.drawings.text_box("".join(map(str, paragraphs)), placed, origin or placed, flow, angle)


def loose_labels(figure: Figure) -> list[Text]:
    """The others are grouped with it, to move as one. In a group, LibreOffice would level sideways ones."""
    if figure.formula or figure.behind:
        return figure.labels
    # It also leaves out a group that reaches above the page.
    return [one for one in figure.labels if one.angle in FLOWS or (not one.angle and extent(one)[0] < 0)]


def write_figure(writer: RunWriter, figure: Figure) -> Graphic:
    assert figure.image
    picture = writer.drawings.picture(figure.image, figure.box, description=figure.formula)
    loose = set(loose_labels(figure))
    labels = [write_label(writer, [label], figure.box) for label in figure.labels if label not in loose]
    return writer.drawings.group([picture, *labels], figure.box) if labels else picture
