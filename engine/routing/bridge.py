"""Two models that meet in a third language, acting as one."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from engine.languages import find_language
from engine.model import Link, Model, Translation, join, least
from engine.routing.links import compose
from engine.text.clean import CleanSentence, clean_sentence, tidy
from engine.text.gaps import fill_gaps
from engine.text.projection import put_back
from engine.text.protection import lost_characters
from engine.text.sentences import sentence_ranges
from engine.text.styled import StyledText
from engine.text.word_links import WordLinks

WRITTEN = -1  # marks a character that the second model wrote


@dataclass(frozen=True)
class Piece:
    """A sentence of the middle text. In place of a style, each character carries its place in that text."""

    start: int
    end: int
    clean: CleanSentence


class BridgedModel:
    def __init__(self, first: Model, through: str, second: Model) -> None:
        self.name = f"{first.name}, then {second.name}"
        self._first, self._through, self._second = first, through, second

    @property
    def memory_bytes(self) -> int:
        return self._first.memory_bytes + self._second.memory_bytes

    def can_read(self, character: str) -> bool:
        """What only the second model cannot read is held back between the legs."""
        return self._first.can_read(character)

    def translate(
        self,
        sentences: Sequence[str],
        source: str,
        target: str,
        beam: int = 4,
        align: Container[int] = (),
    ) -> list[Translation]:
        middles = self._middles(sentences, source, beam, align)
        found = [self._find_pieces(middle.text) if middle.finished else [] for middle in middles]
        queue = [(index, piece.clean) for index, pieces in enumerate(found) for piece in pieces]
        linked = {place for place, (index, clean) in enumerate(queue) if index in align or clean.held}
        texts = [clean.text for _, clean in queue]
        results = self._second.translate(texts, self._through, target, beam, linked) if texts else []
        endings = (fill_gaps(result, find_language(target).code) for result in results)
        return [
            _join(middle, pieces, list(islice(endings, len(pieces))), index in align)
            for index, (middle, pieces) in enumerate(zip(middles, found, strict=True))
        ]

    def align(self, pairs: Sequence[tuple[str, str]], source: str, target: str) -> list[tuple[Link, ...]]:
        middles = self._middles([sentence for sentence, _ in pairs], source, 4, range(len(pairs)))
        onward = [(middle.text, known) for middle, (_, known) in zip(middles, pairs, strict=True)]
        return list(map(compose, middles, self._second.align(onward, self._through, target), strict=True))

    def _middles(
        self, sentences: Sequence[str], source: str, beam: int, align: Container[int]
    ) -> list[Translation]:
        middles = self._first.translate(sentences, source, self._through, beam, align)
        return [fill_gaps(middle, self._through) for middle in middles]

    def _find_pieces(self, text: str) -> list[Piece]:
        """One sentence may have become several, and a model that is given several drops some."""
        numbered = StyledText(text.replace("\n", " "), list(range(len(text))))
        lost = lost_characters(text, self._second.can_read)
        pieces = (
            Piece(start, end, clean_sentence(tidy(numbered[start:end], lost), lost))
            for start, end in sentence_ranges(numbered.text, self._through)
        )
        return [piece for piece in pieces if any(map(str.isalpha, piece.clean.text))]


def _join(middle: Translation, pieces: list[Piece], endings: list[Translation], align: bool) -> Translation:
    # Text that stopped in the middle language must not pass for a translation.
    if not middle.finished or not all(ending.finished and ending.text.strip() for ending in endings):
        return Translation("", finished=False)
    whole = join(_parts(middle.text, pieces, endings))
    confidence = least(leg.confidence for leg in (middle, *endings))
    return Translation(whole.text, compose(middle, whole.links) if align else (), confidence=confidence)


def _parts(middle: str, pieces: list[Piece], endings: list[Translation]) -> Iterator[Translation]:
    """The translated pieces and what lay between them, each linked to the whole middle text."""
    done = 0
    for piece, ending in zip(pieces, endings, strict=True):
        yield _copy(middle, done, piece.start)
        yield _restore_held(piece.clean, ending)
        done = piece.end
    yield _copy(middle, done, len(middle))


def _copy(text: str, start: int, end: int) -> Translation:
    links = (Link(origin, origin + 1, place, place + 1) for place, origin in enumerate(range(start, end)))
    return Translation(text[start:end], tuple(links))


def _restore_held(clean: CleanSentence, ending: Translation) -> Translation:
    links = WordLinks(clean.text, ending.text, ending.links) if clean.held else None
    restored = StyledText.plain(ending.text, WRITTEN).edited(put_back(clean, ending.text, links))
    origins = clean.styles
    places = [place for place, mark in enumerate(restored.marks) if mark == WRITTEN]
    written = (
        Link(origins[start], origins[end - 1] + 1, places[first], places[last - 1] + 1, weight)
        for start, end, first, last, weight in ending.links
        if start < end and first < last
    )
    held = (
        Link(mark, mark + 1, place, place + 1)
        for place, mark in enumerate(restored.marks)
        if isinstance(mark, int) and mark != WRITTEN
    )
    return Translation(restored.text, (*written, *held))
