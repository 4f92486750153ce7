"""A server, in the place of a model."""

import logging
from collections.abc import Container, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from engine.backend.client import BackendFailed, ChatClient, RequestTooLarge
from engine.backend.links import link_words
from engine.backend.questions import PairWords, Question, Translate, WordPairs
from engine.backend.settings import find_backend
from engine.languages import find_language
from engine.model import Link, Translation

log = logging.getLogger(__name__)


class BackendModel:
    memory_bytes = 0

    def __init__(self, name: str) -> None:
        find_backend(name)  # An unknown name fails at loading, as that of any model does.
        self.name = name

    def can_read(self, character: str) -> bool:
        return True

    def translate(
        self,
        sentences: Sequence[str],
        source: str,
        target: str,
        beam: int = 4,
        align: Container[int] = (),
    ) -> list[Translation]:
        question = Translate(find_language(source), find_language(target))
        asked = [index for index, sentence in enumerate(sentences) if sentence.strip()]
        # The settings are read anew, so that no text goes to a server that has been taken out of them.
        with closing(ChatClient(find_backend(self.name))) as client:
            answers = _ask_all(client, question, [sentences[index] for index in asked])
            texts = {index: text for index, text in zip(asked, answers, strict=True) if text}
        styled = {index: (sentences[index], text) for index, text in texts.items() if index in align}
        links = dict(zip(styled, self.align(list(styled.values()), source, target), strict=True))
        return [
            Translation(texts.get(index, ""), links.get(index, ()), index in texts or not sentence.strip())
            for index, sentence in enumerate(sentences)
        ]

    def align(self, pairs: Sequence[tuple[str, str]], source: str, target: str) -> list[tuple[Link, ...]]:
        if not pairs:
            return []
        with closing(ChatClient(find_backend(self.name))) as client:
            named = _pair_words(client, list(pairs))
        return [link_words(*pair, found or []) for pair, found in zip(pairs, named, strict=True)]


def _pair_words(client: ChatClient, translated: list[tuple[str, str]]) -> list[WordPairs | None]:
    """Finished translations are not thrown away for want of links."""
    try:
        return _ask_all(client, PairWords(), translated)
    except BackendFailed as error:
        log.warning("Styles are placed by word order. %s", error)
        return [None] * len(translated)


def _ask_all[Item, Answer](
    client: ChatClient, question: Question[Item, Answer], items: list[Item]
) -> list[Answer | None]:
    size = client.backend.sentences_per_request
    batches = [items[start : start + size] for start in range(0, len(items), size)]
    if client.backend.parallel_requests == 1:  # Ctrl-C need not wait for a thread.
        return [answer for batch in batches for answer in _ask(client, question, batch)]
    with ThreadPoolExecutor(client.backend.parallel_requests) as threads:
        replies = threads.map(lambda batch: _ask(client, question, batch), batches)
        return [answer for answers in replies for answer in answers]


def _ask[Item, Answer](
    client: ChatClient, question: Question[Item, Answer], items: list[Item]
) -> list[Answer | None]:
    """A batch that is too slow, cut off or miscounted is halved. One item gets a second try."""
    try:
        answers = _ask_once(client, question, items)
    except RequestTooLarge:
        answers = None
    if answers is None and len(items) == 1:
        answers = _ask_once(client, question, items)
    if answers is not None:
        return list(answers)
    if len(items) == 1:
        return [None]
    half = len(items) // 2
    return _ask(client, question, items[:half]) + _ask(client, question, items[half:])


def _ask_once[Item, Answer](
    client: ChatClient, question: Question[Item, Answer], items: list[Item]
) -> list[Answer] | None:
    reply = client.complete(*question.write(items))
    return None if reply is None else question.read(items, reply)
