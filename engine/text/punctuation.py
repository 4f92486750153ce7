"""Each language's punctuation and spacing, which models get only partly right."""

import regex

from engine.languages import base_of
from engine.text.styled import OBJECT, Edit, StyledText

WIDE = r"[\p{Han}\p{Hiragana}\p{Katakana}\u3001-\u303f\uff01-\uff60]"
FULL_WIDTH = {
    "zh": str.maketrans(",?!:;.()", "，？！：；。（）"),
    "ja": str.maketrans(",?!:;.()", "、？！：；。（）"),
}
NARROW = dict(zip("，、。？！：；（）", (", ", ", ", ". ", "? ", "! ", ": ", "; ", " (", ") "), strict=True))
NARROW_MARK = regex.compile(
    rf"(?=[,?!:;.()])(?:(?<={WIDE}[”’)]? ?)(?:[,?!:;]|\.(?![.A-Za-z0-9]))|[,?!:;](?= ?{WIDE})"
    rf"|(?<={WIDE}.*[^.])[.?!]\Z"
    rf"|\((?=[^()]*{WIDE}[^()]*\))|(?<=\([^()]*{WIDE}[^()]*)\))"
)
WIDE_MARK = regex.compile(f"[{''.join(NARROW)}]")
SPARE_SPACE = regex.compile(rf"(?<={WIDE}) (?={WIDE})|(?<=[，、。？！：；（]) | (?=[，、。？！：；）])")
LEFT_SPACE = regex.compile(r"(?<= ) +| +(?=[,.:;?!)]|\Z)|\A +")
ARABIC_MARK = regex.compile(r"(?<=\p{Arabic}\p{M}* ?)[,;?]")
ARABIC = str.maketrans(",;?", "،؛؟")
FRENCH_GAP = regex.compile(r"(?<=[^\s\d?!]) ?(?=[;:?!](?:[\s?!»]|\Z))| (?=[;:?!%»])|(?<=«) ")
QUOTES = {
    **dict.fromkeys(("de", "cs"), ("„", "“")),
    **dict.fromkeys(("pl", "ro"), ("„", "”")),
    **dict.fromkeys(("el", "es", "fa", "it", "ru", "uk"), ("«", "»")),
    **dict.fromkeys(("ja", "zh-Hant"), ("「", "」")),
    **dict.fromkeys(("ar", "he"), ('"', '"')),
    "fr": ("«\u00a0", "\u00a0»"),
    "sv": ("”", "”"),
}
QUOTE = regex.compile(r"[„«][ \u00a0]?|[ \u00a0]?»|[“”「」\"]")
SET_QUOTE = regex.compile("[“”„«»「」]")
# A stop after a short word may belong to an abbreviation.
ADDED_STOP = regex.compile(rf"(?<=\w{{5}}|{WIDE}|[){OBJECT}])[.。]\Z")
FRAGMENT_END = regex.compile(rf"[\w)）{OBJECT}]\Z")
FIRST_WORD = regex.compile(r"\p{Ll}{4,}\b|\p{Ll}+(?= \p{L})")  # A short one alone may be a unit.
FIRST_LETTER = regex.compile(r"\A.")
SHARP_S = regex.compile("ẞ")


def typeset(styled: StyledText, source: str, language: str) -> StyledText:
    """`source` is the sentence that was translated."""
    base = base_of(language)
    if FRAGMENT_END.search(source):
        styled = styled.sub(ADDED_STOP, "")
    first = FIRST_WORD.match(styled.text)
    if (
        first
        and first[0] not in source
        and source[0].isalpha()
        and not source[0].islower()
        and base not in FULL_WIDTH
    ):
        styled = styled.sub(FIRST_LETTER, str.title)
    if base in FULL_WIDTH or SET_QUOTE.search(source):  # An author's straight quotes stay straight.
        styled = _set_quotes(styled, language)
    if base in FULL_WIDTH:
        return styled.sub(NARROW_MARK, lambda mark: mark.translate(FULL_WIDTH[base])).sub(SPARE_SPACE, "")
    styled = narrow(styled)
    if base in ("ar", "fa"):
        return styled.sub(ARABIC_MARK, lambda mark: mark.translate(ARABIC))
    return styled.sub(FRENCH_GAP, "\u00a0") if base == "fr" else styled.sub(SHARP_S, "SS")


def narrow(styled: StyledText) -> StyledText:
    """Without the full-width marks of a Chinese or Japanese source."""
    if not WIDE_MARK.search(styled.text):
        return styled
    return styled.sub(WIDE_MARK, NARROW.__getitem__).sub(LEFT_SPACE, "")


def _set_quotes(styled: StyledText, language: str) -> StyledText:
    """A quotation may run over several sentences, so a mark is judged by what stands around it."""
    text, edits, is_open = styled.text, [], False
    for quote in QUOTE.finditer(text):
        before, mark = text[max(0, quote.start() - 1) : quote.start()], quote[0].strip()
        if mark == '"' and before.isdigit() and not is_open:  # inches
            continue
        if mark in "„«「»」" or (mark == "”" and is_open):
            closes = mark in "»」”"
        elif base_of(language) in FULL_WIDTH:
            closes = is_open or quote.end() == len(text) or before in tuple("。！？.!?")
        else:
            closes = not (before in "([:：" or before.isspace())
        is_open, new = not closes, QUOTES.get(language, ("“", "”"))[closes]
        edits.append(Edit(*quote.span(), StyledText.plain(new, styled.style_at(quote.start()))))
    return styled.edited(edits)


def respace(before: StyledText, gap: StyledText, uses_spaces: bool) -> StyledText:
    """The gap before a sentence, as the target language writes it."""
    if not uses_spaces:
        return gap[:0] if regex.fullmatch(WIDE, before.text[-1:]) and not gap.text.strip(" ") else gap
    gap = gap.sub(WIDE_MARK, lambda mark: "." if mark == "、" else NARROW[mark].strip())
    whole = before + gap
    if any(map(str.isspace, before.text[-1:] + gap.text)) or not (
        before.text or gap.text.endswith((".", ")"))
    ):
        return gap
    return gap + StyledText.plain(" ", whole.style_at(len(whole.text) - 1))
