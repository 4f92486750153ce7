"""Cutting a sentence that is too long for a model, so that none of it is dropped."""

from collections.abc import Iterator

from engine.models.tokenizer import Tokenized

# The models take 512 tokens, but were trained on few sentences above this and drop clauses from them.
MAX_TOKENS = 160
PART_TOKENS = 60  # A sentence that must be cut is mostly a list, from which they drop items sooner still.
PAUSES = (".!?;:。！？；：", ",，、،)）–—")  # the better places to cut come first


def split_long(sentence: Tokenized) -> Iterator[Tokenized]:
    """An empty sentence has no part."""
    if 0 < len(sentence.ids) <= MAX_TOKENS:
        yield sentence
        return
    start = 0
    while start < len(sentence.ids):
        end = start + PART_TOKENS
        if end < len(sentence.ids):
            end = max(range(start + PART_TOKENS // 6, end), key=lambda cut: (_fitness(sentence, cut), cut))
        yield sentence.part(start, end)
        start = end


def _fitness(sentence: Tokenized, cut: int) -> tuple[bool, ...]:
    place = sentence.spans[cut][0]
    before, after = sentence.text[place - 1], sentence.text[place : place + 1]
    # ASCII punctuation with no space after it is inside a number or an address.
    is_gap = after.isspace() or not before.isascii()
    return (*(is_gap and before in marks for marks in PAUSES), after.isspace())
