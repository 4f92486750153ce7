"""Telling which language a document is in."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import Any

from engine.errors import EngineError
from engine.languages import LANGUAGES, Language

SAMPLE_PARAGRAPHS = 200
SAMPLE_LENGTH = 500
SURE_BYTES = 60  # Shorter paragraphs are too often mistaken to vote alone.


def detect_language(paragraphs: Sequence[str]) -> Language:
    """The language of most of the text. Paragraphs vote with their size in UTF-8, which evens out scripts."""
    longer = [text for text in paragraphs if len(text.encode()) >= SURE_BYTES]
    shorter = [text for text in paragraphs if len(text.encode()) < SURE_BYTES]
    votes = Counter[str]()
    for group in (longer, [" ".join(shorter[start : start + 10]) for start in range(0, len(shorter), 10)]):
        stride = len(group) // SAMPLE_PARAGRAPHS + 1
        for text in group[::stride]:
            votes[_identifier().classify(text[:SAMPLE_LENGTH].lower())[0]] += stride * len(text.encode())
    if not votes:
        raise EngineError("There is no text to tell the language by. Choose the source language.")
    return LANGUAGES[votes.most_common(1)[0][0]]


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages([code for code in LANGUAGES if code in identifier.labels])
    return identifier
