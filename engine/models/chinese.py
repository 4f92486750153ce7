"""Simplified and Traditional Chinese are one language, so OpenCC converts between them word by word."""

from collections.abc import Container, Sequence
from functools import cache

from opencc import OpenCC

from engine.errors import EngineError
from engine.languages import LANGUAGES, Direction, Language, find_language
from engine.model import Link, Translation
from engine.text.words import links_in_order

# Taiwan's character forms, with the author's own vocabulary.
CONVERSIONS = {Direction("zh", "zh-Hant"): "s2tw", Direction("zh-Hant", "zh"): "tw2s"}
SAMPLE_LENGTH = 20_000


class ScriptConverter:
    name = "opencc"
    memory_bytes = 0  # Its dictionaries stay loaded, outside the budget.

    def translate(
        self,
        sentences: Sequence[str],
        source: str,
        target: str,
        beam: int = 4,
        align: Container[int] = (),
    ) -> list[Translation]:
        direction = Direction(find_language(source).code, find_language(target).code)
        if direction not in CONVERSIONS:
            raise EngineError(
                f"The model {self.name} does not translate {direction.in_words}. "
                "Name another, or let Verso choose."
            )
        converted = [_convert(sentence, CONVERSIONS[direction]) for sentence in sentences]
        return [
            Translation(text, links_in_order(sentence, text) if index in align else ())
            for index, (sentence, text) in enumerate(zip(sentences, converted, strict=True))
        ]

    def align(self, pairs: Sequence[tuple[str, str]], source: str, target: str) -> list[tuple[Link, ...]]:
        return [links_in_order(*pair) for pair in pairs]

    def can_read(self, character: str) -> bool:
        return True


def chinese_script(text: str) -> Language:
    """Text is in the script that conversion would change less."""
    sample = "".join(filter(str.isalpha, text[:SAMPLE_LENGTH]))

    def changes(conversion: str) -> int:
        return sum(map(str.__ne__, sample, _convert(sample, conversion), strict=False))

    return LANGUAGES["zh-Hant" if changes("t2s") > changes("s2t") else "zh"]


def _convert(text: str, conversion: str) -> str:
    """OpenCC stops at a NUL."""
    return "\0".join(map(_converter(conversion).convert, text.split("\0")))


@cache
def _converter(conversion: str) -> OpenCC:
    return OpenCC(conversion)
