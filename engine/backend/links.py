"""Links from the word pairs that a server names, or from word order where it names none."""

from collections import Counter

from engine.backend.questions import WordPairs
from engine.model import Link
from engine.text.words import WORD, Range, links_in_order


def link_words(source: str, translation: str, pairs: WordPairs) -> tuple[Link, ...]:
    """A pair counts only if both its sides are really in the text."""
    sources, targets = WordFinder(source), WordFinder(translation)
    links = []
    for word, rendering in pairs:
        origins, places = sources.find(word), targets.find(rendering)
        links += [Link(*origin, *place) for origin in origins for place in places]
    return tuple(links) or links_in_order(source, translation)


class WordFinder:
    """A word that stands several times is found at its next place each time it is asked for."""

    def __init__(self, text: str) -> None:
        self._words = list(WORD.finditer(text))
        self._folded = [word[0].casefold() for word in self._words]
        self._uses = Counter[int]()

    def find(self, phrase: str) -> list[Range]:
        wanted = [word.casefold() for word in WORD.findall(phrase)]
        # The words of a phrase may stand apart, as those of a German verb do.
        indexes = self._take(wanted) or [index for word in wanted for index in self._take([word])]
        return [self._words[index].span() for index in indexes]

    def _take(self, wanted: list[str]) -> range:
        runs = (range(start, start + len(wanted)) for start in range(len(self._words)))
        matching = (run for run in runs if self._folded[run.start : run.stop] == wanted)
        least_used = min(matching, key=lambda run: sum(self._uses[index] for index in run), default=range(0))
        self._uses.update(least_used)
        return least_used
