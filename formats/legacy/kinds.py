"""The legacy formats, and LibreOffice's names for them."""

from dataclasses import dataclass
from pathlib import Path

from formats.ooxml import compound


@dataclass(frozen=True)
class Kind:
    name: str
    filter: str
    modern_name: str
    modern_filter: str
    can_be_locked: bool = False  # by LibreOffice


RTF = Kind("RTF", "Rich Text Format", "DOCX", "MS Word 2007 XML")
DOC = Kind("DOC", "MS Word 97", "DOCX", "MS Word 2007 XML", can_be_locked=True)
PPT = Kind("PPT", "MS PowerPoint 97", "PPTX", "Impress MS PowerPoint 2007 XML")
XLS = Kind("XLS", "MS Excel 97", "XLSX", "Calc MS Excel 2007 XML", can_be_locked=True)
BY_STREAM = {"WordDocument": DOC, "PowerPoint Document": PPT, "Workbook": XLS, "WORKBOOK": XLS, "Book": XLS}


def compound_kind(path: Path) -> Kind | None:
    with path.open("rb") as file:
        if file.read(len(compound.SIGNATURE)) != compound.SIGNATURE:
            return None
        streams = compound.top_level_names(file)
    return next((kind for stream, kind in BY_STREAM.items() if stream in streams), None)
