"""What Office needs to know about the language that is being written."""

import re
from dataclasses import dataclass

RIGHT_TO_LEFT_LETTERS = "\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
RIGHT_TO_LEFT = re.compile(f"[{RIGHT_TO_LEFT_LETTERS}]")
EAST_ASIAN = re.compile("[\u2e80-\u9fff\uf900-\ufaff\uff00-\uffef]")
MIRRORED = {"l": "r", "r": "l", "left": "right", "right": "left"}
SYMBOL_FONTS = ("Symbol", "Wingdings", "Wingdings 2", "Wingdings 3", "Webdings", "MT Extra")


@dataclass(frozen=True)
class Target:
    tag: str
    east_asian_font: str = ""
    complex_script_font: str = ""
    right_to_left: bool = False

    @property
    def script_font(self) -> str:
        return self.east_asian_font or self.complex_script_font


SPECIAL = {
    "zh": Target("zh-CN", east_asian_font="DengXian"),
    "zh-Hant": Target("zh-TW", east_asian_font="Microsoft JhengHei"),
    "ja": Target("ja-JP", east_asian_font="Yu Gothic"),
    "ko": Target("ko-KR", east_asian_font="Malgun Gothic"),
    "ar": Target("ar-SA", complex_script_font="Arial", right_to_left=True),
    "fa": Target("fa-IR", complex_script_font="Arial", right_to_left=True),
    "he": Target("he-IL", complex_script_font="Arial", right_to_left=True),
    "hi": Target("hi-IN", complex_script_font="Nirmala UI"),
    "th": Target("th-TH", complex_script_font="Leelawadee UI"),
}
REGIONS = {"cs": "CZ", "el": "GR", "en": "US", "pt": "BR", "sv": "SE", "uk": "UA", "vi": "VN"} | {
    code: code.upper() for code in ("de", "es", "fr", "id", "it", "nl", "pl", "ro", "ru", "tr")
}


def is_right_to_left(text: str) -> bool:
    """Such text often quotes Latin names, so a quarter of the letters is enough."""
    letters = len(RIGHT_TO_LEFT.findall(text))
    return letters > 0 and 4 * letters > sum(map(str.isalpha, text))


def find_target(code: str) -> Target:
    return SPECIAL.get(code) or Target(f"{code}-{REGIONS[code]}" if code in REGIONS else code)
