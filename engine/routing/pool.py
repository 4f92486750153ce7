"""Keeping loaded models within a memory budget."""

import gc
import logging
import os
from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

import engine
from engine.errors import EngineError
from engine.model import Link, Model, Translation
from engine.models.files import weights_file
from engine.models.store import ModelStore

log = logging.getLogger(__name__)
MEGABYTE = 1_000_000
BUDGET_VARIABLE = "VERSO_MODEL_MEMORY_MB"
LARGEST_DEFAULT_BUDGET = 4000 * MEGABYTE
CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


class ModelPool:
    """The model that has been idle longest is unloaded first."""

    def __init__(self, budget: int, load: Callable[[str], Model], estimate: Callable[[str], int]) -> None:
        self._budget, self._load, self._estimate = budget, load, estimate
        self._loaded: dict[str, Model] = {}  # in order of last use
        self._known_sizes: dict[str, int] = {}

    @classmethod
    def default(cls) -> Self:
        return cls(memory_budget(), engine.load, _size_on_disk)

    @property
    def memory_bytes(self) -> int:
        return sum(model.memory_bytes for model in self._loaded.values())

    @property
    def names(self) -> list[str]:
        return list(self._loaded)

    def get(self, name: str) -> Model:
        """Whoever keeps the model keeps its memory, so hold a `PooledModel` instead."""
        if name in self._loaded:
            self._loaded[name] = self._loaded.pop(name)
            return self._loaded[name]
        self._make_room(self._known_sizes.get(name) or self._estimate(name))
        model = self._load(name)
        if model.memory_bytes > self._budget and name not in self._known_sizes:
            log.warning("%s alone takes more memory than %s allows.", name, BUDGET_VARIABLE)
        self._known_sizes[name] = model.memory_bytes
        self._make_room(model.memory_bytes)
        self._loaded[name] = model
        return model

    def _make_room(self, size: int) -> None:
        while size and self._loaded and self.memory_bytes + size > self._budget:
            del self._loaded[next(iter(self._loaded))]
            gc.collect()  # A model with a reference cycle would otherwise stay until the next has loaded.


class PooledModel:
    """Stands for a model, which the pool may unload between calls."""

    def __init__(self, pool: ModelPool, name: str) -> None:
        self.name = name
        self._pool = pool

    @property
    def memory_bytes(self) -> int:
        return self._pool.get(self.name).memory_bytes

    def can_read(self, character: str) -> bool:
        return self._pool.get(self.name).can_read(character)

    def translate(
        self,
        sentences: Sequence[str],
        source: str,
        target: str,
        beam: int = 4,
        align: Container[int] = (),
    ) -> list[Translation]:
        return self._pool.get(self.name).translate(sentences, source, target, beam, align)

    def align(self, pairs: Sequence[tuple[str, str]], source: str, target: str) -> list[tuple[Link, ...]]:
        return self._pool.get(self.name).align(pairs, source, target)


def memory_budget() -> int:
    given = os.environ.get(BUDGET_VARIABLE, "").strip()
    if not given:
        return min(LARGEST_DEFAULT_BUDGET, _machine_memory() // 2)
    if not given.isdecimal():
        raise EngineError(
            f'{BUDGET_VARIABLE} is "{given}". Set it to a whole number of megabytes, such as 4000.'
        )
    return int(given) * MEGABYTE


def _machine_memory() -> int:
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    with suppress(OSError, ValueError):  # The file says "max" if there is no limit.
        return min(memory, int(CONTAINER_LIMIT.read_text(encoding="ascii")))
    return memory


def _size_on_disk(name: str) -> int:
    folder = ModelStore.default().find(name)
    weights = weights_file(folder) if folder else None
    return weights.stat().st_size if weights else 0
