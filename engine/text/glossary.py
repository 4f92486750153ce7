"""Finding a glossary's terms in a sentence."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Term:
    source: str
    target: str  # the same as the source if it is not to be translated


class Glossary:
    def __init__(self, terms: Iterable[Term] = ()) -> None:
        """Of two terms with one source, the first wins."""
        self._terms = list(terms)
