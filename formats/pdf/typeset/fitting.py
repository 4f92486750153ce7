"""Fitting a stack's translations: use the free room, then tighten the lines, then shrink."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from formats.pdf.content.marks import ASCENT, DESCENT
from formats.pdf.geometry import Box
from formats.pdf.layout.model import Paragraph
from formats.pdf.typeset.breaking import Break, Hyphenation, break_line
from formats.pdf.typeset.measure import Measure, measure_of
from formats.pdf.typeset.room import Room
from formats.pdf.typeset.shaping import Text

TIGHTEST_PITCH = {"zh": 1.25, "zh-Hant": 1.25, "ja": 1.25, "ko": 1.25, "vi": 1.2}
TIGHTEST_PITCH |= {"ar": 1.35, "fa": 1.35, "hi": 1.35, "th": 1.35}
TIGHTEST_LATIN_PITCH = 1.1
NARROWEST = 0.76  # Letters squeezed any further look distorted.
RATHER_THAN_HYPHENATE = 0.8  # A label shrinks this far before its one long word is hyphenated.
RATHER_THAN_WRAP = 0.84  # A label shrinks this far before it takes a second line.
RATHER_THAN_SPLIT = 0.6  # Text shrinks this far before a word is cut where no rule allows.


class Step(NamedTuple):
    scale: float
    tightness: float  # from 0, the source's line spacing, to 1, the least that the script allows
    squeeze: float


STEPS = [Step(1, 0, 1), Step(1, 0.2, 1), Step(1, 0.35, 0.98), Step(1, 0.5, 0.96)] + [
    Step(scale / 100, min(1, 0.5 + (100 - scale) / 40), max(0.88, 0.95 - (100 - scale) / 300))
    for scale in (*range(98, 60, -2), *range(60, 9, -3))
]


@dataclass
class Setting:
    """A paragraph's place, and the text that goes there."""

    paragraph: Paragraph
    text: Text
    squeeze: float  # makes the letters as narrow as the source's
    runs_on: bool  # into another column or page


@dataclass(frozen=True)
class SetLine:
    start: int
    stop: Break
    left: float
    right: float
    baseline: float


@dataclass(frozen=True)
class SetParagraph:
    setting: Setting
    measure: Measure
    scale: float
    squeeze: float
    lines: list[SetLine]
    top: float
    bottom: float

    @property
    def size(self) -> float:
        return self.setting.paragraph.size * self.scale

    def moved(self, down: float) -> SetParagraph:
        lines = [replace(line, baseline=line.baseline + down) for line in self.lines]
        return replace(self, lines=lines, top=self.top + down, bottom=self.bottom + down)


def choose_step(settings: Sequence[Setting], rooms: list[Room]) -> tuple[int, Room]:
    """The first of `STEPS` at which the text fits, and the room that it fits in."""

    def first(room: Room, steps: range, most_lines: int = 1 << 30) -> int:
        def fits(index: int) -> bool:
            found = _stack(settings, room, STEPS[index])
            scale, stops = STEPS[index].scale, [line.stop for one in found for line in one.lines]
            whole = not any(
                (stop.forced and scale >= RATHER_THAN_SPLIT)
                or (stop.reluctant and scale > RATHER_THAN_HYPHENATE)
                for stop in stops
            )
            deep = found[-1].bottom <= room.source.y1 + room.down + room.up + 0.05
            return whole and deep and len(found[0].lines) <= most_lines

        return 0 if fits(0) else bisect_left(steps, True, key=fits)

    if len(settings) == 1 and len(settings[0].paragraph.lines) == 1:
        slight = range(sum(step.scale >= RATHER_THAN_WRAP for step in STEPS))
        if (index := first(rooms[-1], slight, most_lines=1)) in slight:
            return index, rooms[-1]
    # Headings, items and cells would rather be longer than wrap; prose would rather keep its width.
    ordered = rooms if any(setting.paragraph.is_prose for setting in settings) else rooms[::-1]
    best = len(STEPS), rooms[-1]
    for room in ordered:
        if best[0] and (index := first(room, range(best[0]))) < best[0]:
            best = index, room
    return min(best[0], len(STEPS) - 1), best[1]


def set_stack(settings: Sequence[Setting], room: Room, step: Step) -> list[SetParagraph]:
    """Set the paragraphs, each as near to where its source began as the others allow."""
    found = _stack(settings, room, step)
    source = room.source
    spare = source.y1 - found[-1].bottom
    if len(found) == 1 and len(found[0].lines) == len(found[0].setting.paragraph.lines) == 1:
        return [found[0].moved(found[0].setting.paragraph.lines[0].baseline - found[0].lines[0].baseline)]
    if room.centred and not room.bands:
        shift = min(max(spare / 2, -room.up), spare + room.down)
        return [one.moved(shift) for one in found]
    if spare < 0:
        return [one.moved(max(-room.up, min(0, spare + room.down))) for one in found]
    only = found[0].setting.paragraph
    if len(found) == 1 and only.align == "centre" and not (only.is_prose or room.bands) and step.scale < 1:
        return [found[0].moved(spare / 2)]
    if step != STEPS[0] and not room.bands:  # What tightening left over goes back evenly between paragraphs.
        share = min(spare / max(1, len(found) - 1), 0.4 * found[-1].size)
        return [one.moved(at * share) for at, one in enumerate(found)]
    placed: list[SetParagraph] = []
    shift = 0.0
    for one in found:
        if placed and not _is_heading(placed[-1], one) and all(band.y1 <= one.top for band in room.bands):
            shift = min(max(shift, one.setting.paragraph.box.y0 - one.top), spare)
        placed.append(one.moved(shift))
    return placed


def _is_heading(one: SetParagraph, following: SetParagraph) -> bool:
    paragraph, below = one.setting.paragraph, following.setting.paragraph
    bold = [bool(p.style and p.style.bold) for p in (paragraph, below)]
    return len(below.lines) > 1 and (paragraph.size > 1.1 * below.size or bold == [True, False])


def _stack(settings: Sequence[Setting], room: Room, step: Step) -> list[SetParagraph]:
    found: list[SetParagraph] = []
    stack = [setting.paragraph for setting in settings]
    pitches = [paragraph.pitch / paragraph.size for paragraph in stack if paragraph.pitch]
    top = room.source.y0
    for setting in settings:
        paragraph = setting.paragraph
        loose = paragraph.pitch / paragraph.size if paragraph.pitch else min([*pitches, 1.2])
        tight = TIGHTEST_PITCH.get(setting.text.language, min(max(loose, 1.0), TIGHTEST_LATIN_PITCH))
        pitch = max(tight, loose - step.tightness * (loose - tight))
        if found:
            gap = paragraph.box.y0 - found[-1].setting.paragraph.box.y1
            between_lines = (pitch - ASCENT - DESCENT) * min(paragraph.size, found[-1].setting.paragraph.size)
            least = between_lines if pitch > loose else min(gap, between_lines)
            top = found[-1].bottom + max(gap * (1 - 0.45 * step.tightness), least) * step.scale
        measure = measure_of(paragraph, stack, room, setting.text.right_to_left, step.scale)
        found.append(_set(setting, measure, room.bands, step, pitch, top))
    return found


def _set(
    setting: Setting, measure: Measure, bands: list[Box], step: Step, pitch: float, top: float
) -> SetParagraph:
    text, size = setting.text, setting.paragraph.size * step.scale
    squeeze = max(NARROWEST, setting.squeeze * step.squeeze) if text.language not in TIGHTEST_PITCH else 1.0
    hyphenation = _hyphenation(setting.paragraph)
    lines: list[SetLine] = []
    start, bottom, baseline = 0, top, top + ASCENT * size
    while start < len(text.string) or not lines:
        left, right = whole = measure.edges(first=not lines)
        for band in bands:
            if band.y0 < baseline + 0.1 * size and band.y1 > baseline - 0.65 * size:
                left, right = max(left, band.x0), min(right, band.x1)
        stop = break_line(text, start, (right - left) / (size * squeeze), hyphenation)
        if stop.forced and (left, right) != whole:  # The word waits until it is past the picture.
            baseline += pitch * size
            continue
        tall = [inline for at, inline in text.inlines if start <= at < stop.end]
        above = max(((inline.baseline - inline.box.y0) * step.scale for inline in tall), default=0)
        below = max(((inline.box.y1 - inline.baseline) * step.scale for inline in tall), default=0)
        if lines:
            baseline = max(baseline, bottom + max(above, 0.7 * size) - 0.05 * size)
        lines.append(SetLine(start, stop, left, right, baseline))
        bottom = baseline + max(below, DESCENT * size)
        start, baseline = stop.following, baseline + pitch * size
    return SetParagraph(
        setting, measure, step.scale, squeeze, lines, top, lines[-1].baseline + DESCENT * size
    )


def _hyphenation(paragraph: Paragraph) -> Hyphenation:
    if paragraph.align == "justify":
        return "justified"
    display = paragraph.align != "left" or paragraph.size > 14 or len(paragraph.lines) == 1
    return "never" if display else "ragged"
