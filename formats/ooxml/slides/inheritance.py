"""What a slide's shapes take from its layout, master and theme."""

from formats.ooxml.drawing.text_body import TextBody
from formats.ooxml.markup import Element, attribute, child
from formats.ooxml.package import Package

TITLES = ("title", "ctrTitle")
FURNITURE = ("dt", "ftr", "hdr", "sldNum")


class Inheritance:
    def __init__(self, package: Package, main: str, part: str) -> None:
        layout = package.related(part, "slideLayout")
        master = package.related(layout or part, "slideMaster") or package.related(part, "notesMaster")
        is_master = child(package.xml(part), "txStyles") is not None
        self._layout = package.xml(layout) if layout and not is_master else None
        self._master = package.xml(master) if master else None
        self._styles = child(package.xml(master or part), "txStyles")
        self._defaults = child(package.xml(main), "defaultTextStyle")
        theme = package.related(master or part, "theme") or package.related(main, "theme")
        scheme = child(package.xml(theme), "themeElements", "fontScheme") if theme else None
        self._fonts = {
            short: attribute(child(scheme, name, "latin"), "typeface")
            for short, name in (("+mj", "majorFont"), ("+mn", "minorFont"))
        }

    @property
    def templates(self) -> list[Element]:
        return [root for root in (self._layout, self._master) if root is not None]

    def lineage(self, shape: Element) -> list[Element]:
        """The shape, then the placeholders that it follows."""
        found = [shape]
        if (wanted := placeholder_of(shape)) is None:
            return found
        for template in self.templates:
            offered = {
                mark: other for other in template.iter("{*}sp") if (mark := placeholder_of(other)) is not None
            }
            matches = [mark for mark in offered if _role(mark) == _role(wanted)]
            if template is self._layout:
                matches = [mark for mark in matches if mark.get("idx") == wanted.get("idx")] or matches
            found += [offered[mark] for mark in matches[:1]]
        return found

    def text_body(self, body: Element, lineage: list[Element]) -> TextBody:
        bodies = [child(shape, "txBody") for shape in lineage[1:]]
        role = _role(placeholder_of(lineage[0])) if lineage else "other"  # A table's cell has no shape.
        master_style = child(self._styles, f"{role}Style") if role in ("title", "body", "other") else None
        styles = [*(child(other, "lstStyle") for other in bodies), master_style, self._defaults]
        return TextBody(
            body,
            [found for other in bodies if (found := child(other, "bodyPr")) is not None],
            [style for style in styles if style is not None],
            self._fonts,
        )


def placeholder_of(shape: Element) -> Element | None:
    return child(shape[0], "nvPr", "ph") if len(shape) else None


def _role(placeholder: Element | None) -> str:
    if placeholder is None:
        return ""
    kind = placeholder.get("type", "body")
    return "title" if kind in TITLES else kind if kind in (*FURNITURE, "sldImg") else "body"
