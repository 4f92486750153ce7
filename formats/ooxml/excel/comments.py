"""The text of notes and threaded comments. Their authors and the people they mention keep their names."""

from collections.abc import Iterator

from engine.text.segment import Fixed, Part, Segment, Span
from formats.ooxml.content import Editable
from formats.ooxml.excel.strings import read_string
from formats.ooxml.markup import Element, child, number, storable
from formats.ooxml.target import Target


def read_notes(root: Element) -> Iterator[tuple[Element, Editable]]:
    authors = {index: f"{author.text}:" for index, author in enumerate(root.iter("{*}author"))}
    for note in root.iter("{*}comment"):
        if (text := child(note, "text")) is not None:
            yield note, read_string(text, authors.get(number(note, "authorId"), ""))


def read_threads(root: Element) -> Iterator[tuple[Element, Editable]]:
    for comment in root.iter("{*}threadedComment"):
        if (text := child(comment, "text")) is not None:
            yield comment, ThreadedComment(text, list(comment.iter("{*}mention", "{*}hyperlink")))


class ThreadedComment:
    """Mentions and links are ranges of the text, counted in UTF-16."""

    def __init__(self, element: Element, ranges: list[Element]) -> None:
        self._element = element
        self._ranges: list[tuple[Element, str]] = []
        units, done = (element.text or "").encode("utf-16-le"), 0

        def read(start: int, end: int) -> str:
            return units[2 * start : 2 * end].decode("utf-16-le", "ignore")

        parts: list[Part] = []
        for marked in sorted(ranges, key=lambda marked: number(marked, "startIndex")):
            start = max(done, number(marked, "startIndex"))
            parts += [Span(read(done, start)), Fixed(len(self._ranges))]
            done = start + max(0, number(marked, "length"))
            self._ranges.append((marked, read(start, done)))
        self.segment = Segment.of([*parts, Span(read(done, len(units)))])

    def write(self, segment: Segment, target: Target) -> None:
        text = ""
        for part in segment.parts:
            if isinstance(part, Span):
                text += storable(part.text)
            else:
                marked, shown = self._ranges[part.key]
                marked.set("startIndex", str(len(text.encode("utf-16-le")) // 2))
                text += shown
        self._element.text = text
