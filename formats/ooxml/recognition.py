"""Knowing an Office file by its content, and naming what it is when it cannot be translated."""

from pathlib import Path

from formats.errors import DocumentRefused
from formats.ooxml import compound
from formats.ooxml.package import Package, damaged

ENCRYPTED_STREAM = "EncryptedPackage"
LEGACY_WORKBOOK = "The file is a legacy Excel workbook (XLS). Save it as XLSX, and send that."
BINARY_WORKBOOK = "The file is a binary Excel workbook (XLSB). Save it as XLSX, and send that."
COMPOUND_REFUSALS = {
    "WordDocument": "The file is a legacy Word document (DOC). Save it as DOCX, and send that.",
    "PowerPoint Document": "The file is a legacy PowerPoint deck (PPT). Save it as PPTX, and send that.",
    "Workbook": LEGACY_WORKBOOK,
    "Book": LEGACY_WORKBOOK,
}
MIMETYPE_REFUSALS = {
    b"opendocument.text": "The file is an OpenDocument text (ODT). Save it as DOCX, and send that.",
    b"opendocument.presentation": "The file is an OpenDocument deck (ODP). Save it as PPTX, and send that.",
    b"opendocument.spreadsheet": "The file is an OpenDocument sheet (ODS). Save it as XLSX, and send that.",
    b"opendocument": "The file is an OpenDocument file. Export it as PDF, and send that.",
    b"epub": "The file is an EPUB book. Convert it to DOCX or PDF, and send that.",
}
OTHER_OFFICE_FILE = "The file is not a Word, PowerPoint or Excel file. Export it as PDF, and send that."


def is_encrypted_package(path: Path) -> bool:
    """A file that is neither that nor a ZIP is refused."""
    with path.open("rb") as file:
        start = file.read(len(compound.SIGNATURE))
        if start == compound.SIGNATURE:
            if ENCRYPTED_STREAM in (streams := compound.top_level_names(file)):
                return True
            raise _refuse_compound(streams)
    if not start:
        raise DocumentRefused("The file is empty. Save or download it again.")
    if not start.startswith(b"PK"):
        raise DocumentRefused(
            "The file is damaged, or is not a Word, PowerPoint or Excel file. "
            "Open it in the program that made it, and save it as DOCX, PPTX or XLSX."
        )
    return False


def find_main_part(package: Package) -> str:
    main = package.related("", "officeDocument")
    if main and main.endswith(".bin"):
        raise DocumentRefused(BINARY_WORKBOOK)
    if main and "[Content_Types].xml" in package:
        return main
    if main or any(
        part in package for part in ("word/document.xml", "ppt/presentation.xml", "xl/workbook.xml")
    ):
        raise damaged("its list of parts is missing")
    if "[Content_Types].xml" in package:
        links = package.xml("_rels/.rels") if "_rels/.rels" in package else ()
        if any(link.get("Type", "").endswith("/officeDocument") for link in links):
            raise damaged("its main part is missing")
        raise DocumentRefused(OTHER_OFFICE_FILE)
    mimetype = package.read("mimetype", 100) if "mimetype" in package else b""
    for sign, message in MIMETYPE_REFUSALS.items():
        if sign in mimetype:
            raise DocumentRefused(message)
    raise DocumentRefused("The file is a ZIP archive, not a document. Unpack it, and send the files inside.")


def _refuse_compound(streams: set[str]) -> DocumentRefused:
    if not streams:
        return damaged("it starts like a legacy or password-protected Office file, but cannot be read")
    messages = (message for stream, message in COMPOUND_REFUSALS.items() if stream in streams)
    return DocumentRefused(next(messages, OTHER_OFFICE_FILE))
