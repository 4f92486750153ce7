"""Text that is not in a page's content: bookmarks, notes, and the tips, captions and values of fields."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import pikepdf

from formats.pdf.destinations import Destinations
from formats.pdf.document import Document
from formats.pdf.objects import annotations, holder, inherited, listed, walk

NOTES = {"/Text", "/Highlight", "/Underline", "/StrikeOut", "/Squiggly", "/Caret", "/Ink", "/Stamp"}
NOTES |= {"/Line", "/Square", "/Circle", "/Polygon", "/PolyLine"}
PASSWORD, PUSH_BUTTON, DROP_DOWN, FILE_NAME = 1 << 13, 1 << 16, 1 << 17, 1 << 20
STYLED_COPIES = {"/Contents": "/RC", "/V": "/RV"}


@dataclass(frozen=True)
class Label:
    owner: Any
    key: str | int  # a number for one of a field's options
    text: str
    shown_by: pikepdf.Object | None = None  # the annotation that prints it on the page

    def write(self, text: str, bilingual: bool) -> None:
        """In a bilingual file only notes are there twice: the two languages share all else."""
        if bilingual and self.key == "/V":
            return  # The translated page prints the translation, and the field keeps what was typed.
        if bilingual and self.key != "/Contents":
            text = f"{self.text} / {text}"
        if isinstance(self.key, int):  # The value that the form sends stays the same.
            option = self.owner[self.key]
            self.owner[self.key] = pikepdf.Array([(listed(option) or [option])[0], text])
            return
        self.owner[self.key] = pikepdf.String(text)
        if (styled := STYLED_COPIES.get(self.key)) and styled in self.owner:
            del self.owner[styled]  # Viewers would show it instead.


def find_labels(document: Document, pages: Mapping[int, pikepdf.Object]) -> dict[str, Label]:
    """Those that belong to these pages, each under a name that says where it is."""
    labels: dict[str, Label] = {}
    destinations, everywhere = (
        Destinations(document.objects, document.pages),
        len(pages) == len(document.pages),
    )
    for number, item in enumerate(walk(document.objects.Root.get("/Outlines"), "/First", "/Next")):
        if everywhere or ((found := destinations.of(item)) and found.page in pages):
            labels |= {f"bookmark {number}": label for label in _entry(item, "/Title")}
    for index, page in pages.items():
        for at, annotation in annotations(page):
            labels |= {f"annotation {index} {at} {label.key}": label for label in _labels_of(annotation)}
    return labels


def _labels_of(annotation: pikepdf.Dictionary) -> Iterator[Label]:
    kind = str(annotation.get("/Subtype"))
    if kind in NOTES:
        yield from _entry(annotation, "/Contents")
    elif kind == "/FreeText":
        yield from _entry(annotation, "/Contents", annotation)
    elif kind == "/Widget":
        yield from _entry(holder(annotation, "/TU"), "/TU")
        yield from _shown_in_field(annotation)


def _shown_in_field(widget: pikepdf.Dictionary) -> Iterator[Label]:
    kind, flags = inherited(widget, "/FT"), inherited(widget, "/Ff")
    flags = flags if isinstance(flags, int) else 0
    # A value that is checked, formatted or limited in length is data, and a translation might break the form.
    is_data = flags & (PASSWORD | FILE_NAME) or inherited(widget, "/MaxLen") or _is_scripted(widget)
    if kind == "/Tx" and not is_data:
        yield from _entry(holder(widget, "/V"), "/V", widget)
    elif kind == "/Btn" and flags & PUSH_BUTTON:
        yield from _entry(widget.get("/MK"), "/CA", widget)
    elif kind == "/Ch" and flags & DROP_DOWN:
        options, value = inherited(widget, "/Opt"), inherited(widget, "/V")
        for at, option in enumerate(listed(options)):
            sent, shown = pair if len(pair := listed(option)) == 2 else (option, option)
            if isinstance(shown, pikepdf.String):
                yield Label(options, at, _text(shown), widget if sent == value else None)


def _is_scripted(widget: pikepdf.Dictionary) -> bool:
    actions = (field.get("/AA") for field in (widget, holder(widget, "/T")))
    return any(isinstance(one, pikepdf.Dictionary) and {"/K", "/F", "/V"} & one.keys() for one in actions)


def _entry(owner: Any, key: str, shown_by: pikepdf.Object | None = None) -> Iterator[Label]:
    if isinstance(owner, pikepdf.Dictionary) and isinstance(owner.get(key), pikepdf.String):
        yield Label(owner, key, _text(owner[key]), shown_by)


def _text(string: pikepdf.Object) -> str:
    return str(string).replace("\r\n", "\n").replace("\r", "\n").strip("\0")
