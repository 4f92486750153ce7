"""The two things about a font's CMaps that MuPDF's Python binding cannot tell."""

import re

import pikepdf

HEX = rb"<([0-9A-Fa-f\s]*)>"
NAMED_CODES = {
    "UTF16": rb"[\xd8-\xdb]...|..",
    "UTF32": rb"....",
    "UTF8": rb"[\x00-\x7f]|[\xc0-\xf7][\x80-\xbf]+",
    "RKSJ": rb"[\x81-\x9f\xe0-\xfc].|.",
    "GBK2K": rb"[\x81-\xfe][0-9]..|[\x81-\xfe].|.",
    "EUC|B5|UHC|GBK|Johab": rb"[\x81-\xfe].|.",
}


def code_pattern(font: pikepdf.Object) -> re.Pattern[bytes]:
    """What matches one character code in a string."""
    if font.get("/Subtype") != "/Type0":
        return re.compile(rb".", re.DOTALL)
    encoding = font.get("/Encoding")
    if isinstance(encoding, pikepdf.Stream):
        ranges = [
            b"".join(rb"[\x%02x-\x%02x]" % tuple(sorted(ends)) for ends in zip(low, high, strict=False))
            for section in _sections(encoding, b"codespacerange")
            for low, high in (map(_bytes, pair) for pair in re.findall(HEX + rb"\s*" + HEX, section))
        ]
        if any(ranges):
            return re.compile(b"|".join([*filter(None, ranges), b"."]), re.DOTALL)
        encoding = encoding.get("/UseCMap")
    named = (codes for names, codes in NAMED_CODES.items() if re.search(names, str(encoding)))
    return re.compile(next(named, rb".."), re.DOTALL)


def long_mappings(font: pikepdf.Object) -> dict[int, str]:
    """The codes that stand for several characters, as ligatures do."""
    cmap = font.get("/ToUnicode")
    if not isinstance(cmap, pikepdf.Stream):
        return {}
    found: dict[int, bytes] = {}
    for section in _sections(cmap, b"bfchar"):
        for code, text in re.findall(HEX + rb"\s*" + HEX, section):
            found[int.from_bytes(_bytes(code))] = _bytes(text)
    for section in _sections(cmap, b"bfrange"):
        for low, high, first, listed in re.findall(rb"%s\s*%s\s*(?:%s|\[([^\]]*)\])" % ((HEX,) * 3), section):
            codes = range(int.from_bytes(_bytes(low)), int.from_bytes(_bytes(high)) + 1)[:256]
            start = _bytes(first)
            counted = (start[:-1] + bytes([last]) for last in range(start[-1], 256)) if start else ()
            found.update(zip(codes, counted or map(_bytes, re.findall(HEX, listed)), strict=False))
    return {code: text.decode("utf-16-be", "replace") for code, text in found.items() if len(text) > 2}


def _sections(cmap: pikepdf.Stream, kind: bytes) -> list[bytes]:
    return re.findall(rb"begin%s(.*?)end%s" % (kind, kind), cmap.read_bytes(), re.DOTALL)


def _bytes(digits: bytes) -> bytes:
    packed = b"".join(digits.split()).decode()
    return bytes.fromhex(packed.zfill(len(packed) + len(packed) % 2))
