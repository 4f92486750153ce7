"""What a paragraph holds, in terms that suit WordprocessingML, DrawingML and SpreadsheetML alike."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Protocol

from engine.text.segment import Segment
from formats.ooxml.markup import Element
from formats.ooxml.target import Target


class Editable(Protocol):
    """Anything that holds one segment."""

    segment: Segment

    def write(self, segment: Segment, target: Target) -> None: ...


class Wrapper(Protocol):
    """Something round a stretch of runs: a link, a tracked insertion, a content control, a field."""

    single: bool  # whether it must be written exactly once

    def open(self, parent: Element) -> Element:
        """Write its start, and return the element that takes its content."""

    def close(self, parent: Element) -> None: ...


@dataclass(slots=True)
class Text:
    text: str
    properties: Element | None
    wrappers: tuple[Wrapper, ...] = ()


@dataclass(slots=True)
class Piece:
    """An element that is moved, never rewritten."""

    element: Element
    wrappers: tuple[Wrapper, ...] = ()
    run: Element | None = None  # the run that it stood in


@dataclass(eq=False, slots=True)
class Inline:
    """Pieces that travel together as one fixed object."""

    pieces: list[Piece]
    visible: bool = True  # whether it takes room among the words
    opens: bool = False  # whether it starts a range, and so belongs before a word
    ordered: bool = False  # whether it must keep its order among other such objects
    marker: bool = False  # whether it may stand inside any wrapper


class Dialect(Protocol):
    def read(self, paragraph: Element) -> list[Text | Inline]: ...

    def style_key(self, properties: Element | None) -> Hashable:
        """Equal for run properties that look the same."""

    def clear(self, paragraph: Element) -> None: ...

    def write_text(self, parent: Element, text: Text, target: Target) -> None: ...

    def write_piece(self, parent: Element, piece: Piece) -> None: ...

    def finish(self, paragraph: Element, original: str, target: Target) -> None:
        """Put the rewritten paragraph in order. `original` is the text that it had."""
