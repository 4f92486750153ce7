"""Compare ways of enforcing glossary terms, which are taken from the reference translations."""

import random
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import click
import sacrebleu
from constrained import constrained_search, load_scoring_all_tokens

import engine
from engine.languages import LANGUAGES
from engine.model import Model
from engine.text import pins, rounds
from engine.text.glossary import Glossary, Occurrence, Term
from engine.text.guidance import Guidance
from engine.text.segment import Segment, Span
from engine.text.sentences import sentence_ranges
from engine.text.translate import translate_segments
from engine.text.word_links import WordLinks

ENGLISH, GERMAN = LANGUAGES["en"], LANGUAGES["de"]
TERMS_PER_SENTENCE = 2
LEAST_SHARE = 0.7
Way = Callable[[Model, dict[str, list[Term]]], list[str]]


class OwnTerms(Glossary):
    """Each sentence has a glossary of its own, since references disagree."""

    def __init__(self, terms: dict[str, list[Term]]) -> None:
        self._glossaries = {sentence: Glossary(own) for sentence, own in terms.items()}

    def find(self, text: str, language: str) -> Iterator[Occurrence]:
        return self._glossaries.get(text, Glossary()).find(text, language)


def noun_pairs(links: WordLinks) -> Iterator[Term]:
    """German nouns, each with the English words that align to it."""
    for index, (start, end) in enumerate(links.words):
        noun, origin = links.text[start:end], links.origin_of(index)
        if index == 0 or not re.fullmatch(r"[A-Z][a-zäöüß]{4,}", noun) or origin is None:
            continue
        for first, last in ((origin, origin), (origin - 1, origin), (origin, origin + 1)):
            if first >= 0 and last < len(links.source_words):
                where = links.source_words[first][0], links.source_words[last][1]
                words = links.source[slice(*where)]
                if (
                    re.fullmatch(r"[a-z]{4,}( [a-z]{4,})?", words)
                    and links.shares_from(*where)[index] >= LEAST_SHARE
                ):
                    yield from [Term(words, noun)] * (links.source.count(words) == 1)
                    break


def choose_terms(model: Model, pairs: list[tuple[str, str]]) -> dict[str, list[Term]]:
    draw, chosen = random.Random(0), {}
    for pair, links in zip(pairs, model.align(pairs, "en", "de"), strict=True):
        found = list(noun_pairs(WordLinks(*pair, links)))
        terms = draw.sample(found, min(len(found), TERMS_PER_SENTENCE))
        if usable := [found.term for found in Glossary(terms).find(pair[0], "en")]:
            chosen[pair[0]] = usable
    return chosen


def verso(model: Model, terms: dict[str, list[Term]]) -> list[str]:
    segments = [Segment((Span(sentence),)) for sentence in terms]
    results = translate_segments(segments, model, ENGLISH, GERMAN, Guidance(OwnTerms(terms)))
    return [result.segment.text for result in results]


def no_terms(model: Model, terms: dict[str, list[Term]]) -> list[str]:
    return verso(model, {sentence: [] for sentence in terms})


def in_the_output(model: Model, terms: dict[str, list[Term]]) -> list[str]:
    with patch.object(rounds, "ROUNDS", 1):
        return verso(model, terms)


def always(showing: pins.Showing) -> Way:
    def find_pins(*arguments: object) -> list[pins.Pin]:
        found = pins.find_pins(*arguments)
        return [replace(pin, showing=showing) if pin.kind is pins.Kind.TERM else pin for pin in found]

    return patch("engine.text.translate.find_pins", find_pins)(lambda model, terms: verso(model, terms))


def constrained(model: Model, terms: dict[str, list[Term]]) -> list[str]:
    model = load_scoring_all_tokens(model.name)
    return [
        constrained_search(model, sentence, [term.target for term in own]) for sentence, own in terms.items()
    ]


WAYS: dict[str, Way] = {
    "No glossary": no_terms,
    "Verso": verso,
    "Substitution in the output": in_the_output,
    "Substitution in the source": always(pins.Showing.TARGET),
    "Stand-ins": always(pins.Showing.STAND_IN),
    "Constrained decoding": constrained,
}


@click.command(help=__doc__)
@click.argument("texts", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--model", "name", default="google-t5/t5-small", show_default=True)
@click.option(
    "--sentences", "count", default=500, show_default=True, help="Taken evenly from en.txt and de.txt."
)
@click.option("--only", default="", help="A regular expression for the ways' names.")
def main(texts: Path, name: str, count: int, only: str) -> None:
    model = engine.load(name)
    sides = ((texts / f"{code}.txt").read_text("utf-8").splitlines() for code in ("en", "de"))
    pairs = [
        pair for pair in zip(*sides, strict=True) if [*sentence_ranges(pair[0], "en")] == [(0, len(pair[0]))]
    ]
    terms = choose_terms(model, pairs[:: max(1, len(pairs) // count)][:count])
    references = [list(map(dict(pairs).get, terms))]
    print(f"{len(terms)} sentences, {sum(map(len, terms.values()))} terms\n")
    print("| Way | Terms obeyed, % | BLEU | chrF | CPU seconds |\n|---|--:|--:|--:|--:|")
    for title, way in ((title, way) for title, way in WAYS.items() if re.search(only, title)):
        start = time.process_time()
        outputs = way(model, terms)
        seconds = time.process_time() - start
        obeyed = [
            term.target.lower() in text.lower()
            for text, own in zip(outputs, terms.values(), strict=True)
            for term in own
        ]
        bleu, chrf = (
            metric(outputs, references).score for metric in (sacrebleu.corpus_bleu, sacrebleu.corpus_chrf)
        )
        print(
            f"| {title} | {100 * sum(obeyed) / len(obeyed):.1f} | {bleu:.1f} | {chrf:.1f} | {seconds:.0f} |",
            flush=True,
        )


if __name__ == "__main__":
    main()
