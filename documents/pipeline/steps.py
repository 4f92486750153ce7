"""Extract, plan, translate, rebuild. Each step takes values and returns values."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from documents.pipeline.conversion import draft_of
from engine.errors import ModelUnavailable
from engine.languages import LANGUAGES, Direction, Language
from engine.model import Model
from engine.models.chinese import chinese_script
from engine.routing.bridge import BridgedModel
from engine.routing.pool import ModelPool, PooledModel
from engine.routing.route import Route
from engine.routing.router import Router
from engine.text.detection import detect_language
from engine.text.flags import Flag
from engine.text.guidance import Guidance
from engine.text.segment import Segment
from engine.text.translate import TranslatedSegment, translate_segments
from formats.base import Extraction, Layout, Passage, Source
from formats.detect import find_format
from formats.doubts import note_doubts
from formats.errors import DocumentRefused
from formats.export.routes import find_conversion
from formats.page_ranges import NO_PAGES_TO_CHOOSE

QUOTED_LENGTH = 60

_model_pool = cache(ModelPool.default)  # one for the process


@dataclass(frozen=True)
class Request:
    target: Language
    source: Language | None = None  # None: detect it
    model: str = ""  # empty: the best route
    layout: Layout = Layout.TRANSLATED
    format: str = ""  # the result's extension, such as ".docx"; empty: the file's own


@dataclass(frozen=True)
class Plan:
    route: Route
    notes: tuple[str, ...] = ()


def check_format(source: Source, name: str, request: Request) -> None:
    """Refuse a format that the file cannot become, before any work is spent on it."""
    if request.format:
        find_conversion(source, name, request.format, translating=True)


def extract(source: Source, name: str) -> Extraction:
    reader = find_format(source, name)
    extraction = reader.extract(source)
    if not extraction.passages:
        raise DocumentRefused(" ".join(["The file has no text to translate.", *extraction.notes]))
    source.limits.check_paragraphs(len(extraction.passages))
    if source.pages and not getattr(reader, "HAS_PAGES", False):
        return replace(extraction, notes=[NO_PAGES_TO_CHOOSE, *extraction.notes])
    return extraction


def plan(passages: Sequence[Passage], request: Request) -> Plan:
    """Settle the source language and the route, whose models are downloaded if need be."""
    source = request.source or _detect_source([passage.segment.text for passage in passages])
    direction = Direction(source.code, request.target.code)
    if request.model:
        return Plan(Route.direct(direction, request.model))
    if source == request.target:
        raise DocumentRefused(
            f"The text is already in {source.name}. Choose another target language, "
            "or choose the source language if only a part is to be translated."
        )
    router = Router.default()
    try:
        route = router.prepare(direction)
    except ModelUnavailable as error:
        if request.source:
            raise
        raise ModelUnavailable(
            f"{error} If the text is not {source.name}, choose the source language."
        ) from error
    return Plan(route, tuple(router.note_fallback(route)))


def _detect_source(paragraphs: list[str]) -> Language:
    language = detect_language(paragraphs)
    return chinese_script("".join(paragraphs)) if language.code == "zh" else language


def loaded_models() -> list[str]:
    return _model_pool().names


def pooled_model(name: str) -> Model:
    return PooledModel(_model_pool(), name)


def translate(
    segments: Sequence[Segment],
    route: Route,
    guidance: Guidance | None = None,
    first_model: Callable[[str], Model] = pooled_model,
) -> list[TranslatedSegment]:
    """`first_model` gives the model of the first leg, whose work several targets can share."""
    first, *onward = route.legs
    model = first_model(first.model)
    for leg in onward:
        model = BridgedModel(model, leg.source, pooled_model(leg.model))
    source, target = route.direction
    return translate_segments(segments, model, LANGUAGES[source], LANGUAGES[target], guidance)


def rebuild(
    source: Source,
    name: str,
    passages: Sequence[Passage],
    translations: Sequence[TranslatedSegment],
    request: Request,
    output: Path,
) -> list[str]:
    """Write the translated file, whole or not at all. Return notes for the user."""
    pairs = list(zip(passages, translations, strict=True))
    changed = [Passage(old.place, new.segment) for old, new in pairs if new.segment != old.segment]
    if not changed and any({Flag.UNREADABLE, Flag.FAILED} & {*new.flags} for new in translations):
        raise DocumentRefused("The model could translate none of the text. Check the source language.")
    conversion = find_conversion(source, name, request.format, translating=True)
    with draft_of(output, conversion.extension) as draft:
        notes = conversion.write(source, draft, changed, request.target.code, request.layout)
    flagged = {flag: [old.segment.text for old, new in pairs if flag in new.flags] for flag in Flag}
    del flagged[Flag.DOUBTFUL]
    doubts = note_doubts(word for passage in passages for word in passage.doubtful)
    return [*notes, *doubts, *(_note_flag(flag, texts) for flag, texts in flagged.items() if texts)]


def _note_flag(flag: Flag, texts: list[str]) -> str:
    first = " ".join(texts[0].split())
    quote = f"“{first[:QUOTED_LENGTH]}{'…' * (len(first) > QUOTED_LENGTH)}”"
    where = f"the paragraph {quote}" if len(texts) == 1 else f"{len(texts):,} paragraphs, the first {quote}"
    return f"{flag.reason}: see {where}."
