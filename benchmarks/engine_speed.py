"""Time Verso's engine beside CTranslate2 and transformers, on one model and the same sentences."""

import os
import re
import statistics
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import click
import sacrebleu

import engine
from engine.languages import find_language
from engine.models.store import ModelStore
from engine.models.tokenizer import END, WORD_START, Tokenizer, read_splitter

Translate = Callable[[list[str]], list[str]]
CORES = os.cpu_count() or 1
LATENCY_SENTENCES = 10
MAX_TOKENS = 256
SEEDED_TOKENS = 30
SPLITTERS = ("source.spm", "spiece.model")
HEADER = """| Beam | Engine | Tokens/s | One sentence, ms | Load, s | Peak MB | BLEU |
|---|---|--:|--:|--:|--:|--:|"""


@dataclass(frozen=True)
class Trial:
    folder: Path
    converted: Path
    source: str
    target: str
    prompt: str
    beam: int
    device: str
    seeded: bool

    @property
    def max_tokens(self) -> int:
        return SEEDED_TOKENS if self.seeded else MAX_TOKENS


@dataclass(frozen=True)
class Timing:
    outputs: list[str]
    seconds: float
    latency: float
    load_seconds: float
    megabytes: float


def verso(trial: Trial, precision: str | None) -> Translate:
    model = engine.load(str(trial.folder), trial.device, precision)
    if trial.seeded:
        patch("engine.models.neural.output_limit", lambda _: SEEDED_TOKENS + 1).start()  # and the end token
    return lambda texts: [
        result.text for result in model.translate(texts, trial.source, trial.target, trial.beam)
    ]


def ctranslate2(trial: Trial, precision: str, workers: int, batch: int) -> Translate:
    os.environ.pop("GOMP_SPINCOUNT", None)  # It is Verso's setting; peers keep their defaults.
    import ctranslate2

    splitter = read_splitter(next(filter(Path.exists, map(trial.folder.joinpath, SPLITTERS))))
    # Marian's target-language token is no piece of the splitter's.
    prompt = (
        trial.prompt.split() if trial.prompt.startswith(">>") else splitter.encode(trial.prompt, out_type=str)
    )
    threads = {"inter_threads": workers, "intra_threads": max(1, CORES // workers)}
    translator = ctranslate2.Translator(str(trial.converted), trial.device, compute_type=precision, **threads)

    def translate(texts: list[str]) -> list[str]:
        pieces = [[*prompt, *split, END] for split in splitter.encode(texts, out_type=str)]
        results = translator.translate_batch(
            pieces, beam_size=trial.beam, max_batch_size=batch, max_decoding_length=trial.max_tokens
        )
        return ["".join(result.hypotheses[0]).replace(WORD_START, " ").strip() for result in results]

    return translate


def transformers(trial: Trial, batch: int) -> Translate:
    os.environ.pop("GOMP_SPINCOUNT", None)
    from transformers import AutoModelForSeq2SeqLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(trial.folder)
    model = AutoModelForSeq2SeqLM.from_pretrained(trial.folder).to(trial.device)

    def translate(texts: list[str]) -> list[str]:
        ordered, outputs = sorted(texts, key=len), []
        for start in range(0, len(ordered), batch):
            prompts = [trial.prompt + text for text in ordered[start : start + batch]]
            inputs = tokenizer(prompts, padding=True, return_tensors="pt").to(trial.device)
            generated = model.generate(**inputs, num_beams=trial.beam, max_new_tokens=trial.max_tokens)
            outputs += tokenizer.batch_decode(generated, skip_special_tokens=True)
        translations = dict(zip(ordered, outputs, strict=True))
        return [translations[text] for text in texts]

    return translate


def contestants(device: str) -> dict[str, list[Callable[[Trial], Translate]]]:
    """Each with the settings to try. Its fastest is reported."""
    fast = "int8" if device == "cpu" else "float16"
    threadings, batches = ({1, CORES}, (16, 64)) if device == "cpu" else ({1, 2, 4}, (64, 256))
    return {
        "Verso": [partial(verso, precision=None)],
        f"CTranslate2 {fast}": [
            partial(ctranslate2, precision=fast, workers=workers, batch=batch)
            for workers in sorted(threadings)
            for batch in batches
        ],
        "Verso float32": [partial(verso, precision="float32")],
        "transformers float32": [partial(transformers, batch=batches[0])],
    }


def timed[Result](action: Callable[[], Result]) -> tuple[Result, float]:
    start = time.perf_counter()
    return action(), time.perf_counter() - start


def measure(load: Callable[[Trial], Translate], trial: Trial, sentences: list[str]) -> Timing:
    translate, load_seconds = timed(partial(load, trial))
    latencies = [timed(partial(translate, [sentence]))[1] for sentence in sentences[:LATENCY_SENTENCES]]
    if trial.device != "cpu":
        translate(sentences)  # Each engine claims its GPU memory on first use, and Verso records its graphs.
    outputs, seconds = timed(partial(translate, sentences))
    megabytes = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 1024
    return Timing(outputs, seconds, statistics.median(latencies), load_seconds, megabytes)


def prepare(trial: Trial, shape: Path | None) -> None:
    """Convert the model for CTranslate2, and fill Verso's caches likewise."""
    from ctranslate2.converters import TransformersConverter

    if shape:
        save_seeded(shape, trial.folder)
    TransformersConverter(str(trial.folder)).convert(str(trial.converted))
    for precision in (None, "float32"):
        verso(trial, precision)(["Warm up."])


def save_seeded(shape: Path, folder: Path) -> None:
    """Random weights that never end a sentence, so that every engine writes the same number of tokens."""
    import torch
    from transformers import AutoConfig, AutoModelForSeq2SeqLM, AutoTokenizer, GenerationConfig

    torch.manual_seed(0)
    model = AutoModelForSeq2SeqLM.from_config(AutoConfig.from_pretrained(shape))
    model.final_logits_bias[0, model.config.eos_token_id] = -1000
    model.generation_config = GenerationConfig.from_pretrained(shape)
    model.save_pretrained(folder)
    AutoTokenizer.from_pretrained(shape).save_pretrained(folder)


def in_new_process[Result](function: Callable[..., Result], *arguments: object) -> Result:
    """So that each has its own thread pools, imports and peak memory."""
    with ProcessPoolExecutor(1, mp_context=get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def read_prompt(folder: Path, source: str, target: str) -> tuple[str, Tokenizer]:
    from engine.models.checkpoint import read_json
    from engine.models.neural import FAMILIES

    config = read_json(folder / "config.json")
    tokenizer = FAMILIES[config["model_type"]](folder, config).tokenizer
    prompt = tokenizer.decode(tokenizer.prompt(find_language(source), find_language(target))).text
    return prompt and prompt + " ", tokenizer


def report(
    name: str, timings: list[Timing], trial: Trial, references: list[str], tokenizer: Tokenizer
) -> str:
    best, latency = min(timings, key=lambda timing: timing.seconds), min(timing.latency for timing in timings)
    if trial.seeded:
        tokens, bleu = SEEDED_TOKENS * len(references), ""
    else:
        tokens = sum(len(tokenizer.encode_target(output).ids) + 1 for output in best.outputs)
        words = "zh" if trial.target == "zh" else "13a"
        bleu = f"{sacrebleu.corpus_bleu(best.outputs, [references], tokenize=words).score:.1f}"
    speeds = f"{tokens / best.seconds:,.0f} | {1000 * latency:,.0f} | {best.load_seconds:.1f}"
    return f"| {trial.beam} | {name} | {speeds} | {best.megabytes:,.0f} | {bleu} |"


@click.command(help=__doc__)
@click.argument("texts", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--model", default="google-t5/t5-small", show_default=True)
@click.option("--direction", default="en-de", show_default=True, help="TEXTS holds en.txt, de.txt and so on.")
@click.option(
    "--shape", type=click.Path(exists=True, path_type=Path), help="opus-mt-en-zh's small files, to time too."
)
@click.option("--sentences", "count", default=200, show_default=True, help="Taken evenly from the files.")
@click.option("--beam", "beams", default=(1, 4), multiple=True, show_default=True)
@click.option("--device", default="cpu", show_default=True)
@click.option("--only", default="", help="A regular expression for the engines' names.")
def main(
    texts: Path,
    model: str,
    direction: str,
    shape: Path | None,
    count: int,
    beams: tuple[int, ...],
    device: str,
    only: str,
) -> None:
    models = [(model, ModelStore.default().fetch(model), direction, None)]
    models += [(f"{shape.name} with random weights", shape, "en-zh", shape)] if shape else []
    for title, folder, pair, seed_from in models:
        source, target = pair.split("-", 1)
        sides = [(texts / f"{code}.txt").read_text("utf-8").splitlines() for code in (source, target)]
        sentences, references = (side[:: max(1, len(side) // count)][:count] for side in sides)
        prompt, tokenizer = read_prompt(folder, source, target)
        print(f"\n{title}, {len(sentences)} sentences, {device}, {CORES} cores\n\n{HEADER}")
        with TemporaryDirectory() as scratch, patch.dict(os.environ, VERSO_HOME=scratch):
            weights = Path(scratch, "seeded") if seed_from else folder
            trial = Trial(
                weights, Path(scratch, "converted"), source, target, prompt, 1, device, bool(seed_from)
            )
            in_new_process(prepare, trial, seed_from)
            for beam, (name, loaders) in product(beams, contestants(device).items()):
                if re.search(only, name):
                    trial = replace(trial, beam=beam)
                    timings = [in_new_process(measure, load, trial, sentences) for load in loaders]
                    print(report(name, timings, trial, references, tokenizer), flush=True)


if __name__ == "__main__":
    main()
