"""Text to token ids and back, with the place of each token in its text."""

import os
import re
import unicodedata
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import pairwise, repeat
from pathlib import Path

from sentencepiece import SentencePieceProcessor

from engine.languages import Language
from engine.model import Gap

WORD_START = "▁"
UNKNOWN = "<unk>"
START = "<s>"
END = "</s>"
PADDING = "<pad>"
LEAST_LETTERS_OF_A_SCRIPT = 20
TEXTS_FOR_A_THREAD = 250
UNLISTED = -1
SURROGATE = re.compile("[\ud800-\udfff]")
SPACES = re.compile(" +")

Spans = list[tuple[int, int]]


@dataclass(frozen=True)
class Tokenized:
    text: str
    ids: list[int]
    locate: Callable[[], Spans]  # put off, since it takes longer than a GPU does to translate

    @cached_property
    def spans(self) -> Spans:
        """Each token's characters in the text, with any space before it."""
        return self.locate()

    @property
    def pieces(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]

    def part(self, start: int, end: int) -> Tokenized:
        """It keeps the whole text, so its spans stay true."""
        return Tokenized(self.text, self.ids[start:end], lambda: self.spans[start:end])


@dataclass(frozen=True)
class Vocabulary:
    splitter: SentencePieceProcessor
    ids: Mapping[str, int]

    def encode(self, text: str) -> Tokenized:
        return self.encode_all([text])[0]

    def encode_all(self, texts: Sequence[str]) -> list[Tokenized]:
        texts = [text if text.isascii() else SURROGATE.sub("\ufffd", text) for text in texts]
        threads = min(os.cpu_count() or 1, 1 + len(texts) // TEXTS_FOR_A_THREAD)
        encode = self.splitter.encode
        splits = encode(texts, num_threads=threads) if threads > 1 else map(encode, texts)
        found = (list(map(self._by_splitter_id.__getitem__, split)) for split in splits)
        return [
            Tokenized(text, self._split(text)[0] if UNLISTED in ids else ids, partial(self._spans, text))
            for text, ids in zip(texts, found, strict=True)
        ]

    @cached_property
    def _by_splitter_id(self) -> list[int]:
        ids = [self.ids.get(piece, UNLISTED) for piece in pieces_of(self.splitter)]
        ids[self.splitter.unk_id()] = UNLISTED
        return ids

    def _spans(self, text: str) -> Spans:
        return self._split(text)[1]

    def _split(self, text: str) -> tuple[list[int], Spans]:
        split, unknown = self.splitter.encode_as_offset_mapping(text), self.ids[UNKNOWN]
        ids, spans = [], []
        for piece, (start, end) in zip(split["pieces"], split["offsets"], strict=True):
            # SentencePiece joins a run of rare letters into one piece. The vocabulary may have each alone.
            if (
                piece not in self.ids
                and piece == text[start:end]
                and all(letter in self.ids for letter in piece)
            ):
                ids += [self.ids[letter] for letter in piece]
                spans += [(place, place + 1) for place in range(start, end)]
            else:
                ids.append(self.ids.get(piece, unknown))
                spans.append((start, end))
        return ids, spans


def read_splitter(path: Path) -> SentencePieceProcessor:
    return SentencePieceProcessor(model_proto=path.read_bytes())


def pieces_of(splitter: SentencePieceProcessor) -> list[str]:
    return splitter.id_to_piece(list(range(len(splitter))))


class Tokenizer(ABC):
    def __init__(self, source: Vocabulary, target: Vocabulary) -> None:
        self.encode, self.encode_all, self.encode_target = source.encode, source.encode_all, target.encode
        self.end, self._unknown = source.ids[END], source.ids[UNKNOWN]
        self._splitter = source.splitter
        self._unknown_target = target.ids[UNKNOWN]
        self._target_pieces = {
            token: piece.replace(WORD_START, " ")
            for piece, token in target.ids.items()
            if piece not in (UNKNOWN, START, END, PADDING)
        }

    @abstractmethod
    def prompt(self, source: Language, target: Language) -> list[int] | None:
        """The tokens that ask the model for this direction, or None if it cannot serve it."""

    def first_token(self, target: Language) -> int | None:
        """A token that the output must start with."""
        return None

    def shortlist(self) -> list[int] | None:
        """The only tokens worth scoring, if that is known."""
        return None

    def decode(self, ids: Sequence[int]) -> Tokenized:
        pieces = list(map(self._target_pieces.get, ids, repeat("")))
        text = "".join(pieces).strip(" ")
        return Tokenized(SPACES.sub(" ", text) if "  " in text else text, list(ids), partial(_places, pieces))

    def gaps(self, output: Tokenized) -> tuple[Gap, ...]:
        if self._unknown_target not in output.ids:
            return ()
        gaps = []
        for token, following, (place, _) in zip(output.ids, output.ids[1:], output.spans, strict=False):
            if token == self._unknown_target:
                ends_word = self._target_pieces.get(following, "").startswith(" ")
                gaps.append(Gap(place, ends_word and not output.text.startswith(" ", place)))
        return tuple(gaps)

    def can_read(self, character: str) -> bool:
        """A joint vocabulary also has the target language's letters and marks, which the model never read."""
        if SURROGATE.match(character) or self._unknown in self.encode(character).ids:
            return False
        if character.isascii() or self._splitter.unk_id() not in self._splitter.encode(character):
            return True
        return character.isalpha() and self._letters[_script(character)] >= LEAST_LETTERS_OF_A_SCRIPT

    @cached_property
    def _letters(self) -> Counter[str]:
        return Counter(_script(piece) for piece in pieces_of(self._splitter) if len(piece) == 1)


def _places(pieces: list[str]) -> Spans:
    """Where the pieces lie once they are joined, with single spaces between words and none around them."""
    text, ends = "", [0]
    for piece in pieces:
        piece = SPACES.sub(" ", piece) if "  " in piece else piece
        text += piece.lstrip(" ") if text[-1:] in ("", " ") else piece
        ends.append(len(text))
    return list(pairwise(map(min, ends, repeat(len(text.rstrip(" "))))))


def _script(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]
