"""Keeping longer text inside its frame on a slide. The program that opens the file works out the size."""

from collections.abc import Iterable, Iterator

from formats.tagged.attributes import attribute_values, set_attribute
from formats.tagged.tokens import Node
from formats.text.splice import Edit, insertion

SHRINKING = {"draw:auto-grow-height": "false", "draw:fit-to-size": "false", "style:shrink-to-fit": "true"}
PROPERTIES = "style:graphic-properties"


def shrink_to_fit(text: str, root: Node, grown: Iterable[Node]) -> Iterator[Edit]:
    styles = set(filter(None, (_frame_style(text, paragraph) for paragraph in grown)))
    for node in root.walk() if styles else ():
        if node.name != "style:style" or attribute_values(text, node).get("style:name") not in styles:
            continue
        properties = next((child for child in node.children if child.name == PROPERTIES), None)
        if properties and attribute_values(text, properties).get("draw:auto-grow-width") != "true":
            yield from (set_attribute(text, properties, *setting) for setting in SHRINKING.items())
        elif not properties and node.children:
            settings = "".join(f' {name}="{value}"' for name, value in SHRINKING.items())
            yield insertion(node.inner_start, f"<{PROPERTIES}{settings}/>")


def _frame_style(text: str, paragraph: Node) -> str | None:
    outer = {node.name: node for node in paragraph.ancestors()}
    if "draw:page" not in outer or "presentation:notes" in outer or "table:table" in outer:
        return None
    frame = outer.get("draw:frame") or outer.get("draw:custom-shape")
    values = attribute_values(text, frame) if frame else {}
    return values.get("presentation:style-name") or values.get("draw:style-name")
