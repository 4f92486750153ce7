"""Writing a flat list of text and objects back inside its wrappers."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby, takewhile

from formats.ooxml.content import Dialect, Inline, Piece, Text, Wrapper
from formats.ooxml.markup import Element
from formats.ooxml.target import Target

Leaf = Text | Piece


def write_nested(
    paragraph: Element,
    content: Sequence[Text | Inline],
    styles: Sequence[Text],
    dialect: Dialect,
    target: Target,
) -> None:
    def write(parent: Element, leaves: list[Leaf], depth: int) -> None:
        for wrappers, group in groupby(leaves, key=lambda leaf: leaf.wrappers[depth : depth + 1]):
            if wrappers:
                write(wrappers[0].open(parent), list(group), depth + 1)
                wrappers[0].close(parent)
                continue
            for leaf in group:
                if isinstance(leaf, Piece):
                    dialect.write_piece(parent, leaf)
                elif leaf.text:
                    dialect.write_text(parent, leaf, target)

    leaves = _flatten(content)
    # A control or field whose words were all lost in translation is kept, empty.
    used = {wrapper for leaf in leaves for wrapper in leaf.wrappers}
    for style in styles:
        if any(wrapper.single and wrapper not in used for wrapper in style.wrappers):
            leaves.append(replace(style, text=""))
    write(paragraph, _with_singles_unbroken(leaves), 0)


def _flatten(content: Sequence[Text | Inline]) -> list[Leaf]:
    """A marker joins the wrappers that its neighbours share, so that it does not cut a link in two."""
    leaves: list[Leaf] = []
    markers: list[Piece] = []
    for item in content:
        if isinstance(item, Inline) and item.marker and leaves:
            markers += item.pieces
            continue
        following: Sequence[Leaf] = [item] if isinstance(item, Text) else item.pieces
        if markers:
            pairs = zip(leaves[-1].wrappers, following[0].wrappers, strict=False)
            shared = tuple(pair[0] for pair in takewhile(lambda pair: pair[0] is pair[1], pairs))
            leaves += [replace(marker, wrappers=shared) for marker in markers]
            markers = []
        leaves += following
    return [*leaves, *markers]


def _with_singles_unbroken(leaves: list[Leaf]) -> list[Leaf]:
    """A wrapper that may not be repeated keeps only the longest of its stretches."""
    places: dict[Wrapper, list[int]] = {}
    for index, leaf in enumerate(leaves):
        for wrapper in leaf.wrappers:
            if wrapper.single:
                places.setdefault(wrapper, []).append(index)
    for wrapper, indexes in places.items():
        stretches = _stretches(leaves, wrapper, indexes)
        longest = max(stretches, key=lambda stretch: sum(_length(leaves[index]) for index in stretch))
        for index in set(indexes).difference(longest):
            others = tuple(other for other in leaves[index].wrappers if other is not wrapper)
            leaves[index] = replace(leaves[index], wrappers=others)
    return leaves


def _stretches(leaves: list[Leaf], wrapper: Wrapper, indexes: list[int]) -> list[list[int]]:
    def stretch(entry: tuple[int, int]) -> tuple[int, tuple[Wrapper, ...]]:
        rank, index = entry
        wrappers = leaves[index].wrappers
        return index - rank, wrappers[: wrappers.index(wrapper)]

    return [[index for _, index in group] for _, group in groupby(enumerate(indexes), key=stretch)]


def _length(leaf: Leaf) -> int:
    return len(leaf.text) if isinstance(leaf, Text) else 1
