"""Score how inline tags follow their words, on tab-separated pairs of XML fragments."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.sax.saxutils import escape

import click
import sacrebleu
from lxml import etree

import engine
from engine.languages import find_language
from engine.text.segment import Segment, Span
from engine.text.translate import translate_segments

BLOCKS = ("p", "ul", "li")
EDGES = " \u00a0\"'„“”.,:;"
Nest = tuple[etree._Element, ...]


def parse(fragment: str) -> etree._Element:
    return etree.fromstring(f"<root>{fragment}</root>")


def text_of(element: etree._Element) -> str:
    return "".join(element.itertext())


def pieces(element: etree._Element, nest: Nest = ()) -> Iterator[tuple[str, Nest]]:
    yield element.text or "", nest
    for child in element:
        gap = "\n" * (child.tag in BLOCKS)
        yield gap, nest
        yield from pieces(child, (*nest, child))
        yield gap + (child.tail or ""), nest


def read(fragment: str) -> tuple[Segment, list[Nest]]:
    """Each nest of elements is a style."""
    found = list(pieces(parse(fragment)))
    nests = list(dict.fromkeys(nest for _, nest in found))
    return Segment.of(Span(text, nests.index(nest)) for text, nest in found), nests


def write(segment: Segment, nests: list[Nest]) -> str:
    markup, opened = "", ()
    for text, nest in [*((span.text, nests[span.style]) for span in segment.parts), ("", ())]:
        shared = sum(old is new for old, new in zip(opened, nest, strict=False))
        markup += "".join(f"</{element.tag}>" for element in reversed(opened[shared:]))
        markup += "".join(f"<{element.tag}>" for element in nest[shared:]) + escape(text.replace("\n", ""))
        opened = nest
    return markup


def count_tags(root: etree._Element) -> Counter[str]:
    return Counter(element.tag for element in root.iter())


def judge_spans(output: etree._Element, reference: etree._Element) -> Iterator[bool]:
    """For each of the reference's spans whose words the output has: whether the tag is on just those."""
    ours = {(element.tag, text_of(element).strip(EDGES)) for element in output.iterdescendants()}
    for element in reference.iterdescendants():
        words = text_of(element).strip(EDGES)
        if re.search(rf"(?<!\w){re.escape(words)}(?!\w)", text_of(output)):
            yield (element.tag, words) in ours


@click.command(help=__doc__)
@click.argument("pairs", type=click.Path(exists=True, path_type=Path))
@click.option("--model", "name", default="google-t5/t5-small", show_default=True)
@click.option("--direction", default="en-de", show_default=True)
@click.option("--show", is_flag=True, help="Print the outputs that have a fault.")
def main(pairs: Path, name: str, direction: str, show: bool) -> None:
    model, languages = engine.load(name), [find_language(code) for code in direction.split("-", 1)]
    sources, references = zip(
        *(line.split("\t") for line in pairs.read_text("utf-8").splitlines()), strict=True
    )
    segments, nests = zip(*map(read, sources), strict=True)
    tagged = translate_segments(segments, model, *languages)
    plain = translate_segments([Segment((Span(segment.text),)) for segment in segments], model, *languages)
    complete, exact, spans = 0, 0, []
    for source, reference, result, own in zip(sources, references, tagged, nests, strict=True):
        output = parse(markup := write(result.segment, own))
        had, has = count_tags(parse(source)), count_tags(output)
        verdicts = list(judge_spans(output, parse(reference)))
        complete, exact, spans = complete + (had <= has), exact + (had == has), spans + verdicts
        if show and not (had == has and all(verdicts)):
            print(source, markup, reference, "" if had == has else "Tags differ.\n", sep="\n")
    truth = [[read(reference)[0].text for reference in references]]
    print(f"Well formed, with all their tags: {complete} of {len(sources)}; each tag just once: {exact}")
    print(f"Spans on the reference's words: {sum(spans)} of {len(spans)}, {sum(spans) / len(spans):.1%}")
    for title, results in (("with tags", tagged), ("from plain text", plain)):
        print(f"BLEU {title}: {sacrebleu.corpus_bleu([r.segment.text for r in results], truth).score:.2f}")


if __name__ == "__main__":
    main()
