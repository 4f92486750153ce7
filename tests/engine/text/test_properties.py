"""Whatever a model does, nothing that must come through is lost or doubled."""

import random

from hypothesis import given, settings
from hypothesis import strategies as st

import engine
from engine.model import Translation
from engine.text.segment import Fixed, Span
from tests.engine.text.helpers import Replay, translate

WORDS = [
    "The",
    "house",
    "is",
    "OLD",
    "房子",
    "。",
    ". ",
    ", ",
    " ",
    " ",
    "\t",
    "\n",
    "(",
    ")",
    '"',
    "12",
    "3万",
    "A4",
    "\u00ad",
]
PROTECTED = [
    "a@b.org",
    "https://c.org/d?e=1",
    "{name}",
    "%d",
    r"C:\f\g.txt",
    "snake_case",
    "AB-1234/5",
    "Łódź",
    "😀",
    "m²",
]


class Vandal(Replay):
    """Shuffles, drops, doubles and garbles words."""

    def __init__(self, seed):
        self.draw = random.Random(seed)

    def translate(self, sentences, source, target, beam=4, align=()):
        return [
            Translation(self.spoil(sentence), finished=self.draw.random() > 0.05) for sentence in sentences
        ]

    def spoil(self, sentence):
        choice = self.draw.choice
        words = [
            choice([word, word, word[::-1], word.lower()])
            for word in sentence.split()
            for _ in range(choice([0, 1, 1, 1, 2, 3]))
        ]
        return " ".join(self.draw.sample(words, len(words)) if choice([0, 1]) else words)

    def can_read(self, character):
        return character not in "Ł😀{}"


texts = st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=6).map("".join)
spans = st.builds(Span, texts, st.integers(0, 2))
models = st.integers(0, 999).map(Vandal) | st.just(engine.load("pseudo"))
directions = st.sampled_from([("en", "de"), ("en", "zh"), ("zh", "en"), ("en", "fr")])
glossaries = st.sampled_from([None, {"house": "Villa", "房子": "home", "is OLD": "is OLD"}])


@settings(max_examples=400)
@given(st.lists(spans | st.none(), max_size=8), models, directions, glossaries)
def test_every_object_comes_out_once_and_no_style_is_invented(drawn, model, direction, terms):
    parts = [part or Fixed(key) for key, part in enumerate(drawn)]

    result = translate(model, *parts, source=direction[0], target=direction[1], terms=terms).segment.parts

    def keys(parts):
        return sorted(part.key for part in parts if isinstance(part, Fixed))

    def styles(parts):
        return {part.style for part in parts if isinstance(part, Span)}

    assert keys(result) == keys(parts)
    assert styles(result) <= styles(parts)


@settings(max_examples=400)
@given(
    st.lists(st.tuples(st.sampled_from([*WORDS, *PROTECTED]), st.integers(0, 2)), max_size=14),
    st.integers(0, 999),
    directions,
    glossaries,
)
def test_every_protected_span_comes_out_once(words, seed, direction, terms):
    parts = [Span(f"{word} ", style) for word, style in words]

    text = translate(Vandal(seed), *parts, source=direction[0], target=direction[1], terms=terms).segment.text

    assert {kept: text.count(kept) for kept in PROTECTED} == {
        kept: [word for word, _ in words].count(kept) for kept in PROTECTED
    }
