"""Embedding each font once, with only the glyphs that were used."""

import hashlib
import re

import pikepdf
import uharfbuzz as hb
from pikepdf import Dictionary, Name

from formats.pdf.content.removal import compressed
from formats.pdf.typeset.faces import Typeface

POSTSCRIPT_NAME = 6
SYMBOLIC, ITALIC, FORCE_BOLD = 4, 64, 1 << 18
CMAP_START = b"""/CIDInit /ProcSet findresource begin 12 dict begin begincmap
/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def
/CMapName /Adobe-Identity-UCS def /CMapType 2 def
1 begincodespacerange <0000> <FFFF> endcodespacerange
"""
CMAP_END = b"endcmap CMapName currentdict /CMap defineresource pop end end"


class EmbeddedFont:
    """Pages refer to `dictionary` at once; `finish` fills it when all the text is known."""

    def __init__(self, document: pikepdf.Pdf, typeface: Typeface) -> None:
        self._document, self._typeface = document, typeface
        self._is_cff = "CFF " in typeface.face.table_tags
        self._codes: dict[tuple[int, str], int] = {}
        self._meanings: dict[int, tuple[int, str]] = {}
        self._widths: dict[int, int] = {}
        self.dictionary = document.make_indirect(Dictionary(Type=Name.Font, Subtype=Name.Type0))

    def code(self, glyph: int, text: str) -> tuple[int, bool]:
        """The glyph's code, and whether that code copies out as `text`."""
        if (glyph, text) not in self._codes:
            # Only TrueType fonts can give one glyph several codes.
            code = self._codes[glyph, text] = glyph if self._is_cff else len(self._codes) + 1
            if not self._meanings.get(code, (0, ""))[1]:
                self._meanings[code] = glyph, text
        code = self._codes[glyph, text]
        return code, self._meanings[code][1] == text

    def width(self, glyph: int) -> int:
        if glyph not in self._widths:
            self._widths[glyph] = self._thousandths(self._typeface.font.get_glyph_h_advance(glyph))
        return self._widths[glyph]

    def finish(self) -> None:
        meanings = sorted(self._meanings.items())
        digest = hashlib.sha256(repr(meanings).encode()).digest()
        tag = "".join(chr(ord("A") + byte % 26) for byte in digest[:6])
        family = re.sub(
            r"[^\w-]", "", self._typeface.face.get_name(POSTSCRIPT_NAME) or "Font", flags=re.ASCII
        )
        name = Name(f"/{tag}+{family}")
        descendant = Dictionary(
            Type=Name.Font,
            Subtype=Name.CIDFontType0 if self._is_cff else Name.CIDFontType2,
            BaseFont=name,
            CIDSystemInfo=Dictionary(Registry="Adobe", Ordering="Identity", Supplement=0),
            FontDescriptor=self._document.make_indirect(self._descriptor(name)),
            W=[entry for code, (glyph, _) in meanings for entry in (code, [self.width(glyph)])],
        )
        if not self._is_cff:
            glyphs = b"\0\0" + b"".join(glyph.to_bytes(2) for _, (glyph, _) in meanings)
            descendant.CIDToGIDMap = compressed(self._document, glyphs)
        self.dictionary.BaseFont = name
        self.dictionary.Encoding = Name("/Identity-H")
        self.dictionary.DescendantFonts = pikepdf.Array([self._document.make_indirect(descendant)])
        self.dictionary.ToUnicode = compressed(self._document, self._to_unicode())

    def _thousandths(self, units: float) -> int:
        return round(1000 * units / self._typeface.face.upem)

    def _descriptor(self, name: Name) -> Dictionary:
        typeface = self._typeface
        request = hb.SubsetInput()
        request.glyph_set.update({glyph for glyph, _ in self._meanings.values()})
        request.flags = hb.SubsetFlags.NO_HINTING | hb.SubsetFlags.NOTDEF_OUTLINE
        # Noto CJK finds glyphs by CID, which subsetting keeps. Other fonts must keep their numbering.
        if not (self._is_cff and "CJK" in str(name)):
            request.flags |= hb.SubsetFlags.RETAIN_GIDS
        request.drop_table_tag_set.update(
            {int.from_bytes(tag) for tag in (b"GSUB", b"GPOS", b"GDEF", b"MATH")}
        )
        subset = hb.subset(typeface.face, request)
        descriptor = Dictionary(
            Type=Name.FontDescriptor,
            FontName=name,
            Flags=SYMBOLIC | ITALIC * typeface.italic | FORCE_BOLD * typeface.bold,
            FontBBox=[-600, -400, 2000, 1100],
            ItalicAngle=-12 * typeface.italic,
            Ascent=850,
            Descent=-220,
            CapHeight=700,
            StemV=140 if typeface.bold else 80,
        )
        if self._is_cff:
            descriptor.FontFile3 = compressed(self._document, subset.reference_table("CFF ").data)
            descriptor.FontFile3.Subtype = Name.CIDFontType0C
        else:
            descriptor.FontFile2 = compressed(self._document, subset.blob.data)
            descriptor.FontFile2.Length1 = len(subset.blob.data)
        return descriptor

    def _to_unicode(self) -> bytes:
        entries = [
            b"<%04X> <%s>\n" % (code, (text or "\u200b").encode("utf-16-be").hex().encode())
            for code, (_, text) in sorted(self._meanings.items())
        ]
        batches = (entries[start : start + 100] for start in range(0, len(entries), 100))
        sections = (b"%d beginbfchar\n%sendbfchar\n" % (len(batch), b"".join(batch)) for batch in batches)
        return CMAP_START + b"".join(sections) + CMAP_END


class EmbeddedFonts:
    def __init__(self, document: pikepdf.Pdf) -> None:
        self._document = document
        self._fonts: dict[Typeface, EmbeddedFont] = {}

    def get(self, typeface: Typeface) -> EmbeddedFont:
        if typeface not in self._fonts:
            self._fonts[typeface] = EmbeddedFont(self._document, typeface)
        return self._fonts[typeface]

    def finish(self) -> None:
        for font in self._fonts.values():
            font.finish()
