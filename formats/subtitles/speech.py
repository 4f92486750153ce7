"""Speech that runs on over several cues is translated whole, and shared out again."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from engine.text.segment import Segment
from formats.subtitles.cues import (
    MARKUP,
    NEW_SPEAKER,
    SOUND,
    VOICE,
    CueDialect,
    Utterance,
    find_cues,
    find_utterances,
)
from formats.subtitles.cutting import break_lines, share_out
from formats.text.document import Document
from formats.text.inline import Atom, Break, Inline, Leaf, Text, nest
from formats.text.lines import columns, joint
from formats.text.splice import Edit, Piece, insertion

LINE_WIDTH = 42  # columns, unless the file's own lines are longer
LONGEST_SILENCE = 2.5  # seconds, within a sentence
# Speech with no full stops is cut at a comma after so many columns, or anywhere after twice as many.
LONG_SENTENCE = 160
ENDS_SENTENCE = re.compile(r"(?<!\bMr)(?<!\bMrs)(?<!\bMs)(?<!\bDr)[.!?。！？…؟।][\"'”’»“)）」]*\Z")
TRAILS_OFF = ("...", "…")


class Speech:
    def __init__(self, utterances: list[Utterance], dialect: CueDialect, width: int) -> None:
        self._utterances, self._dialect, self._width = utterances, dialect, width
        # Where each cue is in one style, it keeps that style, whichever words it gets.
        self._has_cue_styles = all(len({leaf.pairs for leaf in one.words}) == 1 for one in utterances)
        leaves: list[Leaf] = []
        for before, utterance in zip([None, *utterances], utterances, strict=False):
            leaves += [Text(joint(before.text, utterance.text))] if before else []
            leaves += _stripped(utterance.words)
        self._inline = Inline(replace(leaf, pairs=()) if self._has_cue_styles else leaf for leaf in leaves)
        self.segment = self._inline.segment

    def replace(self, translation: Segment) -> Iterator[Edit]:
        for utterance, pieces in self._shares(translation, echo=False):
            yield Edit(utterance.start, utterance.end, pieces)

    def follow(self, translation: Segment, language: str) -> Iterator[Edit]:
        for utterance, pieces in self._shares(translation, echo=True):
            yield insertion(utterance.cue.end, "\n", *pieces)

    def _shares(self, translation: Segment, echo: bool) -> Iterator[tuple[Utterance, list[Piece]]]:
        cells = _cells(self._inline.leaves(translation.parts))
        ranges = share_out(_shown(cells), [utterance.text for utterance in self._utterances])
        for utterance, (start, end) in zip(self._utterances, ranges, strict=True):
            share = cells[start:end]
            if self._has_cue_styles:
                share = [replace(cell, pairs=utterance.words[0].pairs) for cell in share]
            shares_cue = (
                utterance.end < utterance.cue.end
                or self._dialect.text[utterance.cue.start : utterance.start].strip()
            )
            lines = _wrapped(share, self._width * 3 // 2 if shares_cue or echo else self._width)
            leaves = [*_with_space(utterance, 0), *lines, *_with_space(utterance, -1)]
            yield utterance, nest(leaves, self._dialect.escape_words, echo)


def _stripped(words: list[Leaf]) -> list[Leaf]:
    words = list(words)
    if isinstance(first := words[0], Text):
        words[0] = replace(first, text=first.text.lstrip())
    if isinstance(last := words[-1], Text):
        words[-1] = replace(last, text=last.text.rstrip())
    return words


def _with_space(utterance: Utterance, side: int) -> list[Leaf]:
    """An edge's markup, and the space that parted it from the words."""
    edge = utterance.words[side]
    space: list[Leaf] = [Text(" ")] if isinstance(edge, Text) and edge.text[side].isspace() else []
    return utterance.lead + space if side == 0 else space + utterance.trail


def _cells(leaves: Sequence[Leaf]) -> list[Leaf]:
    """A leaf for each character, so that any stretch can be cut out."""
    cells: list[Leaf] = []
    for leaf in leaves:
        if isinstance(leaf, Text):
            cells += [Text(character, leaf.pairs) for character in leaf.text.replace("\n", " ")]
        else:
            cells.append(leaf)
    return cells


def _shown(cells: Sequence[Leaf]) -> str:
    return "".join(cell.text if isinstance(cell, Text) else "_" for cell in cells)


def _wrapped(cells: list[Leaf], width: int) -> list[Leaf]:
    lines: list[Leaf] = []
    for start, end in break_lines(_shown(cells), width):
        if lines and start < end:
            lines.append(Break("\n", cells[start].pairs if cells[start].pairs == lines[-1].pairs else ()))
        lines += cells[start:end]
    return lines


class Subtitles(Document):
    def __init__(self, text: str) -> None:
        dialect = CueDialect(text)
        cues = find_cues(text, dialect.is_vtt)
        utterances = [one for cue in cues for one in find_utterances(cue, dialect) if one.words]
        lines = (line for one in utterances for line in MARKUP.sub("", text[one.start : one.end]).split("\n"))
        widths = sorted(map(columns, lines)) or [0]
        width = max(LINE_WIDTH, widths[len(widths) * 9 // 10])
        super().__init__(text, (Speech(chain, dialect, width) for chain in _chains(utterances, text)))


def _chains(utterances: list[Utterance], text: str) -> Iterator[list[Utterance]]:
    # Chinese subtitles and song lyrics often have no full stops at all, and a phrase to a cue.
    has_stops = 10 * sum(bool(ENDS_SENTENCE.search(one.text)) for one in utterances) >= len(utterances)
    chain, length = list[Utterance](), 0
    for utterance in utterances:
        if chain:
            is_too_long = length > LONG_SENTENCE * (1 if chain[-1].text.endswith((",", ";", "，")) else 2)
            may_run_on = has_stops or utterance.text[:1].islower()
            if is_too_long or not may_run_on or not _runs_on(chain[-1], utterance, text):
                yield chain
                chain, length = [], 0
        chain.append(utterance)
        length += columns(utterance.text)
    if chain:
        yield chain


def _runs_on(before: Utterance, after: Utterance, text: str) -> bool:
    first, second = text[before.start : before.end], text[after.start : after.end]
    goes_on_in_small = after.text[:1].islower()
    silence = after.cue.shown_from - before.cue.shown_until
    return not (
        before.cue is after.cue
        or not -1 < silence <= LONGEST_SILENCE * (1 + goes_on_in_small)
        or (ENDS_SENTENCE.search(before.text) and not (before.text.endswith(TRAILS_OFF) and goes_on_in_small))
        or (NEW_SPEAKER.match(second) or VOICE.findall(second) not in ([], VOICE.findall(first)))
        or any(SOUND.fullmatch(typed) or "♪" in typed for typed in (first, second))
        or any(isinstance(leaf, Atom) for leaf in (*before.words, *after.words))  # as a time inside a cue
        or before.text == after.text
    )
