"""XML helpers. They go by local names, so Transitional and Strict files are read alike."""

import re
from collections.abc import Container, Sequence
from functools import lru_cache

from lxml import etree

type Element = etree._Element
XML_SPACE = "{http://www.w3.org/XML/1998/namespace}space"
NOT_IN_XML = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")


@lru_cache(maxsize=4096)
def local_name(tag: str) -> str:
    return tag.rpartition("}")[2]


def name_of(element: Element) -> str:
    return local_name(str(element.tag))


def qualify(neighbour: Element, name: str) -> str:
    """A name in the neighbour's namespace."""
    tag = str(neighbour.tag)
    return tag[: tag.find("}") + 1] + name


def child(parent: Element | None, *path: str) -> Element | None:
    for name in path:
        if parent is None:
            break
        parent = next(parent.iterchildren("{*}" + name), None)
    return parent


def ancestor(element: Element, name: str) -> Element | None:
    return next(element.iterancestors("{*}" + name), None)


def attribute(element: Element | None, name: str, default: str = "") -> str:
    """An attribute in any namespace."""
    items = () if element is None else element.items()
    return next((value for key, value in items if local_name(key) == name), default)


def number(element: Element | None, name: str, default: int = 0) -> int:
    """Strict files write 90% where Transitional ones write 90000."""
    value = "" if element is None else element.get(name, "")
    try:
        return round(float(value[:-1]) * 1000) if value.endswith("%") else int(value)
    except ValueError, OverflowError:
        return default


def decimal(element: Element | None, name: str, default: float = 0.0) -> float:
    try:
        value = default if element is None else float(element.get(name, default))
    except ValueError:
        return default
    return value if 0 <= value < 1e9 else default


def is_on(element: Element | None, name: str, default: bool = False) -> bool:
    """The default holds where the element is there but the attribute is not."""
    return element is not None and attribute(element, name, str(int(default))) in ("1", "true", "on")


def append(parent: Element, name: str) -> Element:
    return etree.SubElement(parent, qualify(parent, name))


def ensure(parent: Element, name: str, order: Sequence[str] = ()) -> Element:
    """Find a child, or add it where the schema's order wants it. Without an order it goes first."""
    if (found := child(parent, name)) is not None:
        return found
    earlier = order[: order.index(name)] if order else ()
    position = max((index + 1 for index, other in enumerate(parent) if name_of(other) in earlier), default=0)
    added = append(parent, name)
    parent.insert(position, added)
    return added


def discard(parent: Element | None, *names: str) -> None:
    if parent is not None:
        for found in [other for other in parent if name_of(other) in names]:
            parent.remove(found)


def fingerprint(element: Element | None, noise: Container[str]) -> tuple[object, ...]:
    """Equal for elements that differ only in the attributes and children named as noise."""
    if element is None:
        return ()
    attributes = sorted(
        (key, value) for key, value in element.items() if local_name(key) not in noise and _is_office(key)
    )
    children = [(other.tag, fingerprint(other, noise)) for other in element if name_of(other) not in noise]
    return (*attributes, *children)


@lru_cache(maxsize=4096)
def _is_office(name: str) -> bool:
    """Other programs leave attributes of their own, such as an id on every element."""
    return not name.startswith("{") or name.startswith(("{http://schemas.", "{http://purl.oclc.org/"))


def storable(text: str) -> str:
    return NOT_IN_XML.sub("", text)
