"""Cutting a sentence that is too long for a model, so that none of it is dropped."""

from collections.abc import Iterator

from engine.models.tokenizer import Tokenized

# The models take 512 tokens, but were trained on few sentences above this and drop clauses from them.
MAX_TOKENS = 160
PART_TOKENS = 60  # A sentence that must be cut is mostly a list, from which they drop items sooner still.
PAUSES = (".!?;:。！？；：", ",，、،)）–—")  # the better places to cut come first


def split_long(sentence: Tokenized) -> Iterator[Tokenized]:
    """The parts keep the whole text, so their spans stay true. An empty sentence has no part."""
    start, size = 0, MAX_TOKENS if len(sentence.ids) <= MAX_TOKENS else PART_TOKENS
    while start < len(sentence.ids):
        end = start + size
        if end < len(sentence.ids):
            end = max(range(start + size // 6, end), key=lambda cut: (_fitness(sentence, cut), cut))
        yield Tokenized(sentence.text, sentence.ids[start:end], sentence.spans[start:end])
        start = end


def _fitness(sentence: Tokenized, cut: int) -> tuple[bool, ...]:
    place = sentence.spans[cut][0]
    before, after = sentence.text[place - 1], sentence.text[place : place + 1]
    # ASCII punctuation with no space after it is inside a number or an address.
    is_gap = after.isspace() or not before.isascii()
    return (*(is_gap and before in marks for marks in PAUSES), after.isspace())
