"""A PDF, a scan or a picture as Markdown or plain text."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from formats.base import Layout, Passage, Source
from formats.export.text.outline import (
    Block,
    Code,
    Paragraph,
    Phrase,
    Table,
    in_one_cell,
    plain,
    shown_marker,
)
from formats.export.text.writing import save
from formats.pdf.structure import model
from formats.pdf.structure.reading import read_structure

NUMBER = re.compile(r"\d+")


def write(
    source: Source,
    passages: Sequence[Passage],
    language: str,
    output: Path,
    layout: Layout = Layout.TRANSLATED,
) -> list[str]:
    structure = read_structure(source, passages, pictures=False)
    reader = _Reader(bilingual=layout != Layout.TRANSLATED)
    return save(reader.read(structure.sheets), output, source.limits, structure.notes)


class _Reader:
    def __init__(self, bilingual: bool) -> None:
        self._bilingual = bilingual
        self._numbers: dict[model.Text, str] = {}  # of footnotes
        self._running_heads: set[str] = set()

    def read(self, sheets: list[model.Sheet]) -> Iterator[Block]:
        """Running heads come once, before and after the body, where they part no paragraph or list."""
        yield from self._running([block for sheet in sheets for block in sheet.header])
        for sheet in sheets:
            yield from self._blocks(block for block in sheet.blocks if block not in sheet.footnotes)
        yield from self._running([block for sheet in sheets for block in sheet.footer])
        for note in (note for sheet in sheets for note in sheet.footnotes):
            phrases = [
                phrase for runs in self._versions(note) for phrase in (Phrase("\n"), *self._phrases(runs))
            ]
            yield Paragraph(phrases, note=self._number(note))

    def _running(self, blocks: list[model.Block]) -> Iterator[Block]:
        for text in model.texts_in(blocks):
            wording = NUMBER.sub("", text.text).strip()
            if any(map(str.isalpha, wording)) and wording not in self._running_heads:
                self._running_heads.add(wording)
                yield from (Paragraph(self._phrases(runs)) for runs in self._versions(text))

    def _blocks(self, nodes: Iterable[model.Node]) -> Iterator[Block]:
        code: list[model.Text] = []
        for block in model.blocks_in(nodes):
            if isinstance(block, model.Text) and block.role == "code":
                code.append(block)
                continue
            if code:
                yield _listing(code)
                code = []
            if isinstance(block, model.Text):
                yield from self._paragraphs(block)
            elif isinstance(block, model.Figure):
                yield plain(
                    " ".join([block.formula, *(label.text for label in block.labels if block.formula)])
                )
                yield from self._blocks([] if block.formula else block.labels)
            elif isinstance(block, model.Table):
                yield from self._table(block)
        if code:
            yield _listing(code)

    def _paragraphs(self, text: model.Text) -> Iterator[Block]:
        heading = max(1, text.level) if text.role == "heading" else 0
        depth = max(1, text.level) if text.marker and not heading else 0
        for index, runs in enumerate(self._versions(text)):
            yield Paragraph(self._phrases(runs), heading, depth, "" if index else shown_marker(text.marker))

    def _versions(self, text: model.Text) -> list[list[model.Run]]:
        if text.continues:
            return []
        parts = [text, *text.rest]
        runs = [run for part in parts for run in part.runs]
        if not self._bilingual or text.original is None:
            return [runs]
        return [[run for part in parts for run in part.original or ()], runs]

    def _phrases(self, runs: list[model.Run]) -> list[Phrase]:
        return [Phrase(self._number(run.note), is_note=True) if run.note else _phrase(run) for run in runs]

    def _number(self, note: model.Text) -> str:
        return self._numbers.setdefault(note, str(len(self._numbers) + 1))

    def _table(self, table: model.Table) -> Iterator[Block]:
        if len(table.xs) < 3:  # a panel
            yield from self._blocks(node for cell in table.cells for node in cell.content)
            return
        rows: list[list[list[Phrase]]] = [[[] for _ in table.xs[1:]] for _ in table.ys[1:]]
        for cell in table.cells:
            rows[cell.row][cell.column] = in_one_cell(self._blocks(cell.content))
        yield Table(rows)


def _phrase(run: model.Run) -> Phrase:
    font, link = run.font, run.link if isinstance(run.link, str) else ""
    return Phrase(run.text, font.bold, font.italic, link=link, struck=font.struck, raised=font.raised)


def _listing(texts: list[model.Text]) -> Code:
    """Indents are measured, for a PDF has no spaces before a line."""
    left = min(text.box.x0 for text in texts)
    indents = (round((text.box.x0 - left) / (0.6 * text.font.size)) for text in texts)
    return Code("\n".join(" " * indent + text.text for indent, text in zip(indents, texts, strict=True)))
