"""Reading every line of a picture: with one recogniser first, and the other where that one is unsure."""

from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from formats.ocr.reading import columns, languages, rapid, tesseract
from formats.ocr.reading.borrowed import LATIN, with_latin_checked
from formats.ocr.reading.finding import Core
from formats.ocr.reading.model import Picture
from formats.ocr.reading.orientation import angles_of, apart
from formats.ocr.reading.strips import Strip, cut
from formats.ocr.reading.survey import PACK_SAMPLES
from formats.ocr.reading.tokens import CLEARLY, READS, READS_WELL, SQUARE, Guess

SHARE = 30  # lines for one run of Tesseract, which take several times as long as it does to start
LEAST_UNREAD = 0.05  # of the text, to look for a second language


class Read(NamedTuple):
    core: Core
    strip: Strip
    guess: Guess


@dataclass(frozen=True)
class Recogniser:
    picture: Picture
    level: float  # the angle of the page's rows
    is_latin: bool
    workers: Executor

    def with_rapid(self, cores: Sequence[Core]) -> list[Read]:
        reads = list(self.workers.map(self._best_way, cores))
        if language := languages.half_read(" ".join(each.guess.text for each in reads)):
            languages.require_pack(language)
            return self.with_pack(cores, language)
        unread = [each.strip for each in reads if each.core.is_long and each.guess.score < READS]
        if sum(strip.width for strip in unread) < LEAST_UNREAD * sum(each.strip.width for each in reads):
            return reads
        unread.sort(key=lambda strip: -strip.width)
        if language := languages.pack_for_the_rest(unread[:PACK_SAMPLES], self.picture.language):
            weak = [index for index, each in enumerate(reads) if each.guess.score < CLEARLY]
            guesses = self._tesseract([reads[index].strip for index in weak], language)
            for index, guess in zip(weak, guesses, strict=True):
                if guess.score > reads[index].guess.score:
                    reads[index] = reads[index]._replace(guess=guess)
        return reads

    def with_pack(self, cores: Sequence[Core], language: str) -> list[Read]:
        strips = [cut(self.picture.pixels, core, angles_of(core, self.level)[0]) for core in cores]
        guesses = self._tesseract(strips, language)
        if sibling := languages.sibling_in([guess.text for guess in guesses], language):
            languages.require_pack(sibling)
            guesses = self._tesseract(strips, sibling)
        return list(
            self.workers.map(partial(self._checked, language), map(Read, cores, strips, guesses, strict=True))
        )

    def _checked(self, language: str, first: Read) -> Read:
        """RapidOCR is better at numbers, at Latin letters and at lines that run another way."""
        text = first.guess.text
        is_latin = languages.PACKS[language].script != "Latin" and 2 * len(LATIN.findall(text)) > len(text)
        if first.guess.score >= READS_WELL and not is_latin:
            return first
        second = self._best_way(first.core)
        return (
            second if second.guess.score > CLEARLY and not languages.half_read(second.guess.text) else first
        )

    def _tesseract(self, strips: Sequence[Strip], language: str) -> list[Guess]:
        own, packs = languages.PACKS[language].name, languages.packs_for(language)

        def read_share(start: int) -> list[Guess]:
            share = strips[start : start + SHARE]
            guesses = tesseract.recognise(share, packs)
            # Now and then its segmenter sees no line at all.
            missed = [strip for strip, guess in zip(share, guesses, strict=True) if not guess.tokens]
            again = iter(tesseract.recognise(missed, packs, tesseract.RAW_LINE))
            guesses = [guess if guess.tokens else next(again) for guess in guesses]
            return guesses if packs == own else with_latin_checked(share, guesses, own)

        return [
            guess for share in self.workers.map(read_share, range(0, len(strips), SHARE)) for guess in share
        ]

    def _best_way(self, core: Core) -> Read:
        reads = []
        for angle in angles_of(core, self.level):
            strip = cut(self.picture.pixels, core, angle)
            is_turned = abs(apart(angle, self.level)) > 45
            guess = rapid.recognise_if_upright(strip) if is_turned else rapid.recognise(strip, self.is_latin)
            if is_turned and len(guess.text) < 3 and len(SQUARE.findall(guess.text)) < 2:
                guess = guess._replace(score=0)  # It reads a lying letter as readily as an upright one.
            elif abs(apart(angle, self.level + 90)) < 45 and columns.is_column(strip, guess):
                guess = columns.punctuated(strip, guess)
            reads.append(Read(core, strip, guess))
            if guess.score >= CLEARLY:
                break
        return max(reads, key=lambda each: each.guess.score)
