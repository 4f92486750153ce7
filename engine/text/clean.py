"""Making a sentence fit for a model: whatever it would lose is held out, to be put back after."""

import unicodedata
from collections.abc import Set
from dataclasses import dataclass
from typing import cast

import regex

from engine.text.keys import INVISIBLE, LIGATURES
from engine.text.segment import Fixed
from engine.text.styled import OBJECT, StyledText
from engine.text.words import UNSPACED, Range

TOKEN = regex.compile(rf"(?V1)[\w--[{UNSPACED}]]+|(?P<space>\s+)|\X")
UNTIDY = regex.compile(rf"[{INVISIBLE}{LIGATURES}]|[^\s{OBJECT}]\p{{M}}+|\p{{Block=Hangul_Jamo}}+")
# Forms stretch a Chinese word to fill a cell: 姓　　名.
PADDING = regex.compile(
    r"(?=[ \u00a0\u3000])(?<=(?<![\p{Han}\d])\p{Han})[ \u00a0\u3000]++(?=\p{Han}(?![\p{Han}\d]))"
)
ODD_SPACE = regex.compile(r"\s\s|[^\S ]|\A\s|\s\Z")
OPERATOR = regex.compile(r"\p{Sm}\s*\Z")
OPENING = regex.compile(r"[\p{Ps}\p{Pi}]")
CLOSING = regex.compile(r"[\p{Pe}\p{Pf}.,;:!?]")
# What a model may read in place of a mark that it lacks.
PLAIN_MARKS = {
    mark: plain
    for plain, marks in {"'": "‘’‚‹›", '"': "“”„«»「」《》", "-": "‐‑‒–—―−", ",": "、", ".": "。"}.items()
    for mark in marks
}


@dataclass(frozen=True)
class Held:
    """Objects, line breaks or unreadable symbols, which lean on a neighbouring word."""

    content: StyledText
    neighbour: int  # the index in the clean text of that word's nearest character
    leads: bool  # whether they stand before the word


@dataclass(frozen=True)
class CleanSentence:
    text: str
    styles: list[int]  # for each character
    origins: list[int]  # each character's place in the sentence
    held: list[Held]

    @property
    def needs_links(self) -> bool:
        edges = ((0, True), (len(self.text) - 1, False))
        return len(set(self.styles)) > 1 or any(
            (held.neighbour, held.leads) not in edges for held in self.held
        )


def tidy(sentence: StyledText, lost: Set[str]) -> StyledText:
    """Without soft hyphens, ligatures, loose accents, or quotation marks and dashes that the model lacks."""
    if sentence.text.isascii():
        return sentence
    text = "".join(
        PLAIN_MARKS[mark] if mark in PLAIN_MARKS and mark in lost else mark for mark in sentence.text
    )
    return StyledText(text, sentence.marks).sub(UNTIDY, _tidied).sub(PADDING, "")


def _tidied(text: str) -> str:
    return "" if text in INVISIBLE else unicodedata.normalize("NFKC" if text in LIGATURES else "NFC", text)


def clean_sentence(sentence: StyledText, lost: Set[str]) -> CleanSentence:
    """`lost` has the characters that the model must not get."""
    text = sentence.text
    if OBJECT not in text and lost.isdisjoint(text) and not ODD_SPACE.search(text):
        return CleanSentence(text, cast(list[int], sentence.marks), [*range(len(text))], [])
    origins: list[int] = []
    held: list[Held] = []
    gap_start = 0
    for start, end in [*_readable_ranges(text, lost), (len(text),) * 2]:
        gap, following = text[gap_start:start], text[start : start + 1]
        previous, last = (text[origins[-1]] if origins else ""), len(origins) - 1
        holds = bool(gap.strip()) or "\n" in gap
        if _keeps_space(previous, gap, following, holds):
            origins.append(next(place for place in range(gap_start, start) if text[place].isspace()))
        if holds:
            is_prefix = not gap[-1].isspace() and following.isalnum()
            is_operator = following.isdigit() and bool(OPERATOR.search(gap))
            leads = not previous or (gap[0] == " " and (is_prefix or is_operator))
            held.append(Held(_trim(sentence[gap_start:start], leads), len(origins) if leads else last, leads))
        origins += range(start, end)
        gap_start = end
    clean = "".join(" " if text[place].isspace() else text[place] for place in origins)
    styles = [mark for place in origins if not isinstance(mark := sentence.marks[place], Fixed)]
    return CleanSentence(clean, styles, origins, held)


def _readable_ranges(text: str, lost: Set[str]) -> list[Range]:
    return [
        token.span()
        for token in TOKEN.finditer(text)
        if not token.lastgroup and OBJECT not in token[0] and lost.isdisjoint(token[0])
    ]


def _keeps_space(previous: str, gap: str, following: str, holds: bool) -> bool:
    if not (previous and following and any(map(str.isspace, gap))):
        return False
    return not holds or not (OPENING.match(previous) or CLOSING.match(following))


def _trim(gap: StyledText, leads: bool) -> StyledText:
    """The translation brings its own space on the side away from the neighbour."""
    if leads:
        return gap[len(gap.text) - len(gap.text.lstrip(" ")) :]
    return gap[: len(gap.text.rstrip(" "))]
