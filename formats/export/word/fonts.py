"""The fonts that stand in for a source's. Each comes with Office, and has a free twin of the same widths."""

import regex

from formats.ooxml.target import Target, find_target
from formats.pdf.content.traits import Family

NAMES: dict[Family, str] = {
    "serif": "Times New Roman",
    "sans": "Arial",
    "compact": "Calibri",
    "narrow": "Arial Narrow",
    "mono": "Courier New",
}
EAST_ASIAN_SERIFS = {"zh-CN": "SimSun", "zh-TW": "PMingLiU", "ja-JP": "Yu Mincho", "ko-KR": "Batang"}
SCRIPTS = {  # Japanese comes before Chinese, whose characters it shares.
    "ja": r"[\p{Hiragana}\p{Katakana}]",
    "ko": r"\p{Hangul}",
    "zh": r"\p{Han}",
    "ar": r"\p{Arabic}",
    "he": r"\p{Hebrew}",
    "hi": r"\p{Devanagari}",
    "th": r"\p{Thai}",
}


def find_language(code: str, sample: str) -> Target:
    """Without a code, only a script tells. The tag is empty if none does."""
    shown = (
        name for name, script in SCRIPTS.items() if len(regex.findall(script, sample)) > 0.05 * len(sample)
    )
    return find_target(code or next(shown, ""))


def east_asian_font(family: Family, language: Target) -> str:
    if not language.east_asian_font:
        language = find_target("zh")
    return EAST_ASIAN_SERIFS[language.tag] if family == "serif" else language.east_asian_font
