"""Looking a setting up through direct formatting, styles and the document's defaults."""

from collections.abc import Iterator
from typing import Self

from formats.ooxml.markup import Element, attribute, child, is_on
from formats.ooxml.package import Package


class Styles:
    def __init__(self, root: Element | None, numbering: Element | None) -> None:
        styles = [] if root is None else list(root.iterchildren("{*}style"))
        self._by_id = {attribute(style, "styleId"): style for style in styles}
        defaults = (style for style in styles if attribute(style, "default") in ("1", "true"))
        self._normal = next(
            (attribute(style, "styleId") for style in defaults if attribute(style, "type") == "paragraph"), ""
        )
        self._defaults = child(root, "docDefaults")
        entries = [] if numbering is None else list(numbering)
        schemes = {attribute(entry, "abstractNumId"): entry for entry in entries}
        self._lists = {
            identity: (entry, schemes.get(attribute(child(entry, "abstractNumId"), "val"), entry))
            for entry in entries
            if (identity := attribute(entry, "numId"))
        }

    @classmethod
    def of(cls, package: Package, main: str) -> Self:
        parts = (package.related(main, kind) for kind in ("styles", "numbering"))
        return cls(*(package.xml(part) if part else None for part in parts))

    def paragraph_setting(self, paragraph: Element, name: str, field: str) -> str:
        holders = (paragraph, *self._styles_of(paragraph), child(self._defaults, "pPrDefault"))
        settings = (child(holder, "pPr", *name.split("/")) for holder in holders)
        return next(filter(None, (attribute(setting, field) for setting in settings)), "")

    def starts_page(self, paragraph: Element) -> bool:
        settings = (
            child(holder, "pPr", "pageBreakBefore") for holder in (paragraph, *self._styles_of(paragraph))
        )
        return is_on(
            next((setting for setting in settings if setting is not None), None), "val", default=True
        )

    def list_indent(self, paragraph: Element) -> str:
        """Where the text of a list's item starts."""
        depth = self.paragraph_setting(paragraph, "numPr/ilvl", "val") or "0"
        definitions = self._lists.get(self.paragraph_setting(paragraph, "numPr/numId", "val"), ())
        levels = [
            level
            for entry in definitions
            for level in entry.iter("{*}lvl")
            if attribute(level, "ilvl") == depth
        ]
        styles = list(self._styles_of(paragraph))
        # A list overrides the style's indent, unless the style itself brings the list.
        inherited = [*styles[:1], *levels] if child(paragraph, "pPr", "numPr") is None else levels
        indents = (child(holder, "pPr", "ind") for holder in (paragraph, *inherited, *styles))
        return next(
            filter(None, (attribute(indent, "left") or attribute(indent, "start") for indent in indents)), ""
        )

    def run_setting(self, paragraph: Element, run: Element | None, name: str, field: str = "val") -> str:
        own_styles = self._lineage(attribute(child(run, "rPr", "rStyle"), "val"))
        holders = (run, *own_styles, *self._styles_of(paragraph), child(self._defaults, "rPrDefault"))
        return next(filter(None, (attribute(child(holder, "rPr", name), field) for holder in holders)), "")

    def _styles_of(self, paragraph: Element) -> Iterator[Element]:
        return self._lineage(attribute(child(paragraph, "pPr", "pStyle"), "val", self._normal))

    def _lineage(self, identity: str) -> Iterator[Element]:
        seen = set()
        while identity in self._by_id and identity not in seen:
            seen.add(identity)
            yield self._by_id[identity]
            identity = attribute(child(self._by_id[identity], "basedOn"), "val")
