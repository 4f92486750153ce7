"""Putting sentences to the model, and the faulty ones again. A round's sentences go together."""

from collections.abc import Sequence
from dataclasses import replace

from engine.languages import Language
from engine.model import Model, Translation, join_clauses
from engine.text.attempt import Attempt
from engine.text.gaps import fill_gaps
from engine.text.outcome import Outcome, another_way, wants_links
from engine.text.pins import Kind

ROUNDS = 3


def translate_carefully(
    attempts: Sequence[Attempt], model: Model, source: Language, target: Language
) -> list[Outcome]:
    """Each sentence's least faulty outcome; of equals, the earliest."""
    best: dict[int, Outcome] = {}
    pending = dict(enumerate(attempts))
    for _ in range(ROUNDS):
        outcomes: dict[int, Outcome] = {}
        for beam in sorted({attempt.beam for attempt in pending.values()}):
            alike = {index: attempt for index, attempt in pending.items() if attempt.beam == beam}
            outcomes |= zip(alike, _translate(list(alike.values()), model, source, target), strict=True)
        pending = {}
        for index, outcome in outcomes.items():
            best[index] = min(best.get(index, outcome), outcome, key=lambda outcome: outcome.gravity)
            terms = {pin.wanted for pin in outcome.attempt.pins if pin.kind is Kind.TERM}
            readable = {term for term in terms if all(map(model.can_read, term.replace(" ", "")))}
            if retry := another_way(outcome, readable):
                pending[index] = retry
        if not pending:
            break
    return [best[index] for index in range(len(attempts))]


def _translate(attempts: list[Attempt], model: Model, source: Language, target: Language) -> list[Outcome]:
    linked: dict[str, bool] = {}  # A repeated sentence is translated once.
    for attempt in attempts:
        for start, end in attempt.parts:
            text = attempt.text[start:end].rstrip()
            linked[text] = linked.get(text, False) or wants_links(attempt) or len(attempt.parts) > 1
    align = {index for index, wanted in enumerate(linked.values()) if wanted}
    results = model.translate(list(linked), source.code, target.code, attempts[0].beam, align)
    known = {text: fill_gaps(result, target.code) for text, result in zip(linked, results, strict=True)}
    outcomes = [
        Outcome(attempt, _joined(attempt, known, target), source.code, target.code) for attempt in attempts
    ]
    return with_links(outcomes, [outcome.lacks_links for outcome in outcomes], model)


def _joined(attempt: Attempt, known: dict[str, Translation], target: Language) -> Translation:
    if len(attempt.parts) == 1:
        return known[attempt.text]
    clauses = [(start, attempt.text[start:end].rstrip()) for start, end in attempt.parts]
    return join_clauses(
        [_as_clause(known[text], text, start) for start, text in clauses], " " * target.uses_spaces
    )


def _as_clause(translation: Translation, source: str, start: int) -> Translation:
    """A model makes a sentence of whatever it gets."""
    text = translation.text.lstrip(", ")
    links = tuple(link.moved(start, len(text) - len(translation.text)) for link in translation.links)
    if source[0].islower() and text[:2].istitle():
        text = text[0].lower()[0] + text[1:]
    if source[-1] in ",，" and text[-1:] not in ",，、،":
        text = text.rstrip(".。") + ","
    return replace(translation, text=text, links=links)


def with_links(outcomes: list[Outcome], wanted: list[bool], model: Model) -> list[Outcome]:
    pairs = {
        index: (outcome.attempt.text, outcome.translation.text)
        for index, outcome in enumerate(outcomes)
        if wanted[index]
    }
    if not pairs:
        return outcomes
    distinct = list(dict.fromkeys(pairs.values()))
    links = dict(zip(distinct, model.align(distinct, outcomes[0].source, outcomes[0].target), strict=True))
    return [
        outcome.with_links(links[pairs[index]]) if index in pairs else outcome
        for index, outcome in enumerate(outcomes)
    ]
