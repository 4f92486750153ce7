"""A paragraph's inline markup as one segment, and a translation of it as well-nested markup again."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from engine.text.segment import Fixed, Part, Segment, Span
from formats.text.splice import Piece


@dataclass(frozen=True, eq=False, slots=True)
class Pair:
    """Markup on both sides of some words."""

    opening: Piece
    closing: Piece
    reopening: str | None  # for any further stretch, so without an id; None if there may be only one
    required: bool = False  # whether it stays, empty, when the translation has no words for it


Pairs = tuple[Pair, ...]  # the outermost first


@dataclass(frozen=True, slots=True)
class Text:
    text: str
    pairs: Pairs = ()


@dataclass(frozen=True, slots=True)
class Break:
    """The model sees a new line. Breaks keep their order."""

    markup: Piece
    pairs: Pairs = ()
    is_structure: bool = False  # If so it is never lost, and at an edge it stays out of the segment.


@dataclass(frozen=True, slots=True)
class Atom:
    """Markup that moves with the words, whole."""

    markup: Piece
    echo: str = ""  # what stands for it in a translation that follows its source
    pairs: Pairs = ()
    ordered: bool = False  # whether it keeps its order among other such atoms, as half of a pair must


Leaf = Text | Break | Atom


class Inline:
    """A style is the number of a nest of pairs in this paragraph, and a key the number of an atom."""

    def __init__(self, leaves: Iterable[Leaf]) -> None:
        content = [leaf for leaf in leaves if not isinstance(leaf, Text) or leaf.text]
        inside = [index for index, leaf in enumerate(content) if not _is_structure(leaf)] or [0]
        self._before, self._after = content[: inside[0]], content[inside[-1] + 1 :]
        styles: dict[Pairs, int] = {}
        self._atoms: list[Atom] = []
        self._breaks: list[Leaf] = []  # for each new line in the segment
        parts: list[Part] = []
        for leaf in content[inside[0] : inside[-1] + 1]:
            if isinstance(leaf, Atom):
                parts.append(Fixed(len(self._atoms)))
                self._atoms.append(leaf)
                continue
            text = unicodedata.normalize("NFC", leaf.text) if isinstance(leaf, Text) else "\n"
            self._breaks += [leaf] if isinstance(leaf, Break) else [Text("\n", leaf.pairs)] * text.count("\n")
            parts.append(Span(text, styles.setdefault(leaf.pairs, len(styles))))
        self._styles = list(styles) or [()]
        self.segment = Segment.of(parts)

    def write(self, translation: Segment, escape: Callable[[str], str], echo: bool = False) -> list[Piece]:
        """An echo stands beside its source, so it repeats nothing that must be unique."""
        leaves = self.leaves(translation.parts)
        if not echo:
            used = {pair for leaf in leaves for pair in leaf.pairs}
            for pairs in self._styles:
                if any(pair.required and pair not in used for pair in pairs):
                    leaves.append(Atom("", pairs=pairs))
                    used.update(pairs)
        return nest(leaves, escape, echo)

    def leaves(self, parts: Sequence[Part]) -> list[Leaf]:
        """Each atom comes out once, even if a correction lost or doubled it."""
        waiting, breaks = dict(enumerate(self._atoms)), iter(self._breaks)
        leaves: list[Leaf] = []
        for part in parts:
            if isinstance(part, Span):
                pairs = self._styles[part.style if 0 <= part.style < len(self._styles) else 0]
                for number, line in enumerate(part.text.split("\n")):
                    if number:
                        leaves.append(next(breaks, Text("\n", pairs)))
                    leaves += [Text(line, pairs)] if line else []
            elif part.key in waiting:
                leaves.append(waiting.pop(part.key))
        leaves = [*self._before, *leaves, *waiting.values(), *filter(_is_structure, breaks), *self._after]
        in_order = (atom for atom in self._atoms if atom.ordered)
        return [next(in_order) if isinstance(leaf, Atom) and leaf.ordered else leaf for leaf in leaves]


def _is_structure(leaf: Leaf) -> bool:
    return isinstance(leaf, Break) and leaf.is_structure


@dataclass(slots=True)
class Stretch:
    """Where a pair opens and closes among the pieces that are being written."""

    opening: int
    closing: int = 0
    length: int = 0


def nest(leaves: Sequence[Leaf], escape: Callable[[str], str], echo: bool = False) -> list[Piece]:
    """A pair that the new word order cuts in two is opened again; its longest stretch is the original."""
    pieces: list[Piece] = []
    stretches: dict[Pair, list[Stretch]] = defaultdict(list)
    open_pairs: Pairs = ()
    for leaf in [*_with_spaces_outside(leaves), Text("")]:
        depth = len(_shared(open_pairs, leaf.pairs))
        for pair in reversed(open_pairs[depth:]):
            stretches[pair][-1].closing = len(pieces)
            pieces.append(pair.closing)
        for pair in leaf.pairs[depth:]:
            stretches[pair].append(Stretch(len(pieces)))
            pieces.append(pair.opening)
        open_pairs = leaf.pairs
        if isinstance(leaf, Text):
            pieces.append(escape(leaf.text))
            for pair in open_pairs:
                stretches[pair][-1].length += len(leaf.text)
        else:
            pieces.append(leaf.echo if echo and isinstance(leaf, Atom) else leaf.markup)
    for pair, found in stretches.items():
        original = None if echo else max(found, key=lambda stretch: stretch.length)
        for stretch in (stretch for stretch in found if stretch is not original):
            pieces[stretch.opening] = pair.reopening or ""
            if pair.reopening is None:
                pieces[stretch.closing] = ""
    return [piece for piece in pieces if piece]


def _shared(first: Pairs, second: Pairs) -> Pairs:
    if not first or first == second:
        return first
    return tuple(
        pair for pair, _ in takewhile(lambda both: both[0] is both[1], zip(first, second, strict=False))
    )


def _with_spaces_outside(leaves: Sequence[Leaf]) -> list[Leaf]:
    """A space takes the pairs that its neighbours share: no link ends in one, or is cut by one."""
    placed: list[Leaf] = []

    def add(leaf: Leaf) -> None:
        if (
            placed
            and isinstance(last := placed[-1], Text)
            and isinstance(leaf, Text)
            and last.pairs == leaf.pairs
        ):
            placed[-1] = replace(last, text=last.text + leaf.text)
        else:
            placed.append(leaf)

    spaces = ""
    for leaf in _cut_at_edge_spaces(leaves):
        if isinstance(leaf, str):
            spaces += leaf
            continue
        if spaces:
            add(Text(spaces, _shared(placed[-1].pairs, leaf.pairs) if placed else ()))
        add(leaf)
        spaces = ""
    return [*placed, Text(spaces)]


def _cut_at_edge_spaces(leaves: Sequence[Leaf]) -> Iterator[Leaf | str]:
    """Several spaces keep their style, for they may be an underlined blank."""
    for leaf in leaves:
        if not isinstance(leaf, Text):
            yield leaf
            continue
        text = leaf.text
        start = int(text[:1] == " " and text[1:2] != " ")
        end = len(text) - (text[-1:] == " " and text[-2:-1] not in ("", " "))
        yield text[:start]
        yield Text(text[start:end], leaf.pairs) if start < end else ""
        yield text[end:]
