"""Reading and writing a glossary in any of its formats."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path, PurePath

from formats.errors import DocumentRefused
from formats.exchange import delimited, markup, tbx
from formats.exchange.concepts import LONGEST_TERM, Concept, GlossaryFile
from formats.exchange.limits import ExchangeLimits
from formats.exchange.notes import Omissions
from formats.exchange.tables import to_rows
from formats.quoting import quoted

EXTENSIONS = ("xlsx", "csv", "tsv", "tbx")
ZIP, OLD_OFFICE, PDF = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"%PDF"


def read_glossary(path: Path, name: str, limits: ExchangeLimits) -> GlossaryFile:
    """A file is known by its content. A file with nothing to use is refused."""
    if (size := path.stat().st_size) == 0:
        raise DocumentRefused("The file is empty. Save or copy it again.")
    limits.check_glossary_size(size)
    omissions = Omissions()
    concepts = list(islice(_concepts(path, name, omissions, limits), limits.glossary_entries + 1))
    limits.check_glossary_entries(len(concepts))
    if not concepts:
        cause, remedy = "The file has no terms to use.", "An entry needs terms in two languages."
        raise DocumentRefused(" ".join([cause, *omissions.notes, remedy]))
    for concept in concepts:
        if too_long := [term for term in concept.all_terms if len(term) > LONGEST_TERM]:
            raise DocumentRefused(
                f"The term {quoted(too_long[:1])} has {len(too_long[0]):,} characters; the limit is "
                f"{LONGEST_TERM}. Shorten it, or put it in a translation memory."
            )
    return GlossaryFile(concepts, omissions.notes)


def _concepts(path: Path, name: str, omissions: Omissions, limits: ExchangeLimits) -> Iterator[Concept]:
    with path.open("rb") as file:
        start = file.read(4)
    if start in (OLD_OFFICE, PDF):
        kind = "a PDF" if start == PDF else "an old or password-protected Office file"
        raise DocumentRefused(f"The file is {kind}. Save the glossary as XLSX with no password, or as CSV.")
    if start == ZIP:
        from formats.exchange import workbook  # openpyxl is slow to import.

        return workbook.read(path, omissions, limits)
    if markup.is_markup(path) or PurePath(name).suffix.lower() == ".tbx":
        return tbx.read(path, omissions)
    return delimited.read(path, omissions)


def write_glossary(concepts: Sequence[Concept], extension: str) -> Iterator[bytes]:
    if extension == "tbx":
        return tbx.write(concepts)
    if extension == "xlsx":
        from formats.exchange import workbook

        return workbook.write(to_rows(concepts))
    return delimited.write(to_rows(concepts), {"csv": ",", "tsv": "\t"}[extension])
