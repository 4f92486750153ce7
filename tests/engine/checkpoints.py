"""Marian and M2M100 checkpoints with real settings and seeded weights, saved as the hub's are."""

import io
import json

import torch
from sentencepiece import SentencePieceProcessor, SentencePieceTrainer
from transformers import (
    GenerationConfig,
    M2M100Config,
    M2M100ForConditionalGeneration,
    MarianConfig,
    MarianMTModel,
)

ENGLISH = [
    "The house is old.",
    "Please close the window before you leave the office tonight.",
    "Our results for 2024 were better than anyone had expected, although costs rose.",
    "Yes.",
    "How many people work in the new laboratory?",
    "The committee will meet again on Thursday to discuss the budget and the timetable.",
    "Water boils at 100 degrees.",
    "She wrote a long letter to her brother, but never sent it.",
]
CHINESE = [
    "这所房子很旧。",
    "今晚离开办公室前请关上窗户。",
    "新实验室里有多少人工作?",
    "委员会将在星期四再次开会。",
]
# The settings of opus-mt-en-zh. The tc-big models differ in their activation and their special ids.
SETTINGS = {
    "activation_function": "swish",
    "d_model": 512,
    "scale_embedding": True,
    "max_position_embeddings": 512,
    **{f"{stack}_layers": 6 for stack in ("encoder", "decoder")},
    **{f"{stack}_attention_heads": 8 for stack in ("encoder", "decoder")},
    **{f"{stack}_ffn_dim": 2048 for stack in ("encoder", "decoder")},
}
SMALL = {
    "d_model": 64,
    "encoder_layers": 2,
    "decoder_layers": 3,
    "encoder_ffn_dim": 96,
    "decoder_ffn_dim": 80,
}
TARGET_TOKENS = [">>cmn_Hans<<", ">>cmn_Hant<<"]


def save_marian(folder, *, big=False, separate=False, pickled=False, **changes):
    folder.mkdir()
    source, target = _pieces(folder / "source.spm", ENGLISH), _pieces(folder / "target.spm", CHINESE)
    vocabulary = _vocabulary([*TARGET_TOKENS, *source, *([] if separate else target)], big)
    (folder / "vocab.json").write_text(json.dumps(vocabulary))
    target_vocabulary = _vocabulary(target, big) if separate else vocabulary
    if separate:
        (folder / "target_vocab.json").write_text(json.dumps(target_vocabulary))
    languages = {"source_lang": "eng", "target_lang": "zho", "separate_vocabs": separate}
    (folder / "tokenizer_config.json").write_text(json.dumps(languages))

    end, pad = target_vocabulary["</s>"], target_vocabulary["<pad>"]
    ids = {
        "eos_token_id": end,
        "forced_eos_token_id": end,
        "pad_token_id": pad,
        "decoder_start_token_id": pad,
    }
    config = MarianConfig(
        vocab_size=len(vocabulary),
        decoder_vocab_size=len(target_vocabulary),
        share_encoder_decoder_embeddings=not separate,
        **SETTINGS | ids | ({"activation_function": "relu"} if big else {}) | changes,
    )
    model = seeded(MarianMTModel, config)
    with torch.no_grad():
        model.final_logits_bias.normal_(0, 0.1)
        model.final_logits_bias[0, end] += 1.5  # so that some sentences end before their limit
    model.generation_config = GenerationConfig(**ids, bad_words_ids=[[pad]], renormalize_logits=not pickled)
    model.save_pretrained(folder)
    if pickled:
        (folder / "model.safetensors").unlink()
        torch.save(model.state_dict(), folder / "pytorch_model.bin")
    return folder


def save_m2m100(folder):
    pieces = [
        "<s>",
        "<pad>",
        "</s>",
        "<unk>",
        *sorted(_pieces(folder / "sentencepiece.bpe.model", ENGLISH + CHINESE)),
    ]
    (folder / "vocab.json").write_text(json.dumps({piece: token for token, piece in enumerate(pieces)}))
    config = M2M100Config(**SETTINGS | SMALL | {"activation_function": "relu"}, vocab_size=len(pieces) + 108)
    model = seeded(M2M100ForConditionalGeneration, config)
    with torch.no_grad():
        model.lm_head.weight[len(pieces) :] *= 0.1  # A trained model does not write language tokens.
        model.get_decoder().layer_norm.bias += model.lm_head.weight[config.eos_token_id]
    model.generation_config.early_stopping, model.generation_config.num_beams = True, 5
    model.save_pretrained(folder)
    return folder


@torch.no_grad()
def seeded(family, config):
    """The default weights would give one output for every input, and leave biases and norms untested."""
    torch.manual_seed(0)
    model = family(config).eval()
    for name, weights in model.named_parameters():
        if "layer_norm" in name or name.endswith("bias"):
            weights += 0.05 * torch.randn_like(weights)
        elif "_attn.q_proj" in name or "encoder_attn" in name:
            weights.normal_(0, 1.5 * weights.shape[1] ** -0.5)
        elif "embed_positions" not in name:
            weights.normal_(0, weights.shape[1] ** -0.5)
    decoder = model.get_decoder()
    # With tied embeddings, a random network would otherwise repeat its last token.
    last_norm = getattr(decoder, "layer_norm", decoder.layers[-1].final_layer_norm)
    last_norm.weight *= torch.randn(config.d_model).sign()
    decoder.embed_tokens.weight[config.pad_token_id] = 0
    return model


def _pieces(path, sentences):
    written = io.BytesIO()
    SentencePieceTrainer.train(
        sentence_iterator=iter(sentences),
        model_writer=written,
        vocab_size=160,
        hard_vocab_limit=False,
        character_coverage=1.0,
        minloglevel=2,
    )
    path.write_bytes(written.getvalue())
    splitter = SentencePieceProcessor(model_proto=written.getvalue())
    return [splitter.id_to_piece(token) for token in range(3, len(splitter))]


def _vocabulary(pieces, big):
    """As in the real files, the ids are not SentencePiece's."""
    pieces = sorted(set(pieces))
    ordered = [*pieces[:20], "</s>", *pieces[20:], "<unk>"] if big else ["</s>", "<unk>", *pieces]
    return {piece: token for token, piece in enumerate([*ordered, "<pad>"])}
