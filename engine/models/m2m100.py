"""M2M100 checkpoints, which translate between any two of 100 languages."""

import math
from functools import partial
from pathlib import Path
from typing import Any

from engine.kernels.reference import Weights
from engine.languages import Language
from engine.models.architecture import Architecture
from engine.models.checkpoint import Checkpoint, read_json, rename
from engine.models.marian import rename_layers, stack_shape
from engine.models.tokenizer import Tokenizer, Vocabulary, read_splitter
from engine.search.beam import SearchRules

# Their tokens follow the vocabulary's in this order, which not every copy of the model records.
LANGUAGE_CODES = """
    af am ar ast az ba be bg bn br bs ca ceb cs cy da de el en es et fa ff fi fr fy ga gd gl gu ha he hi
    hr ht hu hy id ig ilo is it ja jv ka kk km kn ko lb lg ln lo lt lv mg mk ml mn mr ms my ne nl no ns
    oc or pa pl ps pt ro ru sd si sk sl so sq sr ss su sv sw ta th tl tn tr uk ur uz vi wo xh yi yo zh zu
"""


class M2M100Tokenizer(Tokenizer):
    def __init__(self, folder: Path) -> None:
        ids = read_json(folder / "vocab.json")
        vocabulary = Vocabulary(read_splitter(folder / "sentencepiece.bpe.model"), ids)
        super().__init__(vocabulary, vocabulary)
        self._languages = {code: token for token, code in enumerate(LANGUAGE_CODES.split(), len(ids))}

    def prompt(self, source: Language, target: Language) -> list[int] | None:
        # It reads both Chinese scripts, but cannot be asked for the traditional one.
        token = self._languages.get(source.code.partition("-")[0])
        return [token] if token and target.code in self._languages else None

    def first_token(self, target: Language) -> int | None:
        return self._languages[target.code]


def read_m2m100(folder: Path, config: dict[str, Any]) -> Checkpoint:
    architecture = Architecture(
        width=config["d_model"],
        encoder=stack_shape(config, "encoder"),
        decoder=stack_shape(config, "decoder"),
        activation=config["activation_function"],
        pre_norm=True,
        fairseq_sinusoids=True,
        embedding_scale=math.sqrt(config["d_model"]) if config["scale_embedding"] else 1.0,
    )
    generation = config | read_json(folder / "generation_config.json", optional=True)
    rules = SearchRules(
        start=generation["decoder_start_token_id"],
        end=generation["eos_token_id"],
        stop_early=generation.get("early_stopping") is True,
    )
    return Checkpoint(architecture, partial(_rename, architecture), M2M100Tokenizer(folder), rules)


def _rename(architecture: Architecture, weights: Weights) -> Weights:
    renamed = rename_layers(architecture, weights, shared=True)
    for stack in ("encoder", "decoder"):
        renamed |= rename(weights, {"norm": ("layer_norm",)}, stack, f"model.{stack}")
    return renamed
