"""Marking Word text with its new language, fonts and direction."""

import re

from formats.ooxml.markup import Element, ancestor, attribute, child, discard, ensure, qualify
from formats.ooxml.target import RIGHT_TO_LEFT_LETTERS, Target, is_right_to_left

RUN_ORDER = (
    "ins", "del", "moveFrom", "moveTo", "rStyle", "rFonts", "b", "bCs", "i", "iCs", "caps", "smallCaps",
    "strike", "dstrike", "outline", "shadow", "emboss", "imprint", "noProof", "snapToGrid", "vanish",
    "webHidden", "color", "spacing", "w", "kern", "position", "sz", "szCs", "highlight", "u", "effect",
    "bdr", "shd", "fitText", "vertAlign", "rtl", "cs", "em", "lang",
)  # fmt: skip
PARAGRAPH_ORDER = (
    "pStyle", "keepNext", "keepLines", "pageBreakBefore", "framePr", "widowControl", "numPr",
    "suppressLineNumbers", "pBdr", "shd", "tabs", "suppressAutoHyphens", "kinsoku", "wordWrap",
    "overflowPunct", "topLinePunct", "autoSpaceDE", "autoSpaceDN", "bidi",
)  # fmt: skip
TABLE_ORDER = ("tblStyle", "tblpPr", "tblOverlap", "bidiVisual")
COMPLEX_SCRIPT_TWINS = {"b": "bCs", "i": "iCs", "sz": "szCs"}
LATIN_LETTER = "[A-Za-z\u00c0-\u024f]"
LATIN_PHRASE = re.compile(rf"({LATIN_LETTER}(?:[^{RIGHT_TO_LEFT_LETTERS}\t\n()]*(?:{LATIN_LETTER}|[0-9]))?)")


def split_by_direction(text: str, target: Target) -> list[tuple[str, bool]]:
    """Word takes direction from the run, not the letters, so Latin phrases need runs of their own."""
    if not target.right_to_left:
        return [(text, False)]
    return [(part, index % 2 == 0) for index, part in enumerate(LATIN_PHRASE.split(text)) if part]


def mark_run(properties: Element, target: Target, right_to_left: bool) -> None:
    if child(properties, "rtl") is not None and not target.complex_script_font:
        _copy_settings(properties, {"bCs": "b", "iCs": "i"})
    discard(properties, "rtl", "cs", "lang")
    if (fonts := child(properties, "rFonts")) is not None:
        fonts.attrib.pop(qualify(fonts, "hint"), None)
    if target.east_asian_font:
        _set_font(properties, "eastAsia", "eastAsiaTheme", target.east_asian_font)
        set_value(ensure(properties, "rFonts", RUN_ORDER), "eastAsia", "hint")
    if target.complex_script_font:
        _set_font(properties, "cs", "cstheme", target.complex_script_font)
        match_complex_script(properties)
    if right_to_left:
        ensure(properties, "rtl", RUN_ORDER)
    script = "eastAsia" if target.east_asian_font else "bidi" if target.complex_script_font else "val"
    set_value(ensure(properties, "lang", RUN_ORDER), target.tag, script)


def match_complex_script(properties: Element) -> None:
    """Arabic, Hebrew, Hindi and Thai ignore the ordinary bold, italic and size."""
    _copy_settings(properties, COMPLEX_SCRIPT_TWINS)


def set_direction(paragraph: Element, original: str, target: Target) -> None:
    """Alignment and indents count from the start of the line, so they turn with the paragraph."""
    if target.right_to_left == is_right_to_left(original):
        return
    switch = "1" if target.right_to_left else "0"
    set_value(ensure(ensure(paragraph, "pPr"), "bidi", PARAGRAPH_ORDER), switch)
    if (table := child(ancestor(paragraph, "tbl"), "tblPr")) is not None:
        set_value(ensure(table, "bidiVisual", TABLE_ORDER), switch)


def set_value(element: Element, value: str, name: str = "val") -> None:
    element.set(qualify(element, name), value)


def _set_font(properties: Element, script: str, theme: str, font: str) -> None:
    fonts = ensure(properties, "rFonts", RUN_ORDER)
    fonts.attrib.pop(qualify(fonts, theme), None)
    set_value(fonts, font, script)


def _copy_settings(properties: Element, twins: dict[str, str]) -> None:
    for name, twin in twins.items():
        if (setting := child(properties, name)) is not None:
            set_value(ensure(properties, twin, RUN_ORDER), attribute(setting, "val", "1"))
