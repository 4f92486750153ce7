"""What people have said about how their text is to be translated, for one direction."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from engine.text.glossary import Glossary

# From texts, each as `keys.memory_key` gives it, to the translations of those that are known.
Recall = Callable[[Sequence[str]], Mapping[str, str]]


@dataclass(frozen=True)
class Guidance:
    glossary: Glossary = field(default_factory=Glossary)
    recall: Recall | None = None
