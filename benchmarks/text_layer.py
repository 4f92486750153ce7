"""Time the text layer against the bare engine, on the sentences of some documents."""

import gc
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import click

import engine
from documents.pipeline import steps
from documents.pipeline.files import CHARACTERS_AT_ONCE
from documents.pipeline.groups import share_out
from engine.languages import Language, find_language
from engine.model import Model
from engine.text.segment import Segment
from engine.text.sentences import sentence_ranges
from engine.text.translate import translate_segments
from formats.base import Source


class Clocked:
    """A model that adds up the time of its first call for each group, and of the calls after it."""

    def __init__(self, model: Model) -> None:
        self.can_read, self.seconds, self.calls = model.can_read, Counter[str](), 0
        self.translate, self.align = (
            partial(self._call, method) for method in (model.translate, model.align)
        )

    def _call(self, method: Callable[..., object], *arguments: object, **options: object) -> object:
        self.calls += 1
        with timing(self.seconds, "First translation, with alignment" if self.calls == 1 else "Retries"):
            return method(*arguments, **options)


@contextmanager
def timing(seconds: Counter[str], name: str) -> Iterator[None]:
    start = time.perf_counter()
    yield
    seconds[name] += time.perf_counter() - start


def distinct_sentences(segments: list[Segment], language: Language) -> list[str]:
    texts = (segment.text for segment in segments)
    return list({text[start:end]: 0 for text in texts for start, end in sentence_ranges(text, language.code)})


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--model", "name", default="google-t5/t5-small", show_default=True)
@click.option("--direction", default="en-de", show_default=True)
def main(files: tuple[Path, ...], name: str, direction: str) -> None:
    model, (source, target) = engine.load(name), map(find_language, direction.split("-", 1))
    groups = []
    for path in files:
        passages = steps.extract(Source(path), path.name).passages
        groups += [
            [passages[index].segment for index in group.indexes]
            for group in share_out(passages, CHARACTERS_AT_ONCE)
        ]
    translate_segments(groups[0], model, source, target)  # to warm up
    gc.freeze()  # so that collections do not search torch's million objects
    clocked, totals, flags = Clocked(model), Counter[str](), Counter[str]()
    for segments in groups:
        clocked.calls = 0
        with timing(totals, "bare"):
            model.translate(distinct_sentences(segments, source), source.code, target.code)
        with timing(totals, "layered"):
            results = translate_segments(segments, clocked, source, target)
        flags.update(flag.value for result in results for flag in result.flags)
    print(f"{sum(map(len, groups)):,} segments; flagged: {dict(flags)}")
    rest = totals["layered"] - clocked.seconds.total()
    rows = {
        "Engine alone": totals["bare"],
        **clocked.seconds,
        "Outside the engine": rest,
        "With the layer": totals["layered"],
    }
    for title, seconds in rows.items():
        print(f"| {title} | {seconds:.1f} | {seconds / totals['bare']:.1%} |")


if __name__ == "__main__":
    main()
