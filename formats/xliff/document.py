"""An XLIFF file's units, and writing their targets."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from engine.text.segment import Segment
from formats.errors import DocumentRefused
from formats.html.language import primary
from formats.tagged.attributes import declare_utf8, set_attribute
from formats.tagged.paragraphs import Paragraph, find_paragraphs
from formats.tagged.tokens import Node
from formats.tagged.xml import parse_well_formed
from formats.text.document import Document
from formats.text.splice import Copy, Edit, insertion, splice
from formats.xliff.dialect import XliffDialect

UNTRANSLATED = ("new", "needs-translation", "needs-l10n")
TRADITIONAL_CHINESE = re.compile(r"(?i)zh[-_](?:hant|tw|hk|mo)")
INDENT = re.compile(r"\n[ \t]*\Z")


@dataclass(frozen=True)
class Unit:
    element: Node  # a trans-unit in version 1, a segment in version 2
    source: Node
    target: Node | None
    file: Node  # the element that names the languages
    paragraphs: list[Paragraph]

    @property
    def is_version_2(self) -> bool:
        return self.element.local_name == "segment"

    @property
    def language_attribute(self) -> str:
        return "trgLang" if self.is_version_2 else "target-language"


class Xliff(Document):
    def __init__(self, text: str) -> None:
        self._dialect = XliffDialect(text)
        if not (root := _child(parse_well_formed(text), "xliff")):
            raise DocumentRefused("The file is XML, but not XLIFF. Export it again as XLIFF 1.2 or 2.")
        self._units = list(self._find_units(root, root, is_wanted=True))
        super().__init__(text, [paragraph for unit in self._units for paragraph in unit.paragraphs])

    def _find_units(self, node: Node, file: Node, is_wanted: bool) -> Iterator[Unit]:
        values = self._dialect.attributes(node)
        is_wanted = {"yes": True, "no": False}.get(values.get("translate", ""), is_wanted)
        if node.local_name not in ("trans-unit", "segment"):
            for child in node.children:
                if child.local_name in ("file", "body", "group", "unit", "bin-unit", "trans-unit", "segment"):
                    names_languages = child.local_name == "file" and "srclang" not in values
                    yield from self._find_units(child, child if names_languages else file, is_wanted)
        elif is_wanted and (source := _child(node, "seg-source") or _child(node, "source")):
            self._dialect.pair_codes(source)
            yield Unit(node, source, _child(node, "target"), file, find_paragraphs(source, self._dialect))

    def edits(self, translations: Mapping[int, Segment], language: str, bilingual: bool) -> list[Edit]:
        """XLIFF is bilingual in any layout."""
        by_slot = {id(self.slots[index]): segment for index, segment in translations.items()}
        edits, kept = declare_utf8(self.text), 0
        files = {unit.file: unit.language_attribute for unit in self._units}
        is_same = {file: self._names(file, attribute, language) for file, attribute in files.items()}
        for unit in self._units:
            if is_same[unit.file] is not False and self._is_translated(unit):
                kept += 1
                continue
            done = [
                edit
                for one in unit.paragraphs
                if id(one) in by_slot
                for edit in one.replace(by_slot[id(one)])
            ]
            edits += self._write_target(unit, done, language)
        edits += [
            set_attribute(self.text, file, files[file], language) for file in files if not is_same[file]
        ]
        if kept:
            self.notes.append(f"Units that had a translation keep it: {kept:,} of {len(self._units):,}.")
        return edits

    def _names(self, file: Node, attribute: str, language: str) -> bool | None:
        """Whether the file's targets are in this language. None if it does not say."""
        declared = self._dialect.attributes(file).get(attribute.lower())
        return _written_language(declared) == _written_language(language) if declared else None

    def _is_translated(self, unit: Unit) -> bool:
        if not unit.target or not unit.target.text.strip():
            return False
        values = self._dialect.attributes(unit.element) | self._dialect.attributes(unit.target)
        state = values.get("state", "initial")
        is_settled = state != "initial" or values.get("approved") == "yes"
        is_copy = unit.target.text.split() == unit.source.text.split()
        return state not in UNTRANSLATED and (is_settled or not is_copy)

    def _write_target(self, unit: Unit, translated: list[Edit], language: str) -> Iterator[Edit]:
        """Text that came back unchanged is copied, and marked as still to be translated."""
        source, target = unit.source, unit.target
        content = splice(self.text, translated, Copy(source.inner_start, source.inner_end))
        name = source.name.removesuffix(source.local_name) + "target"
        values = self._dialect.attributes(target or source)
        marks = {"xml:lang": language} if "xml:lang" in values else {}
        if unit.is_version_2:
            yield set_attribute(self.text, unit.element, "state", "translated" if translated else "initial")
        else:
            marks["state"] = "needs-review-translation" if translated else "needs-translation"
            if self._dialect.attributes(unit.element).get("approved") == "yes":
                yield set_attribute(self.text, unit.element, "approved", "no")
        if target:
            yield from (set_attribute(self.text, target, *mark) for mark in marks.items())
            if target.inner_start == target.end:
                yield Edit(target.end - len("/>"), target.end, [f">{content}</{name}>"])
            else:
                yield Edit(target.inner_start, target.inner_end, [content])
            return
        if "xml:space" in values:
            marks["xml:space"] = "preserve" if values["xml:space"] == "preserve" else "default"
        indent = INDENT.search(self.text, max(0, source.start - 200), source.start)
        attributes = "".join(f' {key}="{value}"' for key, value in marks.items())
        yield insertion(source.end, f"{indent[0] if indent else ''}<{name}{attributes}>{content}</{name}>")


def _written_language(tag: str) -> tuple[str, bool]:
    return primary(tag), bool(TRADITIONAL_CHINESE.match(tag))


def _child(parent: Node, name: str) -> Node | None:
    return next((child for child in parent.children if child.local_name == name), None)
