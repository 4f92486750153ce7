"""Which languages need a Tesseract pack, which pack reads some lines, and what to say if it is missing."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

import regex

from engine.errors import EngineError
from engine.languages import LANGUAGES
from engine.text.detection import detect_language
from formats.errors import DocumentRefused
from formats.ocr.reading import tesseract
from formats.ocr.reading.strips import Strip

# RapidOCR reads the other languages.
PACKS = {
    "ar": "ara",
    "el": "ell",
    "fa": "fas",
    "he": "heb",
    "hi": "hin",
    "ko": "kor",
    "ru": "rus",
    "th": "tha",
    "uk": "ukr",
    "vi": "vie",
}
SCRIPTS = {
    "Arabic": ("ar", "fa"),
    "Cyrillic": ("ru", "uk"),
    "Devanagari": ("hi",),
    "Greek": ("el",),
    "Hangul": ("ko",),
    "Hebrew": ("he",),
    "Korean": ("ko",),
    "Thai": ("th",),
}
RAPID_SCRIPTS = {"Latin", "Fraktur", "Common", "Han", "HanS", "HanT", "Japanese", "Hiragana", "Katakana"}
VIETNAMESE = regex.compile("[đươĐƯƠ]")
FEWEST_BYTES = 30  # of letters, to tell a language by
READS, READS_WELL = 0.6, 0.8  # scores
SURE_OF_SCRIPT = 1.5  # as Tesseract counts it


class UnreadableLanguage(DocumentRefused):
    """The picture has text, in a language that nothing installed can read."""


class Trial(NamedTuple):
    score: float
    language: str
    upside_down: bool


def language_of(texts: Sequence[str]) -> str:
    if len("".join(filter(str.isalpha, "".join(texts))).encode()) < FEWEST_BYTES:
        return ""
    try:
        return detect_language(texts).code
    except EngineError:  # one that Verso does not translate, which is no reason not to read it
        return ""


def looks_vietnamese(text: str) -> bool:
    """RapidOCR drops its doubly accented letters, and is sure of the rest."""
    return len(VIETNAMESE.findall(text)) > max(1, len(text) / 100)


def require_pack(*languages: str) -> None:
    """Refuses unless one of these languages can be read."""
    packs = [PACKS[language] for language in languages if language in PACKS]
    if len(packs) == len(languages) and tesseract.installed_packs().isdisjoint(packs):
        names = " or ".join(LANGUAGES[language].name for language in languages)
        packages = " ".join(f"tesseract-ocr-{pack}" for pack in packs)
        raise UnreadableLanguage(
            f"Reading {names} from a picture needs a Tesseract language pack that is not installed. "
            f"On Debian or Ubuntu, install it with: sudo apt-get install tesseract-ocr {packages}"
        )


def find_pack(strips: Sequence[Strip], flipped: Sequence[Strip], hint: str) -> Trial | None:
    """The language whose pack reads these strips, or else `flipped`, the same ones upside down.

    Those are given if nothing else in the picture has been read, which makes it worth trying every pack.
    """
    trials = _try([hint], strips, flipped)
    if not _reads_well(trials):
        script = tesseract.find_script(strips)
        trials += _try(SCRIPTS.get(script.name, ()) if script else (), strips, flipped)
    if flipped and not _reads_well(trials):
        tried = {trial.language for trial in trials}
        trials += _try([language for language in PACKS if language not in tried], strips, flipped)
    return max((trial for trial in trials if trial.score >= READS), default=None)


def explain_unread(strips: Sequence[Strip]) -> None:
    """Refuses if lines that nothing could read are print in some other script, not scribbles or artwork."""
    if "osd" not in tesseract.installed_packs():
        raise UnreadableLanguage(
            "A picture has text in a script that needs Tesseract. On Debian or Ubuntu, install it with: "
            "sudo apt-get install tesseract-ocr tesseract-ocr-osd"
        )
    script = tesseract.find_script(strips)
    if not script or script.confidence < SURE_OF_SCRIPT or script.name in RAPID_SCRIPTS:
        return
    if script.name not in SCRIPTS:
        raise UnreadableLanguage(
            f"A picture has text in what seems to be {script.name} script, which Verso does not read. "
            "Leave those pages out."
        )
    require_pack(*SCRIPTS[script.name])


def _try(languages: Sequence[str], strips: Sequence[Strip], flipped: Sequence[Strip]) -> list[Trial]:
    trials = []
    for language in languages:
        if PACKS.get(language) in tesseract.installed_packs():
            scores = [guess.score for guess in tesseract.recognise([*strips, *flipped], PACKS[language])]
            trials.append(Trial(fmean(scores[: len(strips)]), language, upside_down=False))
            if flipped:
                trials.append(Trial(fmean(scores[len(strips) :]), language, upside_down=True))
    return trials


def _reads_well(trials: list[Trial]) -> bool:
    return any(trial.score >= READS_WELL for trial in trials)
