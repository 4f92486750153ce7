"""Finding the sentences of a paragraph."""

from collections.abc import Iterator

import regex
import sentencex

from engine.text.styled import OBJECT

# A line break before a small letter was typed to wrap the line, and the sentence runs on over it.
LINE = regex.compile(r"(?:[^\t\n]|(?<![.!?:;\n] *)\n(?= *\p{Ll}(?![.)])))+")
# A run of spaces stands for a tab, as between the fields of a form.
TYPED_TAB = regex.compile(r"(?<=\S)(?:[ \u00a0\u3000]{3,}+|\u3000{2})(?!\p{Ll})")
LIST_MARKER = regex.compile(
    r"\s*(?:[-–—*•·▪●○■□◦‣]|\(?(?:\d{1,3}(?:\.\d{1,3})*|[a-z]|[ivx]{1,5}|[IVX]{1,5})[.)])(?:\s+|$)"
)


def sentence_ranges(text: str, language: str) -> Iterator[tuple[int, int]]:
    """Where each sentence starts and ends, without list markers, or spaces and objects at its edges."""
    text = TYPED_TAB.sub(lambda spaces: "\t" * len(spaces[0]), text).replace(OBJECT, " ")
    for line in LINE.finditer(text):
        marker = LIST_MARKER.match(text, *line.span())
        offset = marker.end() if marker else line.start()
        prose = text[offset : line.end()].replace("\n", " ")
        for boundary in sentencex.get_sentence_boundaries(language.partition("-")[0], prose):
            start, end = boundary["start_index"], boundary["end_index"]
            sentence = prose[start:end]
            if any(map(str.isalpha, sentence)):
                yield offset + end - len(sentence.lstrip()), offset + start + len(sentence.rstrip())
