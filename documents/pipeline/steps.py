"""Extract, plan, translate, rebuild. Each step takes values and returns values."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

import engine
from engine.errors import EngineError
from engine.languages import Language
from engine.models.catalogue import choose_model
from engine.models.store import ModelStore
from engine.text.detection import detect_language
from engine.text.segment import Segment
from engine.text.translate import TranslatedSegment, translate_segments
from formats.base import Extraction, Passage, Source
from formats.detect import find_format
from formats.errors import DocumentRefused

# What a step raises when the fault is in the file or the request. The message is written for the user.
REFUSALS = (DocumentRefused, EngineError)
MODELS_KEPT_LOADED = 2
QUOTED_LENGTH = 60

load_model = lru_cache(MODELS_KEPT_LOADED)(engine.load)


@dataclass(frozen=True)
class Request:
    target: Language
    source: Language | None = None  # None: detect it
    model: str = ""  # empty: the best in the catalogue


@dataclass(frozen=True)
class Plan:
    source: Language
    target: Language
    model: str
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Group:
    indexes: list[int]  # of passages
    share: float  # of the document's work


def extract(source: Source, name: str) -> Extraction:
    extraction = find_format(source, name).extract(source)
    if not extraction.passages:
        raise DocumentRefused(" ".join(["The file has no text to translate.", *extraction.notes]))
    return extraction


def plan(passages: Sequence[Passage], request: Request) -> Plan:
    """Settle the source language and the model, which is downloaded if need be."""
    source = request.source or detect_language([passage.segment.text for passage in passages])
    if request.model:
        return Plan(source, request.target, request.model)
    if source == request.target:
        raise DocumentRefused(
            f"The text is already in {source.name}. Choose another target language, "
            "or choose the source language if only a part is to be translated."
        )
    choice = choose_model(source, request.target, ModelStore.default())
    notes = (
        [f"{choice.passed_over[0]} could not be downloaded, so {choice.model} was used."]
        if choice.passed_over
        else []
    )
    return Plan(source, request.target, choice.model, tuple(notes))


def share_out(passages: Sequence[Passage], characters: int) -> Iterator[Group]:
    """Groups with about so much text each. Like lengths go together, for they batch best."""
    alike = defaultdict(list)  # Repeats go together too, and are translated once.
    for index, passage in enumerate(passages):
        alike[passage.segment.text].append(index)
    total, indexes, size = sum(map(len, alike)), list[int](), 0
    for text in sorted(alike, key=len):
        if size >= characters:
            yield Group(indexes, size / total)
            indexes, size = [], 0
        indexes += alike[text]
        size += len(text)
    yield Group(indexes, size / total)


def translate(segments: Sequence[Segment], plan: Plan) -> list[TranslatedSegment]:
    return translate_segments(segments, load_model(plan.model), plan.source, plan.target)


def rebuild(
    source: Source,
    name: str,
    passages: Sequence[Passage],
    translations: Sequence[TranslatedSegment],
    target: Language,
    output: Path,
) -> list[str]:
    """Write the translated file, whole or not at all. Return notes for the user."""
    pairs = list(zip(passages, translations, strict=True))
    changed = [Passage(old.place, new.segment) for old, new in pairs if new.segment != old.segment]
    with TemporaryDirectory(dir=output.parent, prefix=".verso-") as scratch:
        draft = Path(scratch, "draft")
        notes = find_format(source, name).rebuild(source, changed, target.code, draft)
        draft.replace(output)
    return [*notes, *_note_incomplete([old.segment.text for old, new in pairs if new.incomplete])]


def _note_incomplete(texts: list[str]) -> list[str]:
    if not texts:
        return []
    first = " ".join(texts[0].split())
    quote = f"“{first[:QUOTED_LENGTH]}{'…' * (len(first) > QUOTED_LENGTH)}”"
    where = f"the paragraph {quote}" if len(texts) == 1 else f"{len(texts):,} paragraphs, the first {quote}"
    return [f"The model failed on a sentence in {where}. Such sentences are left in the source language."]
