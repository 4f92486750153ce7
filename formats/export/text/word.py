"""The outline of a Word file, with its tracked changes accepted."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from formats.export.packages import OfficeFile
from formats.export.text.equations import typed
from formats.export.text.fields import OpenFields, link_in
from formats.export.text.graphics import addresses, read_graphic
from formats.export.text.numbering import WordLists, whole
from formats.export.text.outline import Block, Hidden, Paragraph, Phrase, Table, in_one_cell
from formats.export.text.runs import RunStyles, characters, is_deleted, runs_on
from formats.ooxml.markup import Element, attribute, child, name_of
from formats.ooxml.word.styles import Styles

UNSEEN = frozenset(("del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "rt"))
HEADING = re.compile(r"(?:heading ?([1-9])|title)")
NOTES = {"footnoteReference": "footnotes", "endnoteReference": "endnotes"}
WIDEST_SPAN = 63  # Word's own limit


def read(file: OfficeFile) -> Iterator[Block]:
    """Running heads come once, before and after the body."""
    reader = _Reader(file)
    yield from reader.running_text("header")
    yield from reader.blocks(file.package.xml(file.main), file.main)
    yield from reader.running_text("footer")
    yield from reader.notes()
    if reader.has_hidden_text:
        yield Hidden("text")


@dataclass
class _Line:
    part: str
    style: str = ""  # of the paragraph
    font: str = ""  # of the run
    phrases: list[Phrase] = field(default_factory=list)
    anchored: list[Block] = field(default_factory=list)  # text boxes and diagrams


class _Reader:
    def __init__(self, file: OfficeFile) -> None:
        self._package, self._main = file.package, file.main
        self._styles = Styles.of(file.package, file.main)
        self._lists = WordLists(self._related("numbering"))
        styles = self._related("styles")
        self._named = {attribute(one, "styleId"): one for one in (() if styles is None else styles)}
        self._cited: dict[tuple[str, str], str] = {}  # the number of each note
        self._addresses: dict[str, dict[str, str]] = {}
        self._fields = OpenFields()
        self._runs = RunStyles(self._named)
        self.has_hidden_text = False

    def _related(self, kind: str) -> Element | None:
        part = self._package.related(self._main, kind)
        return self._package.xml(part) if part else None

    def running_text(self, kind: str) -> Iterator[Block]:
        seen: list[Block] = []
        for link in self._package.relationships(self._main):
            for block in self.blocks(self._package.xml(link.part), link.part) if link.kind == kind else ():
                is_page_number = isinstance(block, Paragraph) and not any(map(str.isalpha, block.text))
                if not is_page_number and block not in seen:
                    seen.append(block)
                    yield block

    def notes(self) -> Iterator[Block]:
        parts = {kind: part for kind in NOTES.values() if (part := self._package.related(self._main, kind))}
        notes = {
            (kind, attribute(one, "id")): one for kind in parts for one in self._package.xml(parts[kind])
        }
        for key, number in list(self._cited.items()):
            if key in notes:
                yield Paragraph(in_one_cell(self.blocks(notes[key], parts[key[0]])), note=number)

    def blocks(self, parent: Element, part: str) -> Iterator[Block]:
        line = _Line(part)
        for element in parent:
            if (name := name_of(element)) == "p":
                line.style = attribute(child(element, "pPr", "pStyle"), "val")
                self._collect(element, Phrase(""), line)
                self._fields.end_paragraph()
                if not runs_on(element):
                    yield from self._paragraph(element, line)
                    line = _Line(part)
            elif name == "tbl":
                yield from self._table(element, part)
            elif name not in UNSEEN:
                yield from self.blocks(element, part)

    def _paragraph(self, paragraph: Element, line: _Line) -> Iterator[Block]:
        setting = self._styles.paragraph_setting
        style = self._named.get(attribute(child(paragraph, "pPr", "pStyle"), "val"))
        style_name = attribute(child(style, "name"), "val").lower()
        if named := HEADING.fullmatch(style_name):
            heading = int(named[1] or 1)
        else:
            level = setting(paragraph, "outlineLvl", "val")
            heading = int(level) + 1 if re.fullmatch("[0-8]", level) else 0
        marker, depth = "", 0
        is_gone = is_deleted(paragraph) or self._runs.is_set(
            child(paragraph, "pPr", "rPr"), "vanish", line.style
        )
        if (line.phrases or not is_gone) and (listing := setting(paragraph, "numPr/numId", "val")):
            level = setting(paragraph, "numPr/ilvl", "val")
            depth = int(level) if re.fullmatch("[0-8]", level) else max(0, heading - 1)
            marker = self._lists.next_marker(listing, depth)
            if styled := re.fullmatch(r"list (?:bullet|number) ([2-5])", style_name):
                depth = max(depth, int(styled[1]) - 1)
        depth = depth + 1 if marker and not heading else 0
        yield Paragraph(line.phrases, heading, depth, marker, is_quoted=style_name.endswith("quote"))
        yield from line.anchored

    def _collect(self, parent: Element, style: Phrase, line: _Line) -> None:
        for element in parent:
            name = name_of(element)
            if (text := characters(element, line.font)) is not None:
                if not self._fields.hide_text:
                    line.phrases.append(style._replace(text=text, link=style.link or self._fields.link))
            elif name == "r":
                self._collect_run(element, style, line)
            elif name == "fldSimple":
                self._collect(element, style._replace(link=link_in(attribute(element, "instr"))), line)
            elif name == "hyperlink":
                if line.part not in self._addresses:
                    self._addresses[line.part] = addresses(self._package, line.part)
                link = self._addresses[line.part].get(attribute(element, "id"), "")
                self._collect(element, style._replace(link=link), line)
            elif name in NOTES:
                number = self._cited.setdefault(
                    (NOTES[name], attribute(element, "id")), str(len(self._cited) + 1)
                )
                line.phrases.append(Phrase(number, is_note=True))
            elif name == "txbxContent":
                line.anchored += self.blocks(element, line.part)
            elif name in ("chart", "relIds"):
                line.anchored += read_graphic(self._package, line.part, element)
            elif name in ("oMath", "oMathPara"):
                line.phrases.append(Phrase(typed(element)))
            elif name not in UNSEEN:
                self._collect(element, style, line)

    def _collect_run(self, run: Element, style: Phrase, line: _Line) -> None:
        properties = child(run, "rPr")
        for mark in run.iterchildren("{*}fldChar", "{*}instrText"):
            if name_of(mark) == "fldChar":
                self._fields.mark(attribute(mark, "fldCharType"))
            else:
                self._fields.add_code(mark.text or "")
        if self._runs.is_set(properties, "vanish", line.style):
            self.has_hidden_text |= any((text.text or "").strip() for text in run.iter("{*}t"))
            return
        line.font = attribute(self._runs.setting(properties, "rFonts"), "ascii")
        look = style._replace(
            bold=self._runs.is_set(properties, "b"),
            italic=self._runs.is_set(properties, "i"),
            struck=self._runs.is_set(properties, "strike") or self._runs.is_set(properties, "dstrike"),
            raised=self._runs.raised(run),
        )
        self._collect(run, look, line)

    def _table(self, table: Element, part: str) -> Iterator[Block]:
        rows = [row for row in _within(table, "tr") if child(row, "trPr", "del") is None]
        cells = [list(_within(row, "tc")) for row in rows]
        if max(map(len, cells), default=0) < 2:  # A frame, not a table.
            yield from (block for row in cells for cell in row for block in self.blocks(cell, part))
            return
        grid: list[list[list[Phrase]]] = []
        for row, own in zip(rows, cells, strict=True):
            grid.append([[] for _ in range(min(whole(child(row, "trPr", "gridBefore")), WIDEST_SPAN))])
            for cell in own:
                span = min(whole(child(cell, "tcPr", "gridSpan")), WIDEST_SPAN)
                grid[-1] += [in_one_cell(self.blocks(cell, part)), *([] for _ in range(span - 1))]
        yield Table(grid)


def _within(parent: Element, name: str) -> Iterator[Element]:
    """A content control may stand round rows or cells."""
    for element in parent:
        if name_of(element) == name:
            yield element
        elif name_of(element) in ("sdt", "sdtContent", "customXml"):
            yield from _within(element, name)
