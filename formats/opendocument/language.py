"""The proofing language and the direction of writing."""

from collections.abc import Iterator

from formats.ooxml.target import find_target
from formats.tagged.attributes import attribute_values, set_attribute
from formats.tagged.tokens import Node
from formats.text.splice import Edit

PARAGRAPH, PAGE = "style:paragraph-properties", "style:page-layout-properties"
MODE, ALIGNMENT = "style:writing-mode", "fo:text-align"
MIRRORED = {"start": "right", "left": "right", "end": "left", "right": "left"}


def set_language(text: str, root: Node, language: str, may_turn: bool) -> Iterator[Edit]:
    target = find_target(language)
    code, _, country = target.tag.partition("-")
    script = "-asian" if target.east_asian_font else "-complex" if target.complex_script_font else ""
    prefix = "style" if script else "fo"
    marks = {f"{prefix}:language{script}": code, f"{prefix}:country{script}": country or "none"}
    for node in root.walk():
        is_default = bool(node.parent and node.parent.name == "style:default-style")
        if node.name == "style:text-properties":
            old = attribute_values(text, node).get(next(iter(marks)))
            if is_default or old not in (None, "zxx", "none"):  # Those two turn proofing off, as for code.
                yield from (set_attribute(text, node, *mark) for mark in marks.items())
        elif node.name in (PARAGRAPH, PAGE) and may_turn:
            changes = _turned(attribute_values(text, node), node.name, is_default, target.right_to_left)
            yield from (set_attribute(text, node, *change) for change in changes)


def _turned(
    values: dict[str, str], name: str, is_default: bool, right_to_left: bool
) -> Iterator[tuple[str, str]]:
    old = values.get(MODE)
    if (old == "rl-tb") == right_to_left:
        return
    if old in ("lr-tb", "rl-tb") or (old is None and (is_default or name == PAGE)):
        yield MODE, "rl-tb" if right_to_left else "lr-tb"
    # LibreOffice reads "start" as left, whichever way the text runs.
    alignment = values.get(ALIGNMENT, "start" if is_default and right_to_left else "")
    if name == PARAGRAPH and alignment in MIRRORED:
        yield ALIGNMENT, MIRRORED[alignment]
