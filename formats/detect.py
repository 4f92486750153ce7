"""Telling which format reads a file."""

from importlib import import_module
from pathlib import PurePath
from typing import cast

from formats.base import Format, Source
from formats.errors import DocumentRefused

# Modules are imported when needed: PyMuPDF alone takes a fifth of a second.
BY_SIGNATURE = {b"%PDF-": "pdf", b"PK\x03\x04": "ooxml", b"\xd0\xcf\x11\xe0": "ooxml"}
BY_EXTENSION = {".docx": "ooxml", ".pptx": "ooxml", ".pdf": "pdf", ".txt": "plain"}


def find_format(source: Source, name: str) -> Format:
    """A file is known by its first bytes, or else by the extension of the name that its owner gave it."""
    size = source.path.stat().st_size
    if size == 0:
        raise DocumentRefused("The file is empty. Save or copy it again.")
    source.limits.check_file_size(size)
    with source.path.open("rb") as file:
        start = file.read(8)
    extension = PurePath(name).suffix.lower()
    by_content = (module for signature, module in BY_SIGNATURE.items() if start.startswith(signature))
    module = next(by_content, BY_EXTENSION.get(extension))
    if module is None:
        kind = f"{extension} files" if extension else "this kind of file"
        raise DocumentRefused(f"Verso does not support {kind}. Save it as DOCX, PPTX, PDF or TXT.")
    return cast(Format, import_module(f"formats.{module}"))
