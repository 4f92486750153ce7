"""Finding the sentences of a paragraph."""

from collections.abc import Iterator

import regex
import sentencex

from engine.languages import base_of
from engine.text.clean import PADDING
from engine.text.protection import find_opaque
from engine.text.styled import OBJECT

# A line break before a small letter may have been typed to wrap the line.
LINES = regex.compile(r"(?:[^\t\n]|(?<![.!?:;\n] *)\n(?= *\p{Ll}(?![.)])))+")
LINE = regex.compile(r"[^\n]+")
ENDS_SENTENCE = regex.compile(r"(?r)[.!?][\"'”’»)]*\s*\Z")
MOST_WRAPPED_LINES = 30
MOST_WRAPPED_TITLE_LINES = 3
# Text that runs on for longer is cut, at a pause if it has one, so that time grows only with its length.
STRETCH = regex.compile(r"(?s)\S(?:.{0,999}\Z|.{300,998}[,;，；、]|.{300,998}\S(?=\s)|.{999})")
# Thai has no full stop. Its spaces part sentences, but also clauses and numbers.
THAI_STRETCH = regex.compile(
    r"(?s)\S(?:.{0,150}\Z|.{100,400}?\p{Thai}(?= \p{Thai})|.{0,400}\S(?!\S)|.{0,400})"
)
# A run of spaces stands for a tab, as between the fields of a form.
TYPED_TAB = regex.compile(r"(?<=\S)(?:[ \u00a0\u3000]{3,}+|\u3000{2})(?!\p{Ll})")
# An arrow or a bar parts steps or fields, which a model would run together.
DIVIDER = regex.compile(r"(?<=\p{L}\p{P}? )[→⇒➔|•](?= \p{L})")
# A stop inside a word, or after an abbreviation that the splitter does not know.
INNER_STOP = regex.compile(
    r"\.(?:(?<=[A-Za-z\d]{3}\.)(?=[A-Z])"
    r"|(?<=\b(?i:al|approx|ca|cf|eqs?|excl|figs?|incl|max|min|para|pp?|refs?|resp|sect?)\.)(?= [\d(]))"
)
# A model tends to copy a line that starts with a symbol.
ORNAMENT = regex.compile(r"\s*(?:[\p{So}\p{Co}\ufe0f\u200d*†‡=>→⇒]+\s*|[-–—](?=\p{L}{2}))(?=\p{L})")
STOPS = regex.compile(r"[.!?]")
# A formula or a field that begins or ends a sentence. At the start of a line, it could as well be a bullet.
EDGE_WORD = regex.compile(
    rf"(?={OBJECT})(?:(?<=[.!?] +){OBJECT}+(?= \p{{Ll}})"
    rf"|(?<=^|。){OBJECT}+(?= (?:is|are|denotes) |[为是]|表示)"
    rf"|(?<=\b\p{{Ll}}{{2,4}} |ing |\p{{Han}}[图表式]){OBJECT}+\Z)"
)
LIST_MARKER = regex.compile(
    r"\s*(?:(?:[-–—*•·▪●○■□◦‣]|\(?(?:\d{1,3}(?:\.\d{1,3})*|[a-z]|[ivx]{1,5}|[IVX]{1,5})[.)]|[A-Z]\)|\([A-Z]\)"
    r"|\[\d{1,3}\]|\d{1,2}(?:\.\d{1,2})+(?= +\p{Lu}\p{Ll}))(?:\s+|$)"
    r"|(?:[•·▪●○■□◦‣①-⑳]|\d{1,2}、(?!\d{1,2}(?!\d))|[(（]\d{1,2}[)）]|\d{1,2}[.．)）](?=\p{Han}))\s*)"
)


def sentence_ranges(text: str, language: str) -> Iterator[tuple[int, int]]:
    """Where each sentence starts and ends, without list markers, or spaces and objects at its edges."""
    text = TYPED_TAB.sub(
        lambda spaces: "\t" * len(spaces[0]),
        _without_false_stops(PADDING.sub(lambda spaces: "x" * len(spaces[0]), text)),
    )
    text = DIVIDER.sub("\t", text)
    text = EDGE_WORD.sub(lambda objects: "X" * len(objects[0]), text).replace(OBJECT, " ")
    stretch = THAI_STRETCH if language == "th" else STRETCH
    for line in _unwrapped_lines(text):
        marker = LIST_MARKER.match(text, *line.span())
        offset = marker.end() if marker else line.start()
        offset = ornament.end() if (ornament := ORNAMENT.match(text, offset, line.end())) else offset
        prose = text[offset : line.end()].replace("\n", " ")
        for boundary in sentencex.get_sentence_boundaries(base_of(language), prose):
            for sentence in stretch.finditer(prose, boundary["start_index"], boundary["end_index"]):
                if any(map(str.isalpha, sentence[0])):
                    yield offset + sentence.start(), offset + sentence.start() + len(sentence[0].rstrip())


def _without_false_stops(text: str) -> str:
    """No sentence ends inside an address, a path or a word."""
    text = INNER_STOP.sub("x", text)
    pieces, done = [], 0
    for start, end in find_opaque(text):
        pieces += [text[done:start], STOPS.sub("x", text[start:end])]
        done = end
    return "".join(pieces) + text[done:]


def _unwrapped_lines(text: str) -> Iterator[regex.Match[str]]:
    """Lines in small letters are a list, unless they end as a sentence or start as a title."""
    for lines in LINES.finditer(text):
        count = lines[0].count("\n") + 1
        is_title = count <= MOST_WRAPPED_TITLE_LINES and not lines[0].lstrip()[:1].islower()
        if is_title or (count <= MOST_WRAPPED_LINES and ENDS_SENTENCE.search(lines[0])):
            yield lines
        else:
            yield from LINE.finditer(text, *lines.span())
