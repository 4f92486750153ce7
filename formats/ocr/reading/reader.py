"""Reading pictures: find the lines, survey a few, and read them all."""

import os
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from formats.ocr.reading import languages, rapid, tesseract
from formats.ocr.reading.finding import Core, find_cores
from formats.ocr.reading.lines import lines_of
from formats.ocr.reading.lookalikes import mended
from formats.ocr.reading.model import Picture, Reading
from formats.ocr.reading.noise import without_icons
from formats.ocr.reading.orientation import angles_of, apart, exact_skew
from formats.ocr.reading.strips import Strip, cut
from formats.ocr.reading.survey import CLEARLY, PACK_SAMPLES, survey
from formats.ocr.reading.tokens import SQUARE, Guess

CORES = os.cpu_count() or 1
PAGES_AT_ONCE = min(CORES, 8)  # Finding a page's lines takes most of the memory, and little of the time.
BYTES_AT_ONCE = 250_000_000


class Read(NamedTuple):
    core: Core
    strip: Strip
    guess: Guess


def read(picture: Picture) -> Reading:
    [reading] = read_all([picture])
    return reading


def read_all(pictures: Iterable[Picture]) -> Iterator[Reading]:
    """In order, on all cores. Pictures are taken a few ahead, in the caller's thread.

    The work is in threads, since a Celery worker may not start processes of Python's own.
    """
    with ThreadPoolExecutor(CORES) as workers, ThreadPoolExecutor(PAGES_AT_ONCE) as pages:
        waiting: deque[tuple[Future[Reading], int]] = deque()
        for picture in pictures:
            waiting.append((pages.submit(_read, picture, workers), picture.pixels.nbytes))
            while len(waiting) > PAGES_AT_ONCE or sum(size for _, size in waiting) > BYTES_AT_ONCE:
                yield waiting.popleft()[0].result()
        while waiting:
            yield waiting.popleft()[0].result()


def _read(picture: Picture, workers: Executor) -> Reading:
    languages.require_pack(picture.language)
    height, width = picture.pixels.shape[:2]
    cores = find_cores(picture.pixels)
    if not cores:
        return Reading(width, height)
    level, language = survey(picture, cores)
    turn = round(apart(level, 0, 90) - level) % 360
    size = (height, width) if turn % 180 else (width, height)
    view = Reading(*size, turn, exact_skew(picture.pixels, level))
    reads = (_with_pack if language else _with_rapid)(picture, cores, view.skew - turn, language, workers)
    lines = [
        line
        for _, strip, guess in reads
        for line in lines_of(strip, guess, view, _is_vertical(strip, guess, level))
    ]
    lines.sort(key=lambda line: (line.angle, line.baseline, line.box.x0))
    found = languages.language_of([line.text for line in lines if not line.noise])
    if found in languages.PACKS and language:
        languages.require_pack(found)  # Russian's pack reads Ukrainian too, but not all of its letters.
    return replace(view, language=found, lines=tuple(mended(without_icons(lines), found)))


def _with_rapid(
    picture: Picture, cores: Sequence[Core], level: float, _: str, workers: Executor
) -> list[Read]:
    reads = list(workers.map(partial(_best_way, picture, level), cores))
    if languages.looks_vietnamese(" ".join(each.guess.text for each in reads)):
        languages.require_pack("vi")
        return _with_pack(picture, cores, level, "vi", workers)
    unread = [each.strip for each in reads if each.core.is_long and each.guess.score < languages.READS]
    if sum(strip.width for strip in unread) < 0.05 * sum(each.strip.width for each in reads):
        return reads
    unread.sort(key=lambda strip: -strip.width)
    if trial := languages.find_pack(unread[:PACK_SAMPLES], (), picture.language):
        weak = [index for index, each in enumerate(reads) if each.guess.score < CLEARLY]
        guesses = _in_shares([reads[index].strip for index in weak], trial.language, workers)
        for index, guess in zip(weak, guesses, strict=True):
            if guess.score > reads[index].guess.score:
                reads[index] = reads[index]._replace(guess=guess)
    return reads


def _with_pack(
    picture: Picture, cores: Sequence[Core], level: float, language: str, workers: Executor
) -> list[Read]:
    strips = [cut(picture.pixels, core, angles_of(core, level)[0]) for core in cores]

    def checked(first: Read) -> Read:
        """RapidOCR is better at numbers, at Latin letters and at lines that run another way."""
        if first.guess.score >= languages.READS_WELL:
            return first
        second = _best_way(picture, level, first.core)
        return second if second.guess.score > max(CLEARLY, first.guess.score) else first

    return list(workers.map(checked, map(Read, cores, strips, _in_shares(strips, language, workers))))


def _in_shares(strips: Sequence[Strip], language: str, workers: Executor) -> list[Guess]:
    share = 30  # lines, which take several times as long as Tesseract does to start
    shares = [strips[start : start + share] for start in range(0, len(strips), share)]
    reading = partial(tesseract.recognise, packs=languages.PACKS[language])
    return [guess for guesses in workers.map(reading, shares) for guess in guesses]


def _best_way(picture: Picture, level: float, core: Core) -> Read:
    reads = []
    for angle in angles_of(core, level):
        strip = cut(picture.pixels, core, angle)
        guess = rapid.recognise(strip)
        is_turned = abs(apart(angle, level)) > 45
        if is_turned and len(guess.text) < 3 and len(SQUARE.findall(guess.text)) < 2:
            guess = guess._replace(score=0)  # The network reads a lying letter as readily as an upright one.
        reads.append(Read(core, strip, guess))
        if reads[-1].guess.score >= CLEARLY:
            break
    return max(reads, key=lambda each: each.guess.score)


def _is_vertical(strip: Strip, guess: Guess, level: float) -> bool:
    return abs(apart(strip.angle, level + 90)) < 10 and rapid.stands_in_a_column(strip, guess)
