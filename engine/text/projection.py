"""Moving a sentence's styles and held objects to the matching words of its translation."""

from bisect import bisect_right
from collections import Counter, defaultdict
from itertools import groupby

import regex

from engine.model import Translation
from engine.text.clean import UNSPACED, CleanSentence, Held
from engine.text.segment import Fixed
from engine.text.styled import StyledText

WORD = regex.compile(rf"(?V1)[[\p{{L}}\p{{M}}]--[{UNSPACED}]]+|\d+|(?!\s)\X")
Range = tuple[int, int]


class WordLinks:
    """For each word of a translation, the share of it that came from each character of the source."""

    def __init__(self, source: str, translation: Translation) -> None:
        self.source, self.text = source, translation.text
        self.words: list[Range] = [word.span() for word in WORD.finditer(self.text)]
        self._source_words: list[Range] = [word.span() for word in WORD.finditer(source)]
        self._shares: list[dict[int, float]] = [defaultdict(float) for _ in self.words]
        word_at = {place: index for index, word in enumerate(self.words) for place in range(*word)}
        for link in translation.links:
            characters = [
                place for place in range(link.source_start, link.source_end) if source[place] != " "
            ]
            for word in {
                word_at[place] for place in range(link.target_start, link.target_end) if place in word_at
            }:
                for place in characters:
                    self._shares[word][place] += link.weight / len(characters)
        self._trust_copies()
        self._by_place: list[list[tuple[int, float]]] = [[] for _ in source]
        for word, shares in enumerate(self._shares):
            total = sum(shares.values()) or 1
            for place, share in shares.items():
                self._by_place[place].append((word, share / total))

    def _trust_copies(self) -> None:
        """A name or number that stands once on each side is surer than attention."""
        originals = {word[0]: word.span() for word in WORD.finditer(self.source)}
        counts = Counter(WORD.findall(self.source)) + Counter(
            self.text[start:end] for start, end in self.words
        )
        for index, (start, end) in enumerate(self.words):
            word = self.text[start:end]
            if word in originals and counts[word] == 2 and (len(word) > 3 or not word.islower()):
                self._shares[index] = dict.fromkeys(range(*originals[word]), 1.0)

    def shares_from(self, start: int, end: int) -> list[float]:
        shares = [0.0] * len(self.words)
        for place in range(start, end):
            for word, share in self._by_place[place]:
                shares[word] += share
        return shares

    def source_word_at(self, place: int) -> Range:
        """Or the next one. After the last, it is empty."""
        index = bisect_right(self._source_words, place, key=lambda word: word[1])
        return self._source_words[index] if index < len(self._source_words) else (0, 0)


def project(sentence: CleanSentence, translation: Translation) -> StyledText:
    if not sentence.needs_links:
        return StyledText(translation.text, [sentence.styles[0]] * len(translation.text))
    links = WordLinks(sentence.text, translation)
    return _put_back(sentence, links, StyledText(translation.text, _project_styles(sentence, links)))


def _project_styles(sentence: CleanSentence, links: WordLinks) -> list[int | Fixed]:
    """The commonest style is the ground. Each stretch in another style takes one unbroken run of words."""
    ground = Counter(sentence.styles).most_common(1)[0][0]
    marks: list[int | Fixed] = [ground] * len(links.text)
    stretches = [(style, where, links.shares_from(*where)) for style, where in _stretches(sentence, ground)]
    taken = [False] * len(links.words)
    for style, where, shares in sorted(stretches, key=lambda stretch: -max(stretch[2], default=0)):
        gains = [-float("inf") if used else share - 0.5 for share, used in zip(shares, taken, strict=True)]
        gain, first, last = _best_run(gains)
        if gain > 0 or (gain > -float("inf") and _has_whole_word(sentence.text, *where)):
            start, end = links.words[first][0], links.words[last][1]
            marks[start:end] = [style] * (end - start)
            taken[first : last + 1] = [True] * (last + 1 - first)
    return marks


def _stretches(sentence: CleanSentence, ground: int) -> list[tuple[int, Range]]:
    stretches, start = [], 0
    for style, run in groupby(sentence.styles):
        end = start + len(list(run))
        if style != ground and sentence.text[start:end].strip():
            stretches.append((style, (start, end)))
        start = end
    return stretches


def _has_whole_word(text: str, start: int, end: int) -> bool:
    """A whole word keeps its style even on weak evidence. A lone initial or a comma need not."""
    return any(word.start() >= start and word.end() <= end for word in regex.finditer(r"\w+", text))


def _best_run(gains: list[float]) -> tuple[float, int, int]:
    """The greatest sum of neighbouring gains, and its first and last index."""
    best, total, first = (-float("inf"), 0, 0), 0.0, 0
    for index, gain in enumerate(gains):
        total, first = (total + gain, first) if total > 0 else (gain, index)
        if total > best[0]:
            best = (total, first, index)
    return best


def _put_back(sentence: CleanSentence, links: WordLinks, translated: StyledText) -> StyledText:
    text, marks, done = "", list[int | Fixed](), 0
    for place, held in sorted(
        ((_place_of(held, links), held) for held in sentence.held), key=lambda pair: pair[0]
    ):
        text += translated.text[done:place] + held.content.text
        marks += translated.marks[done:place] + held.content.marks
        done = max(done, place + (text.endswith("\n") and translated.text.startswith(" ", place)))
    return StyledText(text + translated.text[done:], marks + translated.marks[done:])


def _place_of(held: Held, links: WordLinks) -> int:
    if held.leads and held.neighbour == 0:
        return 0
    if not held.leads and held.neighbour == len(links.source) - 1:
        return len(links.text)
    # A held object that stood just before the full stop stays there, whatever the word order.
    if not held.leads and links.source[held.neighbour + 1 :] == links.text[-1:] == ".":
        return len(links.text) - 1
    shares = links.shares_from(*links.source_word_at(held.neighbour))
    if strongest := max(shares):
        _, first, last = _best_run([share - strongest / 2 for share in shares])
    else:
        first = last = min(len(links.words) - 1, len(links.words) * held.neighbour // len(links.source))
    return links.words[first][0] if held.leads else links.words[last][1]
