"""Finding the cues, and what each speaker says in them."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile

from formats.errors import DocumentRefused
from formats.tagged.attributes import escape_text
from formats.tagged.dialect import Dialect
from formats.tagged.paragraphs import Paragraph, assign_roles
from formats.tagged.tokens import COMMENT, Kind, Node, Role, token
from formats.tagged.tree import build_tree
from formats.text.inline import Atom, Leaf, Pair, Pairs, Text

TIME = r"(?:(\d+):)?(\d+):(\d+)(?:[.,:](\d+))?"
TIMING = re.compile(rf"(?m)^[ \t]*{TIME}[ \t]*-{{1,2}} ?>[ \t]*{TIME}.*")
STYLES = "b|i|u|s|c|font|lang|ruby|span|em|strong"
DASH = r"(?:[-–—‐]|>>|&gt;&gt;)(?!\d)"
MARKUP = re.compile(
    rf"(?i)<(?P<slash>/)?(?P<name>{STYLES})(?:[ .][^<>]*)?>|</?v(?:[ .][^<>]*)?>|<rt>[^<>]*</rt>|<[\d:.]+>"
    r"|\{\\[^{}]*\}|\{/?[biu]\}|[♪♫]+"
)
_TAGS = r"(?:<[^<>]*>|\{[^{}]*\}|[ \t])*?"
SPEAKER_DASH = re.compile(rf"{_TAGS}({DASH}[ \t]*)")
NEW_SPEAKER = re.compile(rf"{_TAGS}(?:{DASH}|[A-Z][A-Z .]+:)")
VOICE = re.compile(r"<v[ .][^<>]*>")
SOUND = re.compile(rf"{_TAGS}(?:{DASH} ?)?(?:\([^()]*\)|\[[^\[\]]*\]|（[^（）]*）){_TAGS}")
LINE = re.compile(r"\S(?:.*\S)?")


@dataclass(frozen=True)
class Cue:
    start: int  # of its text
    end: int
    shown_from: float  # seconds
    shown_until: float


@dataclass(frozen=True)
class Utterance:
    """One speaker's lines in one cue. The dash and the tags at its edges stay there."""

    cue: Cue
    start: int
    end: int
    lead: list[Leaf]
    words: list[Leaf]
    trail: list[Leaf]

    @property
    def text(self) -> str:
        return "".join(leaf.text for leaf in self.words if isinstance(leaf, Text)).strip()


class CueDialect(Dialect):
    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.is_vtt = text.lstrip().startswith("WEBVTT")
        self._pairs: dict[str, Pair] = {}

    def role(self, node: Node, among_text: bool) -> Role:
        return super().role(node, among_text=True)

    def pair(self, node: Node) -> Pair:
        """Italics are one style, though each line and cue opens them again."""
        opening = self.text[node.start : node.inner_start]
        return self._pairs.setdefault(opening, Pair(opening, self.text[node.inner_end : node.end], opening))

    def atom(self, node: Node, pairs: Pairs) -> Atom:
        markup = self.text[node.start : node.end]
        is_timed_or_placed = markup.startswith("{\\a") or markup[1:2].isdigit()
        return Atom(markup, "" if is_timed_or_placed else markup, pairs, ordered=True)

    def escape_words(self, text: str) -> str:
        """SRT has no escapes, so a sign that would be read as markup gives way to one that looks like it."""
        if self.is_vtt:
            return escape_text(text)
        return re.sub(r"<(?=[/a-zA-Z])", "‹", text).replace("-->", "→").replace("{\\", "{")


def find_cues(text: str, is_vtt: bool) -> Iterator[Cue]:
    timings = list(TIMING.finditer(text))
    if not timings and not is_vtt:
        raise DocumentRefused(
            "The file has no subtitle timings such as 00:00:01,000 --> 00:00:02,000. Save it as SRT or VTT."
        )
    for timing, following in pairwise([*timings, None]):
        if timing:
            body = text[timing.end() : following.start() if following else None]
            if is_vtt:
                body = body.partition("\n\n")[0]
            elif following and (lines := body.rstrip().rpartition("\n"))[2].strip(" \t\ufeff").isdigit():
                body = lines[0]
            times = timing.groups("0")
            yield Cue(
                timing.end(), timing.end() + len(body.rstrip()), _seconds(times[:4]), _seconds(times[4:])
            )


def _seconds(parts: tuple[str, ...]) -> float:
    hours, minutes, seconds, fraction = parts
    return float(hours) * 3600 + float(minutes) * 60 + float(f"{seconds}.{fraction}")


def find_utterances(cue: Cue, dialect: CueDialect) -> Iterator[Utterance]:
    lines = list(LINE.finditer(dialect.text, cue.start, cue.end))
    cuts = [index for index, (before, line) in enumerate(pairwise(lines), 1) if _parts(before[0], line[0])]
    for first, last in pairwise([0, *cuts, len(lines)]) if lines else ():
        start, end = lines[first].start(), lines[last - 1].end()
        root = build_tree(_tokenize(dialect, start, end), end)
        assign_roles(root, dialect)
        leaves = Paragraph(root, root.children, dialect).leaves
        lead = list(takewhile(_is_edge, leaves))
        trail = list(takewhile(_is_edge, reversed(leaves[len(lead) :])))[::-1]
        words = leaves[len(lead) : len(leaves) - len(trail)]
        yield Utterance(cue, start, end, lead, words, trail)


def _parts(before: str, line: str) -> bool:
    return bool(
        NEW_SPEAKER.match(line) or VOICE.match(line) or SOUND.fullmatch(line) or SOUND.fullmatch(before)
    )


def _is_edge(leaf: Leaf) -> bool:
    return not isinstance(leaf, Text) or leaf.text.isspace()


def _tokenize(dialect: CueDialect, start: int, end: int) -> Iterator[Node]:
    text = dialect.text
    tags = [(found.span(), found["name"], found["slash"]) for found in MARKUP.finditer(text, start, end)]
    if dash := SPEAKER_DASH.match(text, start, end):
        tags.append((dash.span(1), None, None))
    for (tag_start, tag_end), name, slash in [
        *sorted(tags, key=lambda tag: tag[0]),
        ((end, end), None, None),
    ]:
        if words := text[start:tag_start]:
            yield token(Kind.TEXT, "", start, tag_start, html.unescape(words) if dialect.is_vtt else words)
        if name:
            yield token(Kind.CLOSING if slash else Kind.OPENING, name.lower(), tag_start, tag_end)
        elif tag_end > tag_start:
            yield token(Kind.ELEMENT, COMMENT, tag_start, tag_end)
        start = tag_end
