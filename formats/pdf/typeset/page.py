"""Setting all of a page's translations, so that they look alike and keep out of each other's way."""

from bisect import bisect_left
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

from formats.pdf.content.marks import Glyph
from formats.pdf.geometry import Box
from formats.pdf.layout.model import Page, Paragraph, Piece
from formats.pdf.layout.surface import TEXT
from formats.pdf.typeset.across import lay_across
from formats.pdf.typeset.breaking import break_line
from formats.pdf.typeset.faces import typeface_for
from formats.pdf.typeset.fitting import STEPS, SetParagraph, Setting, choose_step, set_stack
from formats.pdf.typeset.leaders import Leaders
from formats.pdf.typeset.placing import Placed, place
from formats.pdf.typeset.room import Room, find_rooms, margins_of
from formats.pdf.typeset.shaping import Text
from formats.pdf.typeset.stacks import Stack, find_stacks, intrusions

TINY_SCALE, TINY_SIZE = 0.6, 6.0
WIDEST_EVENING = 0.08  # Prose gives up no more of its size than this to match its neighbours.


@dataclass(eq=False)
class Part:
    """The share of a translation that takes one paragraph's place."""

    paragraph: Paragraph
    text: Text
    following: Part | None = None


@dataclass(frozen=True)
class SetPage:
    lines: list[list[Placed]]  # in reading order
    covered_dots: list[Glyph]
    has_tiny_text: bool


def share_out(pieces: list[Piece], paragraphs: list[Paragraph], language: str) -> list[Part]:
    """Cut a translation between words, in proportion to the lengths of its source's parts."""
    text = Text.of(pieces, language, paragraphs[0].size, paragraphs[0].is_vertical)
    if len(paragraphs) == 1:
        return [Part(paragraphs[0], text)]
    lengths = list(accumulate(sum(line.box.width for line in p.lines) for p in paragraphs))
    ends = [text.offsets[at] for at in text.breaks]
    cuts = [
        text.breaks[min(bisect_left(ends, ends[-1] * n / lengths[-1]), len(ends) - 1)] for n in lengths[:-1]
    ]
    bounds = pairwise([0, *cuts, len(text.string)])
    parts = [Part(paragraph, text.cut(*ends)) for paragraph, ends in zip(paragraphs, bounds, strict=True)]
    for part, following in pairwise(parts):
        part.following = following
    return parts


def set_page(page: Page, parts: list[Part]) -> SetPage:
    by_paragraph = {part.paragraph: part for part in parts}
    rank = {paragraph: index for index, paragraph in enumerate(page.paragraphs)}
    stacks = sorted(find_stacks(page, list(by_paragraph)), key=lambda stack: rank[stack[0]])
    margins = {angle: margins_of(page, angle) for angle in {stack[0].angle for stack in stacks}}
    squeezes = {part.paragraph: _squeeze(part) for part in parts}
    bands = {stack[0]: intrusions(stack[0], page.surface) for stack in stacks}
    for stack in stacks:  # Each may fill its whole rectangle, so no other may spread into it.
        members = [[paragraph] for paragraph in stack[1:]] if bands[stack[0]] else [stack]
        _take_room(page, stack[0], [Box.around(paragraph.outer for paragraph in group) for group in members])

    def fit(stack: Stack) -> tuple[list[Setting], int, Room]:
        across = None if by_paragraph[stack[0]].text.vertical or bands[stack[0]] else lay_across(stack)
        settings = [
            Setting(where, by_paragraph[p].text, squeezes[p], bool(by_paragraph[p].following))
            for p, where in zip(stack, across[0] if across else stack, strict=True)
        ]
        if across:
            return settings, *choose_step(settings, [across[1]])
        reverses = any(one.text.right_to_left != one.paragraph.right_to_left for one in settings)
        rooms = find_rooms(stack, bands[stack[0]], page, margins[stack[0].angle], reverses)
        return settings, *choose_step(settings, rooms)

    least = _even_steps(
        [(stack, fit(stack)[1]) for stack in stacks if any(p.is_prose or p.lines[0].marker for p in stack)]
    )
    placed: dict[Paragraph, list[list[Placed]]] = {}
    tiny = False
    for stack in stacks:
        settings, index, room = fit(stack)
        step = STEPS[max(index, least.get(stack[0], 0))]
        for paragraph, done in zip(stack, set_stack(settings, room, step), strict=True):
            following = by_paragraph[paragraph].following
            if following and following.paragraph not in placed and following.paragraph not in stack:
                _fill_last_line(done, following)
            placed[paragraph] = place(done)
            boxes = [Box.around(one.box for one in line) for line in placed[paragraph]]
            _take_room(page, done.setting.paragraph, boxes)
            tiny |= done.scale < TINY_SCALE and done.size < TINY_SIZE
    in_order = sorted(placed, key=rank.__getitem__)
    leaders = Leaders(page.leaders)
    covered = [dot for lines in placed.values() for line in lines for dot in leaders.covered_by(line)]
    for paragraph, lines in placed.items():
        if lines:
            lines[-1] += leaders.added_after(lines[-1], paragraph)
    return SetPage([line for paragraph in in_order for line in placed[paragraph]], covered, tiny)


def _squeeze(part: Part) -> float:
    """How wide the source's letters are beside those of the font that stands in for it."""
    style = part.paragraph.style
    glyphs = [g for line in part.paragraph.lines[:4] for g in line.glyphs if "a" <= g.text.lower() <= "z"]
    source = standing_in = 0.0
    for glyph in glyphs if style else []:
        traits = glyph.font.traits
        if len(glyph.text) == 1 and (
            found := typeface_for(glyph.text, traits.family, glyph.bold, glyph.italic, "en")
        ):
            source += (glyph.x1 - glyph.x0) / glyph.size
            advance = found.font.get_glyph_h_advance(found.font.get_nominal_glyph(ord(glyph.text)))
            standing_in += advance / found.face.upem
    latin = 2 * len(glyphs) > sum(len(line.glyphs) for line in part.paragraph.lines[:4])
    return min(1.0, max(0.82, round(source / standing_in * 50) / 50)) if standing_in and latin else 1.0


def _even_steps(chosen: list[tuple[Stack, int]]) -> dict[Paragraph, int]:
    """By its first paragraph, the step that makes each stack of prose match most prose of its size."""
    alike: dict[int, list[tuple[int, Stack]]] = defaultdict(list)
    for stack, index in chosen:
        alike[round(max(stack, key=lambda paragraph: len(paragraph.lines)).size)].append((index, stack))
    least = {}
    for group in alike.values():
        by_line = sorted(index for index, stack in group for paragraph in stack for _ in paragraph.lines)
        usual = by_line[len(by_line) * 2 // 3]
        for index, stack in group:
            near = max(
                at for at, step in enumerate(STEPS) if step.scale >= STEPS[index].scale - WIDEST_EVENING
            )
            least[stack[0]] = min(usual, near)
    return least


def _fill_last_line(done: SetParagraph, following: Part) -> None:
    """A paragraph that runs on should not seem to end at the foot of its column."""
    setting, last = done.setting, done.lines[-1]
    own = setting.text
    both = Text(own.characters + following.text.characters, own.language, own.size, own.vertical)
    stop = break_line(both, last.start, (last.right - last.left) / (done.size * done.squeeze), "never")
    if len(own.string) < stop.following < len(both.string) and not (stop.hyphen or stop.forced):
        setting.text, following.text = both.cut(0, stop.following), both.cut(stop.following)
        done.lines[-1] = replace(last, stop=stop)


def _take_room(page: Page, paragraph: Paragraph, boxes: list[Box]) -> None:
    if not paragraph.lines[0].is_watermark:
        for box in boxes:
            page.surface.mark(paragraph.angle, box, TEXT)
