"""How fast a large translation memory is imported and searched, and how much the search misses.

    python benchmarks/memory_lookup.py PAIRS.tsv.xz [--entries 1000000] [--languages en zh]

PAIRS has a text and its translation on each line, parted by a tab. Where it has too few sentences, more are
made by joining the first half of one to the second half of another. The site lives in a temporary folder.
"""

import lzma
import os
import random
import resource
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import django
import numpy as np
from rapidfuzz import fuzz, process

from engine.languages import LANGUAGES, Direction
from engine.text.keys import memory_key
from formats.exchange import tmx
from translator_site.home import prepare_home

Pair = tuple[str, str]
FEWEST_WORDS = 4
SMALL_MEMORY = 1000
SCORE_BANDS = ((75, 85), (85, 95), (95, 101))


def read_pairs(path: Path) -> list[Pair]:
    with (lzma.open if path.suffix == ".xz" else open)(path, "rt", encoding="utf-8") as file:
        rows = (line.rstrip("\n").split("\t") for line in file)
        sentences = {row[0]: row[1] for row in rows if len(row) > 1 and len(row[0].split()) >= FEWEST_WORDS}
    return list(sentences.items())


def pieces(text: str, language: str) -> list[str]:
    return [f"{word} " for word in text.split()] if LANGUAGES[language].uses_spaces else list(text)


def enlarged(pairs: list[Pair], size: int, direction: Direction) -> list[Pair]:
    def joined(first: str, second: str, language: str) -> str:
        start, end = pieces(first, language), pieces(second, language)
        return "".join(start[: len(start) // 2] + end[len(end) // 2 :]).strip()

    made = dict(pairs[:size])
    while len(made) < size:
        source, target = map(joined, random.choice(pairs), random.choice(pairs), direction, strict=True)
        made.setdefault(source, target)
    return random.sample(list(made.items()), size)


def edited(text: str, others: Sequence[str], language: str) -> str:
    """With 5 to 30% of its words replaced, added or dropped."""
    words = pieces(text, language)
    for _ in range(max(1, round(len(words) * random.uniform(0.05, 0.3)))):
        place, new = random.randrange(len(words)), random.choice(pieces(random.choice(others), language))
        words[place] = random.choice([new, new + words[place], ""])
    return "".join(words).strip()


def write_tmx(path: Path, pairs: Iterable[Pair], direction: Direction) -> Path:
    now = datetime.now(UTC)
    with path.open("wb") as file:
        file.writelines(tmx.write(tmx.Unit(dict(zip(direction, pair, strict=True)), now) for pair in pairs))
    return path


def import_for(username: str, path: Path) -> str:
    """As a worker does it, and in a process of its own, so that its memory can be measured."""
    django.setup()
    from django.core.files import File

    from accounts.models import User
    from corpus import memories
    from corpus.models import Memory
    from jobs import worker
    from jobs.kinds import Queue

    memory = Memory(owner=User.objects.create_user(username), name=username)
    with path.open("rb") as file:
        memories.start_import(memory, path.name, File(file))
    wall, cpu = time.perf_counter(), time.process_time()
    worker.run_next(Queue.DOCUMENTS)
    wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return (
        f"Imported {memory.size:,} entries in {wall:.1f} s ({cpu:.1f} s of CPU, "
        f"{memory.size / cpu:,.0f} a CPU second), with at most {peak:.0f} MB of RAM"
    )


def timed(label: str, look_up: Callable[[str], object], texts: Sequence[str]) -> list[object]:
    results, times = [], []
    for text in texts:
        wall, cpu = time.perf_counter(), time.process_time()
        results.append(look_up(text))
        times.append((time.perf_counter() - wall, time.process_time() - cpu))
    (wall_median, cpu_median), (wall_high, cpu_high) = 1000 * np.percentile(times, [50, 95], axis=0)
    click.echo(
        f"  {label}: median {wall_median:.2f} ms, 95th percentile {wall_high:.2f} ms "
        f"(CPU {cpu_median:.2f} and {cpu_high:.2f})"
    )
    return results


def best_scores(queries: Sequence[str], keys: list[str]) -> Iterator[float]:
    """By brute force."""
    for query in queries:
        best = process.extractOne(memory_key(query), keys, scorer=fuzz.ratio, score_cutoff=SCORE_BANDS[0][0])
        yield best[1] if best else 0


def measure(
    database: Path, username: str, direction: Direction, stored: list[str], unseen: list[str]
) -> None:
    from django.db import connection

    from accounts.models import User
    from corpus.lookup import Lookup

    click.echo(f"{direction.in_words}, {len(stored):,} entries")
    lookup = Lookup.for_user(User.objects.get(username=username), direction)
    known = [memory_key(text) for text in random.choices(stored, k=len(unseen))]
    queries = [*unseen, *(edited(text, stored, direction.source) for text in known)]

    def best_score(text: str) -> float:
        return max((match.score for match in lookup.near_matches(text)), default=0)

    with database.open("rb") as file:
        os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        timed("exact, starting uncached", lambda key: lookup.recall([key]), known)
        timed("fuzzy, starting uncached", best_score, random.sample(queries, len(unseen)))
        while file.read(1 << 20):  # into the system's cache
            pass
        connection.close()  # Closing the file ends this process's locks on it.
    assert all(timed("exact, present", lambda key: lookup.recall([key]), known))
    timed("exact, unseen", lambda text: lookup.recall([memory_key(text)]), unseen)
    found = timed("fuzzy", best_score, queries)
    outcomes = list(zip(found, best_scores(queries, list(map(memory_key, stored))), strict=True))
    for low, high in SCORE_BANDS:
        hits = [ours == best for ours, best in outcomes if low <= best < high]
        click.echo(f"  best match found, at scores {low} to {high - 1}: {sum(hits)} of {len(hits)}")


@click.command(help=__doc__)
@click.argument("path", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--entries", default=1_000_000, show_default=True)
@click.option("--queries", default=200, show_default=True, help="Of each kind.")
@click.option("--languages", nargs=2, default=("en", "zh"), type=click.Choice(LANGUAGES), show_default=True)
def main(path: Path, entries: int, queries: int, languages: tuple[str, str]) -> None:
    with TemporaryDirectory(prefix="verso-benchmark-") as home:
        os.environ["VERSO_HOME"] = home
        os.environ.pop("VERSO_BROKER_URL", None)
        prepare_home()
        with ProcessPoolExecutor(1, get_context("spawn")) as importer:
            importer.submit(django.setup).result()  # Started now, it inherits none of our peak memory.
            run(Path(home), importer, read_pairs(path), entries, queries, Direction(*languages))


def run(
    home: Path,
    importer: ProcessPoolExecutor,
    pairs: list[Pair],
    entries: int,
    queries: int,
    direction: Direction,
) -> None:
    from django.core.management import call_command

    from jobs.scrub import scrub_deleted_rows

    django.setup()
    call_command("migrate", verbosity=0)
    database = home / "verso.sqlite3"
    random.seed(0)
    random.shuffle(pairs)
    unseen, stored = pairs[:queries], enlarged(pairs[queries:], entries, direction)
    click.echo(f"{min(entries, len(pairs) - queries):,} of the entries are real sentences")
    for username, own in (("large", stored), ("small", stored[:SMALL_MEMORY])):
        file = write_tmx(home / f"{username}.tmx", own, direction)
        click.echo(importer.submit(import_for, username, file).result())
        scrub_deleted_rows()
        sizes = [each.stat().st_size / 1e6 for each in (file, database)]
        click.echo("The TMX file is {:,.0f} MB, and the database {:,.0f} MB".format(*sizes))
        for side, way in enumerate([direction, Direction(direction.target, direction.source)]):
            measure(database, username, way, [pair[side] for pair in own], [pair[side] for pair in unseen])


if __name__ == "__main__":
    main()
