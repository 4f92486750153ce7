"""Text to token ids and back, with the place of each token in its text."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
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
SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Tokenized:
    text: str
    ids: list[int]
    spans: list[tuple[int, int]]  # each token's characters in the text, with any space before it

    @property
    def pieces(self) -> list[str]:
        return [self.text[start:end] for start, end in self.spans]


@dataclass(frozen=True)
class Vocabulary:
    splitter: SentencePieceProcessor
    ids: Mapping[str, int]

    def encode(self, text: str) -> Tokenized:
        text = SURROGATE.sub("\ufffd", text)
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
        return Tokenized(text, ids, spans)


def read_splitter(path: Path) -> SentencePieceProcessor:
    return SentencePieceProcessor(model_proto=path.read_bytes())


def pieces_of(splitter: SentencePieceProcessor) -> list[str]:
    return splitter.id_to_piece(list(range(len(splitter))))


class Tokenizer(ABC):
    def __init__(self, source: Vocabulary, target: Vocabulary) -> None:
        self.encode, self.encode_target = source.encode, target.encode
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
        text, spans = "", []
        for token in ids:
            piece = self._target_pieces.get(token, "")
            start = len(text)
            text += piece.lstrip(" ") if text[-1:] in ("", " ") else piece
            spans.append((start, len(text)))
        text = text.rstrip(" ")
        return Tokenized(
            text, list(ids), [(min(start, len(text)), min(end, len(text))) for start, end in spans]
        )

    def gaps(self, output: Tokenized) -> tuple[Gap, ...]:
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


def _script(letter: str) -> str:
    return unicodedata.name(letter, "").partition(" ")[0]
