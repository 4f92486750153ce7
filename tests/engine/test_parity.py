"""In fp32, the engine gives what `transformers` gives."""

import pytest
import torch
from transformers import (
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
    MarianTokenizer,
    T5Config,
    T5ForConditionalGeneration,
)

import engine
from engine.models.neural import output_limit
from engine.models.store import ModelStore
from tests.engine.marian import ENGLISH, save_marian
from tests.samples import T5

SMALL = {
    "d_model": 64,
    "encoder_layers": 2,
    "decoder_layers": 3,
    "encoder_ffn_dim": 96,
    "decoder_ffn_dim": 80,
}
MARIAN_KINDS = {
    "base": {},
    "pickled": {"pickled": True, **SMALL},
    "tc-big": {"big": True, **SMALL},
    "separate vocabularies": {"separate": True, **SMALL},
}


def by_transformers(folder, tokenizer, prompt, beam):
    model, texts = AutoModelForSeq2SeqLM.from_pretrained(folder), []
    for sentence in ENGLISH:
        limit = output_limit(len(tokenizer(sentence).input_ids) - 1)
        output = model.generate(
            **tokenizer(prompt + sentence, return_tensors="pt"),
            num_beams=beam,
            max_new_tokens=limit,
            forced_eos_token_id=model.config.eos_token_id,
        )
        texts.append(" ".join(tokenizer.decode(output[0, 1:], skip_special_tokens=True).split()))
    return texts


def by_verso(model, target, beam):
    return [result.text for result in model.translate(ENGLISH, source="en", target=target, beam=beam)]


@pytest.mark.parametrize(("target", "language", "beam"), [("de", "German", 4), ("fr", "French", 1)])
def test_t5_small_agrees(t5, target, language, beam):
    folder = ModelStore.default().fetch(T5)
    expected = by_transformers(
        folder, AutoTokenizer.from_pretrained(folder), f"translate English to {language}: ", beam
    )

    assert by_verso(t5, target, beam) == expected


@pytest.fixture(scope="module", params=MARIAN_KINDS)
def marian(request, tmp_path_factory):
    return save_marian(tmp_path_factory.mktemp("marian") / "model", **MARIAN_KINDS[request.param])


@pytest.mark.parametrize("beam", [1, 4])
def test_marian_agrees(marian, beam):
    expected = by_transformers(marian, MarianTokenizer.from_pretrained(marian), ">>cmn_Hans<<", beam)

    assert by_verso(engine.load(str(marian), device="cpu"), "zh", beam) == expected
    assert len(set(expected)) > len(expected) / 2


@torch.inference_mode()
def assert_same_logits(folder, source, target):
    expected = AutoModelForSeq2SeqLM.from_pretrained(folder)(
        input_ids=torch.tensor([source]), decoder_input_ids=torch.tensor([target])
    ).logits[0]
    network = engine.load(str(folder), device="cpu").network
    cache = network.start([source, source * 2], beam=1)  # The longer sentence pads the first.
    logits = [network.step(torch.tensor([[token], [token]]), cache)[0, 0] for token in target]
    torch.testing.assert_close(torch.stack(logits), expected, atol=2e-4, rtol=1e-4)


def test_marian_logits_agree_at_every_step(marian):
    assert_same_logits(marian, [5, 9, 14, 3, 0], [token % 30 for token in range(7, 47)])


def test_the_flan_t5_layout_agrees(t5, tmp_path):
    torch.manual_seed(0)
    shape = {"d_model": 48, "d_kv": 8, "num_heads": 4, "d_ff": 64, "num_layers": 2}
    config = T5Config(**shape, feed_forward_proj="gated-gelu", tie_word_embeddings=False)
    T5ForConditionalGeneration(config).save_pretrained(tmp_path)
    (tmp_path / "spiece.model").symlink_to(ModelStore.default().fetch(T5) / "spiece.model")

    assert_same_logits(tmp_path, list(range(2, 150)), list(range(140)))
