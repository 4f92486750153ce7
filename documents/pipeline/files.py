"""The whole pipeline in one process."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from documents.pipeline import steps
from engine.text.translate import TranslatedSegment
from formats.base import Source

CHARACTERS_AT_ONCE = 30_000


@dataclass(frozen=True)
class Outcome:
    plan: steps.Plan
    notes: list[str]


def translate_file(
    source: Source,
    request: steps.Request,
    output: Path,
    report: Callable[[float], None] = lambda share_done: None,
) -> Outcome:
    extraction = steps.extract(source, source.path.name)
    passages = extraction.passages
    plan = steps.plan(passages, request)
    translated, done = dict[int, TranslatedSegment](), 0.0
    for group in steps.share_out(passages, CHARACTERS_AT_ONCE):
        report(done)
        segments = [passages[index].segment for index in group.indexes]
        translated.update(zip(group.indexes, steps.translate(segments, plan), strict=True))
        done += group.share
    in_order = [translated[index] for index in range(len(passages))]
    notes = steps.rebuild(source, source.path.name, passages, in_order, plan.target, output)
    return Outcome(plan, [*plan.notes, *extraction.notes, *notes])
