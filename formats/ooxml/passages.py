"""The passages of a document or deck: finding them in its parts, and writing them back."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence

from engine.text.segment import Segment
from formats.base import Extraction, Passage
from formats.ooxml.markup import name_of
from formats.ooxml.package import Package
from formats.ooxml.slots import Edit, Slot, find_slots
from formats.ooxml.target import Target

EMBEDDED = ("oleObject", "package", "aFChunk")
EMBEDDED_NOTE = "Embedded objects, such as spreadsheets and other documents, are kept but not translated."
Writer = Callable[[str, Slot, Segment, Target], Edit | None]


def find_passages(package: Package, parts: dict[str, str]) -> Extraction:
    passages: dict[Hashable, Passage] = {}
    for part, owner in parts.items():
        for index, slot in enumerate(find_slots(package.xml(part))):
            if (segment := slot.read().segment).has_words:
                scope = _twin_scope(package, part, owner, slot) or (part, index)
                passage = passages.setdefault((scope, segment), Passage({"slots": []}, segment))
                passage.place["slots"].append([part, index])
    return Extraction(list(passages.values()), note_embedded_objects(package, parts))


def note_embedded_objects(package: Package, parts: Iterable[str]) -> list[str]:
    holders = (part for part in parts if name_of(package.xml(part)) != "chartSpace")
    links = (link for part in holders for link in package.relationships(part))
    return [EMBEDDED_NOTE] if any(link.kind in EMBEDDED for link in links) else []


def replace_text(part: str, slot: Slot, segment: Segment, target: Target) -> Edit | None:
    """Text that comes back as it was keeps its language and its fonts."""
    if (text := slot.read()).segment == segment:
        return None
    text.write(segment, target)
    return Edit(part, slot.element, text.segment.text, segment.text)


def write_passages(
    package: Package, passages: Sequence[Passage], target: Target, write: Writer = replace_text
) -> list[Edit]:
    by_part: dict[str, dict[int, Segment]] = defaultdict(dict)
    for passage in passages:
        for part, index in passage.place["slots"]:
            by_part[part][index] = passage.segment
    edits = []
    for part, segments in by_part.items():
        slots = find_slots(package.xml(part))
        # In order, so that a paragraph is read before the text boxes inside it change.
        for index, segment in sorted(segments.items()):
            if edit := write(part, slots[index], segment, target):
                edits.append(edit)
                package.edit(part)
    return edits


def _twin_scope(package: Package, part: str, owner: str, slot: Slot) -> Hashable:
    """Office stores some text twice. Equal text within one scope is one passage, written to every place."""
    root = name_of(package.xml(part))
    if root in ("dataModel", "drawing"):
        return "SmartArt", owner
    if root in ("chartSpace", "numbering"):
        return part
    return tuple(slot.element.iterancestors("{*}AlternateContent"))[-1:]
