"""Time the text layer against the bare engine, on the sentences of some documents."""

import time
from collections import Counter
from collections.abc import Callable, Iterable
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


def bare(model: Model, segments: list[Segment], source: Language, target: Language) -> list[str]:
    """The least that any use of the engine takes: each distinct sentence, once."""
    texts = [segment.text for segment in segments]
    sentences = {text[start:end]: 0 for text in texts for start, end in sentence_ranges(text, source.code)}
    model.translate(list(sentences), source.code, target.code)
    return []


def layered(model: Model, segments: list[Segment], source: Language, target: Language) -> list[str]:
    return [
        flag.value for result in translate_segments(segments, model, source, target) for flag in result.flags
    ]


def timed(action: Callable[[], Iterable[str]], flags: Counter[str]) -> float:
    start = time.perf_counter()
    flags.update(action())
    return time.perf_counter() - start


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
    layered(model, groups[0], source, target)  # to warm up
    seconds, flags = dict.fromkeys((bare, layered), 0.0), Counter[str]()
    for number, segments in enumerate(groups):
        for way in (bare, layered)[:: -1 if number % 2 else 1]:
            seconds[way] += timed(partial(way, model, segments, source, target), flags)
    print(f"{sum(map(len, groups)):,} segments; flagged: {dict(flags)}")
    alone, together = seconds.values()
    print(f"Engine alone {alone:.1f} s, with the layer {together:.1f} s: {together / alone - 1:+.1%}")


if __name__ == "__main__":
    main()
