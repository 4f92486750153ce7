"""A quick look at a few lines, to learn which way up a picture is and what should read it."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from formats.ocr.reading import languages, rapid
from formats.ocr.reading.columns import is_column
from formats.ocr.reading.finding import Core
from formats.ocr.reading.model import Picture
from formats.ocr.reading.orientation import angles_of, apart, main_axis, sample_along
from formats.ocr.reading.strips import Strip, cut
from formats.ocr.reading.tokens import CLEARLY, READS, READS_WELL, SQUARE

SAMPLES, SAMPLE_LENGTH = 3, 7  # lines, and their length in heights
PACK_SAMPLES, PACK_SAMPLE_LENGTH = 15, 16


class Survey(NamedTuple):
    level: float  # the angle of the upright page's rows, in the picture
    language: str = ""  # if it needs a Tesseract pack
    is_latin: bool = False


class Glance(NamedTuple):
    score: float
    level: float
    text: str


def survey(picture: Picture, cores: Sequence[Core]) -> Survey:
    axis = main_axis(cores)
    sample = sample_along(cores, axis, SAMPLES)
    glance = _glance(picture, sample, axis)
    if glance.score < CLEARLY:
        glance = max(glance, _glance(picture, sample, axis + 180))
    hinted = picture.language if picture.language in languages.PACKS else ""
    if not picture.language and languages.may_be_russian(glance.text):
        hinted = "ru"
    if glance.score >= READS and (language := languages.half_read(glance.text)):
        languages.require_pack(language)
        return Survey(glance.level, language)
    if glance.score >= READS_WELL and not hinted:
        return Survey(glance.level, is_latin=not SQUARE.search(glance.text))

    sample = [core for core in sample_along(cores, axis, PACK_SAMPLES) if core.is_oblong]
    if sample:
        strips, flipped = (_cut_along(picture, sample, way, PACK_SAMPLE_LENGTH) for way in (axis, axis + 180))
        trial = languages.pack_for_all(strips, flipped, hinted, may_refuse=glance.score < READS_WELL)
        # To RapidOCR, РЕСТОРАН is clearly in Latin letters. Only the user knows better.
        to_beat = min(glance.score, READS_WELL) if trial.language == hinted else glance.score
        if trial.score > max(READS, to_beat):
            return Survey(axis + 180 * trial.upside_down, trial.language)
    return Survey(glance.level if glance.score >= READS else apart(axis, 0, 90))


def _cut_along(picture: Picture, cores: Sequence[Core], angle: float, longest: float) -> list[Strip]:
    return [cut(picture.pixels, core, angles_of(core, angle)[0], longest) for core in cores]


def _glance(picture: Picture, sample: Sequence[Core], angle: float) -> Glance:
    strips = _cut_along(picture, sample, angle, SAMPLE_LENGTH)
    if not strips:
        return Glance(0, angle, "")
    guesses = [rapid.recognise_if_upright(strip) for strip in strips]
    columns = sum(map(is_column, strips, guesses, strict=True))
    level = angle - 90 * (2 * columns > len(strips))
    return Glance(fmean(guess.score for guess in guesses), level, " ".join(guess.text for guess in guesses))
