"""Translating a document's sentences into English once, for several target languages."""

from collections import defaultdict
from collections.abc import Container, Sequence
from functools import cache

from engine.model import Link, Model, Translation


class RememberingModel:
    """It holds a document's text, so it must not outlive the work on that document."""

    def __init__(self, model: Model) -> None:
        self.name = model.name
        self._model, self._can_read = model, cache(model.can_read)
        # By direction and beam, then by sentence and whether it has links.
        self._known: dict[tuple[str, str, int], dict[tuple[str, bool], Translation]] = defaultdict(dict)

    @property
    def memory_bytes(self) -> int:
        return self._model.memory_bytes

    def can_read(self, character: str) -> bool:
        return self._can_read(character)

    def translate(
        self,
        sentences: Sequence[str],
        source: str,
        target: str,
        beam: int = 4,
        align: Container[int] = (),
    ) -> list[Translation]:
        known = self._known[source, target, beam]
        wanted = [(sentence, index in align) for index, sentence in enumerate(sentences)]
        if new := [key for key in wanted if key not in known]:
            linked = {index for index, (_, has_links) in enumerate(new) if has_links}
            results = self._model.translate([sentence for sentence, _ in new], source, target, beam, linked)
            known.update(zip(new, results, strict=True))
        return [known[key] for key in wanted]

    def align(self, pairs: Sequence[tuple[str, str]], source: str, target: str) -> list[tuple[Link, ...]]:
        return self._model.align(pairs, source, target)
