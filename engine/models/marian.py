"""Marian (OPUS-MT) checkpoints."""

import math
from pathlib import Path
from typing import Any

import torch

from engine.kernels.reference import Weights
from engine.languages import Language
from engine.models.architecture import Architecture, StackShape
from engine.models.checkpoint import Checkpoint, read_json, rename
from engine.models.files import declares_other_languages
from engine.models.tokenizer import Tokenizer, Vocabulary, pieces_of, read_splitter
from engine.search.beam import SearchRules

ENCODER_MODULES = {
    "self_attention.query_key_value": ("self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj"),
    "self_attention.output": ("self_attn.out_proj",),
    "self_attention.norm": ("self_attn_layer_norm",),
    "feed_forward.input": ("fc1",),
    "feed_forward.output": ("fc2",),
    "feed_forward.norm": ("final_layer_norm",),
}
DECODER_MODULES = ENCODER_MODULES | {
    "cross_attention.query": ("encoder_attn.q_proj",),
    "cross_attention.key_value": ("encoder_attn.k_proj", "encoder_attn.v_proj"),
    "cross_attention.output": ("encoder_attn.out_proj",),
    "cross_attention.norm": ("encoder_attn_layer_norm",),
}
NEVER = -3e4  # a logit that float16 can hold


class MarianTokenizer(Tokenizer):
    """SentencePiece only splits: the ids are those of vocab.json."""

    def __init__(self, folder: Path) -> None:
        self._settings = read_json(folder / "tokenizer_config.json", optional=True)
        source_ids = read_json(folder / "vocab.json")
        separate = self._settings.get("separate_vocabs")
        target_ids = read_json(folder / "target_vocab.json") if separate else source_ids
        self._vocabularies = (
            Vocabulary(read_splitter(folder / "source.spm"), source_ids),
            Vocabulary(read_splitter(folder / "target.spm"), target_ids),
        )
        super().__init__(*self._vocabularies)
        self._target_tokens = {
            piece[2:-2]: token
            for piece, token in source_ids.items()
            if piece[:2] == ">>" and piece[-2:] == "<<"
        }

    def prompt(self, source: Language, target: Language) -> list[int] | None:
        if declares_other_languages(self._settings, source, target):
            return None
        if len(self._target_tokens) < 2:
            return []
        return next(
            ([self._target_tokens[alias]] for alias in target.aliases if alias in self._target_tokens), None
        )

    def shortlist(self) -> list[int] | None:
        """A joint vocabulary also holds the source language's words, which the model never writes."""
        source, target = (set(pieces_of(side.splitter)) for side in self._vocabularies)
        # A character that SentencePiece lacks is passed on as it is, so any of them may have been taught.
        unused = {piece for piece in source - target if len(piece) > 1}
        return sorted(token for piece, token in self._vocabularies[1].ids.items() if piece not in unused)


def read_marian(folder: Path, config: dict[str, Any]) -> Checkpoint:
    architecture = Architecture(
        width=config["d_model"],
        encoder=stack_shape(config, "encoder"),
        decoder=stack_shape(config, "decoder"),
        activation=config["activation_function"],
        embedding_scale=math.sqrt(config["d_model"]) if config["scale_embedding"] else 1.0,
    )
    # Older checkpoints keep the generation settings in config.json.
    generation = config | read_json(folder / "generation_config.json", optional=True)
    padding = generation["pad_token_id"]
    rules = SearchRules(generation["decoder_start_token_id"], generation["eos_token_id"], banned=padding)

    def rename_all(weights: Weights) -> Weights:
        renamed = rename_layers(architecture, weights, config.get("share_encoder_decoder_embeddings", True))
        bias = weights.get("final_logits_bias", torch.zeros(len(renamed["output.weight"]))).flatten().clone()
        if generation.get("renormalize_logits"):  # The other tokens share the banned one's probability.
            bias[padding] = NEVER
        return renamed | {"output.bias": bias}

    return Checkpoint(architecture, rename_all, MarianTokenizer(folder), rules)


def stack_shape(config: dict[str, Any], stack: str) -> StackShape:
    heads = config[f"{stack}_attention_heads"]
    return StackShape(config[f"{stack}_layers"], heads, config["d_model"] // heads)


def rename_layers(architecture: Architecture, weights: Weights, shared: bool) -> Weights:
    renamed = {}
    for stack, shape, modules in (
        ("encoder", architecture.encoder, ENCODER_MODULES),
        ("decoder", architecture.decoder, DECODER_MODULES),
    ):
        # Tied copies may be left out of the file, and any one of them may be the one kept.
        tied = ("model.shared", f"model.{stack}.embed_tokens", "lm_head", "model.encoder.embed_tokens")
        kept = next((name for name in tied if f"{name}.weight" in weights), tied[0])
        renamed[f"{stack}.embedding"] = weights[f"{kept}.weight"]
        for layer in range(shape.layers):
            renamed |= rename(weights, modules, f"{stack}.layers.{layer}", f"model.{stack}.layers.{layer}")
    renamed["output.weight"] = weights.get("lm_head.weight", renamed["decoder.embedding"])
    if shared:
        del renamed["decoder.embedding"]
    return renamed
