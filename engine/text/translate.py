"""Translating segments: each sentence whole and clean, with its styles and objects put back after."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from engine.languages import Language
from engine.model import Model, Translation
from engine.text.clean import CleanSentence, clean_sentence
from engine.text.flags import Flag
from engine.text.gaps import fill_gaps
from engine.text.guidance import Guidance
from engine.text.projection import project
from engine.text.punctuation import respace, widen_punctuation
from engine.text.segment import Part, Segment
from engine.text.sentences import sentence_ranges
from engine.text.styled import StyledText

LEAST_SHOUTED_LENGTH = 5  # Shorter text in capitals is mostly an abbreviation.
LEAST_FOREIGN_LETTERS = 2  # One is a symbol.


@dataclass(frozen=True)
class TranslatedSegment:
    segment: Segment
    flags: tuple[Flag, ...] = ()
    confidence: float | None = None  # from 0 to 1; None if no model gave one


@dataclass(frozen=True)
class Sentence:
    start: int
    end: int
    clean: CleanSentence

    @property
    def is_unreadable(self) -> bool:
        """Whether most of it is in a script that the model lacks."""
        held = "".join(held.content.text for held in self.clean.held)
        foreign = sum(character.isalpha() and not character.isascii() for character in held)
        return foreign >= LEAST_FOREIGN_LETTERS and foreign > sum(map(str.isalpha, self.clean.text))

    @property
    def is_shouted(self) -> bool:
        text = self.clean.text
        has_case = all(character.isupper() for character in text if character.isalpha())
        return has_case and len(text) >= LEAST_SHOUTED_LENGTH and len(text.capitalize()) == len(text)

    @property
    def for_model(self) -> str:
        """Models garble or copy text in capitals."""
        return self.clean.text.capitalize() if self.is_shouted else self.clean.text


def translate_segments(
    segments: Sequence[Segment],
    model: Model,
    source: Language,
    target: Language,
    guidance: Guidance | None = None,
) -> list[TranslatedSegment]:
    paragraphs = [StyledText.of(segment) for segment in segments]
    found = [_find_sentences(paragraph, model, source) for paragraph in paragraphs]
    needs_links: dict[str, bool] = {}  # A repeated sentence is translated once.
    for sentence in (sentence for sentences in found for sentence in sentences):
        if sentence.is_unreadable:
            continue
        text = sentence.for_model
        needs_links[text] = needs_links.get(text, False) or sentence.clean.needs_links
    align = {index for index, needed in enumerate(needs_links.values()) if needed}
    results = model.translate(list(needs_links), source.code, target.code, align=align)
    translations = {
        text: fill_gaps(result, target.code) for text, result in zip(needs_links, results, strict=True)
    }
    return [_assemble(*pair, translations, target) for pair in zip(paragraphs, found, strict=True)]


def _find_sentences(paragraph: StyledText, model: Model, language: Language) -> list[Sentence]:
    sentences = (
        Sentence(start, end, clean_sentence(paragraph[start:end], model.can_read))
        for start, end in sentence_ranges(paragraph.text, language.code)
    )
    return [sentence for sentence in sentences if sentence.is_unreadable or _is_language(sentence.clean.text)]


def _is_language(text: str) -> bool:
    """Given one letter or none, a model invents text. One Han character is a word."""
    letters = [character for character in text if character.isalpha()]
    return len(letters) > 1 or any(not (letter.isupper() or letter.islower()) for letter in letters)


def _assemble(
    paragraph: StyledText, sentences: list[Sentence], translations: dict[str, Translation], target: Language
) -> TranslatedSegment:
    parts: list[Part] = []
    done, previous, incomplete = 0, None, False
    for sentence in sentences:
        translation = Translation("") if sentence.is_unreadable else translations[sentence.for_model]
        if not translation.finished or not translation.text.strip():
            incomplete = True
            continue
        if sentence.is_shouted:
            translation = replace(translation, text=_in_capitals(translation.text))
        gap = paragraph[done : sentence.start]
        parts += (respace(previous, gap, target.uses_spaces) if previous else gap).parts()
        previous = widen_punctuation(project(sentence.clean, translation), target.code)
        parts += previous.parts()
        done = sentence.end
    return TranslatedSegment(Segment.of(parts + paragraph[done:].parts()), (Flag.FAILED,) * incomplete)


def _in_capitals(text: str) -> str:
    """Letter for letter, so that links stay true: ß does not become SS."""
    return "".join(capital if len(capital := letter.upper()) == 1 else letter for letter in text)
