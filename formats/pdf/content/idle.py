"""Dropping the text operators that no glyph needs any more, and with them the fonts that they name."""

from typing import Any

import pikepdf

SETTINGS = {"Tf", "Tc", "Tw", "Tz", "TL", "Ts", "Tr"}
LINE, PLACE = "line", "place"  # where the line of text starts, and how far along it the pen is
# For each operator: what it sets, and what it needs.
EFFECTS: dict[str, tuple[set[str], set[str]]] = {name: ({name}, set()) for name in SETTINGS} | {
    "Tm": ({LINE, PLACE}, set()),
    "Td": ({LINE, PLACE}, {LINE}),
    "TD": ({LINE, PLACE, "TL"}, {LINE}),
    "T*": ({LINE, PLACE}, {LINE, "TL"}),
    "TJ": ({PLACE}, {PLACE, "Tf", "Tz"}),  # when it only moves
}
DRAWING = {"Tj", "TJ", "'", '"', "Do"}


def without_idle_text(instructions: list[Any]) -> list[Any]:
    """Works backwards, knowing what the operators that follow depend on. Each q must have its Q."""
    kept = []
    needed: set[str] = set()
    after_restoring: list[set[str]] = []
    for instruction in reversed(instructions):
        name = instruction.operator.unparse().decode("latin-1")
        if name in DRAWING and not _only_moves(name, instruction):
            needed |= SETTINGS | {LINE, PLACE}
        elif name in EFFECTS:
            sets, needs = EFFECTS[name]
            if needed.isdisjoint(sets):
                continue
            needed = needed - sets | needs
        elif name == "BT":
            needed -= {LINE, PLACE}
        elif name == "Q":
            after_restoring.append(needed)
            needed = needed - SETTINGS
        elif name == "q":
            needed |= after_restoring.pop()
        kept.append(instruction)
    return kept[::-1]


def _only_moves(name: str, instruction: Any) -> bool:
    items = next(iter(instruction.operands), None) if name == "TJ" else None
    return isinstance(items, pikepdf.Array) and not any(
        isinstance(i, pikepdf.String) for i in items.as_list()
    )
