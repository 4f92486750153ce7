"""Moving a sentence's styles and held objects to the matching words of its translation."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby
from math import inf

from engine.text.clean import CleanSentence, Held
from engine.text.styled import Edit, Mark, StyledText
from engine.text.word_links import WordLinks, best_run
from engine.text.words import Range

LEAST_SHARE = 0.5  # of a word that came from a stretch, for it to take the stretch's style


def project_styles(sentence: CleanSentence, links: WordLinks) -> StyledText:
    painter = Painter(sentence, links)
    painter.paint((0, len(sentence.text)), range(len(links.words)))
    painter.copy_inner_styles()
    painter.add_missing_styles()
    return StyledText(links.text, painter.marks)


class Painter:
    def __init__(self, sentence: CleanSentence, links: WordLinks) -> None:
        self._text, self._styles, self._links = sentence.text, sentence.styles, links
        self.marks: list[Mark] = [sentence.styles[0]] * len(links.text)

    def paint(self, source: Range, words: range) -> None:
        """One style is the ground. Each stretch of others takes one unbroken run of words, and so inwards."""
        links, ground = self._links, self._ground(source)
        self._fill(links.words[words[0]][0], links.words[words[-1]][1], ground)
        stretches = [(where, links.shares_from(*where)) for where in self._stretches(source, ground)]
        free = set(words)
        for where, shares in sorted(stretches, key=lambda stretch: -max(stretch[1])):
            gains = [
                self._gain(where, word, share) if word in free else -inf for word, share in enumerate(shares)
            ]
            gain, first, last = best_run(gains)
            if gain > 0:
                free -= set(range(first, last + 1))
                self.paint(where, range(first, last + 1))

    def _gain(self, source: Range, word: int, share: float) -> float:
        """A mark draws on its neighbours, so it stays outside unless the stretch has one like it."""
        first, own = self._links.text[self._links.words[word][0]], self._text[slice(*source)]
        is_like = first in own if first == "-" else not own.replace(" ", "").isalnum()
        return share - LEAST_SHARE if first.isalnum() or is_like else min(share - LEAST_SHARE, -0.01)

    def _ground(self, source: Range) -> int:
        """The style that others interrupt most often, or else the commonest."""
        styles = self._styles[slice(*source)]
        runs = Counter(style for style, _ in groupby(styles))
        return max(runs, key=lambda style: (runs[style], styles.count(style)))

    def _stretches(self, source: Range, ground: int) -> Iterator[Range]:
        start = source[0]
        for is_ground, run in groupby(self._styles[slice(*source)], key=ground.__eq__):
            end = start + len(list(run))
            if not is_ground and self._text[start:end].strip():
                yield start, end
            start = end

    def _fill(self, start: int, end: int, style: int) -> None:
        self.marks[start:end] = [style] * (end - start)

    def copy_inner_styles(self) -> None:
        """A word that was copied keeps a change of style inside it."""
        for word, (start, end) in self._links.copies.items():
            if len(set(self._styles[start:end])) > 1:
                self.marks[slice(*self._links.words[word])] = self._styles[start:end]

    def add_missing_styles(self) -> None:
        """A link or a warning must not vanish for want of evidence. A style on a comma or a space may."""
        start = 0
        for style, run in groupby(self._styles):
            end = start + len(list(run))
            if style not in self.marks and any(map(str.isalnum, self._text[start:end])):
                self._add(style, start, end)
            start = end

    def _add(self, style: int, start: int, end: int) -> None:
        links = self._links
        word_start, word_end = links.source_words[
            links.source_word_at(start + self._text.startswith(" ", start))
        ]
        shares = links.shares_from(min(start, word_start), max(end, word_end))
        along = len(shares) * start / len(self._text)
        word = max(
            range(len(shares)),
            key=lambda word: (links.text[links.words[word][0]].isalnum(), shares[word], -abs(word - along)),
        )
        first, last = links.words[word]
        if end - start == 1 and start == word_start and end < word_end:  # an initial
            last = first + 1
        elif (
            self.marks.count(self.marks[first]) <= last - first
        ):  # One word, such as a compound, has two styles.
            is_second = start > self._styles.index(self.marks[first])  # type: ignore[arg-type]
            first, last = ((first + last) // 2, last) if is_second else (first, (first + last) // 2)
        self._fill(first, last, style)


def put_back(sentence: CleanSentence, text: str, links: WordLinks | None) -> Iterator[Edit]:
    """Where the held things go. Those at the sentence's edges need no links."""
    for held in sentence.held:
        place = _place_of(held, sentence.text, text, links)
        is_line_end = held.content.text.endswith("\n") and text.startswith(" ", place)
        yield Edit(place, place + is_line_end, held.content)


def _place_of(held: Held, source: str, text: str, links: WordLinks | None) -> int:
    if held.leads and held.neighbour == 0:
        return 0
    if links is None or (not held.leads and held.neighbour == len(source) - 1):
        return len(text)
    # A held object that stood just before the full stop stays there, whatever the word order.
    if not held.leads and source[held.neighbour + 1 :] in ".。" and text[-1] in ".。":
        return len(text) - 1
    word = links.source_words[min(links.source_word_at(held.neighbour), len(links.source_words) - 1)]
    (start, end), _ = links.best_match(*word)
    return start if held.leads else end
