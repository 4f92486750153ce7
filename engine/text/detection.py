"""Telling which language a document is in."""

import pickle
import re
from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from engine.cache import cached
from engine.errors import EngineError
from engine.languages import LANGUAGES, Language

NUMBER = re.compile(r"\d+")
SAMPLE_PARAGRAPHS = 200
SAMPLE_LENGTH = 500
SURE_BYTES = 60  # Shorter paragraphs are too often mistaken to vote alone.
# In log-probability. A word or two fits many languages, and is most often English.
ENGLISH_HEAD_START = 4
LEAD_OF_AN_UNKNOWN_LANGUAGE = 15
# The models read these as their standard languages. zxx is no language at all.
DIALECTS = {"ary", "arz", "grc", "hbo", "ms", "pcm", "wuu", "yue", "zxx"}


def detect_language(paragraphs: Sequence[str]) -> Language:
    """The language of most of the text. Paragraphs vote with their size in UTF-8, which evens out scripts."""
    paragraphs = [NUMBER.sub("", text) for text in paragraphs]
    longer = [text for text in paragraphs if len(text.encode()) >= SURE_BYTES]
    shorter = [text for text in paragraphs if len(text.encode()) < SURE_BYTES]
    votes = Counter[str]()
    for group in (longer, [" ".join(shorter[start : start + 10]) for start in range(0, len(shorter), 10)]):
        stride = len(group) // SAMPLE_PARAGRAPHS + 1
        for text in group[::stride]:
            votes[_likeliest(text[:SAMPLE_LENGTH].lower(), is_sure=group is longer)] += stride * len(
                text.encode()
            )
    if not votes:
        raise EngineError("There is no text to tell the language by. Choose the source language.")
    code = votes.most_common(1)[0][0]
    if code not in LANGUAGES:
        raise EngineError(
            f"The text seems to be in a language that Verso does not translate (ISO code {code}). "
            "If that is wrong, choose the source language."
        )
    return LANGUAGES[code]


def lead_over(text: str, language: str, rival: str) -> float:
    """By how much the text is likelier in the one language than in the other, in log-probability."""
    scores = dict(_identifier().rank(text.lower()))
    return scores[language] - scores[rival]


def _likeliest(text: str, is_sure: bool) -> str:
    scores = {
        code: score
        + ENGLISH_HEAD_START * (code == "en")
        - LEAD_OF_AN_UNKNOWN_LANGUAGE * (code not in LANGUAGES)
        for code, score in _identifier().rank(text)
        if code in LANGUAGES or (is_sure and code not in DIALECTS)
    }
    return max(scores, key=scores.__getitem__)


@cache
def _identifier() -> Any:
    import py3langid
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    # Unpacking the library's model takes half a second.
    return cached(
        "py3langid",
        py3langid.__version__,
        lambda: LanguageIdentifier.from_model_file(MODEL_FILE),
        lambda identifier, file: file.write_bytes(pickle.dumps(identifier, protocol=5)),
        _unpickle,
    )


def _unpickle(path: Path) -> Any:
    with path.open("rb") as file:
        return pickle.load(file)
