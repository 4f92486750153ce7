"""The largest inputs that Verso accepts."""

import os
from dataclasses import dataclass, fields
from typing import Self

from formats.errors import BadSetting, DocumentRefused

MEGABYTE = 1_000_000


@dataclass(frozen=True)
class Limits:
    """Each field is set by the variable VERSO_MAX_<FIELD>."""

    file_mb: int = 500
    unpacked_mb: int = 2000
    xml_mb: int = 150
    text_mb: int = 50
    pages: int = 3000
    megapixels: int = 200
    paragraphs: int = 300_000
    cells: int = 1_000_000
    batch_files: int = 1000
    conversion_seconds: int = 300

    @classmethod
    def from_environment(cls) -> Self:
        given = {limit.name: os.environ.get(_variable(limit.name), "").strip() for limit in fields(cls)}
        for name, value in given.items():
            if value and not value.isdecimal():
                raise BadSetting(f'{_variable(name)} must be a whole number, not "{value}".')
        return cls(**{name: int(value) for name, value in given.items() if value})

    def check_file_size(self, size: int) -> None:
        self._check("file_mb", size / MEGABYTE, "The file is {:,.1f} MB")

    def check_unpacked_size(self, size: int) -> None:
        self._check("unpacked_mb", size / MEGABYTE, "The file unpacks to {:,.1f} MB")

    def check_xml_size(self, size: int) -> None:
        self._check("xml_mb", size / MEGABYTE, "The file has at least {:,.1f} MB of XML")

    def check_text_size(self, size: int) -> None:
        self._check("text_mb", size / MEGABYTE, "The file has at least {:,.1f} MB of text and markup")

    def check_pages(self, pages: int) -> None:
        self._check("pages", pages, "The file has {:,} pages")

    def check_pixels(self, pixels: int) -> None:
        self._check("megapixels", pixels / 1e6, "The picture has {:,.1f} megapixels")

    def check_paragraphs(self, paragraphs: int) -> None:
        self._check("paragraphs", paragraphs, "The file has at least {:,} paragraphs")

    def check_cells(self, cells: int) -> None:
        self._check("cells", cells, "The workbook has at least {:,} cells")

    def check_batch_files(self, files: int) -> None:
        self._check("batch_files", files, "The batch has {:,} files")

    def _check(self, name: str, amount: float, finding: str) -> None:
        if amount > (limit := getattr(self, name)):
            raise DocumentRefused(
                f"{finding.format(amount)}; the limit is {limit:,}. "
                f"Split it, or ask an administrator to raise {_variable(name)}."
            )


def _variable(name: str) -> str:
    return f"VERSO_MAX_{name.upper()}"
