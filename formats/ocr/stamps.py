"""Finding stamps, whose words are part of a record and stay as they are."""

import cv2
import numpy as np

from formats.ocr.reading.model import Pixels
from formats.ocr.strokes import OTHER_HUE, Strokes, near, square
from formats.ocr.windows import Window
from formats.pdf.geometry import Box, frame_to_view

LEAST_TILT = 2  # degrees
MOST_ASKEW = 0.25  # of the page's letters
REACH = 9  # ems from a stamp's words to its far rim


def without_stamps(lines: list[Strokes], view: Pixels) -> list[Strokes]:
    """A stamp has words that lie askew on a level page, in a frame or a ring of their colour."""
    askew = [one for one in lines if LEAST_TILT < one.line.angle % 90 < 90 - LEAST_TILT]
    if sum(len(one.line.text) for one in askew) > MOST_ASKEW * sum(len(one.line.text) for one in lines):
        return lines
    frames = [frame for one in askew if (frame := _frame_round(one, view))]
    framed = (one for one in lines if any(_holds(frame, _place(one)) for frame in frames))
    stamped = {one for one in framed if one in askew or _is_coloured(one)}
    return [one for one in lines if one not in stamped]


def _is_coloured(strokes: Strokes) -> bool:
    """Its ink, as it would be on white."""
    ink, paper, *_ = strokes.words[0]
    return bool(np.ptp(np.minimum(255, 255 * np.divide(ink, np.add(paper, 1)))) > OTHER_HUE)


def _place(strokes: Strokes) -> Box:
    return strokes.line.box.through(frame_to_view(strokes.line.angle))


def _holds(frame: Box, box: Box) -> bool:
    return Box.around([frame, box]) == frame


def _frame_round(strokes: Strokes, view: Pixels) -> Box | None:
    em, place = strokes.line.size, _place(strokes)
    window = Window.around(place.grown(REACH * em, REACH * em), 0)
    ink, paper, *_ = strokes.words[0]
    inked = near(window.cut(view), ink, 0.4 * abs(np.subtract(ink, paper)).max())
    joined = cv2.morphologyEx(inked, cv2.MORPH_CLOSE, square(0.4 * em))
    for x, y, width, height, _ in cv2.connectedComponentsWithStats(joined)[2][1:].tolist():
        box = Box(window.x + x, window.y + y, window.x + x + width, window.y + y + height)
        if _holds(box, place.grown(1, 1)) and _holds(window.box.grown(-1, -1), box):
            return box
    return None
