"""Choosing the route for a direction."""

import logging
from collections.abc import Callable, Sequence
from functools import cache
from typing import Self

from engine.backend.settings import Backend, read_backends
from engine.errors import ModelUnavailable
from engine.languages import DIRECTIONS, Direction
from engine.models.catalogue import directions_of, ranked_models
from engine.models.chinese import CONVERSIONS, ScriptConverter
from engine.models.files import find_fault
from engine.models.store import ModelStore
from engine.routing.route import Route

log = logging.getLogger(__name__)
BRIDGE_LANGUAGE = "en"


class Router:
    """It looks at each model's files once, so make a new one for each request."""

    def __init__(self, store: ModelStore, backends: Sequence[Backend] = ()) -> None:
        self._store = store
        self._may_have = cache(store.may_have)
        self._failed: set[str] = set()  # The store cannot record failures in a read-only folder.
        # Where two back ends claim a direction, the first has it.
        self._remote = {
            direction: backend.model_name
            for backend in reversed(backends)
            for direction in backend.directions
        }
        self._needing_no_files = {*self._remote.values(), ScriptConverter.name}

    @classmethod
    def default(cls) -> Self:
        return cls(ModelStore.default(), read_backends())

    def expect(self, direction: Direction) -> Route | None:
        """The best route whose models are here or may be had. This never asks the hub."""
        return self._best(direction, lambda model: model not in self._failed and self._may_have(model))

    def served_directions(self) -> list[Direction]:
        return [direction for direction in DIRECTIONS if self.expect(direction)]

    def prepare(self, direction: Direction) -> Route:
        """The best route that can be had, with its models downloaded."""
        while route := self.expect(direction):
            if all(map(self._fetch, self.models_with_files(route))):
                return route
        raise ModelUnavailable(self._explain_no_route(direction))

    def models_with_files(self, route: Route) -> list[str]:
        return [model for model in route.models if model not in self._needing_no_files]

    def note_fallback(self, route: Route) -> list[str]:
        """A note for the user if a better route could not be had."""
        ideal = self._best(route.direction, lambda model: True) or route
        wanted = [model for model in dict.fromkeys(ideal.models) if model not in route.models]
        missing = [model for model in wanted if model in self._failed or not self._may_have(model)]
        used = [model for model in route.models if model not in ideal.models] or route.models
        if not missing:
            return []
        verb = "was" if len(used) == 1 else "were"
        return [f"{' and '.join(missing)} could not be downloaded, so {' and '.join(used)} {verb} used."]

    def _best(self, direction: Direction, can_have: Callable[[str], bool]) -> Route | None:
        if model := self._best_model(direction, can_have):
            return Route.direct(direction, model)
        if BRIDGE_LANGUAGE in direction:
            return None
        inward, outward = _halves(direction)
        first, second = self._best_model(inward, can_have), self._best_model(outward, can_have)
        if not (first and second):
            return None
        if first == second and direction in directions_of(first):  # One pass loses less than two.
            return Route.direct(direction, first)
        return Route(Route.direct(inward, first).legs + Route.direct(outward, second).legs)

    def _best_model(self, direction: Direction, can_have: Callable[[str], bool]) -> str | None:
        if direction in self._remote:
            return self._remote[direction]
        if (own := self._store.folder / str(direction)).is_dir() and not find_fault(own):
            return str(direction)
        if direction in CONVERSIONS:
            return ScriptConverter.name
        return next(filter(can_have, ranked_models(*direction)), None)

    def _fetch(self, model: str) -> bool:
        try:
            self._store.fetch(model)
        except ModelUnavailable as error:
            log.info("%s", error)
            self._failed.add(model)
            self._may_have.cache_clear()  # The whole hub may now be known to be out of reach.
            return False
        return True

    def _explain_no_route(self, direction: Direction) -> str:
        legs = [direction] if BRIDGE_LANGUAGE in direction else _halves(direction)
        lacking = next(leg for leg in legs if not self.expect(leg))
        needed = "" if lacking == direction else f", which {direction.in_words} needs"
        return (
            f"There is no model for {lacking.in_words}{needed} "
            f"({' and '.join(ranked_models(*lacking))} could not be downloaded). "
            f"To try again, run `verso models pull {direction}`. To use your own, put a Marian (OPUS-MT), "
            f"M2M100 or T5 checkpoint in the folder {self._store.folder / str(lacking)}."
        )


def _halves(direction: Direction) -> list[Direction]:
    return [Direction(direction.source, BRIDGE_LANGUAGE), Direction(BRIDGE_LANGUAGE, direction.target)]
