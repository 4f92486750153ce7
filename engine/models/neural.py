"""A loaded checkpoint, which translates sentences."""

import logging
import math
import pickle
from collections.abc import Container, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple, Self

import torch
from safetensors import SafetensorError

from engine.errors import EngineError
from engine.kernels.choice import choose_kernels, fall_back
from engine.kernels.cuda.plain import GpuKernels
from engine.kernels.reference import Kernels, Weights
from engine.languages import find_language
from engine.model import Link, Translation, join_clauses
from engine.models.alignment import Aligner
from engine.models.architecture import MAX_POSITIONS
from engine.models.checkpoint import Checkpoint, read_json
from engine.models.m2m100 import read_m2m100
from engine.models.marian import read_marian
from engine.models.t5 import read_t5
from engine.models.tokenizer import Tokenized
from engine.models.transformer import Transformer
from engine.models.weights import load_weights
from engine.search.batching import length_sorted_batches, within_budget
from engine.search.beam import BeamSearch, Hypothesis, Room, Task
from engine.search.chunks import split_long
from engine.search.graphs import ReplayedSearch
from engine.search.halving import REMEDY, Halving, is_out_of_memory
from engine.search.self_check import PROBES, check_search

log = logging.getLogger(__name__)
FAMILIES = {"marian": read_marian, "t5": read_t5, "m2m_100": read_m2m100}
DAMAGE = (OSError, ValueError, KeyError, RuntimeError, EOFError, pickle.UnpicklingError, SafetensorError)


def output_limit(source_tokens: int) -> int:
    """Room for any real translation, so that only a loop reaches it."""
    return min(MAX_POSITIONS - 1, 3 * source_tokens + 12)


class Chunk(NamedTuple):
    """A sentence, or a part of one that is too long for the model."""

    sentence: int
    source: Tokenized
    input: list[int]  # with the prompt and the end token
    needs_links: bool


class NeuralModel:
    def __init__(self, name: str, checkpoint: Checkpoint, kernels: Kernels, weights: Weights) -> None:
        self.name, self.kernels, self.tokenizer = name, kernels, checkpoint.tokenizer
        # In full precision the search is exact too.
        self.rules = replace(checkpoint.rules, prune=kernels.precision != "float32")
        self.network = Transformer(kernels, checkpoint.architecture, weights)
        self.memory_bytes = sum(
            weight.numel() * min(weight.itemsize, kernels.dtype.itemsize) for weight in weights.values()
        )
        self._replayed = None
        if isinstance(kernels, GpuKernels) and kernels.replayable:
            self._replayed = ReplayedSearch(self.network, self.rules, kernels.workspace)
        self._aligners: dict[tuple[str, str], Aligner] = {}
        self._can_read = cache(self.tokenizer.can_read)

    @classmethod
    def load(cls, name: str, folder: Path, device: str | None = None, precision: str | None = None) -> Self:
        try:
            config = read_json(folder / "config.json")
            if (family := config.get("model_type")) not in FAMILIES:
                raise EngineError(
                    f"The model {name} is of type {family}; Verso runs Marian (OPUS-MT), M2M100 and T5."
                )
            checkpoint = FAMILIES[family](folder, config)
            kernels = choose_kernels(device, precision, checkpoint.architecture)
            return cls._checked(name, folder, checkpoint, kernels)
        except DAMAGE as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).partition("\n")[0]
            if is_out_of_memory(error) or isinstance(error, torch.AcceleratorError):
                if device is None:
                    log.warning("The GPU cannot take the model %s, so the CPU runs it: %s", name, cause)
                    return cls.load(name, folder, "cpu")
                raise EngineError(f"The GPU cannot take the model {name}: {cause}. {REMEDY}") from error
            raise EngineError(
                f"The model in {folder} cannot be loaded: {cause}. Copy it again, whole."
            ) from error

    @classmethod
    def _checked(cls, name: str, folder: Path, checkpoint: Checkpoint, kernels: Kernels) -> Self:
        """Kernels that are compiled and recorded on this machine must first agree with the reference."""
        weights = load_weights(folder, checkpoint, kernels)
        with kernels.exclusive():
            if isinstance(kernels, GpuKernels):
                kernels.workspace.release()  # Graphs of unloaded models go, and the weights get the room.
            model = cls(name, checkpoint, kernels, weights)
        if not kernels.replayable:
            return model
        reference = Transformer(Kernels(torch.device("cpu")), checkpoint.architecture, weights)
        sources = [[*model.tokenizer.encode(probe).ids, model.tokenizer.end] for probe in PROBES]
        try:
            with kernels.exclusive():
                check_search(model.search, reference, model.rules, sources, kernels.precision)
            return model
        except Exception as error:  # Compilers and drivers raise all kinds.
            if is_out_of_memory(error):
                raise
            kernels = fall_back(kernels.device, error)
        del model, reference, weights
        return cls._checked(name, folder, checkpoint, kernels)

    def search(self, task: Task, beam: int) -> list[Hypothesis]:
        if self._replayed:
            return self._replayed(task, beam)
        return BeamSearch(self.network, self.rules, Room.of(task, beam)).run(task)

    def can_read(self, character: str) -> bool:
        return self._can_read(character)

    def translate(
        self,
        sentences: Sequence[str],
        source: str,
        target: str,
        beam: int = 4,
        align: Container[int] = (),
    ) -> list[Translation]:
        if beam < 1:
            raise ValueError(f"The beam must be 1 or more, not {beam}.")
        prompt, first = self._request(source, target)
        aligner = self._aligner(source, target)
        chunks = [
            Chunk(index, part, [*prompt, *part.ids, self.tokenizer.end], index in align)
            for index, sentence in enumerate(self.tokenizer.encode_all(sentences))
            for part in split_long(sentence)
        ]
        kernels, lengths = self.kernels, [len(chunk.input) for chunk in chunks]
        batches = length_sorted_batches(
            lengths, kernels.batch_tokens, kernels.batch_beams // beam, kernels.workers
        )
        run = Halving[Chunk, Translation](
            partial(self._translate_batch, first=first, beam=beam, aligner=aligner),
            size=lambda chunk: len(chunk.input),
        )
        done: dict[int, Translation] = {}
        results = kernels.map(run, [[chunks[index] for index in batch] for batch in batches])
        for batch, translations in zip(batches, results, strict=True):
            done.update(zip(batch, translations, strict=True))
        parts: list[list[Translation]] = [[] for _ in sentences]
        for index, chunk in enumerate(chunks):
            parts[chunk.sentence].append(done[index])
        joint = " " * find_language(target).uses_spaces
        return [join_clauses(translations, joint) for translations in parts]

    def align(self, pairs: Sequence[tuple[str, str]], source: str, target: str) -> list[tuple[Link, ...]]:
        aligner, links = self._aligner(source, target), list[tuple[Link, ...]]()
        tokenized = [
            (self.tokenizer.encode(ours), self.tokenizer.encode_target(theirs)) for ours, theirs in pairs
        ]
        for group in within_budget([len(ours.ids) for ours, _ in tokenized], self.kernels.encoder_tokens):
            with torch.inference_mode(), self.kernels.exclusive():
                links += aligner.align(tokenized[group])
        return links

    def _request(self, source: str, target: str) -> tuple[list[int], int | None]:
        """The prompt that comes before each source, and the token that each output must start with."""
        source_language, target_language = find_language(source), find_language(target)
        prompt = self.tokenizer.prompt(source_language, target_language)
        if prompt is None:
            raise EngineError(
                f"The model {self.name} does not translate {source_language.name} to {target_language.name}. "
                "Name another, or let Verso choose."
            )
        return prompt, self.tokenizer.first_token(target_language)

    def _aligner(self, source: str, target: str) -> Aligner:
        prompt, first = self._request(source, target)
        opening = [self.rules.start] if first is None else [self.rules.start, first]
        return self._aligners.setdefault(
            (source, target), Aligner(self.network, self.tokenizer, prompt, opening)
        )

    @torch.inference_mode()
    def _translate_batch(
        self, chunks: list[Chunk], first: int | None, beam: int, aligner: Aligner
    ) -> list[Translation]:
        task = Task(
            [chunk.input for chunk in chunks],
            [output_limit(len(chunk.source.ids)) for chunk in chunks],
            first,
        )
        wanted = [index for index, chunk in enumerate(chunks) if chunk.needs_links]
        with self.kernels.exclusive():
            found = self.search(task, beam)
            outputs = [self.tokenizer.decode(hypothesis.tokens[first is not None :]) for hypothesis in found]
            aligned = aligner.align(
                [(chunks[index].source, outputs[index]) for index in wanted],
                [found[index].encoded for index in wanted],
            )
        links = dict(zip(wanted, aligned, strict=True))
        return [
            Translation(
                output.text,
                links.get(index, ()),
                best.finished,
                self.tokenizer.gaps(output),
                math.exp(best.score),
            )
            for index, (output, best) in enumerate(zip(outputs, found, strict=True))
        ]
