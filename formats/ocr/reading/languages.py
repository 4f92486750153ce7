"""Which languages need a Tesseract pack, which pack reads some lines, and what to say if it is missing."""

from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import regex

from engine.errors import EngineError
from engine.languages import LANGUAGES
from engine.text.detection import detect_language
from formats.errors import DocumentRefused
from formats.ocr.reading import tesseract
from formats.ocr.reading.strips import Strip
from formats.ocr.reading.tokens import CLEARLY, READS, READS_WELL


class Pack(NamedTuple):
    name: str
    script: str  # as Tesseract calls it
    telltale: str = ""  # a pattern for what sets the language apart within its script
    share: float = 0.015  # of the letters, that must match


# RapidOCR reads the other languages. scripts/setup installs these.
PACKS = {
    "ar": Pack("ara", "Arabic"),
    "el": Pack("ell", "Greek", r"\b(?=\p{L}{4})(?:\p{Latin}*\p{Greek}){2}\p{L}*", 0.2),
    "fa": Pack("fas", "Arabic", r"[پچژگ]|\b(?:است|را|در|از|این|شده|[کك]ه|برا[یيى])\b"),
    "he": Pack("heb", "Hebrew"),
    "hi": Pack("hin", "Devanagari"),
    "ko": Pack("kor", "Korean"),
    "ru": Pack("rus", "Cyrillic"),
    "th": Pack("tha", "Thai"),
    "tr": Pack("tur", "Latin", "[ığİ]"),
    "uk": Pack("ukr", "Cyrillic", r"(?<=[^ь\P{Cyrillic}])[ії]", 0.025),
    "vi": Pack("vie", "Latin", "[đươĐƯƠ]"),
}
NOT_LATIN = [key for key, pack in PACKS.items() if pack.script != "Latin"]
RAPID_SCRIPTS = {"Latin", "Fraktur", "Common", "Han", "HanS", "HanT", "Japanese", "Hiragana", "Katakana"}
CYRILLIC_IN_LATIN = regex.compile(r"[ABCEHKMOPTX]?[acekmnopruxy]+[BHKMT][ABCEHKMOPTXacekmnopruxy]*")
FEWEST_BYTES = 30  # of letters, to tell a language by
TRIED = 5  # lines, with each pack
SURE_OF_SCRIPT = 3  # as Tesseract counts it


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


def half_read(text: str) -> str:
    """The language of this text, if RapidOCR knows only some of its letters and is sure of them."""
    return next((language for language in ("el", "vi", "tr") if _is_telltale(language, text)), "")


def sibling_in(texts: Sequence[str], language: str) -> str:
    """The language of what this one's pack read, if it is another of the same script.

    Russian's pack reads Ukrainian with confidence, but not all of its letters.
    """
    siblings = [
        key for key, pack in PACKS.items() if key != language and pack.script == PACKS[language].script
    ]
    found = language_of(texts)
    return next((key for key in siblings if key == found or _is_telltale(key, " ".join(texts))), "")


def may_be_russian(text: str) -> bool:
    """RapidOCR is sure that a sign which says Москва says MocKBa."""
    return 3 * sum(len(word) for word in text.split() if CYRILLIC_IN_LATIN.fullmatch(word)) > len(text)


def packs_for(language: str) -> str:
    """Names and terms in Latin letters turn up in every script."""
    pack = PACKS[language]
    has_english = pack.script != "Latin" and "eng" in tesseract.installed_packs()
    return pack.name + "+eng" * has_english


def require_pack(*languages: str) -> None:
    """Refuses unless one of these languages can be read."""
    packs = [PACKS[language].name for language in languages if language in PACKS]
    if len(packs) == len(languages) and tesseract.installed_packs().isdisjoint(packs):
        raise UnreadableLanguage(
            f"Reading {_names(languages)} from a picture needs a Tesseract language pack "
            f"that is not installed. {_how_to_install(packs)}"
        )


def blame_missing_packs() -> None:
    """For writing that nothing read. Tesseract cannot always name a script whose pack it lacks."""
    installed = tesseract.installed_packs()
    if missing := [key for key in NOT_LATIN if PACKS[key].name not in installed]:
        packs = [PACKS[key].name for key in missing] + [name for name in ("osd",) if name not in installed]
        raise UnreadableLanguage(
            f"A picture has writing that could not be read. If it is {_names(missing)}, "
            f"it needs a Tesseract language pack that is not installed. {_how_to_install(packs)}"
        )


def _names(languages: Sequence[str]) -> str:
    *others, last = (LANGUAGES[language].name for language in languages)
    return f"{', '.join(others)} or {last}" if others else last


def _how_to_install(packs: Sequence[str]) -> str:
    packages = " ".join(f"tesseract-ocr-{pack}" for pack in packs)
    return f"On Debian or Ubuntu, install it with: sudo apt-get install tesseract-ocr {packages}"


def pack_for_the_rest(strips: Sequence[Strip], hint: str) -> str:
    """The language of lines that were left unread among others, if a pack reads them."""
    best = _best([hint], {False: strips})
    if best.score < READS_WELL:
        best = max(best, _best(_written_in(tesseract.find_script(strips)), {False: strips}))
    return best.language if best.score >= READS else ""


def pack_for_all(strips: Sequence[Strip], flipped: Sequence[Strip], hint: str, may_refuse: bool) -> Trial:
    """The pack that best reads these strips, or `flipped`, the same ones upside down.

    It may refuse if none reads them, and they are clearly print in a script that has no pack here.
    """
    ways = {False: strips, True: flipped}
    best = _best([hint], ways)
    if best.score >= READS_WELL:
        return best
    if script := tesseract.find_script(strips):
        best = max(best, _best(_written_in(script), {script.upside_down: ways[script.upside_down]}))
    if best.score < READS:
        best = max(best, _best(NOT_LATIN, ways))
    is_sure = script and script.confidence >= SURE_OF_SCRIPT and script.name not in RAPID_SCRIPTS
    if script and is_sure and may_refuse and best.score < READS:
        if candidates := _written_in(script):
            require_pack(*candidates)
        elif len(strips) >= TRIED:
            raise UnreadableLanguage(
                f"A picture has text in what seems to be {script.name} script, which Verso does not read. "
                "Leave those pages out."
            )
    return best


def _written_in(script: tesseract.Script | None) -> list[str]:
    if not script or script.name in RAPID_SCRIPTS:
        return []
    return [key for key, pack in PACKS.items() if pack.script == script.name.replace("Hangul", "Korean")]


def _best(languages: Iterable[str], ways: Mapping[bool, Sequence[Strip]]) -> Trial:
    """`ways` has the same strips under each of its keys, which say whether they are upside down."""
    samples = [strips[:: max(1, len(strips) // TRIED)][:TRIED] for strips in ways.values()]
    count = len(samples[0])
    best = Trial(0, "", upside_down=False)
    usable = [key for key in languages if key in PACKS and PACKS[key].name in tesseract.installed_packs()]
    for language in sorted(usable, key=lambda key: not PACKS[key].telltale):
        guesses = tesseract.recognise([strip for sample in samples for strip in sample], PACKS[language].name)
        for index, upside_down in enumerate(ways):
            own = guesses[index * count : (index + 1) * count]
            score = fmean(guess.score for guess in own)
            if PACKS[language].telltale and len(usable) > 1:  # Two packs of one script score much the same.
                score += 0.1 if _is_telltale(language, " ".join(guess.text for guess in own)) else -0.2
            best = max(best, Trial(score, language, upside_down))
        if best.score >= CLEARLY:
            break
    return best


def _is_telltale(language: str, text: str) -> bool:
    pack = PACKS[language]
    return sum(map(len, regex.findall(pack.telltale, text))) > max(1, pack.share * len(text))
