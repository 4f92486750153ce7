"""Punctuation and spacing for Chinese and Japanese. OPUS-MT writes their commas and brackets in ASCII."""

import regex

from engine.text.styled import StyledText

WIDE = r"[\p{Han}\p{Hiragana}\p{Katakana}\u3001-\u303f\uff01-\uff60]"
FULL_WIDTH = {
    "zh": str.maketrans(",?!:;.()", "，？！：；。（）"),
    "ja": str.maketrans(",?!:;.()", "、？！：；。（）"),
}
NARROW_MARK = regex.compile(
    rf"(?<={WIDE}[”’)]? ?)(?:[,?!:;]|\.(?![.A-Za-z0-9]))|[,?!:;](?= ?{WIDE})"
    rf"|\((?=[^()]*{WIDE}[^()]*\))|(?<=\([^()]*{WIDE}[^()]*)\)"
)
SPARE_SPACE = regex.compile(rf"(?<={WIDE}) (?={WIDE})|(?<=[，、。？！：；（]) | (?=[，、。？！：；）])")


def widen_punctuation(styled: StyledText, language: str) -> StyledText:
    if not (table := FULL_WIDTH.get(language.partition("-")[0])):
        return styled
    text = NARROW_MARK.sub(lambda mark: mark[0].translate(table), styled.text)
    spare = {space.start() for space in SPARE_SPACE.finditer(text)}
    marks = [mark for place, mark in enumerate(styled.marks) if place not in spare]
    return StyledText(SPARE_SPACE.sub("", text), marks)


def respace(before: StyledText, gap: StyledText, uses_spaces: bool) -> StyledText:
    """The gap between two sentences, as the target language writes it."""
    if not uses_spaces and regex.fullmatch(WIDE, before.text[-1]) and not gap.text.strip(" "):
        return gap[:0]
    style = next((mark for mark in reversed(before.marks) if isinstance(mark, int)), 0)
    if uses_spaces and not any(map(str.isspace, before.text[-1] + gap.text)):
        return StyledText(gap.text + " ", [*gap.marks, style])
    return gap
