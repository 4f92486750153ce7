"""The widths of characters, from the installed font that is nearest to the one a document names."""

import re
import subprocess
from functools import lru_cache
from unicodedata import combining, east_asian_width

import uharfbuzz

AVERAGE_WIDTH = 0.55  # ems


class Widths(dict[str, float]):
    """Each character's advance in ems, looked up on first use."""

    def __init__(self, font: uharfbuzz.Font | None) -> None:
        self._font = font
        self.line_height = 0.0
        if font:
            extents = font.get_font_extents("ltr")
            self.line_height = (extents.ascender - extents.descender) / font.face.upem

    def __missing__(self, character: str) -> float:
        if self._font and (glyph := self._font.get_nominal_glyph(ord(character))):
            width: float = self._font.get_glyph_h_advance(glyph) / self._font.face.upem
        elif east_asian_width(character) in "WF":
            width = 1.0
        else:
            width = 0.0 if combining(character) else AVERAGE_WIDTH
        self[character] = width
        return width

    def of(self, text: str) -> float:
        return sum(map(self.__getitem__, text))


@lru_cache(maxsize=256)
def find_widths(family: str, bold: bool) -> Widths:
    """Without fontconfig, every letter gets an average width."""
    pattern = ":family=" + re.sub(r"[^\w ]", " ", family[:100]) + (":bold" if bold else "")
    try:
        found = subprocess.run(
            ["fc-match", "-f", "%{file}", pattern], capture_output=True, text=True, timeout=30
        )
        blob = uharfbuzz.Blob.from_file_path(found.stdout)
    except OSError, subprocess.TimeoutExpired, uharfbuzz.HarfBuzzError:
        return Widths(None)
    return Widths(uharfbuzz.Font(uharfbuzz.Face(blob)))
