"""What every translation model offers to the text layer."""

from collections.abc import Container, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol


class Link(NamedTuple):
    """A stretch of a translation and the stretch of the source that it came from, in characters."""

    source_start: int
    source_end: int
    target_start: int
    target_end: int
    weight: float = 1.0


class Gap(NamedTuple):
    """Where the model wrote a character that its vocabulary lacks. The text has nothing there."""

    place: int
    lost_space: bool  # The character stood alone, and the space after it was dropped with it.


@dataclass(frozen=True)
class Translation:
    text: str
    links: tuple[Link, ...] = ()
    finished: bool = True  # False if the search was stopped at its length limit
    gaps: tuple[Gap, ...] = ()


class Model(Protocol):
    name: str

    @property
    def memory_bytes(self) -> int:
        """What the model occupies while it is loaded."""

    def translate(
        self,
        sentences: Sequence[str],
        source: str,
        target: str,
        beam: int = 4,
        align: Container[int] = (),
    ) -> list[Translation]:
        """Translate each sentence. Those whose index is in `align` also get links, which cost time."""

    def can_read(self, character: str) -> bool:
        """Whether the character is in the model's vocabulary."""
