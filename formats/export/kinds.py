"""The kinds of file, as finely as conversion needs to tell them apart."""

from enum import StrEnum
from pathlib import PurePath

from formats.base import Source
from formats.detect import BY_EXTENSION, find_format


class Kind(StrEnum):
    """Most are named after the package that reads them."""

    PDF = "pdf"
    PICTURE = "picture"
    DOCX = "docx"
    PPTX = "pptx"
    XLSX = "xlsx"
    DOC = "doc"  # and RTF
    PPT = "ppt"
    XLS = "xls"
    ODT = "odt"
    ODP = "odp"
    ODS = "ods"
    ODG = "odg"
    EPUB = "epub"
    HTML = "html"
    MARKDOWN = "markdown"
    SUBTITLES = "subtitles"
    DELIMITED = "delimited"
    XLIFF = "xliff"
    PLAIN = "plain"


OFFICE_EXTENSIONS = {
    Kind.DOCX: ".docx .docm .dotx",
    Kind.PPTX: ".pptx .pptm .ppsx .potx",
    Kind.XLSX: ".xlsx .xlsm .xltx",
    Kind.DOC: ".doc .dot .rtf",
    Kind.PPT: ".ppt .pps",
    Kind.XLS: ".xls",
    Kind.ODT: ".odt .ott",
    Kind.ODP: ".odp .otp",
    Kind.ODS: ".ods .ots",
    Kind.ODG: ".odg",
}
_OFFICE_KINDS = {
    extension: kind for kind, listed in OFFICE_EXTENSIONS.items() for extension in listed.split()
}
NAMED_KINDS = {
    extension: _OFFICE_KINDS.get(extension) or Kind(package) for extension, package in BY_EXTENSION.items()
}
LEGACY = {Kind.DOC: Kind.DOCX, Kind.PPT: Kind.PPTX, Kind.XLS: Kind.XLSX}
OPEN_DOCUMENTS = {"writer8": Kind.ODT, "impress8": Kind.ODP, "calc8": Kind.ODS, "draw8": Kind.ODG}


def extension_of(name: str) -> str:
    return PurePath(name).suffix.lower()


def find_kind(source: Source, name: str) -> Kind:
    """By the file's content, as far as that tells."""
    package = getattr(find_format(source, name), "__name__", "").rpartition(".")[2]
    if package == "ooxml":
        from formats.export.packages import open_office_file

        with open_office_file(source) as opened:
            return opened.kind
    if package == "legacy":
        from formats.legacy.kinds import DOC, compound_kind

        return Kind((compound_kind(source.path) or DOC).name.lower())
    if package == "opendocument":
        from formats.opendocument.locks import inspect

        return OPEN_DOCUMENTS[inspect(source).filter]
    return Kind(package)
