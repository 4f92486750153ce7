"""What every translation model offers to the text layer."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol


class Link(NamedTuple):
    """A stretch of a translation and the stretch of the source that it came from, in characters."""

    source_start: int
    source_end: int
    target_start: int
    target_end: int
    weight: float = 1.0

    def moved(self, source: int = 0, target: int = 0) -> Link:
        start, end, first, last, weight = self
        return Link(start + source, end + source, first + target, last + target, weight)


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
    # The geometric mean of its tokens' probabilities, whose last digits depend on the kernels.
    confidence: float | None = field(default=None, compare=False)


def join(parts: Iterable[Translation], joint: str = "") -> Translation:
    """The parts' links must all count from the start of one source."""
    parts, text, links, gaps = list(parts), "", list[Link](), list[Gap]()
    for part in parts:
        text += joint if text else ""
        gaps += (gap._replace(place=gap.place + len(text)) for gap in part.gaps)
        links += (link.moved(target=len(text)) for link in part.links) if text else part.links
        text += part.text
    confidence = least(part.confidence for part in parts)
    return Translation(text, tuple(links), all(part.finished for part in parts), tuple(gaps), confidence)


def join_clauses(clauses: Sequence[Translation], joint: str) -> Translation:
    """A sentence that was translated in parts is unfinished if any of them came back empty."""
    if len(clauses) == 1:
        return clauses[0]
    whole = join(clauses, joint)
    return whole if all(clause.text.strip() for clause in clauses) else replace(whole, finished=False)


def least(confidences: Iterable[float | None]) -> float | None:
    return min((confidence for confidence in confidences if confidence is not None), default=None)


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

    def align(self, pairs: Sequence[tuple[str, str]], source: str, target: str) -> list[tuple[Link, ...]]:
        """Link each sentence to a translation that is already known."""

    def can_read(self, character: str) -> bool:
        """Whether the character is in the model's vocabulary."""
