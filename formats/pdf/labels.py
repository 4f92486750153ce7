"""Text that is not on a page: bookmarks, notes, and the tips of form fields."""

from collections.abc import Iterator
from dataclasses import dataclass

import pikepdf

NOTES = {"/Text", "/Highlight", "/Underline", "/StrikeOut", "/Squiggly", "/Caret"}


@dataclass(frozen=True)
class Label:
    owner: pikepdf.Dictionary
    key: str

    @property
    def text(self) -> str:
        return str(self.owner[self.key]).replace("\r\n", "\n").replace("\r", "\n").strip("\0")

    def write(self, text: str) -> None:
        self.owner[self.key] = pikepdf.String(text)
        if "/RC" in self.owner:
            del self.owner["/RC"]  # Viewers would show this styled copy of the source instead.


def find_labels(document: pikepdf.Pdf) -> list[Label]:
    candidates = [Label(item, "/Title") for item in _walk(document.Root.get("/Outlines"), "/First", "/Next")]
    candidates += [Label(field, "/TU") for field in _walk(document.Root.get("/AcroForm"), "/Fields", "/Kids")]
    for page in document.pages:
        notes = (note for note in _walk(page.obj.get("/Annots")) if str(note.get("/Subtype")) in NOTES)
        candidates += [Label(note, "/Contents") for note in notes]
    return [label for label in candidates if isinstance(label.owner.get(label.key), pikepdf.String)]


def _walk(root: pikepdf.Object | None, *keys: str) -> Iterator[pikepdf.Dictionary]:
    """Depth first, and each object once: a damaged outline may go round in a circle."""
    waiting, seen = [root], set()
    while waiting:
        node = waiting.pop()
        if not isinstance(node, pikepdf.Array | pikepdf.Dictionary) or (
            node.is_indirect and node.objgen in seen
        ):
            continue
        seen.add(node.objgen)
        if isinstance(node, pikepdf.Array):
            waiting += reversed(list(node.as_list()))
        else:
            yield node
            waiting += [node.get(key) for key in reversed(keys)]
