"""T5 and Flan-T5 checkpoints."""

from functools import partial
from pathlib import Path
from typing import Any

from engine.kernels.reference import Weights
from engine.languages import Language
from engine.models.architecture import Architecture, RelativePositions, StackShape
from engine.models.checkpoint import Checkpoint, rename
from engine.models.tokenizer import Tokenizer, Vocabulary, pieces_of, read_splitter
from engine.search.beam import SearchRules

# The vocabulary was made for these languages. Asked for another, T5 answers in German.
T5_LANGUAGES = {"en", "de", "fr", "ro"}


class T5Tokenizer(Tokenizer):
    def __init__(self, folder: Path, only_from_english: bool) -> None:
        splitter = read_splitter(folder / "spiece.model")
        ids = {piece: token for token, piece in enumerate(pieces_of(splitter))}
        super().__init__(Vocabulary(splitter, ids), Vocabulary(splitter, ids))
        self._sources = {"en"} if only_from_english else T5_LANGUAGES

    def prompt(self, source: Language, target: Language) -> list[int] | None:
        if source.code not in self._sources or target.code not in T5_LANGUAGES:
            return None
        return self.encode(f"translate {source.name} to {target.name}:").ids


def read_t5(folder: Path, config: dict[str, Any]) -> Checkpoint:
    projection = config.get("feed_forward_proj", "relu")
    # The first T5 models tie their output to the embedding, and scale it to make up for that.
    first_generation = config.get("scale_decoder_outputs", config.get("tie_word_embeddings", True))
    architecture = Architecture(
        width=config["d_model"],
        encoder=_stack_shape(config, config["num_layers"]),
        decoder=_stack_shape(config, config.get("num_decoder_layers") or config["num_layers"]),
        activation="gelu_new" if projection == "gated-gelu" else projection.removeprefix("gated-"),
        gated=projection.startswith("gated-"),
        pre_norm=True,
        rms_norm=True,
        norm_epsilon=config["layer_norm_epsilon"],
        relative_positions=RelativePositions(
            config["relative_attention_num_buckets"], config.get("relative_attention_max_distance", 128)
        ),
        overflows_float16=True,
    )
    return Checkpoint(
        architecture,
        partial(_rename, architecture, config["d_model"] ** -0.5 if first_generation else 1.0),
        T5Tokenizer(folder, only_from_english=first_generation),
        SearchRules(start=config["pad_token_id"], end=config["eos_token_id"]),
    )


def _stack_shape(config: dict[str, Any], layers: int) -> StackShape:
    return StackShape(layers, config["num_heads"], config["d_kv"], scaled_attention=False)


def _rename(architecture: Architecture, output_scale: float, weights: Weights) -> Weights:
    shared = weights["shared.weight"]
    renamed = {"encoder.embedding": shared, "output.weight": weights.get("lm_head.weight", shared)}
    for stack, shape in (("encoder", architecture.encoder), ("decoder", architecture.decoder)):
        modules = _modules(decodes=stack == "decoder", gated=architecture.gated)
        for layer in range(shape.layers):
            renamed |= rename(weights, modules, f"{stack}.layers.{layer}", f"{stack}.block.{layer}.layer")
        renamed |= {
            f"{stack}.norm.weight": weights[f"{stack}.final_layer_norm.weight"],
            f"{stack}.position_table": weights[
                f"{stack}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"
            ],
        }
    return renamed | {"decoder.norm.weight": renamed["decoder.norm.weight"] * output_scale}


def _modules(decodes: bool, gated: bool) -> dict[str, tuple[str, ...]]:
    last = 2 if decodes else 1
    inputs = ("wi_0", "wi_1") if gated else ("wi",)
    modules = {
        "self_attention.query_key_value": tuple(f"0.SelfAttention.{name}" for name in "qkv"),
        "self_attention.output": ("0.SelfAttention.o",),
        "self_attention.norm": ("0.layer_norm",),
        "feed_forward.input": tuple(f"{last}.DenseReluDense.{name}" for name in inputs),
        "feed_forward.output": (f"{last}.DenseReluDense.wo",),
        "feed_forward.norm": (f"{last}.layer_norm",),
    }
    if decodes:
        modules |= {
            "cross_attention.query": ("1.EncDecAttention.q",),
            "cross_attention.key_value": ("1.EncDecAttention.k", "1.EncDecAttention.v"),
            "cross_attention.output": ("1.EncDecAttention.o",),
            "cross_attention.norm": ("1.layer_norm",),
        }
    return modules
