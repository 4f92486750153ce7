"""Characters whose meaning lies in their font or their height on the line, as plain ones."""

import re

RAISED, LOWERED = (
    str.maketrans("0123456789+-−–=()", signs) for signs in ("⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋₌₍₎")
)
ENDINGS = frozenset(["st", "nd", "rd", "th", "e", "er", "re", "ème", "o", "º", "ª", "TM"])
INDEX = re.compile(r"(?s)(\s*)(.*?)(\s*)")
FIRST_PRIVATE = 0xF000  # Word stores a symbol font's characters this much higher, or as they are.
FONTS = {  # the keys, and what they show
    "Symbol": (
        'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"$-@^£¥«¬®³´¶·¸¹º»ÅÆÇÈÎÑÕÖ×ÛÞåò¢ÒÓÔ',
        "αβχδεφγηιϕκλμνοπθρστυϖωξψζΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ∀∃−≅⊥≤∞↔←→≥×∂•÷≠≡≈⊕∅∩∪∈∇∏√⋅⇔⇒∑∫′®©™",
    ),
    "Wingdings": ("JKLlnoq§¨Øßàçèðûüýþ", "☺😐☹●■☐☐▪☐➢←→←→⇨✗✓☒☑"),
    "Wingdings 2": ("OPQRST£", "✗✓☒☑☒☒☐"),
}
TABLES = {
    font: {
        code: code - FIRST_PRIVATE
        for code in range(FIRST_PRIVATE + 32, FIRST_PRIVATE + 256)
        if font == "Symbol"
    }
    | {
        ord(key) + offset: ord(sign)
        for key, sign in zip(keys, signs, strict=True)
        for offset in (0, FIRST_PRIVATE)
    }
    for font, (keys, signs) in FONTS.items()
}


def in_font(text: str, font: str, only_private: bool = False) -> str:
    """In Symbol, `m` is the μ of μg."""
    if font not in TABLES:
        return text
    return "".join(
        one if only_private and ord(one) < FIRST_PRIVATE else one.translate(TABLES[font]) for one in text
    )


def as_index(text: str, raised: int) -> str:
    """Set level with the rest, 10⁶ would read as 106."""
    found = INDEX.fullmatch(text)
    assert found  # Anything matches.
    lead, index, trail = found.groups()
    if index.startswith("[") or (raised > 0 and index in ENDINGS):
        return text
    if not any(map(str.isalpha, index)):
        return text.translate(RAISED if raised > 0 else LOWERED)
    return f"{lead}{'^' if raised > 0 else '_'}{index if index.isalnum() else f'({index})'}{trail}"
