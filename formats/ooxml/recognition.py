"""Knowing an Office file by its content, and naming what it is when it cannot be translated."""

from pathlib import Path

from formats.errors import DocumentRefused
from formats.ooxml import compound
from formats.ooxml.package import Package, damaged

LOCKED = "The file is password-protected. Open it in Office, remove the password, and send it again."
EXCEL = "The file is an Excel workbook, which Verso does not translate. Paste its tables into a Word file."
COMPOUND_REFUSALS = {
    "EncryptedPackage": LOCKED,
    "WordDocument": "The file is a legacy Word document (DOC). Save it as DOCX, and send that.",
    "PowerPoint Document": "The file is a legacy PowerPoint deck (PPT). Save it as PPTX, and send that.",
    "Workbook": EXCEL.replace("an Excel workbook", "a legacy Excel workbook (XLS)"),
    "Book": EXCEL.replace("an Excel workbook", "a legacy Excel workbook (XLS)"),
}
MIMETYPE_REFUSALS = {
    b"opendocument.text": "The file is an OpenDocument text (ODT). Save it as DOCX, and send that.",
    b"opendocument.presentation": "The file is an OpenDocument deck (ODP). Save it as PPTX, and send that.",
    b"opendocument.spreadsheet": EXCEL.replace("an Excel workbook", "an OpenDocument spreadsheet (ODS)"),
    b"opendocument": "The file is an OpenDocument file. Export it as PDF, and send that.",
    b"epub": "The file is an EPUB book. Convert it to DOCX or PDF, and send that.",
}
OTHER_OFFICE_FILE = (
    "The file is neither a Word document nor a PowerPoint deck. Export it as PDF, and send that."
)


def check_is_zip(path: Path) -> None:
    with path.open("rb") as file:
        start = file.read(len(compound.SIGNATURE))
        if start == compound.SIGNATURE:
            raise _refuse_compound(compound.top_level_names(file))
    if not start:
        raise DocumentRefused("The file is empty. Save or download it again.")
    if not start.startswith(b"PK"):
        raise DocumentRefused(
            "The file is damaged, or is not a Word or PowerPoint file. "
            "Open it in the program that made it, and save it as DOCX or PPTX."
        )


def find_main_part(package: Package) -> str:
    main = package.related("", "officeDocument")
    if main and main.rpartition("/")[2].startswith("workbook."):
        raise DocumentRefused(EXCEL)
    if main and "[Content_Types].xml" in package:
        return main
    if main or any(part in package for part in ("word/document.xml", "ppt/presentation.xml")):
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
