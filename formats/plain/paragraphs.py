"""Finding the paragraphs of a text, whose lines may have been wrapped to a width."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise, zip_longest

import regex

from formats.text.lines import SENTENCE_END, UNSPACED, columns, joint

LINE = regex.compile(r"\S(?:[^\n]*\S)?")
LIST_ITEM = regex.compile(r"(?:[-*+•·▪●○■□◦‣]|#+|\(?(?:\d{1,3}(?:\.\d{1,3})*|[a-z]|[ivx]{1,5})[.)])\s")
FULL_STOP = regex.compile(r"\p{L}[.!?][\"'”’»)]*(?: |\Z)|[。！？]")
MOST_LINES_OF_VERSE = 50
WRAP_WIDTHS = range(30, 161)  # columns
FULL_SHARE = 0.85  # People who wrap by hand leave a ragged edge.


@dataclass(frozen=True, slots=True)
class Line:
    start: int
    end: int
    text: str
    indent: int
    block: int  # Blank lines part blocks.

    @property
    def width(self) -> int:
        return self.indent + columns(self.text)

    @property
    def is_prose(self) -> bool:
        """A rule or a row of a table is not."""
        return "\t" not in self.text and "   " not in self.text and any(map(str.isalnum, self.text))


def find_paragraphs(text: str) -> Iterator[tuple[int, int, str]]:
    """Where each paragraph starts and ends, and its text with wrapped lines joined."""
    blocks = [list(block) for _, block in groupby(_lines(text), key=lambda line: line.block)]
    sure = [block for block in blocks if _is_surely_prose(block)]
    wrapped = [block for block in blocks if _is_surely_prose(block) or _may_be_prose(block, bool(sure))]
    width, wrapped_numbers = _wrap_width(wrapped), {block[0].block for block in wrapped}
    for block in blocks:
        yield from _paragraphs(block, width if block[0].block in wrapped_numbers else None)


def _paragraphs(block: list[Line], width: int | None) -> Iterator[tuple[int, int, str]]:
    first, pieces = block[0], list[str]()
    for line, following in zip_longest(block, block[1:]):
        pieces.append(line.text)
        between = _between(line, following, width) if following else None
        if between is None or ("\n" in between and len(pieces) > 2 * MOST_LINES_OF_VERSE):
            yield first.start, line.end, "".join(pieces)
            first, pieces = following, []
        else:
            pieces.append(between)


def _is_surely_prose(block: list[Line]) -> bool:
    """Sentences, of which one goes on in a small letter on the next line."""
    goes_on = any(
        after.text[0].islower() and not SENTENCE_END.search(line.text) for line, after in pairwise(block)
    )
    return goes_on and any(FULL_STOP.search(line.text) for line in block)


def _may_be_prose(block: list[Line], others_are: bool) -> bool:
    """Lines that all start with capitals are more often a list, or a log."""
    has_no_case = not any(line.text[0].isupper() or line.text[0].isdigit() for line in block[1:2])
    return bool(SENTENCE_END.search(block[-1].text)) and (others_are or has_no_case or len(block) == 2)


def _lines(text: str) -> Iterator[Line]:
    done = block = 0
    for line in LINE.finditer(text):
        gap = text[done : line.start()]
        block += gap.count("\n") > 1
        yield Line(*line.span(), line[0], len(gap.rpartition("\n")[2]), block)
        done = line.end()


def _may_run_on(line: Line, following: Line) -> bool:
    return line.is_prose and following.is_prose and not LIST_ITEM.match(following.text)


def _is_full(line: Line, following: Line, width: int) -> bool:
    next_word = 2 if UNSPACED.match(following.text) else len(following.text.split(maxsplit=1)[0])
    return line.width + 1 + next_word > FULL_SHARE * width


def _wrap_width(blocks: list[list[Line]]) -> int | None:
    """The width to which the text was wrapped. A list, or one sentence to a line, was not wrapped."""
    breaks = [pair for block in blocks for pair in pairwise(block) if _may_run_on(*pair)]
    if not breaks:
        return None
    width = sorted(line.width for line, _ in breaks)[len(breaks) * 9 // 10]
    full = [line for line, following in breaks if _is_full(line, following, width)]
    mid_sentence = sum(not SENTENCE_END.search(line.text) for line in full)
    is_wrapped = 2 * mid_sentence > len(full) and 2 * len(full) > len(breaks)
    return width if is_wrapped and width in WRAP_WIDTHS else None


def _between(line: Line, following: Line, width: int | None) -> str | None:
    """What stands between two lines of one paragraph, or None where a paragraph ends."""
    if not _may_run_on(line, following):
        return None
    ends_sentence = SENTENCE_END.search(line.text)
    if width and _is_full(line, following, width) and not (ends_sentence and following.indent > line.indent):
        is_compound = line.text.endswith("-") and line.text[-2:-1].isalnum()
        return "" if is_compound else joint(line.text, following.text)
    # A sentence goes on over a break that its author meant, as in verse.
    return "\n" + " " * following.indent if following.text[0].islower() and not ends_sentence else None
