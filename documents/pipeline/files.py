"""The whole pipeline in one process."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from documents.pipeline import steps
from documents.pipeline.groups import share_out
from engine.languages import Direction
from engine.routing.reuse import RememberingModel
from engine.text.guidance import Guidance
from engine.text.translate import TranslatedSegment
from formats.base import Extraction, Source

CHARACTERS_AT_ONCE = 20_000 * (os.cpu_count() or 1)  # a full batch for each core

# The guidance for a direction, with notes for the user.
Guide = Callable[[Direction], tuple[Guidance, list[str]]]


@dataclass(frozen=True)
class Outcome:
    plan: steps.Plan
    notes: list[str]


class FileTranslator:
    """One file, into any number of languages. It is read once, and translated into English once."""

    def __init__(self, source: Source, guide: Guide | None = None) -> None:
        self.source = source
        self._guide = guide
        self._extraction: Extraction | None = None
        self._first_model = cache(lambda name: RememberingModel(steps.pooled_model(name)))

    @property
    def has_read_file(self) -> bool:
        return self._extraction is not None

    def translate(
        self, request: steps.Request, output: Path, report: Callable[[float], None] = lambda share_done: None
    ) -> Outcome:
        steps.check_format(self.source, self.source.path.name, request)
        if not self._extraction:
            self._extraction = steps.extract(self.source, self.source.path.name)
            self.source = replace(self.source, readings=self._extraction.readings)
        passages = self._extraction.passages
        plan = steps.plan(passages, request)
        guidance, unused = self._guide(plan.route.direction) if self._guide else (None, [])
        translated, done = dict[int, TranslatedSegment](), 0.0
        for group in share_out(passages, CHARACTERS_AT_ONCE):
            report(done)
            segments = [passages[index].segment for index in group.indexes]
            results = steps.translate(segments, plan.route, guidance, first_model=self._first_model)
            translated.update(zip(group.indexes, results, strict=True))
            done += group.share
        in_order = [translated[index] for index in range(len(passages))]
        notes = steps.rebuild(self.source, self.source.path.name, passages, in_order, request, output)
        return Outcome(plan, [*plan.notes, *unused, *self._extraction.notes, *notes])
