"""Word alignments, made from a model's links between tokens."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable

from engine.model import Link
from engine.text.words import WORD, Range

LEAST_UNIQUE_LENGTH = 4  # A shorter word in small letters may mean something else in the other language.


class WordLinks:
    """For each word of a translation, the share of it that came from each character of the source."""

    def __init__(
        self, source: str, text: str, links: Iterable[Link], sure: Iterable[tuple[Range, Range]] = ()
    ) -> None:
        """`sure` pairs stretches of the source with their known places in the text."""
        self.source, self.text = source, text
        self.words: list[Range] = [word.span() for word in WORD.finditer(text)]
        self.source_words: list[Range] = [word.span() for word in WORD.finditer(source)]
        self.copies: dict[int, Range] = {}  # from a word's index to its twin in the source
        self._origins: list[dict[Range, float]] = [defaultdict(float) for _ in self.words]
        self._ends = [end for _, end in self.words]
        for start, end, first, last, weight in links:
            start, end = start + source.startswith(" ", start), min(end, len(source))
            if start < end:
                for word in self.words_in(first, last):
                    self._origins[word][start, end] += weight
        self._trust_copies()
        for origin, place in sure:
            for word in self.words_in(*place) if origin[0] < origin[1] else ():
                self._origins[word] = {origin: 1.0}
        self._totals = [sum(origins.values()) or 1 for origins in self._origins]

    def words_in(self, start: int, end: int) -> range:
        """The indexes of those that a stretch of the text touches."""
        first = last = bisect_right(self._ends, start)
        while last < len(self.words) and self.words[last][0] < end > start:
            last += 1
        return range(first, last)

    def _trust_copies(self) -> None:
        """A name or number that stands once on each side is surer than attention."""
        ours = [self.source[start:end] for start, end in self.source_words]
        theirs = [self.text[start:end] for start, end in self.words]
        originals, counts = dict(zip(ours, self.source_words, strict=True)), Counter(ours + theirs)
        for index, word in enumerate(theirs):
            if (
                word in originals
                and counts[word] == 2
                and (len(word) >= LEAST_UNIQUE_LENGTH or not word.islower())
            ):
                self.copies[index] = originals[word]
                self._origins[index] = {originals[word]: 1.0}

    def shares_from(self, start: int, end: int) -> list[float]:
        """For each word of the translation."""
        shares = [0.0] * len(self.words)
        for word, origins in enumerate(self._origins):
            for (first, last), weight in origins.items():
                if first < end and start < last:
                    shares[word] += (
                        weight * (min(end, last) - max(start, first)) / (last - first) / self._totals[word]
                    )
        return shares

    def origin_of(self, word: int) -> int | None:
        """The index of the source word that gave most to a word of the translation."""
        origins = self._origins[word]
        return self.source_word_at(max(origins, key=origins.__getitem__)[0]) if origins else None

    def coverage(self) -> list[float]:
        """For each source word, how many words of the translation it accounts for."""
        covered = [0.0] * (len(self.source_words) + 1)
        for origins, total in zip(self._origins, self._totals, strict=True):
            for (start, end), weight in origins.items():
                for word in range(self.source_word_at(start), self.source_word_at(end - 1) + 1):
                    covered[word] += weight / total
        return covered[:-1]

    def source_word_at(self, place: int) -> int:
        """Or the next one."""
        return bisect_right(self.source_words, place, key=lambda word: word[1])

    def best_match(self, start: int, end: int) -> tuple[Range, float]:
        """The run of words that answers to a stretch of the source, and the greatest share in it."""
        shares = self.shares_from(start, end)
        if strongest := max(shares):
            _, first, last = best_run([share - strongest / 2 for share in shares])
        else:
            first = last = min(len(self.words) - 1, len(self.words) * start // len(self.source))
        return (self.words[first][0], self.words[last][1]), strongest


def best_run(gains: list[float]) -> tuple[float, int, int]:
    """The greatest sum of neighbouring gains, and its first and last index."""
    best, total, first = (-float("inf"), 0, 0), 0.0, 0
    for index, gain in enumerate(gains):
        total, first = (total + gain, first) if total > 0 else (gain, index)
        if total > best[0]:
            best = (total, first, index)
    return best
