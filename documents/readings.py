"""What OCR read of a document, in a file for each unit that read some, so that no page is read twice."""

import json

from documents.models import Document
from documents.pipeline.conversion import draft_of
from formats.base import Readings


def keep_readings(document: Document, readings: Readings) -> None:
    if readings:
        document.readings_folder.mkdir(exist_ok=True)
        with draft_of(document.readings_folder / f"{min(readings)}.json") as draft:
            draft.write_text(json.dumps(readings, separators=(",", ":")), encoding="ascii")


def kept_readings(document: Document) -> Readings:
    files = document.readings_folder.glob("*.json")
    return {page: reading for file in files for page, reading in json.loads(file.read_bytes()).items()}
