"""Reading a paragraph as one segment, however its runs are cut, and writing a translation in its place."""

from collections import defaultdict, deque

from engine.text.segment import Fixed, Part, Segment, Span
from formats.ooxml.content import Dialect, Inline, Text
from formats.ooxml.markup import Element, storable
from formats.ooxml.nesting import write_nested
from formats.ooxml.target import EAST_ASIAN, Target

LONGEST_WORD = 60


class Paragraph:
    """A style is the number of a look in this paragraph, and a key is the number of an object in it."""

    def __init__(self, element: Element, dialect: Dialect) -> None:
        self._element, self._dialect = element, dialect
        self._styles: list[Text] = []
        content = dialect.read(element)
        self._ordered = [item for item in content if isinstance(item, Inline) and item.ordered]
        content = _out_of_words(content)
        shown = [index for index, item in enumerate(content) if isinstance(item, Text) or item.visible]
        start, end = (shown[0], shown[-1] + 1) if shown else (0, 0)
        # What is invisible at either end stays there, and the translator never sees it.
        self._before, self._after = content[:start], content[end:]
        self._objects: list[Inline] = []
        self.segment = self._number(content[start:end])

    def write(self, segment: Segment, target: Target) -> None:
        waiting = dict(enumerate(self._objects))
        content = list(self._before)
        for part in segment.parts:
            if isinstance(part, Span):
                style = self._styles[part.style if part.style < len(self._styles) else 0]
                content.append(Text(storable(part.text), style.properties, style.wrappers))
            elif part.key in waiting:
                content.append(waiting.pop(part.key))
        content += [*waiting.values(), *self._after]
        in_order = iter(self._ordered)
        content = [next(in_order) if isinstance(item, Inline) and item.ordered else item for item in content]
        self._dialect.clear(self._element)
        write_nested(self._element, content, self._styles, self._dialect, target)
        self._dialect.finish(self._element, self.segment.text, target)

    def _number(self, content: list[Text | Inline]) -> Segment:
        numbers: dict[object, int] = {}
        parts: list[Part] = []
        is_one_run = len(content) == 1
        for item in content:
            if isinstance(item, Inline):
                parts.append(Fixed(len(self._objects)))
                self._objects.append(item)
                continue
            look = None if is_one_run else (self._dialect.style_key(item.properties), item.wrappers)
            if look not in numbers:
                numbers[look] = len(self._styles)
                self._styles.append(item)
            parts.append(Span(item.text, numbers[look]))
        return Segment.of(parts)


def _out_of_words(content: list[Text | Inline]) -> list[Text | Inline]:
    """Move each invisible object that stands inside a word to that word's edge."""
    shown = [item for item in content if isinstance(item, Text) or item.visible]
    if len(shown) == len(content):
        return content
    line = "".join(item.text if isinstance(item, Text) else " " for item in shown)
    at_edge: dict[int, list[Inline]] = defaultdict(list)
    offset = 0
    for item in content:
        if isinstance(item, Text):
            offset += len(item.text)
        elif item.visible:
            offset += 1
        else:
            at_edge[_word_edge(line, offset, -1 if item.opens else 1)].append(item)
    edges, offset = deque(sorted(at_edge)), 0
    moved: list[Text | Inline] = []
    for item in shown:
        end = offset + (len(item.text) if isinstance(item, Text) else 1)
        while edges and edges[0] < end:
            edge = edges.popleft()
            if isinstance(item, Text) and edge > offset:
                moved.append(Text(line[offset:edge], item.properties, item.wrappers))
            moved += at_edge[edge]
            offset = edge
        moved.append(
            Text(line[offset:end], item.properties, item.wrappers) if isinstance(item, Text) else item
        )
        offset = end
    return moved + at_edge[offset]


def _word_edge(line: str, offset: int, step: int) -> int:
    for edge in range(offset, offset + step * LONGEST_WORD, step):
        pair = line[max(0, edge - 1) : edge + 1]
        if len(pair) < 2 or not pair.isalnum() or EAST_ASIAN.search(pair):
            return edge
    return offset
