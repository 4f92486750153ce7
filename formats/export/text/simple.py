"""The outlines of plain text, subtitles, CSV and XLIFF."""

import html
import re
from collections.abc import Iterator

from formats.delimited.fields import find_fields, find_separator, value_of
from formats.export.kinds import Kind
from formats.export.text.outline import (
    Block,
    Paragraph,
    Phrase,
    plain,
    plain_table,
    shown_marker,
    titled_table,
)
from formats.plain.paragraphs import find_paragraphs
from formats.subtitles.cues import MARKUP, find_cues
from formats.tagged.tokens import Node
from formats.tagged.xml import parse_well_formed

ITEM = re.compile(r"(?s)([-*+•·▪●○■□◦‣]|[0-9]{1,3}[.)])[ \t]+(.+)")
NATIVE_CODES = ("bpt", "ept", "it", "ph")  # They hold the markup of the file that XLIFF was made from.


def _read_text(text: str) -> Iterator[Block]:
    for start, _, prose in find_paragraphs(text):
        if item := ITEM.fullmatch(prose):
            indent = start - text.rfind("\n", 0, start) - 1
            yield Paragraph([Phrase(item[2])], depth=1 + indent // 2, marker=shown_marker(item[1]))
        else:
            yield plain(prose)


def _read_subtitles(text: str) -> Iterator[Block]:
    is_vtt = text.lstrip().startswith("WEBVTT")
    for cue in find_cues(text, is_vtt):
        words = MARKUP.sub("", text[cue.start : cue.end])
        yield plain(html.unescape(words) if is_vtt else words)


def _read_table(text: str) -> Iterator[Block]:
    separator = find_separator(text)
    rows: list[list[str]] = [[]]
    for field in find_fields(text, separator):
        rows[-1].append(value_of(field))
        if field["end"] != separator:
            rows.append([])
    yield from titled_table(rows)


def _read_xliff(text: str) -> Iterator[Block]:
    """The sources beside their targets, or the sources alone if there is no target."""
    units = (node for node in parse_well_formed(text).walk() if node.local_name in ("trans-unit", "segment"))
    pairs = [
        [
            "".join(_words(side) for side in unit.children if side.local_name == name)
            for name in ("source", "target")
        ]
        for unit in units
    ]
    if any(target.strip() for _, target in pairs):
        yield plain_table([["Source", "Target"], *pairs])
    else:
        yield from (plain(source) for source, _ in pairs)


def _words(node: Node) -> str:
    return node.value or "".join(_words(one) for one in node.children if one.local_name not in NATIVE_CODES)


READERS = {
    Kind.PLAIN: _read_text,
    Kind.SUBTITLES: _read_subtitles,
    Kind.DELIMITED: _read_table,
    Kind.XLIFF: _read_xliff,
}
