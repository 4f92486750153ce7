"""Pseudo-localisation: longer, accented text, for checking a layout without a model."""

import re
from collections.abc import Container, Sequence

from engine.model import Link, Translation
from engine.text.words import links_in_order

ACCENTED_TWINS = str.maketrans(
    {vowel: twin + vowel for vowel, twin in zip("aeiouAEIOU", "áéíóúÁÉÍÓÚ", strict=True)}
)
TOKEN = re.compile(r"(?P<han>[\u4e00-\u9fff])|\d+|[^\W\d\u4e00-\u9fff]+|.", re.DOTALL)


class PseudoModel:
    name = "pseudo"
    memory_bytes = 0

    def translate(
        self,
        sentences: Sequence[str],
        source: str,
        target: str,
        beam: int = 4,
        align: Container[int] = (),
    ) -> list[Translation]:
        return [_localise(sentence, index in align) for index, sentence in enumerate(sentences)]

    def align(self, pairs: Sequence[tuple[str, str]], source: str, target: str) -> list[tuple[Link, ...]]:
        own = [_localise(sentence, align=True) for sentence, _ in pairs]
        return [
            ours.links if ours.text == pair[1] else links_in_order(*pair)
            for ours, pair in zip(own, pairs, strict=True)
        ]

    def can_read(self, character: str) -> bool:
        return True


def _localise(sentence: str, align: bool) -> Translation:
    words, links, length = [], [], 0
    for token in TOKEN.finditer(sentence):
        word = "hán " if token["han"] else token[0].translate(ACCENTED_TWINS)
        if align and not word.isspace():
            links.append(Link(*token.span(), length, length + len(word.rstrip())))
        words.append(word)
        length += len(word)
    return Translation("".join(words), tuple(links))
