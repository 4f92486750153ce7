"""What the runs and paragraph marks of a Word file show."""

import re

from formats.export.text.symbols import in_font
from formats.ooxml.markup import Element, attribute, child, is_on, name_of, storable
from formats.ooxml.word.reading import CHARACTERS, LINE_ENDS_AS_SPACES

RAISES = {"superscript": 1, "subscript": -1}
LEAST_SHIFT = 4  # half points


class RunStyles:
    def __init__(self, styles: dict[str, Element]) -> None:
        self._styles = styles
        self._inherited: dict[tuple[str, str], Element | None] = {}

    def is_set(self, properties: Element | None, name: str, paragraph_style: str = "") -> bool:
        setting = self.setting(properties, name)
        return is_on(
            self._of_style(paragraph_style, name) if setting is None else setting, "val", default=True
        )

    def raised(self, run: Element) -> int:
        """Older files make an index by shifting a few letters off the line."""
        properties = child(run, "rPr")
        shift = attribute(child(properties, "position"), "val")
        if (
            re.fullmatch("-?[0-9]{1,3}", shift)
            and abs(int(shift)) >= LEAST_SHIFT
            and len(run.findtext("{*}t", "")) < 5
        ):
            return 1 if int(shift) > 0 else -1
        return RAISES.get(attribute(self.setting(properties, "vertAlign"), "val"), 0)

    def setting(self, properties: Element | None, name: str) -> Element | None:
        if properties is None:
            return None
        own = child(properties, name)
        return self._of_style(attribute(child(properties, "rStyle"), "val"), name) if own is None else own

    def _of_style(self, identity: str, name: str) -> Element | None:
        if (key := (identity, name)) not in self._inherited:
            self._inherited[key] = child(
                style := self._styles.get(identity) if identity else None, "rPr", name
            )
            if self._inherited[key] is None and (base := attribute(child(style, "basedOn"), "val")):
                self._inherited[key] = self._of_style(base, name)
        return self._inherited[key]


def characters(element: Element, font: str) -> str | None:
    """None for an element that is not text."""
    name = name_of(element)
    if name == "t":
        return in_font((element.text or "").translate(LINE_ENDS_AS_SPACES), font)
    if name == "sym" and re.fullmatch("[0-9A-Fa-f]{1,4}", code := attribute(element, "char")):
        return in_font(storable(chr(int(code, 16))), attribute(element, "font"))
    return CHARACTERS.get(name)


def is_deleted(paragraph: Element) -> bool:
    """Its mark, which its words may outlast."""
    return any(child(paragraph, "pPr", "rPr", change) is not None for change in ("del", "moveFrom"))


def runs_on(paragraph: Element) -> bool:
    names = map(name_of, paragraph.itersiblings())
    return (
        is_deleted(paragraph)
        and next((one for one in names if not one.endswith(("Start", "End"))), "") == "p"
    )
