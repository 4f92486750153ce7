"""The pictures inside an Office file, read as the pages of one document and redrawn at their own size."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from io import BytesIO

from formats.base import Extraction, Passage, Source
from formats.errors import DocumentRefused
from formats.ocr.frames import Frame, list_frames
from formats.pdf.document import open_frames
from formats.pdf.extraction import blocks_of, passages_of
from formats.pdf.pages import Pages
from formats.pdf.setting import Translations
from formats.picture.redrawing import redrawn
from formats.picture.saving import save

SHORTEST_SIDE, SMALLEST_AREA = 16, 80 * 80  # pixels: anything less is an icon or a bullet
UNREADABLE = "Verso reads PNG, JPEG, WebP, BMP, HEIC and TIFF, if they are whole and within the limit."
UNSET = "The translation could not be set."


def extract_pictures(files: Mapping[str, bytes], source: Source) -> Extraction:
    """`files` are by name."""
    frames, unreadable = _frames(files, source)
    names, left = list(frames), Counter({UNREADABLE: unreadable})
    if not frames:
        return Extraction([], _notes(left))
    passages = []
    # A picture that cannot be read is no reason to refuse the text round it.
    source = replace(source, pages="", scans_at_once=None)
    with open_frames([*frames.values()], source) as document, suppress(DocumentRefused):
        for page in Pages(document):
            if page.fault:
                left[UNREADABLE if page.fault == "failed" else page.fault] += 1
            found = passages_of(blocks_of(page))
            passages += [replace(one, place=one.place | {"picture": names[page.index]}) for one in found]
    return Extraction(passages, _notes(left), document.readings)


def redraw_pictures(
    files: Mapping[str, bytes], source: Source, passages: Sequence[Passage], language: str
) -> tuple[dict[str, bytes], list[str]]:
    """The files that changed, and notes."""
    frames, _ = _frames(files, source)
    names, changed = list(frames), {}
    with open_frames([*frames.values()], source) as document:
        translations = Translations(document, passages, language)
        for translation in translations:
            with translations.trying(index := translation.page.index):
                frame = document.frames[index]
                save([(redrawn(document, translation), frame)], frame.kind, file := BytesIO())
                changed[names[index]] = file.getvalue()
    return changed, _notes(Counter({UNSET: len(translations.noted["failed"])}))


def _frames(files: Mapping[str, bytes], source: Source) -> tuple[dict[str, Frame], int]:
    """Those that may hold words, and how many cannot be opened."""
    frames, unreadable = {}, 0
    for name, content in files.items():
        try:
            frame = list_frames(content, source.limits)[0]
        except DocumentRefused:
            unreadable += 1
            continue
        if min(frame.size) >= SHORTEST_SIDE and frame.size[0] * frame.size[1] >= SMALLEST_AREA:
            frames[name] = frame
    source.limits.check_pages(len(frames))
    return frames, unreadable


def _notes(left: Counter[str]) -> list[str]:
    return [
        f"Any text in {'one picture' if count == 1 else f'{count:,} pictures'} is left as it was. {cause}"
        for cause, count in left.items()
        if count
    ]
