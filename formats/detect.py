"""Telling which format reads a file."""

import re
from importlib import import_module
from pathlib import Path, PurePath
from typing import cast

from formats.base import Format, Source
from formats.errors import DocumentRefused

# Modules are imported when needed: PyMuPDF alone takes a fifth of a second.
EXTENSIONS = {
    "ooxml": ".docx .docm .dotx .pptx .pptm .ppsx .potx .xlsx .xlsm .xltx",
    "pdf": ".pdf",
    "picture": ".png .jpg .jpeg .tif .tiff .webp .bmp .heic .heif",
    "legacy": ".doc .dot .rtf .ppt .pps .xls",
    "opendocument": ".odt .ott .odp .otp .ods .ots .odg",
    "epub": ".epub",
    "html": ".html .htm .xhtml",
    "markdown": ".md .markdown .mdx",
    "subtitles": ".srt .vtt",
    "delimited": ".csv .tsv .tab",
    "xliff": ".xlf .xliff .sdlxliff .mqxliff .mxliff",
    "plain": ".txt .text",
}
BY_EXTENSION = {extension: module for module, listed in EXTENSIONS.items() for extension in listed.split()}
TEXT_FORMATS = ("html", "markdown", "subtitles", "delimited", "xliff", "plain")
SAMPLE_BYTES = 8192

_PROLOGUE = r"(?:\s++|<\?[^>]*+>|<!--.*?-->|<!DOCTYPE xliff[^>]*+>)*+"
BY_TEXT = {
    "legacy": r"\s*\{\\rtf",
    "subtitles": r"\s*(?:WEBVTT\s|\d+\s+\d+:\d+:\d+[,.]\d+ *-->)",
    "xliff": _PROLOGUE + r"<(?:\w+:)?xliff\s",
    "html": _PROLOGUE + r"<(?:!DOCTYPE html|html[\s>])",
}
HTML_FRAGMENT = _PROLOGUE + r"<(?:body|div|h[1-6]|head|meta|p|style|table)[\s>]"
OTHER_MARKUP = r"\s*(?:MIME-Version:|<\?xml)"
PICTURE = re.compile(
    rb"\x89PNG\r\n|\xff\xd8\xff|II[*+]\0|MM\0[*+]|RIFF....WEBP|BM.{12}[\x0c-\x7c]\0\0\0"
    rb"|....ftyp(?:he[iv][cxms]|m[is]f1)",
    re.DOTALL,
)
SUPPORTED = "Save it as DOCX, PPTX, XLSX, PDF, PNG, JPEG, HTML or TXT."


def find_format(source: Source, name: str) -> Format:
    """A file is known by its content, or else by the extension of the name that its owner gave it."""
    size = source.path.stat().st_size
    if size == 0:
        raise DocumentRefused("The file is empty. Save or copy it again.")
    source.limits.check_file_size(size)
    with source.path.open("rb") as file:
        start = file.read(SAMPLE_BYTES)
    extension = PurePath(name).suffix.lower()
    if start.startswith(b"%PDF-"):
        module = "pdf"
    elif PICTURE.match(start):
        module = "picture"
    elif start.startswith(b"PK\x03\x04"):
        module = _zip_format(source)
    elif start.startswith(b"\xd0\xcf\x11\xe0"):
        module = _compound_format(source)
    else:
        module = _text_format(start, extension)
    return cast(Format, import_module(f"formats.{module}"))


def is_picture(path: Path) -> bool:
    with path.open("rb") as file:
        return bool(PICTURE.match(file.read(32)))


def _zip_format(source: Source) -> str:
    from formats.ooxml.package import open_package

    with open_package(source.path, source.limits) as package:
        if "META-INF/container.xml" in package:
            return "epub"
        media_type = package.read("mimetype", 100) if "mimetype" in package else b""
        if b"opendocument" in media_type or ("content.xml" in package and "META-INF/manifest.xml" in package):
            return "opendocument"
        return "epub" if b"epub" in media_type else "ooxml"


def _compound_format(source: Source) -> str:
    """A locked DOCX, PPTX or XLSX file is a compound file too."""
    from formats.legacy.kinds import compound_kind

    return "legacy" if compound_kind(source.path) else "ooxml"


def _text_format(start: bytes, extension: str) -> str:
    """Web applications export HTML, RTF and CSV under Office's extensions."""
    named = BY_EXTENSION.get(extension)
    # The signs are all ASCII, so this reads them in any encoding.
    text = start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe").decode("latin-1")

    def starts_with(pattern: str) -> bool:
        return bool(re.match(pattern, text, re.IGNORECASE | re.DOTALL))

    if found := next((module for module, pattern in BY_TEXT.items() if starts_with(pattern)), None):
        return found
    if named in TEXT_FORMATS:
        return named
    if named and starts_with(HTML_FRAGMENT):
        return "html"
    if named in ("pdf", "ooxml"):  # Each says what is wrong, and a PDF may start late.
        return named
    if named and starts_with(OTHER_MARKUP):
        raise DocumentRefused(
            f"The file is named {extension}, but is a web archive or an old XML format. {SUPPORTED}"
        )
    if extension in (".xls", ".doc", ".rtf") and _is_text(start):
        return "delimited" if extension == ".xls" else "plain"
    if named:
        raise DocumentRefused(
            f"The file is damaged, or is not what its extension {extension} says. "
            "Open it in the program that made it, and save it again."
        )
    kind = f"{extension} files" if extension else "this kind of file"
    raise DocumentRefused(f"Verso does not support {kind}. {SUPPORTED}")


def _is_text(start: bytes) -> bool:
    from formats.text.file import find_encoding

    return find_encoding(start) is not None
