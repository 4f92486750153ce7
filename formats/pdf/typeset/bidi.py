"""The implicit part of the Unicode bidirectional algorithm. Translations carry no embedding controls."""

import re
import unicodedata
from collections.abc import Sequence

RIGHT_TO_LEFT_LANGUAGES = {"ar", "fa", "he"}
CLASSES = {"L": "L", "R": "R", "AL": "R", "EN": "D", "AN": "D", "ES": "s", "CS": "s", "ET": "t", "NSM": "m"}
BRACKETS = {")": "(", "]": "[", "}": "{"}


def embedding_levels(text: str, right_to_left: bool) -> list[int]:
    """Odd levels run right to left."""
    kinds = "".join(CLASSES.get(unicodedata.bidirectional(character), "n") for character in text)
    if not right_to_left and "R" not in kinds:
        return [0] * len(text)
    base = "R" if right_to_left else "L"
    for code in re.finditer(
        "\ufffc(?: ?\ufffc)+", text
    ):  # The words of a command or a formula keep their order.
        kinds = kinds[: code.start()] + "L" * len(code[0]) + kinds[code.end() :]
    kinds = re.sub(r"([^m])m+", lambda found: found[1] * len(found[0]), kinds)
    kinds = re.sub(r"t*D(?:s?D)*t*", lambda found: "D" * len(found[0]), kinds)
    kinds = re.sub(r"L[^R]*", lambda found: found[0].replace("D", "L"), base + kinds)[1:]
    kinds = base + _resolve_brackets(text, kinds, base) + base

    def resolve_neutrals(found: re.Match[str]) -> str:
        before, after = (kinds[at].replace("D", "R") for at in (found.start() - 1, found.end()))
        return (before if before == after else base) * len(found[0])

    levels = {"L": 2 if right_to_left else 0, "R": 1, "D": 2}
    return [levels[kind] for kind in re.sub(r"[^LRD]+", resolve_neutrals, kinds)[1:-1]]


def in_visual_order[T](runs: Sequence[T], levels: Sequence[int]) -> list[T]:
    ordered = list(zip(runs, levels, strict=True))
    for level in range(max(levels, default=0), 0, -1):
        for stretch in re.finditer("1+", "".join(str(int(found >= level)) for _, found in ordered)):
            ordered[stretch.start() : stretch.end()] = ordered[stretch.start() : stretch.end()][::-1]
    return [run for run, _ in ordered]


def _resolve_brackets(text: str, kinds: str, base: str) -> str:
    """The two brackets of a pair must face each other."""
    resolved, opened = list(kinds), []
    for index, character in enumerate(text):
        if character in BRACKETS.values():
            opened.append(index)
        elif opened and text[opened[-1]] == BRACKETS.get(character):
            start = opened.pop()
            inside = set(kinds[start:index].replace("D", "R")) & set("LR")
            before = (base + kinds[:start]).replace("D", "R").rstrip("nstm")[-1]
            if inside:
                resolved[start] = resolved[index] = base if base in inside else before
    return "".join(resolved)
