"""The source's fonts: what each code says and how wide it is. MuPDF knows the encodings and CMaps."""

import ctypes
import re
import unicodedata
from functools import cached_property
from statistics import mean
from typing import Any, NamedTuple, Protocol

import pikepdf
import pymupdf
from pikepdf import Name
from pymupdf import mupdf

from formats.pdf.content.cmaps import code_pattern, long_mappings
from formats.pdf.content.traits import Traits, traits_of
from formats.pdf.geometry import Box

UNKNOWN = "\ufffd"
STEMMED = set("hilnrFHILPT")
EM_PIXELS = 100
PRESENTATION_FORMS = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\u2e80-\u2fdf\uf900-\ufaff]")


class Character(NamedTuple):
    code: bytes
    text: str
    advance: float  # in text space at size 1; downwards in a vertical font
    cid: int


class Font(Protocol):
    """What layout asks of a PDF's font, or of the type that OCR saw."""

    vertical: bool
    is_type3: bool

    @property
    def traits(self) -> Traits: ...

    def ink(self, character: Character) -> Box: ...


class SourceFont:
    def __init__(self, dictionary: pikepdf.Object, loaded: Any) -> None:
        self.dictionary = dictionary
        self.vertical = bool(loaded.wmode)
        self._loaded = loaded
        self._font = mupdf.FzFont(mupdf.ll_fz_keep_font(loaded.font))
        self._codes = code_pattern(dictionary)
        self._characters: dict[bytes, Character] = {}
        self.is_type3 = dictionary.get("/Subtype") == "/Type3"
        self._drawn_widths = _type3_widths(dictionary) if self.is_type3 else {}
        # A Type 3 font draws in units of its own, so its nominal size may mean nothing.
        usual = mean([width for width in self._drawn_widths.values() if width > 0] or [0.5])
        self.em = 1.0 if 0.2 < usual < 1.5 else 2 * usual

    def decode(self, string: bytes) -> list[Character]:
        known = self._characters
        return [known.get(code) or self._learn(code) for code in self._codes.findall(string)]

    def ink(self, character: Character) -> Box:
        """The outline's bounds at size 1, with y upwards."""
        if self.is_type3:
            return Box(0, 0, 0, 0)
        glyph = mupdf.ll_pdf_font_cid_to_gid(self._loaded, character.cid)
        bounds = mupdf.fz_bound_glyph(self._font, glyph, mupdf.FzMatrix())
        return Box(bounds.x0, bounds.y0, bounds.x1, bounds.y1)

    @cached_property
    def traits(self) -> Traits:
        two_bytes = self.dictionary.get("/Subtype") == "/Type0"
        samples = self.decode(b"".join(code.to_bytes(1 + two_bytes) for code in range(256)))
        letters = {c.text: (c.advance, self.ink(c)) for c in samples if c.text.isascii() and c.text.isalpha()}
        # What stands in for a missing font of this kind may hold other letters at those places.
        drawn = self._loaded.is_embedded or not two_bytes
        inked = {
            text: found for text, found in letters.items() if drawn and found[0] and found[1].height > 0.1
        }
        return traits_of(
            self._name(),
            inked,
            stems=(self._stem(c) for c in samples if c.text in inked and c.text in STEMMED),
            flags=self._loaded.flags,
            bold=bool(mupdf.fz_font_is_bold(self._font)),
            italic=bool(mupdf.fz_font_is_italic(self._font)) or abs(self._loaded.italic_angle) > 7,
        )

    def close(self) -> None:
        mupdf.ll_pdf_drop_font(self._loaded)

    def _stem(self, character: Character) -> float:
        """The width in ems of the letter's first stroke, half-way up the small letters."""
        glyph = mupdf.ll_pdf_font_cid_to_gid(self._loaded, character.cid)
        scale, everywhere = (
            mupdf.FzMatrix(EM_PIXELS, 0, 0, EM_PIXELS, 0, 0),
            mupdf.FzIrect(-999, -999, 999, 999),
        )
        mask = pymupdf.Pixmap("raw", mupdf.fz_render_glyph_pixmap(self._font, glyph, scale, everywhere, 8))
        row = round(0.25 * EM_PIXELS) - mask.y
        return (
            sum(mask.samples[row * mask.w : (row + 1) * mask.w].lstrip(b"\0").split(b"\0")[0])
            / 255
            / EM_PIXELS
        )

    def _name(self) -> str:
        """Some programs number their fonts, and the real name is only in the descriptor."""
        descendants = self.dictionary.get("/DescendantFonts")
        owner: Any = descendants[0] if isinstance(descendants, pikepdf.Array) else self.dictionary
        names = [self.dictionary.get("/BaseFont"), owner.get("/FontDescriptor", {}).get("/FontName")]
        written = [name.unparse().decode("latin-1") for name in names if isinstance(name, pikepdf.Name)]
        return " ".join(dict.fromkeys(re.sub(r"^/(\w{6}\+)?", "", name) for name in written))

    @cached_property
    def _long_mappings(self) -> dict[int, str]:
        return long_mappings(self.dictionary)

    def _learn(self, code: bytes) -> Character:
        loaded, number = self._loaded, int.from_bytes(code)
        cid = max(0, mupdf.ll_pdf_lookup_cmap(loaded.encoding, number))
        metrics = mupdf.ll_pdf_lookup_vmtx if self.vertical else mupdf.ll_pdf_lookup_hmtx
        text = PRESENTATION_FORMS.sub(lambda c: unicodedata.normalize("NFKC", c[0]), self._text(number, cid))
        advance = self._drawn_widths.get(number, metrics(loaded, cid).w / 1000)
        if text == UNKNOWN and self.is_type3 and not loaded.to_unicode and 32 <= number < 127:
            text = chr(number)  # TeX's bitmap fonts number their glyphs and do not name them.
        self._characters[code] = Character(code, text, advance, cid)
        return self._characters[code]

    def _text(self, code: int, cid: int) -> str:
        loaded = self._loaded
        count, point = mupdf.ll_pdf_lookup_cmap_full(loaded.to_unicode, cid) if loaded.to_unicode else (0, 0)
        if count > 1 and code in self._long_mappings:
            return self._long_mappings[code]
        if (not count or point < 9 or point == ord(UNKNOWN)) and cid < loaded.cid_to_ucs_len:
            point = ctypes.cast(int(loaded.cid_to_ucs), ctypes.POINTER(ctypes.c_ushort))[cid]
        if not 0 < point < 0x110000:
            return UNKNOWN
        if chr(point).isspace() and (point > 31 or point in (9, 10, 13)):
            return " "
        return UNKNOWN if unicodedata.category(chr(point)) in ("Cc", "Cs", "Co", "Cn") else chr(point)


class SourceFonts:
    """A document's fonts, each loaded once."""

    def __init__(self, document: pymupdf.Document) -> None:
        self._document = mupdf.pdf_document_from_fz_document(document.this)
        self._fonts: dict[bytes, SourceFont | None] = {}

    def get(self, dictionary: pikepdf.Object | None) -> SourceFont | None:
        if not isinstance(dictionary, pikepdf.Dictionary):
            return None
        written = dictionary.unparse()
        if written not in self._fonts:
            try:
                loaded = self._load(dictionary)
                self._fonts[written] = SourceFont(dictionary, loaded) if loaded else None
            except mupdf.FzErrorBase:
                self._fonts[written] = None
        return self._fonts[written]

    def close(self) -> None:
        for font in filter(None, self._fonts.values()):
            font.close()
        self._fonts.clear()

    def _load(self, dictionary: pikepdf.Object) -> Any:
        if dictionary.get("/Subtype") == "/Type3":
            # Only its encoding is wanted, and MuPDF cannot load its drawings away from a page.
            kept = {key: dictionary[key] for key in ("/Encoding", "/ToUnicode") if key in dictionary}
            dictionary = pikepdf.Dictionary(
                kept | {"/Subtype": Name.Type1, "/BaseFont": Name("/Times-Roman")}
            )
        elif "/CharProcs" in dictionary and dictionary.get("/Subtype") not in (
            "/Type0",
            "/Type1",
            "/TrueType",
        ):
            return None
        if dictionary.is_indirect:
            font = mupdf.pdf_new_indirect(self._document, *dictionary.objgen)
        else:
            stream = mupdf.fz_open_buffer(mupdf.fz_new_buffer_from_copied_data(dictionary.unparse()))
            font = mupdf.pdf_parse_stm_obj(self._document, stream, mupdf.PdfLexbuf(mupdf.PDF_LEXBUF_SMALL))
        return mupdf.ll_pdf_load_font(self._document.m_internal, None, font.m_internal)


def _type3_widths(font: pikepdf.Object) -> dict[int, float]:
    scale, first = float(font.FontMatrix[0]), int(font.FirstChar)
    return {code: float(width) * scale for code, width in enumerate(font.Widths.as_list(), first)}
