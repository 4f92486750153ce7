"""Reading PDF objects that may be missing, of the wrong type, or linked in a circle."""

from collections.abc import Container, Iterator
from typing import Any

import pikepdf

from formats.pdf.geometry import Box

DEEPEST_FIELD = 32


def listed(value: Any) -> list[Any]:
    return list(value.as_list()) if isinstance(value, pikepdf.Array) else []


def numbers(value: Any) -> list[float]:
    try:
        return [float(number) for number in listed(value)]
    except TypeError, ValueError:
        return []


def box_of(value: Any) -> Box | None:
    if len(corners := numbers(value)) != 4:
        return None
    across, down = corners[::2], corners[1::2]
    return Box(min(across), min(down), max(across), max(down))


def copy_of(dictionary: pikepdf.Object, leaving_out: Container[str] = ()) -> pikepdf.Dictionary:
    """The values are shared."""
    kept = {key: value for key, value in dictionary.items() if key not in leaving_out and value is not None}
    return pikepdf.Dictionary(kept)


def annotations(page: pikepdf.Object) -> Iterator[tuple[int, pikepdf.Dictionary]]:
    """Each with its index in the page's list."""
    for index, annotation in enumerate(listed(page.get("/Annots"))):
        if isinstance(annotation, pikepdf.Dictionary):
            yield index, annotation


def holder(field: Any, key: str) -> Any:
    """The field that has this entry: the given one, or the nearest above it. Else an empty one."""
    for _ in range(DEEPEST_FIELD):
        if not isinstance(field, pikepdf.Dictionary):
            break
        if key in field:
            return field
        field = field.get("/Parent")
    return pikepdf.Dictionary()


def inherited(field: Any, key: str) -> Any:
    return holder(field, key).get(key)


def walk(root: pikepdf.Object | None, *keys: str) -> Iterator[pikepdf.Dictionary]:
    """Depth first, and each object once."""
    waiting, seen = [root], set()
    while waiting:
        node = waiting.pop()
        if not isinstance(node, pikepdf.Array | pikepdf.Dictionary) or (
            node.is_indirect and node.objgen in seen
        ):
            continue
        seen.add(node.objgen)
        if isinstance(node, pikepdf.Array):
            waiting += reversed(listed(node))
        else:
            yield node
            waiting += [node.get(key) for key in reversed(keys)]
