"""Opening a PDF or a picture, or refusing it, and saving its copy."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from io import BytesIO
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pikepdf
import pymupdf
from pymupdf import mupdf

from formats.base import Source
from formats.detect import is_picture
from formats.errors import DocumentRefused, PasswordRefused
from formats.pdf.content.fonts import SourceFonts
from formats.pdf.content.layers import Layers
from formats.pdf.geometry import Box, Matrix

if TYPE_CHECKING:
    from formats.ocr.frames import Frame

DAMAGED = "The PDF is damaged and cannot be read. Export or download it again."
TRUNCATED = "The PDF is damaged: it is cut short, as by a broken download. Export or download it again."
LOCKED = "The PDF is locked with a password. Give its password, or send an unlocked copy."
WRONG_PASSWORD = "The password does not open this PDF. Check the password and try again."
DYNAMIC_FORM = (
    "The PDF is a dynamic XFA form, whose pages only Adobe Reader can draw. "
    "Print it to a new PDF from there, and send that."
)
TAIL_BYTES = 1 << 16


@dataclass(frozen=True)
class Document:
    """One file in two libraries: pikepdf reads and edits its objects, and MuPDF draws the original."""

    objects: pikepdf.Pdf
    pages: list[pikepdf.Page]
    drawn: pymupdf.Document
    fonts: SourceFonts
    layers: Layers
    identity: tuple[int, ...]  # the same for as long as the file is
    source: Source
    readings: dict[str, Any]  # by page: the source's, and what OCR has read since
    frames: Sequence[Frame] = ()  # A picture's pages are blank, and these are their pixels.

    def view(self, index: int) -> tuple[Matrix, Box]:
        """From a page's own coordinates to the view, and the view's bounds."""
        # PyMuPDF's own `transformation_matrix` leaves out the crop box's corner on a rotated page.
        page, matrix = self.drawn[index], mupdf.FzMatrix()
        mupdf.pdf_page_transform(page._pdf_page(), mupdf.FzRect(mupdf.FzRect.Fixed_UNIT), matrix)
        return (matrix.a, matrix.b, matrix.c, matrix.d, matrix.e, matrix.f), Box(*page.rect)

    def page_objects(self, indexes: list[int]) -> dict[int, pikepdf.Object]:
        return {index: self.pages[index].obj for index in indexes}

    def save(self, output: Path) -> None:
        root = self.objects.Root
        # Adobe Reader would put the XFA copy of a form before the edited one, and lock a form whose
        # signed usage rights no longer hold.
        for owner, key in ((root.get("/AcroForm"), "/XFA"), (root, "/Perms")):
            if isinstance(owner, pikepdf.Dictionary) and key in owner:
                del owner[key]
        try:
            self.objects.save(
                output,
                encryption=self.objects.is_encrypted or None,  # True keeps passwords and permissions.
                object_stream_mode=pikepdf.ObjectStreamMode.generate,
                fix_metadata_version=False,
            )
        except pikepdf.PdfError as error:
            raise DocumentRefused(DAMAGED) from error


def open_document(source: Source) -> AbstractContextManager[Document]:
    if not is_picture(source.path):
        return _open_pdf(source)
    from formats.ocr.frames import list_frames

    return open_frames(list_frames(source.path, source.limits), source)


@contextmanager
def open_frames(frames: Sequence[Frame], source: Source) -> Iterator[Document]:
    with pikepdf.new() as objects:
        for frame in frames:
            objects.add_blank_page(page_size=frame.points)
        objects.save(file := BytesIO())
        with pymupdf.open("pdf", file) as drawn:
            parts = objects, list(objects.pages), drawn, SourceFonts(drawn), Layers(objects)
            yield Document(*parts, (), source, dict(source.readings), frames)


@contextmanager
def _open_pdf(source: Source) -> Iterator[Document]:
    pymupdf.TOOLS.mupdf_display_errors(False)
    with ExitStack() as stack:
        try:
            objects = stack.enter_context(_unlock(source))
            source.limits.check_pages(len(objects.pages))
            drawn = stack.enter_context(pymupdf.open(source.path, filetype="pdf"))
            if drawn.needs_pass:
                drawn.authenticate(source.password)
            readable = not drawn.is_encrypted and 0 < len(objects.pages) == drawn.page_count
        except (pikepdf.PdfError, RuntimeError, ValueError, mupdf.FzErrorBase) as error:
            raise DocumentRefused(DAMAGED if _has_end(source.path) else TRUNCATED) from error
        # Both libraries mend a cut file without a word, and give back what pages are left.
        if drawn.is_repaired and not _has_end(source.path):
            raise DocumentRefused(TRUNCATED)
        if not readable:
            raise DocumentRefused(DAMAGED)
        if objects.Root.get("/NeedsRendering") is True:
            raise DocumentRefused(DYNAMIC_FORM)
        fonts = SourceFonts(drawn)
        stack.callback(fonts.close)
        file = source.path.stat()
        identity = (file.st_dev, file.st_ino, file.st_size, file.st_ctime_ns)
        yield Document(
            objects,
            list(objects.pages),
            drawn,
            fonts,
            Layers(objects),
            identity,
            source,
            dict(source.readings),
        )


def name_pages(indexes: list[int]) -> str:
    """`page 3`, or `pages 1–4, 9`."""
    ordered = sorted(set(indexes))
    runs = [[n + 1 for _, n in run] for _, run in groupby(enumerate(ordered), lambda at: at[1] - at[0])]
    listed = ", ".join(str(run[0]) if len(run) == 1 else f"{run[0]}–{run[-1]}" for run in runs)
    return f"page {listed}" if len(ordered) == 1 else f"pages {listed}"


def _unlock(source: Source) -> pikepdf.Pdf:
    try:
        return pikepdf.open(source.path)  # A batch's password may be meant for another of its files.
    except pikepdf.PasswordError:
        if not source.password:
            raise PasswordRefused(LOCKED) from None
    try:
        return pikepdf.open(source.path, password=source.password)
    except pikepdf.PasswordError:
        raise PasswordRefused(WRONG_PASSWORD) from None


def _has_end(path: Path) -> bool:
    with path.open("rb") as file:
        if b"%PDF" not in file.read(1024):
            return True  # Not a PDF at all, so not a cut one.
        file.seek(max(0, path.stat().st_size - TAIL_BYTES))
        _, found, rest = file.read().rpartition(b"%%EOF")
    return bool(found) and b"endobj" not in rest
