"""The proofing language and the direction of writing."""

from collections.abc import Iterator

from formats.html.language import direction_of
from formats.ooxml.target import find_target
from formats.tagged.attributes import attribute_values, set_attribute
from formats.tagged.tokens import Node
from formats.text.splice import Edit

MODES = {"ltr": "lr-tb", "rtl": "rl-tb"}
LAYOUTS = ("style:paragraph-properties", "style:page-layout-properties")


def set_language(text: str, root: Node, language: str, may_turn: bool) -> Iterator[Edit]:
    target = find_target(language)
    code, _, country = target.tag.partition("-")
    script = "-asian" if target.east_asian_font else "-complex" if target.complex_script_font else ""
    prefix = "style" if script else "fo"
    marks = {f"{prefix}:language{script}": code, f"{prefix}:country{script}": country or "none"}
    mode = MODES[direction_of(language)]
    for node in root.walk():
        is_default = bool(node.parent and node.parent.name == "style:default-style")
        if node.name == "style:text-properties":
            old = attribute_values(text, node).get(next(iter(marks)))
            if is_default or old not in (None, "zxx", "none"):  # Those two turn proofing off, as for code.
                yield from (set_attribute(text, node, *mark) for mark in marks.items())
        elif node.name in LAYOUTS and may_turn:
            old = attribute_values(text, node).get("style:writing-mode")
            is_ground = is_default or node.name == "style:page-layout-properties"
            if old != mode and (
                old in MODES.values() or (old is None and is_ground and target.right_to_left)
            ):
                yield set_attribute(text, node, "style:writing-mode", mode)
