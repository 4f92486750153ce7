"""Reading pictures: find the lines, survey a few, and read them all."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from dataclasses import replace

from formats.ocr.reading import languages
from formats.ocr.reading.finding import find_cores
from formats.ocr.reading.lines import frame_angles, lines_of
from formats.ocr.reading.lookalikes import mended
from formats.ocr.reading.model import Line, Picture, Reading
from formats.ocr.reading.noise import without_icons
from formats.ocr.reading.orientation import apart, exact_skew
from formats.ocr.reading.recognising import Read, Recogniser
from formats.ocr.reading.survey import survey
from formats.ocr.reading.tokens import CLEARLY, READS
from formats.ocr.reading.view import view_of

CORES = os.process_cpu_count() or 1
PAGES_AT_ONCE = min(CORES, 8)  # Finding a page's lines takes most of the memory, and little of the time.
BYTES_AT_ONCE = 250_000_000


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
    wordless = Reading(width, height)
    cores = find_cores(picture)
    if not cores:
        return wordless
    level, language, is_latin = survey(picture, cores)
    if turn := round(apart(level, 0, 90) - level) % 360:
        # The detector is good enough on its side to survey by, but it misses small words.
        picture = picture._replace(pixels=view_of(picture.pixels, Reading(0, 0, turn)))
        cores = find_cores(picture)
    height, width = picture.pixels.shape[:2]
    view = Reading(width, height, skew=exact_skew(picture.pixels, apart(level, 0, 90)))
    recogniser = Recogniser(picture, view.skew, is_latin, workers)
    reads = recogniser.with_pack(cores, language) if language else recogniser.with_rapid(cores)
    scores = [each.guess.score for each in reads if each.core.is_long]
    is_defeated = 2 * sum(score < READS for score in scores) > len(scores)
    # Where most lines defeat the recognisers, as in an unknown script, a fair score is only luck.
    lines = _lines(reads, view, least=CLEARLY if is_defeated else 0)
    texts = [line.text for line in lines if not line.noise]
    found = languages.language_of(texts)
    if is_defeated and not found:
        languages.blame_missing_packs()
    if not texts and (turn or view.skew):  # Then there is no telling which way is up.
        return wordless
    return replace(view, turn=turn, language=found, lines=tuple(mended(without_icons(lines), found)))


def _lines(reads: list[Read], view: Reading, least: float) -> list[Line]:
    """Those that score less than `least` are noise."""
    angles = frame_angles([each.strip for each in reads], view)
    lines = (
        replace(line, noise=line.noise or guess.score < least)
        for (_, strip, guess), angle in zip(reads, angles, strict=True)
        for line in lines_of(strip, guess, angle, view)
    )
    return sorted(lines, key=lambda line: (line.angle, line.baseline, line.box.x0))
