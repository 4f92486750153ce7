"""Time Verso's engine beside CTranslate2 and transformers, on one model and the same sentences."""

import os
import resource
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

import click
import sacrebleu

import engine
from engine.languages import find_language
from engine.models.store import ModelStore

Translate = Callable[[list[str]], list[str]]
Result = TypeVar("Result")
CORES = os.cpu_count() or 1
LATENCY_SENTENCES = 10
MAX_TOKENS = 256


@dataclass(frozen=True)
class Trial:
    folder: Path
    converted: Path
    source: str
    target: str
    prompt: str
    beam: int
    device: str


@dataclass(frozen=True)
class Timing:
    outputs: list[str]
    seconds: float
    latency: float
    load_seconds: float
    megabytes: float


def verso(trial: Trial) -> Translate:
    model = engine.load(str(trial.folder), trial.device)
    return lambda texts: [
        result.text for result in model.translate(texts, trial.source, trial.target, trial.beam)
    ]


def ctranslate2(trial: Trial, precision: str, workers: int, batch: int) -> Translate:
    import ctranslate2
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(trial.folder)
    threads = {"inter_threads": workers, "intra_threads": CORES // workers}
    translator = ctranslate2.Translator(str(trial.converted), trial.device, compute_type=precision, **threads)

    def translate(texts: list[str]) -> list[str]:
        pieces = [tokenizer.convert_ids_to_tokens(tokenizer.encode(trial.prompt + text)) for text in texts]
        results = translator.translate_batch(
            pieces, beam_size=trial.beam, max_batch_size=batch, max_decoding_length=MAX_TOKENS
        )
        outputs = [tokenizer.convert_tokens_to_ids(result.hypotheses[0]) for result in results]
        return tokenizer.batch_decode(outputs, skip_special_tokens=True)

    return translate


def transformers(trial: Trial, batch: int) -> Translate:
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(trial.folder)
    model = AutoModelForSeq2SeqLM.from_pretrained(trial.folder).to(trial.device)

    def translate(texts: list[str]) -> list[str]:
        ordered, outputs = sorted(texts, key=len), []
        for start in range(0, len(ordered), batch):
            prompts = [trial.prompt + text for text in ordered[start : start + batch]]
            inputs = tokenizer(prompts, padding=True, return_tensors="pt").to(trial.device)
            generated = model.generate(**inputs, num_beams=trial.beam, max_new_tokens=MAX_TOKENS)
            outputs += tokenizer.batch_decode(generated, skip_special_tokens=True)
        translations = dict(zip(ordered, outputs, strict=True))
        return [translations[text] for text in texts]

    return translate


def contestants(device: str) -> dict[str, list[Callable[[Trial], Translate]]]:
    """Each with the settings to try. Its fastest is reported."""
    peers = {
        f"CTranslate2 {precision}": [
            partial(ctranslate2, precision=precision, workers=workers, batch=batch)
            for workers in sorted({1, CORES if device == "cpu" else 2})
            for batch in (16, 64)
        ]
        for precision in ("float32", "int8" if device == "cpu" else "float16")
    }
    return {"Verso float32": [verso], **peers, "transformers float32": [partial(transformers, batch=16)]}


def timed(action: Callable[[], Result]) -> tuple[Result, float]:
    start = time.perf_counter()
    return action(), time.perf_counter() - start


def measure(load: Callable[[Trial], Translate], trial: Trial, sentences: list[str]) -> Timing:
    translate, load_seconds = timed(partial(load, trial))
    latencies = [timed(partial(translate, [sentence]))[1] for sentence in sentences[:LATENCY_SENTENCES]]
    outputs, seconds = timed(partial(translate, sentences))
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return Timing(outputs, seconds, statistics.median(latencies), load_seconds, megabytes)


def convert(folder: Path, converted: Path) -> None:
    from ctranslate2.converters import TransformersConverter

    TransformersConverter(str(folder)).convert(str(converted), force=True)


def in_new_process(function: Callable[..., Result], *arguments: object) -> Result:
    """So that each has its own thread pools, imports and peak memory."""
    with ProcessPoolExecutor(1, mp_context=get_context("forkserver")) as pool:
        return pool.submit(function, *arguments).result()


@click.command(help=__doc__)
@click.argument("source_file", type=click.Path(exists=True, path_type=Path))
@click.argument("reference_file", type=click.Path(exists=True, path_type=Path))
@click.option("--model", default="google-t5/t5-small", show_default=True)
@click.option("--from", "source", default="en", show_default=True)
@click.option("--to", "target", default="de", show_default=True)
@click.option("--sentences", "count", default=200, show_default=True, help="Taken evenly from the file.")
@click.option("--beam", default=4, show_default=True)
@click.option("--device", default="cpu", show_default=True)
def main(
    source_file: Path,
    reference_file: Path,
    model: str,
    source: str,
    target: str,
    count: int,
    beam: int,
    device: str,
) -> None:
    sentences, references = (path.read_text("utf-8").splitlines() for path in (source_file, reference_file))
    stride = max(1, len(sentences) // count)
    sentences, references = sentences[::stride][:count], references[::stride][:count]
    folder = ModelStore.default().fetch(model)
    tokenizer = engine.load(model, "cpu").tokenizer
    prompt = tokenizer.decode(tokenizer.prompt(find_language(source), find_language(target))).text
    print(f"{model}, {len(sentences)} sentences, beam {beam}, {device}, {CORES} cores\n")
    print("| Engine | Tokens/s | One sentence, ms | Load, s | Peak MB | BLEU | Same as Verso |")
    print("|---|--:|--:|--:|--:|--:|--:|")
    with TemporaryDirectory() as converted:
        in_new_process(convert, folder, Path(converted))
        trial = Trial(folder, Path(converted), source, target, prompt and prompt + " ", beam, device)
        ours: list[str] = []
        for name, loaders in contestants(device).items():
            timings = [in_new_process(measure, load, trial, sentences) for load in loaders]
            best = min(timings, key=lambda timing: timing.seconds)
            outputs = [" ".join(output.split()) for output in best.outputs]
            ours = ours or outputs
            tokens = sum(len(tokenizer.encode_target(output).ids) + 1 for output in outputs)
            bleu = sacrebleu.corpus_bleu(outputs, [references], tokenize="zh" if target == "zh" else "13a")
            same = sum(theirs == own for theirs, own in zip(outputs, ours, strict=True))
            print(
                f"| {name} | {tokens / best.seconds:,.0f} | {1000 * min(t.latency for t in timings):,.0f} "
                f"| {best.load_seconds:.1f} | {best.megabytes:,.0f} | {bleu.score:.1f} | {same} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
