"""Marian (OPUS-MT) checkpoints."""

import math
from pathlib import Path
from typing import Any

import torch

from engine.languages import LANGUAGES, Language
from engine.models.architecture import Architecture, StackShape
from engine.models.checkpoint import Checkpoint, Weights, read_json, read_weights, rename
from engine.models.tokenizer import Tokenizer, Vocabulary, read_splitter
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
KNOWN_ALIASES = {alias for language in LANGUAGES.values() for alias in language.aliases}


class MarianTokenizer(Tokenizer):
    """SentencePiece only splits: the ids are those of vocab.json."""

    def __init__(self, folder: Path) -> None:
        self._settings = read_json(folder / "tokenizer_config.json", optional=True)
        source_ids = read_json(folder / "vocab.json")
        separate = self._settings.get("separate_vocabs")
        target_ids = read_json(folder / "target_vocab.json") if separate else source_ids
        super().__init__(
            Vocabulary(read_splitter(folder / "source.spm"), source_ids),
            Vocabulary(read_splitter(folder / "target.spm"), target_ids),
        )
        self._target_tokens = {
            piece[2:-2]: token
            for piece, token in source_ids.items()
            if piece[:2] == ">>" and piece[-2:] == "<<"
        }

    def prompt(self, source: Language, target: Language) -> list[int] | None:
        for side, language in (("source_lang", source), ("target_lang", target)):
            # A group model declares a family, such as "roa", which is no language's alias.
            declared = self._settings.get(side)
            if declared in KNOWN_ALIASES and declared not in language.aliases:
                return None
        if len(self._target_tokens) < 2:
            return []
        return next(
            ([self._target_tokens[alias]] for alias in target.aliases if alias in self._target_tokens), None
        )


def read_marian(folder: Path, config: dict[str, Any]) -> Checkpoint:
    width, vocabulary = config["d_model"], config["vocab_size"]
    shared = config.get("share_encoder_decoder_embeddings", True)
    architecture = Architecture(
        width=width,
        encoder=_stack_shape(config, "encoder", vocabulary),
        decoder=_stack_shape(config, "decoder", vocabulary if shared else config["decoder_vocab_size"]),
        activation=config["activation_function"],
        embedding_scale=math.sqrt(width) if config["scale_embedding"] else 1.0,
    )
    # Older checkpoints keep the generation settings in config.json.
    generation = config | read_json(folder / "generation_config.json", optional=True)
    rules = SearchRules(
        start=generation["decoder_start_token_id"],
        end=generation["eos_token_id"],
        banned=(generation["pad_token_id"],),
        renormalise=bool(generation.get("renormalize_logits")),
    )
    return Checkpoint(
        architecture, _rename(read_weights(folder), architecture), MarianTokenizer(folder), rules
    )


def _stack_shape(config: dict[str, Any], stack: str, vocabulary: int) -> StackShape:
    heads = config[f"{stack}_attention_heads"]
    layers, hidden_width = config[f"{stack}_layers"], config[f"{stack}_ffn_dim"]
    return StackShape(vocabulary, layers, heads, config["d_model"] // heads, hidden_width)


def _rename(weights: Weights, architecture: Architecture) -> Weights:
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
    renamed["output.bias"] = weights.get(
        "final_logits_bias", torch.zeros(architecture.decoder.vocabulary)
    ).flatten()
    return renamed
