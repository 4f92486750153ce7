"""A quick look at a few lines, to learn which way up a picture is and what should read it."""

from collections.abc import Sequence
from statistics import fmean
from typing import NamedTuple

from formats.ocr.reading import languages, rapid
from formats.ocr.reading.finding import Core
from formats.ocr.reading.model import Picture
from formats.ocr.reading.orientation import angles_of, apart, main_axis, sample_along
from formats.ocr.reading.strips import Strip, cut

SAMPLES, SAMPLE_LENGTH = 3, 7  # lines, and their length in heights
PACK_SAMPLES, PACK_SAMPLE_LENGTH = 5, 14
CLEARLY, FAIRLY = 0.9, 0.7  # scores
FEWEST_UNREAD = 3  # long lines, to refuse a picture for


class Survey(NamedTuple):
    level: float  # the angle of the upright page's rows, in the picture
    language: str = ""  # if it needs a Tesseract pack


def survey(picture: Picture, cores: Sequence[Core]) -> Survey:
    axis = main_axis(cores)
    sample = sample_along(cores, axis, SAMPLES)
    score, angle, level, text = _rapid_trial(picture, sample, axis)
    if score < CLEARLY:
        score, angle, level, text = max(
            (score, angle, level, text), _rapid_trial(picture, sample, axis + 180)
        )
    if languages.looks_vietnamese(text) or (picture.language == "vi" and score >= FAIRLY):
        languages.require_pack("vi")
        return Survey(level, "vi")
    if score >= (CLEARLY if picture.language in languages.PACKS else FAIRLY):
        return Survey(level)

    sample = sample_along(cores, axis, PACK_SAMPLES)
    if not any(core.length > 2.5 * core.thickness for core in sample):
        return Survey(0)
    strips, flipped = (cut_along(picture, sample, way, PACK_SAMPLE_LENGTH) for way in (axis, axis + 180))
    trial = languages.find_pack(strips, flipped, picture.language)
    if trial and trial.score > score:
        return Survey(axis + 180 * trial.upside_down, trial.language)
    if score < languages.READS and sum(core.is_long for core in sample) >= FEWEST_UNREAD:
        languages.explain_unread(cut_along(picture, sample_along(cores, axis, 3 * PACK_SAMPLES), axis, 30))
    return Survey(level if score >= languages.READS else apart(axis, 0, 90))


def cut_along(picture: Picture, cores: Sequence[Core], angle: float, longest: float) -> list[Strip]:
    return [cut(picture.pixels, core, angles_of(core, angle)[0], longest) for core in cores]


def _rapid_trial(picture: Picture, sample: Sequence[Core], angle: float) -> tuple[float, float, float, str]:
    strips = cut_along(picture, sample, angle, SAMPLE_LENGTH)
    if not strips:
        return 0, angle, angle, ""
    guesses = [rapid.recognise(strip) for strip in strips]
    columns = sum(map(rapid.stands_in_a_column, strips, guesses))
    level = angle - 90 * (2 * columns > len(strips))
    return fmean(guess.score for guess in guesses), angle, level, " ".join(guess.text for guess in guesses)
