"""Translating segments: each sentence whole and clean, with its styles and objects put back after."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace

import regex

from engine.languages import Language
from engine.model import Model, Translation, least
from engine.text.attempt import Attempt
from engine.text.clean import tidy
from engine.text.finishing import finish
from engine.text.flags import Flag
from engine.text.foreign import has_language, is_in_target
from engine.text.guidance import Guidance, Recall
from engine.text.keys import memory_key
from engine.text.outcome import Outcome
from engine.text.pins import Kind, Showing, find_pins
from engine.text.protection import lost_characters
from engine.text.punctuation import narrow, respace
from engine.text.remembered import dress
from engine.text.rounds import translate_carefully
from engine.text.segment import Segment
from engine.text.sentences import sentence_ranges
from engine.text.styled import OBJECT, Edit, StyledText
from engine.text.words import blank, links_in_order

LEAST_FOREIGN_LETTERS = 2  # One is a symbol.
ONE_LINE = regex.compile(rf"[\s{OBJECT}]*+([^\t\n]*[^\s{OBJECT}])[\s{OBJECT}]*")


@dataclass(frozen=True)
class TranslatedSegment:
    segment: Segment
    flags: tuple[Flag, ...] = ()
    confidence: float | None = None  # that of its least sure sentence, from 0 to 1; None if no model gave one


@dataclass(frozen=True)
class Place:
    paragraph: int
    start: int
    end: int


@dataclass(frozen=True)
class Result:
    translation: StyledText | None  # None: the sentence stays as it is
    flags: Sequence[Flag] = ()
    confidence: float | None = None


def translate_segments(
    segments: Sequence[Segment],
    model: Model,
    source: Language,
    target: Language,
    guidance: Guidance | None = None,
) -> list[TranslatedSegment]:
    guidance, paragraphs = guidance or Guidance(), [StyledText.of(segment) for segment in segments]
    places, known = _find_sentences(paragraphs, source, guidance.recall)
    originals = {place: paragraphs[place.paragraph][place.start : place.end] for place in places}
    dressed = dress([(originals[place], text) for place, text in known.items()], model, source, target)
    results = {place: Result(text, confidence=1.0) for place, text in zip(known, dressed, strict=True)}

    attempts: dict[Place, Attempt] = {}
    # Tidying makes letters of its own, such as é from an e and an accent.
    text = "".join(originals[place].text for place in places if place not in known)
    lost_anywhere = lost_characters(
        text + unicodedata.normalize("NFKC", text) + "'\"-,." * bool(text), model.can_read
    )
    for place in (place for place in places if place not in known):
        sentence = tidy(originals[place], lost_anywhere)
        lost = lost_anywhere.intersection(sentence.text)
        attempt = Attempt(
            sentence, find_pins(sentence.text, source.code, target.code, guidance.glossary, lost), lost
        )
        if result := _without_model(attempt, source, target):
            results[place] = result
        else:
            attempts[place] = attempt
    outcomes = translate_carefully(list(attempts.values()), model, source, target)
    for place, outcome in zip(attempts, outcomes, strict=True):
        flags = outcome.flags
        results[place] = (
            Result(None, flags, 0.0)
            if outcome.has_failed
            else Result(finish(outcome), flags, outcome.translation.confidence)
        )

    by_paragraph: list[dict[Place, Result]] = [{} for _ in paragraphs]
    for place in places:
        by_paragraph[place.paragraph][place] = results[place]
    return [_assemble(*pair, target) for pair in zip(paragraphs, by_paragraph, strict=True)]


def _find_sentences(
    paragraphs: list[StyledText], language: Language, recall: Recall | None
) -> tuple[list[Place], dict[Place, str]]:
    """In order, with the translations of those that are remembered. A remembered paragraph counts as one."""
    split = [
        [Place(index, *where) for where in sentence_ranges(paragraph.text, language.code)]
        for index, paragraph in enumerate(paragraphs)
    ]
    if recall is None:
        return [place for places in split for place in places], {}
    lines = {
        index: Place(index, *line.span(1))
        for index, paragraph in enumerate(paragraphs)
        if (line := ONE_LINE.fullmatch(paragraph.text))
    }
    keys = {
        place: memory_key(paragraphs[place.paragraph].text[place.start : place.end])
        for places in (lines.values(), *split)
        for place in places
    }
    found = {
        key: text for key, text in recall(list(set(keys.values()) - {""})).items() if text.strip(f" {OBJECT}")
    }
    places = [
        place
        for index, sentences in enumerate(split)
        for place in ([lines[index]] if index in lines and keys[lines[index]] in found else sentences)
    ]
    return places, {place: found[keys[place]] for place in places if keys[place] in found}


def _without_model(attempt: Attempt, source: Language, target: Language) -> Result | None:
    """The result for a sentence that a model would only harm."""
    text, terms = attempt.sentence.text, [pin for pin in attempt.pins if pin.kind is Kind.TERM]
    outside = blank(text, ((pin.start, pin.end) for pin in attempt.pins if pin.kind is not Kind.NUMBER))
    if len(terms) == 1 and not (terms[0].is_inflected or has_language(outside)):
        hidden = replace(
            attempt,
            pins=[
                replace(pin, showing=Showing.STAND_IN) for pin in attempt.pins if pin.kind is not Kind.NUMBER
            ],
        )
        copy = Translation(hidden.text, links_in_order(hidden.text, hidden.text))
        return Result(finish(Outcome(hidden, copy, source.code, target.code)), confidence=1.0)
    foreign = (
        sum(character.isalpha() and character in attempt.lost for character in text) if attempt.lost else 0
    )
    if foreign >= LEAST_FOREIGN_LETTERS and foreign > sum(map(str.isalpha, outside)) and not terms:
        return (
            Result(None)
            if is_in_target(text, source.code, target.code)
            else Result(None, [Flag.UNREADABLE], 0.0)
        )
    if not (terms or has_language(attempt.prose)) or is_in_target(attempt.prose, source.code, target.code):
        return Result(None)
    return None


def _assemble(paragraph: StyledText, results: dict[Place, Result], target: Language) -> TranslatedSegment:
    edits, done, previous = [], 0, paragraph[:0]
    is_changed = any(result.translation for result in results.values())
    for place, result in results.items():
        translation = result.translation
        if not translation and not result.flags and is_changed and target.uses_spaces:
            translation = narrow(paragraph[place.start : place.end])
        if translation:
            gap = respace(previous, paragraph[done : place.start], target.uses_spaces)
            edits.append(Edit(done, place.end, gap + translation))
            done, previous = place.end, translation
    flags = {flag for result in results.values() for flag in result.flags}
    return TranslatedSegment(
        Segment.of(paragraph.edited(edits).parts()),
        tuple(flag for flag in Flag if flag in flags),
        least(result.confidence for result in results.values()),
    )
