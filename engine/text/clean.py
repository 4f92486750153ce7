"""Making a sentence fit for a model: whatever it would lose or garble is held out, to be put back after."""

from collections.abc import Callable
from dataclasses import dataclass

import regex

from engine.text.segment import Fixed
from engine.text.styled import OBJECT, StyledText

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}"
ADDRESS = r"(?:https?://|www\.)[!-~]*[A-Za-z0-9/=#]|(?<![A-Za-z0-9._+-])[A-Za-z0-9._+-]+@[A-Za-z0-9.-]+\.[A-Za-z]{2,}"
TOKEN = regex.compile(rf"(?V1)(?P<address>{ADDRESS})|[\w--[{UNSPACED}]]+|(?P<space>\s+)|\X")
# A path, a placeholder or code: ASCII with no spaces. One symbol that the model lacks holds out all of it.
CODE = regex.compile(r"(?<![!-~])[(\"']*+\K[!-~]*[^\s.,;:!?)\"'\P{ASCII}]")
OPERATOR = regex.compile(r"\p{Sm}\s*\Z")
INVISIBLE = "\u00ad\u200b\u2060\ufeff"
OPENING = regex.compile(r"[\p{Ps}\p{Pi}]")
CLOSING = regex.compile(r"[\p{Pe}\p{Pf}.,;:!?]")


@dataclass(frozen=True)
class Held:
    """Objects, addresses, line breaks or unreadable words, which lean on a neighbouring word."""

    content: StyledText
    neighbour: int  # the index in the clean text of that word's nearest character
    leads: bool  # whether they stand before the word


@dataclass(frozen=True)
class CleanSentence:
    text: str
    styles: list[int]  # for each character
    held: list[Held]

    @property
    def needs_links(self) -> bool:
        return bool(self.held) or len(set(self.styles)) > 1


def clean_sentence(sentence: StyledText, can_read: Callable[[str], bool]) -> CleanSentence:
    characters: list[str] = []
    styles: list[int] = []
    held: list[Held] = []
    gap_start = 0
    for start, end in [*_readable_ranges(sentence.text, can_read), (len(sentence.text),) * 2]:
        gap, following = sentence[gap_start:start], sentence.text[start : start + 1]
        previous, last = (characters[-1] if characters else ""), len(characters) - 1
        holds = bool(gap.text.strip()) or "\n" in gap.text
        if _keeps_space(previous, gap.text, following, holds):
            characters.append(" ")
            styles.append(next(mark for mark in gap.marks if not isinstance(mark, Fixed)))
        if holds:
            is_prefix = not gap.text[-1].isspace() and following.isalnum()
            is_operator = following.isdigit() and bool(OPERATOR.search(gap.text))
            leads = not previous or (gap.text[0] == " " and (is_prefix or is_operator))
            held.append(Held(_trim(gap, leads), len(characters) if leads else last, leads))
        for character, style in zip(sentence.text[start:end], sentence.marks[start:end], strict=True):
            if character not in INVISIBLE and not isinstance(style, Fixed):
                characters.append(character)
                styles.append(style)
        gap_start = end
    return CleanSentence("".join(characters), styles, held)


def _readable_ranges(text: str, can_read: Callable[[str], bool]) -> list[tuple[int, int]]:
    unreadable = {character for character in set(text) if not can_read(character)}.difference(INVISIBLE)
    if any(map(str.isascii, unreadable)):
        text = CODE.sub(
            lambda code: code[0] if unreadable.isdisjoint(code[0]) else OBJECT * len(code[0]), text
        )
    return [
        token.span()
        for token in TOKEN.finditer(text)
        if not token.lastgroup and OBJECT not in token[0] and unreadable.isdisjoint(token[0])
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
