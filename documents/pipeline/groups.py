"""Cutting a document's passages into groups, each of which is translated in one go."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from formats.base import Passage

SENTENCE_END = re.compile(r"(?<=[.!?])\s+|(?<=[。！？])")  # near enough for grouping


@dataclass(frozen=True)
class Group:
    indexes: list[int]  # of passages
    share: float  # of the document's work


def share_out(passages: Sequence[Passage], characters: int) -> Iterator[Group]:
    """Groups with about so much text each."""
    alike = defaultdict(list)
    for index, passage in enumerate(passages):
        alike[passage.segment.text].append(index)
    total, indexes, size = sum(map(len, alike)), list[int](), 0
    for text in _in_working_order(list(alike)):
        if size >= characters:
            yield Group(indexes, size / total)
            indexes, size = [], 0
        indexes += alike[text]
        size += len(text)
    yield Group(indexes, size / total)


def _in_working_order(texts: list[str]) -> list[str]:
    """Like lengths go together, for they batch best. So do texts with a sentence in common."""
    sentences = {text: set(SENTENCE_END.split(text.strip())) - {""} for text in texts}
    counts = Counter(sentence for own in sentences.values() for sentence in own)

    def rank(text: str) -> tuple[int, str]:
        shared = ((len(sentence), sentence) for sentence in sentences[text] if counts[sentence] > 1)
        return max(shared, default=(len(text), ""))

    return sorted(texts, key=rank)
