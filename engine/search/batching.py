"""Grouping sentences so that little work goes into padding."""

from collections.abc import Iterator, Sequence


def length_sorted_batches(lengths: Sequence[int], max_tokens: int, max_sentences: int) -> Iterator[list[int]]:
    """Indices of sentences of like length, the longest first, within a budget of tokens with padding."""
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    start = 0
    while start < len(order):
        size = max(1, min(max_sentences, max_tokens // lengths[order[start]]))
        yield order[start : start + size]
        start += size
