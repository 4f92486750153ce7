"""An outline as a Markdown or text file."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from formats.errors import DocumentRefused
from formats.export.text.marking import marked_up
from formats.export.text.outline import BULLET, Block, Code, Hidden, Paragraph, Phrase, Remark, Table, merged
from formats.limits import Limits
from formats.markdown.escaping import escape_inline, escape_line_start

NUMBER = re.compile(r"([0-9]{1,9})[.)]")
DEEPEST_HEADING = 6
Shown = Paragraph | Code | Table


def save(blocks: Iterable[Block], output: Path, limits: Limits, notes: Sequence[str] = ()) -> list[str]:
    """The extension picks between the two. Return the notes, with any of its own."""
    filled: list[Shown] = []
    hidden: dict[str, None] = {}
    for block in blocks:
        if isinstance(block, Hidden):
            hidden[block.what] = None
        elif isinstance(block, Remark):
            notes = notes if block.note in notes else [*notes, block.note]
        elif trimmed := _trimmed(block, limits):
            filled.append(trimmed)
            limits.check_paragraphs(len(filled))
    notes = [*notes, f"What is hidden in the file is left out: {', '.join(hidden)}."] if hidden else notes
    if not filled:
        raise DocumentRefused(" ".join(["The file has no text to convert.", *notes]))
    text = "".join(_markdown(filled) if output.suffix == ".md" else _plain_text(filled))
    output.write_text(text.lstrip("\n") + "\n", encoding="utf-8", errors="replace", newline="\n")
    return list(notes)


def _trimmed(block: Shown, limits: Limits) -> Shown | None:
    if not isinstance(block, Table):
        return block if block.text.strip() else None
    rows = [[cell if any(one.text.strip() for one in cell) else [] for cell in row] for row in block.rows]
    used = sorted({index for row in rows for index, cell in enumerate(row) if cell})
    limits.check_cells(sum(map(any, rows)) * len(used))
    kept = [[row[index] if index < len(row) else [] for index in used] for row in rows if any(row)]
    return Table(kept) if kept else None


def _plain_text(blocks: list[Shown]) -> Iterator[str]:
    was_item = False
    for block in blocks:
        is_item = isinstance(block, Paragraph) and block.depth > 0
        yield "\n" if is_item and was_item else "\n\n"
        was_item = is_item
        if isinstance(block, Code):
            yield block.text.strip("\n")
        elif isinstance(block, Table):
            yield "\n".join("\t".join(" ".join(_words(cell).split()) for cell in row) for row in block.rows)
        else:
            marker = f"[{block.note}]" if block.note else block.marker
            lead = "  " * max(0, block.depth - bool(marker)) + f"{marker} " * bool(marker)
            yield lead + f"\n{' ' * len(lead)}".join(_lines(_words(block.phrases)))


def _words(phrases: list[Phrase]) -> str:
    return "".join(f"[{phrase.text}]" if phrase.is_note else phrase.text for phrase in merged(phrases))


def _lines(text: str) -> list[str]:
    return [line for line in map(str.strip, text.splitlines()) if line]


def _markdown(blocks: list[Shown]) -> Iterator[str]:
    for is_list, group in groupby(blocks, key=lambda block: isinstance(block, Paragraph) and block.depth > 0):
        if is_list:
            yield from _list([block for block in group if isinstance(block, Paragraph)])
            continue
        for block in group:
            yield "\n\n"
            if isinstance(block, Code):
                fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", block.text))])
                yield "\n".join([fence, block.text.strip("\n"), fence])
            elif isinstance(block, Table):
                yield _table(block)
            elif block.heading:
                words = [Phrase(f"{block.marker} "), *(one._replace(bold=False) for one in block.phrases)]
                yield f"{'#' * min(block.heading, DEEPEST_HEADING)} {' '.join(_lines(marked_up(words)))}"
            elif block.note:
                yield f"[^{block.note}]: {_prose(block.phrases, '    ')}"
            else:
                lead = "> " * block.is_quoted
                yield lead + _prose([Phrase(f"{block.marker} "), *block.phrases], lead)


def _prose(phrases: list[Phrase], indent: str) -> str:
    return f"\\\n{indent}".join(map(escape_line_start, _lines(marked_up(phrases))))


def _list(items: list[Paragraph]) -> Iterator[str]:
    """Markdown counts by itself, so where the numbers jump, another sign starts another list."""
    parents: list[tuple[int, str]] = []  # the depth and the written marker of each open item
    for item in items:
        previous = ""
        while parents and parents[-1][0] >= item.depth + (not item.marker):
            previous = parents.pop()[1]
        indent = " " * sum(len(marker) + 1 for _, marker in parents)
        if not item.marker:
            yield f"\n\n{indent}{_prose(item.phrases, indent)}"
            continue
        marker, label = BULLET, "" if item.marker == BULLET else f"{escape_inline(item.marker)} "
        is_tight = bool(parents) or previous == BULLET
        if number := NUMBER.fullmatch(item.marker):
            before = NUMBER.fullmatch(previous)
            follows = bool(before and int(before[1]) + 1 == int(number[1]))
            sign = previous[-1] if follows else ")" if previous.endswith(".") else "."
            marker, label = f"{int(number[1])}{sign}", ""
            is_tight = follows or (bool(parents) and marker == "1.")
        parents.append((item.depth, marker))
        words = _prose(item.phrases, indent + " " * (len(marker) + 1))
        yield "\n" * (2 - is_tight) + f"{indent}{marker} {escape_line_start(label)}{words}"


def _table(table: Table) -> str:
    head, *body = (
        ["<br>".join(_lines(marked_up(cell, in_table=True))) for cell in row] for row in table.rows
    )
    return "\n".join(f"| {' | '.join(row)} |" for row in (head, ["---"] * len(head), *body))
