"""A text as a Word paragraph, indented and spaced to stand where it stood."""

from collections.abc import Sequence
from typing import NamedTuple

from formats.export.word.extents import framed, pitch_of
from formats.export.word.fitting import fit_source, fit_translation
from formats.export.word.markup import Paragraph, tag, twips
from formats.export.word.runs import OWN_NUMBER, RunWriter
from formats.export.word.styles import style_of
from formats.ooxml.target import is_right_to_left
from formats.pdf.geometry import Box
from formats.pdf.structure.model import Run, Text

TALL_SCRIPTS = 1.3  # ems that Arabic, Hindi, Thai and East Asian text need


class Room(NamedTuple):
    """Where a text is set."""

    left: float
    right: float
    held: bool = False  # on artwork, which a translation must not leave
    snug: bool = False  # Its right side is the next column's edge, so it has no gutter.
    in_cell: bool = False
    obstacles: Sequence[Box] = ()  # that lines are wrapped round


def write_text(writer: RunWriter, parts: Sequence[Text], room: Room, style: str = "") -> list[Paragraph]:
    """One paragraph, or in a bilingual file its source and then its translation."""
    runs = [run for part in parts for run in part.runs]
    if parts[0].original is None:
        return [_paragraph(writer, parts, runs, room, style, translated=False)]
    if not writer.shared.bilingual or room.held:
        return [_paragraph(writer, parts, runs, room, style, translated=True)]
    source = _paragraph(writer, parts, [run for p in parts for run in p.original or ()], room, style, False)
    source.after = 0.25 * parts[0].font.size
    return [source, _paragraph(writer, parts, runs, room, style, translated=True, marked=False)]


def _paragraph(
    writer: RunWriter,
    parts: Sequence[Text],
    runs: list[Run],
    room: Room,
    style: str,
    translated: bool,
    marked: bool = True,
) -> Paragraph:
    text, styles = parts[0], writer.shared.styles
    paragraph = Paragraph(style=style or style_of(text), line=pitch_of(text))
    paragraph.right_to_left = is_right_to_left("".join(run.text for run in runs))
    mirrored = paragraph.right_to_left if room.held or not translated else text.right_to_left
    _indent(paragraph, text, room, mirrored, loose=translated and not room.held)
    if room.in_cell and not room.snug:  # A line cannot run out of it.
        paragraph.end = max(paragraph.end, 0)
    _leave_to_obstacles(paragraph, text, room)
    rooms = _line_rooms(paragraph, parts, room)
    if not translated:
        printed = sum(line.width for part in parts for line in part.lines)
        fit = fit_source(runs, rooms, printed)
    else:
        fit = fit_translation(runs, rooms, room.held)
        tall = styles.language.script_font and not room.held
        paragraph.line = max(pitch_of(text) * fit.size, TALL_SCRIPTS * text.font.size if tall else 0)
    paragraph.exact = not any(run.image and run.image.height > 1.15 * pitch_of(text) for run in runs)
    base = styles.font(paragraph.style)
    paragraph.mark = styles.properties(text.font, base)
    if any("\t" in run.text for run in runs):
        stop = twips(framed(text).x1 - room.left)
        paragraph.tabs, paragraph.end = tag("tab", val="right", leader="dot", pos=stop), min(paragraph.end, 0)
    if text.marker and marked:
        runs = _mark(writer, paragraph, text, runs)
    elif text.marker:
        paragraph.first = 0
    paragraph.content += writer.write(runs, base, fit, paragraph.right_to_left)
    return paragraph


def _indent(paragraph: Paragraph, text: Text, room: Room, mirrored: bool, loose: bool) -> None:
    box, size, lines = framed(text), text.font.size, text.lines
    left, right = box.x0 - room.left, room.right - box.x1
    start, end = (right, left) if mirrored else (left, right)
    align = text.align
    if align == "centre":
        shift = start - end if abs(start - end) > 4 else 0
        spare = max(0, min(start, end) - size) if len(lines) > 1 and not loose else min(start, end, 0)
        paragraph.start, paragraph.end = max(shift, 0) + spare, max(-shift, 0) + spare
        paragraph.align = "center"
        return
    if align == ("left" if mirrored else "right"):
        paragraph.start = start - size if len(lines) > 1 and start > 4 * size else min(start, 0)
        paragraph.end, paragraph.align = _snapped(end), "right"
        return
    insets = [box.x1 - line.x1 if mirrored else line.x0 - box.x0 for line in lines]
    hanging = min(insets[1:], default=insets[0]) if text.marker or len(lines) > 1 else 0
    first = text.marker_indent if text.marker else insets[0]
    if abs(first - hanging) > 8 * size:  # It is wrapped round something.
        first = hanging = 0
    paragraph.start, paragraph.first = _snapped(start + hanging), _snapped(first - hanging)
    if align == "justify":
        paragraph.end, paragraph.align = _snapped(end, 2.5), "both"
    elif end < 0:
        paragraph.end = _snapped(end)
    elif len(lines) > 1 and end > (1.5 if room.snug or room.held else 6 if len(lines) > 2 else 10) * size:
        paragraph.end = end - size


def _leave_to_obstacles(paragraph: Paragraph, text: Text, room: Room) -> None:
    """Word keeps lines clear of a picture by itself, and would count an indent from there."""
    if paragraph.right_to_left or text.marker or text.align not in ("left", "justify"):
        return
    for box in (box for box in room.obstacles if box.shared_height(text.box) > 0):
        if box.x0 < text.box.x0 + text.font.size and box.x1 > room.left:
            step = text.lines[0].x0 - text.lines[min(1, len(text.lines) - 1)].x0
            paragraph.start, paragraph.first = 0, step if 0 < step < 3 * text.font.size else 0
        elif box.x1 > text.box.x1 and box.x0 < room.right:
            paragraph.end = 0


def _snapped(indent: float, within: float = 1) -> float:
    return indent if abs(indent) > within else 0


def _line_rooms(paragraph: Paragraph, parts: Sequence[Text], room: Room) -> list[float]:
    text = parts[0]
    whole = Box(room.left + paragraph.start, 0, room.right - paragraph.end, 0)
    rooms = [whole.width] * sum(len(part.lines) for part in parts)
    for at, line in enumerate(text.lines if room.obstacles else ()):
        beside = [box for box in room.obstacles if box.shared_height(line) > -1]
        rooms[at] -= max((max(0, box.grown(4, 0).shared_width(whole)) for box in beside), default=0)
    rooms[0] -= max(0, paragraph.first + _marker_width(text)) if text.marker else paragraph.first
    return [max(width, text.font.size) for width in rooms]


def _marker_width(text: Text) -> float:
    box, first = framed(text), text.lines[0]
    return box.x1 - first.x1 if text.right_to_left else first.x0 - box.x0 - text.marker_indent


def _mark(writer: RunWriter, paragraph: Paragraph, text: Text, runs: list[Run]) -> list[Run]:
    """Give it its bullet or number: as a list's, or else typed."""
    hangs = text.align in ("right" if text.right_to_left else "left", "justify") and text.role != "footnote"
    if hangs:
        gap = _marker_width(text)
        if abs(gap + paragraph.first) > 1.5:
            paragraph.tabs += tag("tab", val="left", pos=twips(paragraph.start + paragraph.first + gap))
        if text.role == "item":
            paragraph.numbering = writer.shared.lists.numbering(text.marker, text.level)
    if paragraph.numbering:
        return runs
    if text in writer.shared.counted:
        paragraph.content = OWN_NUMBER
        return [Run(" ", text.font), *runs]
    font = runs[0].font if runs and text.role == "heading" else text.font
    font = font._replace(raised=int(text.role == "footnote"), underlined=False)
    return [Run(text.marker + ("\t" if hangs else " "), font), *runs]
