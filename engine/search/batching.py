"""Grouping sentences. Those of like length go together, so that they end together."""

import math
from collections.abc import Iterator, Sequence

LEAST_TOKENS_FOR_A_WORKER = 60


def within_budget(lengths: Sequence[int], tokens: float, sentences: float = math.inf) -> Iterator[slice]:
    """Consecutive groups. A sentence that is over the budget by itself gets a group of its own."""
    start = size = 0
    for index, length in enumerate(lengths):
        if index > start and (size + length > tokens or index - start >= sentences):
            yield slice(start, index)
            start, size = index, 0
        size += length
    if lengths:
        yield slice(start, len(lengths))


def length_sorted_batches(
    lengths: Sequence[int], tokens: int, sentences: int, workers: int
) -> list[list[int]]:
    """Indices, the longest sentences first, in batches of even size that keep all the workers busy."""
    order, total = sorted(range(len(lengths)), key=lambda index: -lengths[index]), sum(lengths)
    workers = max(1, min(workers, total // LEAST_TOKENS_FOR_A_WORKER))
    count = workers * math.ceil(total / (tokens * workers)) or 1
    # The slack keeps the remainders from adding up to one more batch.
    budget = min(tokens, total / count + max(lengths, default=0) * (count - 1) / count)
    return [order[group] for group in within_budget([lengths[index] for index in order], budget, sentences)]
