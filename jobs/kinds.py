"""The kinds of unit. Other apps register them, so this one knows nothing of files or models."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from jobs.models import Job, Unit

# Work is done outside any transaction, and may be repeated. It returns the function that stores its
# result, which is called once, in the transaction that ends the unit.
Store = Callable[[], None]
Work = Callable[..., Store]
LoadedModels = Callable[[], Iterable[str]]  # in this process


class Queue(StrEnum):
    DOCUMENTS = "documents"  # parses and rebuilds files
    ENGINE = "engine"  # keeps models loaded


class JobFailed(Exception):
    """Trying again by itself would not help. The message is shown to the job's owner."""

    def __init__(self, message: object, needs_secret: bool = False) -> None:
        super().__init__(message)
        self.needs_secret = needs_secret


@dataclass(frozen=True)
class Kind:
    name: str
    queue: Queue
    stage: int
    activity: str  # what users see while it runs
    work: Work  # called with the job's id and the unit's arguments
    loaded_models: LoadedModels = tuple

    def unit(self, job: Job, share: float, model: str = "", **arguments: Any) -> Unit:
        return Unit(
            job=job,
            kind=self.name,
            queue=self.queue,
            stage=self.stage,
            share=share,
            model=model,
            arguments=arguments,
        )


KINDS: dict[str, Kind] = {}


def register(
    queue: Queue, stage: int, activity: str, loaded_models: LoadedModels = tuple
) -> Callable[[Work], Kind]:
    def add(work: Work) -> Kind:
        kind = KINDS[work.__name__] = Kind(work.__name__, queue, stage, activity, work, loaded_models)
        return kind

    return add
