"""Opening a Word, PowerPoint or Excel file for reading, with its password if it has one."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from formats.base import Source
from formats.errors import DocumentRefused
from formats.export.kinds import Kind
from formats.ooxml.markup import name_of
from formats.ooxml.package import Package, open_package
from formats.ooxml.passwords import decrypt
from formats.ooxml.recognition import OTHER_OFFICE_FILE, find_main_part, is_encrypted_package

KINDS = {"document": Kind.DOCX, "presentation": Kind.PPTX, "workbook": Kind.XLSX}


class OfficeFile(NamedTuple):
    kind: Kind
    package: Package
    main: str
    content: Path | BytesIO  # unlocked


@contextmanager
def open_office_file(source: Source) -> Iterator[OfficeFile]:
    decrypted = decrypt(source) if is_encrypted_package(source.path) else None
    content = BytesIO(decrypted[0]) if decrypted else source.path
    with open_package(content, source.limits) as package:
        main = find_main_part(package)
        if not (kind := KINDS.get(name_of(package.xml(main)))):
            raise DocumentRefused(OTHER_OFFICE_FILE)
        yield OfficeFile(kind, package, main, content)
