"""Looking a setting up through direct formatting, styles and the document's defaults."""

from collections.abc import Iterator

from formats.ooxml.markup import Element, attribute, child


class Styles:
    def __init__(self, root: Element | None) -> None:
        styles = [] if root is None else list(root.iterchildren("{*}style"))
        self._by_id = {attribute(style, "styleId"): style for style in styles}
        defaults = (style for style in styles if attribute(style, "default") in ("1", "true"))
        self._normal = next(
            (attribute(style, "styleId") for style in defaults if attribute(style, "type") == "paragraph"), ""
        )
        self._defaults = child(root, "docDefaults")

    def paragraph_setting(self, paragraph: Element, name: str, field: str) -> str:
        holders = (paragraph, *self._styles_of(paragraph), child(self._defaults, "pPrDefault"))
        return next(filter(None, (attribute(child(holder, "pPr", name), field) for holder in holders)), "")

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
