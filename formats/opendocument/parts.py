"""The parts of an OpenDocument file that hold text: its body, its page styles, and its charts."""

from collections.abc import Mapping
from functools import partial

from engine.text.segment import Segment
from formats.ooxml.package import damaged
from formats.opendocument.dialect import OpenDialect
from formats.opendocument.fitting import shrink_to_fit
from formats.opendocument.language import set_language
from formats.opendocument.quoted import QuotedWords
from formats.opendocument.spreadsheet import Spreadsheet
from formats.tagged.attributes import attribute_values, declare_utf8
from formats.tagged.paragraphs import find_paragraphs
from formats.tagged.xml import parse_well_formed, parse_xml
from formats.text.archive import Archive, ArchiveFormat, Reader
from formats.text.document import Document
from formats.text.lines import columns
from formats.text.splice import Edit

MANIFEST = "META-INF/manifest.xml"
BODY, STYLES = "content.xml", "styles.xml"
EMBEDDED_NOTE = "Objects that other programs embedded are kept but not translated."
QUOTED_NOTE = "Cells whose text a formula, a filter or a list of choices depends on are kept as they are."


class Part(Document):
    def __init__(self, text: str, is_embedded: bool = False) -> None:
        self._root = parse_well_formed(text)
        self._is_embedded = is_embedded
        quoted = QuotedWords(text)
        dialect = OpenDialect(text, quoted)
        found = find_paragraphs(self._root, dialect)
        bodies = (node for node in self._root.walk() if node.name == "office:spreadsheet")
        body = next(bodies, None) if "table:formula" in text else None
        self._spreadsheet = sheets = Spreadsheet(body, dialect, found) if body else None
        kept = {one for one in found if sheets and sheets.keeps(one) and one.segment.has_words}
        self._paragraphs = [one for one in found if one not in kept and one.segment.has_words]
        super().__init__(text, self._paragraphs)
        if "<draw:object-ole" in text:
            self.notes.append(EMBEDDED_NOTE)
        if quoted.was_found or kept:
            self.notes.append(QUOTED_NOTE)

    def edits(self, translations: Mapping[int, Segment], language: str, bilingual: bool) -> list[Edit]:
        edits = declare_utf8(self.text)
        if self._spreadsheet:
            translations, results = self._agree(self._spreadsheet, translations, bilingual)
            edits += results
        edits += super().edits(translations, language, bilingual)
        grown = [
            self._paragraphs[index].parent
            for index, translation in translations.items()
            if bilingual or _is_wider(translation, self._paragraphs[index].segment)
        ]
        edits += shrink_to_fit(self.text, self._root, grown)
        if not bilingual:
            edits += set_language(self.text, self._root, language, may_turn=not self._is_embedded)
        return edits

    def _agree(
        self, sheets: Spreadsheet, translations: Mapping[int, Segment], bilingual: bool
    ) -> tuple[dict[int, Segment], list[Edit]]:
        proposed = {one: translations.get(index, one.segment) for index, one in enumerate(self._paragraphs)}
        agreed, results = sheets.agree(proposed)
        chosen = {index: agreed[one] for index, one in enumerate(self._paragraphs) if one in agreed}
        return chosen, [] if bilingual else results


def _is_wider(translation: Segment, source: Segment) -> bool:
    return columns(translation.text) > columns(source.text)


def _find_parts(archive: Archive) -> dict[str, Reader]:
    if BODY not in archive:
        raise damaged(f"its part {BODY} is missing")
    listing = archive.file(MANIFEST).text if MANIFEST in archive else ""
    listed = (
        attribute_values(listing, node).get("manifest:full-path", "") for node in parse_xml(listing).walk()
    )
    embedded = [part for part in listed if part.endswith(f"/{BODY}") and part in archive]
    parts: dict[str, Reader] = {part: Part for part in (BODY, STYLES) if part in archive}
    return parts | dict.fromkeys(embedded, partial(Part, is_embedded=True))


FORMAT = ArchiveFormat(_find_parts)
