"""From a source and its translated passages to the Word file."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from pathlib import Path

from formats.base import Layout, Passage, Source
from formats.export.word.body import SectionWriter
from formats.export.word.fonts import find_language
from formats.export.word.margins import PageSetup, has_facing_heads
from formats.export.word.markup import Paragraph, tag
from formats.export.word.package import Package
from formats.export.word.paragraphs import Room, write_text
from formats.export.word.runs import RunWriter, Shared
from formats.export.word.sections import plan_sections
from formats.export.word.styles import Styles
from formats.pdf.structure.model import Sheet, Text, texts_in
from formats.pdf.structure.reading import read_structure
from formats.pdf.structure.roles import body_font

WORD_2013 = {"name": "compatibilityMode", "uri": "http://schemas.microsoft.com/office/word", "val": 15}
SEPARATORS = {-1: "separator", 0: "continuationSeparator"}


def write(
    source: Source,
    passages: Sequence[Passage],
    language: str,
    output: Path,
    layout: Layout = Layout.TRANSLATED,
) -> list[str]:
    sheets, notes = read_structure(source, passages)
    bilingual = bool(passages) and layout != Layout.TRANSLATED
    if bilingual:
        sheets = [copy for sheet in sheets for copy in _in_both_languages(sheet)]
    texts = [text for sheet in sheets for text in _texts(sheet)]
    sample = "".join(text.text[:200] for text in texts[:: 1 + len(texts) // 500])
    styles = Styles(texts, body_font(sheets), find_language(language or source.language, sample))
    linked = {run.link for text in texts for run in text.runs if isinstance(run.link, int)}
    package = Package()
    shared = Shared(package, styles, linked & {sheet.index for sheet in sheets}, bilingual)
    sections = plan_sections(sheets)
    facing = any(map(has_facing_heads, sections))
    writer, unmarked = RunWriter(shared, package.body), set(shared.pages)
    body = "".join(
        SectionWriter(writer, section, PageSetup(shared, section, facing), unmarked).write(
            section is sections[-1]
        )
        for section in sections
    )
    package.body.fill("document", tag("body", body))
    settings = "<w:evenAndOddHeaders/>" * facing + _write_footnotes(shared)
    package.add("settings")[0].fill("settings", settings + tag("compat", tag("compatSetting", **WORD_2013)))
    package.add("styles")[0].fill("styles", styles.definitions())
    package.add("numbering")[0].fill("numbering", shared.lists.definitions())
    package.write(output)
    return notes


def _texts(sheet: Sheet) -> Iterator[Text]:
    return texts_in([*sheet.header, *sheet.body, *sheet.floating, *sheet.footnotes, *sheet.footer])


def _in_both_languages(sheet: Sheet) -> list[Sheet]:
    """A designed page has no room for two languages, so it comes twice."""
    if not sheet.designed or not any(text.original for text in _texts(sheet)):
        return [sheet]
    source = deepcopy(sheet)
    for text in _texts(source):
        text.runs, text.original = text.original or text.runs, None
    return [source, replace(sheet, number=None)]


def _write_footnotes(shared: Shared) -> str:
    """Return what the settings must say of them."""
    if not shared.notes:
        return ""
    story, _ = shared.package.add("footnotes")
    writer = RunWriter(shared, story)
    notes = [
        tag("footnote", str(Paragraph(tag("r", tag(kind)), line=6)), type=kind, id=number)
        for number, kind in SEPARATORS.items()
    ]
    for note, number in list(shared.notes.items()):
        paragraphs = write_text(writer, [note], Room(note.box.x0, note.box.x1 + 2))
        notes.append(tag("footnote", "".join(map(str, paragraphs)), id=number))
    story.fill("footnotes", "".join(notes))
    return tag("footnotePr", "".join(tag("footnote", id=number) for number in SEPARATORS))
