"""A loaded checkpoint, which translates sentences."""

import pickle
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import torch
from safetensors import SafetensorError

from engine.errors import EngineError
from engine.languages import find_language
from engine.model import Gap, Link, Translation
from engine.models.alignment import Aligner
from engine.models.checkpoint import Checkpoint, read_json
from engine.models.marian import read_marian
from engine.models.t5 import read_t5
from engine.models.tokenizer import Tokenized
from engine.models.transformer import Transformer
from engine.search.batching import length_sorted_batches
from engine.search.beam import Hypothesis, beam_search
from engine.search.chunks import split_long

FAMILIES = {"marian": read_marian, "t5": read_t5}
MAX_OUTPUT_TOKENS = 511  # with the start token, the 512 positions that these models know
BATCH_ROWS = {"cpu": 256, "cuda": 1024}  # sentences times beams
TOKENS_PER_ROW = 40


def output_limit(source_tokens: int) -> int:
    """Room for any real translation, so that only a loop reaches it."""
    return min(MAX_OUTPUT_TOKENS, 3 * source_tokens + 12)


@dataclass(frozen=True)
class Chunk:
    """A sentence, or a part of one that is too long for the model."""

    sentence: int
    source: Tokenized
    input: list[int]  # with the prompt and the end token


class NeuralModel:
    def __init__(self, name: str, checkpoint: Checkpoint, device: torch.device) -> None:
        self.name = name
        self.tokenizer, self.rules = checkpoint.tokenizer, checkpoint.rules
        self.network = _build_network(checkpoint, device)
        self._aligner = Aligner(self.network, self.tokenizer, self.rules.start)
        self._can_read = cache(self.tokenizer.can_read)

    @classmethod
    def load(cls, name: str, folder: Path, device: str | None = None) -> Self:
        if device is None:
            device = "cuda" if torch.cuda.is_available() else "cpu"
        elif device.startswith("cuda") and not torch.cuda.is_available():
            raise EngineError("PyTorch sees no CUDA device. Install its CUDA build, or use the device cpu.")
        try:
            config = read_json(folder / "config.json")
            if (family := config.get("model_type")) not in FAMILIES:
                raise EngineError(
                    f"The model {name} is of type {family}; Verso runs Marian (OPUS-MT) and T5."
                )
            return cls(name, FAMILIES[family](folder, config), torch.device(device))
        except (
            OSError,
            ValueError,
            KeyError,
            RuntimeError,
            pickle.UnpicklingError,
            SafetensorError,
        ) as error:
            cause = f"it lacks {error}" if isinstance(error, KeyError) else str(error).partition("\n")[0]
            raise EngineError(
                f"The model in {folder} cannot be loaded: {cause}. Copy it again, whole."
            ) from error

    @property
    def memory_bytes(self) -> int:
        return sum(
            {weight.data_ptr(): weight.nbytes for weight in self.network.state_dict().values()}.values()
        )

    def can_read(self, character: str) -> bool:
        return self._can_read(character)

    @torch.inference_mode()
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
        source_language, target_language = find_language(source), find_language(target)
        prompt = self.tokenizer.prompt(source_language, target_language)
        if prompt is None:
            raise EngineError(
                f"The model {self.name} does not translate {source_language.name} to {target_language.name}. "
                "Name another, or let Verso choose."
            )
        chunks = [
            Chunk(index, part, [*prompt, *part.ids, self.tokenizer.end])
            for index, sentence in enumerate(sentences)
            for part in split_long(self.tokenizer.encode(sentence))
        ]
        parts: list[list[Translation]] = [[] for _ in sentences]
        for chunk, translation in zip(
            chunks, self._translate_chunks(chunks, prompt, beam, align), strict=True
        ):
            parts[chunk.sentence].append(translation)
        return [_join(translations, " " * target_language.uses_spaces) for translations in parts]

    def _translate_chunks(
        self, chunks: list[Chunk], prompt: list[int], beam: int, align: Container[int]
    ) -> list[Translation]:
        size = max(1, BATCH_ROWS.get(self.network.device.type, BATCH_ROWS["cpu"]) // beam)
        done: dict[int, Translation] = {}
        for batch in length_sorted_batches(
            [len(chunk.input) for chunk in chunks], size * TOKENS_PER_ROW, size
        ):
            found = dict(zip(batch, self._search([chunks[index] for index in batch], beam), strict=True))
            outputs = {index: self.tokenizer.decode(found[index].tokens) for index in batch}
            wanted = [index for index in batch if chunks[index].sentence in align]
            pairs = [(chunks[index].source, outputs[index]) for index in wanted]
            links = dict(zip(wanted, self._aligner.align(prompt, pairs), strict=True))
            for index in batch:
                output, finished = outputs[index], found[index].finished
                done[index] = Translation(
                    output.text, links.get(index, ()), finished, self.tokenizer.gaps(output)
                )
        return [done[index] for index in range(len(chunks))]

    def _search(self, chunks: list[Chunk], beam: int) -> list[Hypothesis]:
        limits = [output_limit(len(chunk.source.ids)) for chunk in chunks]
        return beam_search(self.network, self.rules, [chunk.input for chunk in chunks], limits, beam)


def _build_network(checkpoint: Checkpoint, device: torch.device) -> Transformer:
    with torch.device("meta"):
        network = Transformer(checkpoint.architecture)
    # Tied weights stay one.
    moved = {tensor: tensor.to(device) for tensor in set(checkpoint.weights.values())}
    network.load_state_dict({name: moved[tensor] for name, tensor in checkpoint.weights.items()}, assign=True)
    return network.eval()


def _join(parts: list[Translation], joint: str) -> Translation:
    text, links, gaps = "", list[Link](), list[Gap]()
    for part in parts:
        text += joint if text else ""
        gaps += (gap._replace(place=gap.place + len(text)) for gap in part.gaps)
        links += (
            link._replace(target_start=link.target_start + len(text), target_end=link.target_end + len(text))
            for link in part.links
        )
        text += part.text
    return Translation(text, tuple(links), all(part.finished for part in parts), tuple(gaps))
