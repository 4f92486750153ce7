"""Finding a font for each character: the system's if it has one, else those built into MuPDF."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import pymupdf
import regex
import uharfbuzz as hb
from pymupdf import mupdf

from formats.pdf.content.traits import Family

FONT_FOLDERS = ("/usr/share/fonts", "/usr/local/share/fonts", "~/.local/share/fonts", "~/Library/Fonts")
LATIN: dict[Family, tuple[str, ...]] = {
    "serif": ("LiberationSerif", "NotoSerif", "NotoSans"),
    "sans": ("LiberationSans", "NotoSans"),
    "compact": ("Carlito", "LiberationSans", "NotoSans"),
    "narrow": ("LiberationSansNarrow", "LiberationSans", "NotoSans"),
    "mono": ("LiberationMono", "NotoSansMono", "NotoSans"),
}
SCRIPTS = ("Arabic", "Hebrew", "Devanagari", "Thai")
SCRIPT = regex.compile("|".join(rf"(?P<{name}>\p{{scx={name}}})" for name in SCRIPTS))
SYMBOLS = ("NotoSansMath", "NotoSansSymbols", "NotoSansSymbols2")
CJK_FACES = {"ja": 0, "ko": 1, "zh": 2, "zh-Hant": 3}  # their places in Noto's collections
CJK_PUNCTUATION = "“”‘’…—·"


@dataclass(frozen=True, eq=False)
class Typeface:
    face: hb.Face
    font: hb.Font
    bold: bool = False
    italic: bool = False

    def has(self, character: str) -> bool:
        return bool(self.font.get_nominal_glyph(ord(character)))


@lru_cache(maxsize=1 << 16)
def typeface_for(character: str, family: Family, bold: bool, italic: bool, language: str) -> Typeface | None:
    candidates = _candidates(character, family, bold, italic, language)
    return next((typeface for typeface in candidates if typeface and typeface.has(character)), None)


def _candidates(
    character: str, family: Family, bold: bool, italic: bool, language: str
) -> Iterator[Typeface | None]:
    kind = "Serif" if family == "serif" else "Sans"
    cjk = (f"Noto{kind}CJK", "NotoSansCJK"), CJK_FACES.get(language, CJK_FACES["zh"])
    script = found.lastgroup if (found := SCRIPT.match(character)) else None
    searches = [(LATIN[family], 0), cjk, (SYMBOLS, 0)]
    if script and ord(character) >= 0x590:
        first = "NotoNaskhArabic" if (script, kind) == ("Arabic", "Serif") else f"Noto{kind}{script}"
        searches.insert(0, ((first, f"NotoSans{script}"), 0))
    elif character in CJK_PUNCTUATION and language in ("zh", "zh-Hant", "ja"):
        searches.insert(0, cjk)
    for names, index in searches:
        for name in names:
            yield _installed(name, bold, italic, index) or _installed(name, bold, False, index)
            yield _installed(name, False, False, index)
    yield _built_in(pymupdf.Font(script=mupdf.UCDN_SCRIPT_LATIN).this)
    # Asked from a font that has next to nothing, MuPDF searches all its own.
    glyph, font = mupdf.fz_encode_character_with_fallback(pymupdf.Font("zadb").this, ord(character), 0, 0)
    yield _built_in(font) if glyph else None
    for script_code in (mupdf.UCDN_SCRIPT_HAN, mupdf.UCDN_SCRIPT_ARABIC):
        yield _built_in(pymupdf.Font(script=script_code).this)


@cache
def font_files() -> dict[str, Path]:
    folders = filter(None, os.environ.get("VERSO_FONT_PATH", os.pathsep.join(FONT_FOLDERS)).split(os.pathsep))
    paths = sorted(path for folder in folders for path in Path(folder).expanduser().rglob("*.[ot]t[fc]"))
    return {path.stem: path for path in paths}


@cache
def _installed(name: str, bold: bool, italic: bool, index: int) -> Typeface | None:
    path = font_files().get(f"{name}-{'Bold' * bold + 'Italic' * italic or 'Regular'}")
    if not path:
        return None
    face = hb.Face(hb.Blob.from_file_path(str(path)), index if path.suffix == ".ttc" else 0)
    return Typeface(face, hb.Font(face), bold, italic)


_BUILT_IN: dict[str, Typeface] = {}


def _built_in(font: mupdf.FzFont) -> Typeface:
    name = mupdf.fz_font_name(font)
    if name not in _BUILT_IN:
        buffer = mupdf.FzBuffer(mupdf.ll_fz_keep_buffer(font.m_internal.buffer))
        face = hb.Face(hb.Blob(mupdf.fz_buffer_extract_copy(buffer)))
        _BUILT_IN[name] = Typeface(face, hb.Font(face))
    return _BUILT_IN[name]
