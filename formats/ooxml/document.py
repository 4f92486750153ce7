"""Extracting the passages of an Office file, and rebuilding it with their translations."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from engine.text.segment import Segment
from formats.base import Extraction, Layout, Passage, Source
from formats.errors import DocumentRefused
from formats.limits import Limits
from formats.ooxml.drawing.charts import finish_charts
from formats.ooxml.markup import name_of
from formats.ooxml.package import Package, open_package
from formats.ooxml.parts import deck_parts, document_parts
from formats.ooxml.recognition import OTHER_OFFICE_FILE, check_is_zip, find_main_part
from formats.ooxml.slides.finishing import finish_deck
from formats.ooxml.slots import Edit, Slot, find_slots
from formats.ooxml.target import Target, find_target
from formats.ooxml.word.finishing import finish_document

EMBEDDED = ("oleObject", "package", "aFChunk")
EMBEDDED_NOTE = "Embedded objects, such as spreadsheets and other documents, are kept but not translated."


@dataclass(frozen=True)
class Application:
    """What differs between Word and PowerPoint."""

    find_parts: Callable[[Package, str, Limits], dict[str, str]]
    finish: Callable[[Package, str, list[Edit], Target], list[str]]


APPLICATIONS = {
    "document": Application(document_parts, finish_document),
    "presentation": Application(deck_parts, finish_deck),
}


def extract(source: Source) -> Extraction:
    with _open(source) as (package, main, application):
        parts = application.find_parts(package, main, source.limits)
        passages: dict[Hashable, Passage] = {}
        for part, owner in parts.items():
            for index, slot in enumerate(find_slots(package.xml(part))):
                if (segment := slot.read().segment).has_words:
                    scope = _twin_scope(package, part, owner, slot) or (part, index)
                    passage = passages.setdefault((scope, segment), Passage({"slots": []}, segment))
                    passage.place["slots"].append([part, index])
        notes = [EMBEDDED_NOTE] if any(_embeds_objects(package, part) for part in parts) else []
        return Extraction(list(passages.values()), notes)


def rebuild(
    source: Source,
    passages: Sequence[Passage],
    language: str,
    output: Path,
    layout: Layout = Layout.TRANSLATED,
) -> list[str]:
    target = find_target(language)
    by_part: dict[str, dict[int, Segment]] = defaultdict(dict)
    for passage in passages:
        for part, index in passage.place["slots"]:
            by_part[part][index] = passage.segment
    with _open(source) as (package, main, application):
        edits = [edit for part in by_part for edit in _rewrite(package, part, by_part[part], target)]
        notes = application.finish(package, main, edits, target) if edits else []
        notes += finish_charts(package, edits)
        package.save(output)
    return notes


@contextmanager
def _open(source: Source) -> Iterator[tuple[Package, str, Application]]:
    check_is_zip(source.path)
    with open_package(source.path, source.limits) as package:
        main = find_main_part(package)
        if not (application := APPLICATIONS.get(name_of(package.xml(main)))):
            raise DocumentRefused(OTHER_OFFICE_FILE)
        yield package, main, application


def _twin_scope(package: Package, part: str, owner: str, slot: Slot) -> Hashable:
    """Office stores some text twice. Equal text within one scope is one passage, written to every place."""
    root = name_of(package.xml(part))
    if root in ("dataModel", "drawing"):
        return "SmartArt", owner
    if root in ("chartSpace", "numbering"):
        return part
    return tuple(slot.element.iterancestors("{*}AlternateContent"))[-1:]


def _embeds_objects(package: Package, part: str) -> bool:
    is_chart = name_of(package.xml(part)) == "chartSpace"
    return not is_chart and any(link.kind in EMBEDDED for link in package.relationships(part))


def _rewrite(package: Package, part: str, segments: dict[int, Segment], target: Target) -> Iterator[Edit]:
    slots = find_slots(package.edit(part))
    for index in sorted(segments):  # A paragraph is read before the text boxes inside it change.
        text = slots[index].read()
        text.write(segments[index], target)
        yield Edit(part, slots[index].element, text.segment.text, segments[index].text)
