"""Where a link or a bookmark leads in its own file."""

from functools import cached_property
from typing import Any, NamedTuple

import pikepdf

from formats.pdf.objects import listed, walk


class Destination(NamedTuple):
    page: int
    view: list[Any]  # how the page is shown, such as /XYZ left top zoom


class Destinations:
    def __init__(self, document: pikepdf.Pdf, pages: list[pikepdf.Page]) -> None:
        self._root = document.Root
        self._indexes = {page.obj.objgen: index for index, page in enumerate(pages)}

    def of(self, owner: pikepdf.Object) -> Destination | None:
        target: Any = owner.get("/Dest")
        if isinstance(action := owner.get("/A"), pikepdf.Dictionary) and action.get("/S") == "/GoTo":
            target = action.get("/D")
        if isinstance(target, pikepdf.Name | pikepdf.String):
            target = self._named.get(str(target))
        if isinstance(target, pikepdf.Dictionary):
            target = target.get("/D")
        page, *view = listed(target) or [None]
        if isinstance(page, pikepdf.Dictionary) and page.objgen in self._indexes:
            return Destination(self._indexes[page.objgen], view)
        return None

    @cached_property
    def _named(self) -> dict[str, Any]:
        old, names = self._root.get("/Dests"), self._root.get("/Names")
        named = dict(old.items()) if isinstance(old, pikepdf.Dictionary) else {}
        for node in walk(names.get("/Dests") if isinstance(names, pikepdf.Dictionary) else None, "/Kids"):
            pairs = listed(node.get("/Names"))
            named.update(zip(map(str, pairs[::2]), pairs[1::2], strict=False))
        return named
