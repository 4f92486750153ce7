"""Finding things by their height on the page, without comparing every pair."""

from collections import defaultdict
from collections.abc import Iterable

BAND = 8  # points


class Rows[T]:
    def __init__(self, entries: Iterable[tuple[float, T]] = ()) -> None:
        self._bands: dict[int, list[tuple[float, T]]] = defaultdict(list)
        for y, item in entries:
            self.add(y, item)

    def add(self, y: float, item: T) -> None:
        self._bands[int(y // BAND)].append((y, item))

    def between(self, top: float, bottom: float) -> list[T]:
        bands = range(int(top // BAND), int(bottom // BAND) + 1)
        return [item for band in bands for y, item in self._bands.get(band, ()) if top <= y <= bottom]
