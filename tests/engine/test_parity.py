"""In fp32, the engine gives what `transformers` gives."""

import pytest
import torch
from transformers import (
    AutoModelForSeq2SeqLM,
    AutoTokenizer,
    M2M100Tokenizer,
    MarianTokenizer,
    T5Config,
    T5ForConditionalGeneration,
)

import engine
from engine.models.neural import output_limit
from engine.models.store import ModelStore
from tests.engine.checkpoints import ENGLISH, SMALL, save_m2m100, save_marian
from tests.engine.reading import read_target
from tests.samples import T5

MARIAN_KINDS = {
    "base": {},
    "pickled": {"pickled": True, **SMALL},
    "tc-big": {"big": True, **SMALL},
    "separate vocabularies": {"separate": True, **SMALL},
}


def exact(name):
    return engine.load(str(name), device="cpu", precision="float32")


def by_transformers(folder, tokenizer, prompt, beam, first=None):
    model, texts = AutoModelForSeq2SeqLM.from_pretrained(folder), []
    for sentence in ENGLISH:
        limit = output_limit(len(tokenizer.tokenize(sentence)))
        output = model.generate(
            **tokenizer(prompt + sentence, return_tensors="pt"),
            num_beams=beam,
            max_new_tokens=limit,
            forced_bos_token_id=first,
            forced_eos_token_id=model.config.eos_token_id,
        )
        written = output[0, 2 if first else 1 :]
        texts.append(" ".join(tokenizer.decode(written, skip_special_tokens=True).split()))
    return texts


def by_verso(model, target, beam):
    return [result.text for result in model.translate(ENGLISH, source="en", target=target, beam=beam)]


@pytest.mark.parametrize(("target", "language", "beam"), [("de", "German", 4), ("fr", "French", 1)])
def test_t5_small_agrees(target, language, beam):
    folder = ModelStore.default().fetch(T5)
    expected = by_transformers(
        folder, AutoTokenizer.from_pretrained(folder), f"translate English to {language}: ", beam
    )

    assert by_verso(exact(T5), target, beam) == expected


@pytest.fixture(scope="module", params=MARIAN_KINDS)
def marian(request, tmp_path_factory):
    return save_marian(tmp_path_factory.mktemp("marian") / "model", **MARIAN_KINDS[request.param])


@pytest.mark.parametrize("beam", [1, 4])
def test_marian_agrees(marian, beam):
    expected = by_transformers(marian, MarianTokenizer.from_pretrained(marian), ">>cmn_Hans<<", beam)

    assert by_verso(exact(marian), "zh", beam) == expected
    assert len(set(expected)) > len(expected) / 2


@torch.inference_mode()
def assert_same_probabilities(folder, source, target, never=None):
    oracle = AutoModelForSeq2SeqLM.from_pretrained(folder)
    logits = oracle(input_ids=torch.tensor([source]), decoder_input_ids=torch.tensor([target])).logits[0]
    if never is not None and oracle.generation_config.renormalize_logits:
        logits[:, never] = -torch.inf
    expected = logits.log_softmax(-1).topk(5)

    found, tokens = read_target(exact(folder).network, source, target, count=5)

    torch.testing.assert_close(found, expected.values, atol=2e-4, rtol=1e-4)
    assert tokens[:, 0].tolist() == expected.indices[:, 0].tolist()


def test_marian_agrees_at_every_step(marian):
    assert_same_probabilities(marian, [5, 9, 14, 3, 0], [token % 30 for token in range(7, 47)], never=-1)


@pytest.fixture(scope="module")
def m2m100(tmp_path_factory):
    return save_m2m100(tmp_path_factory.mktemp("m2m100"))


@pytest.mark.parametrize("beam", [1, 5])
def test_m2m100_agrees(m2m100, beam):
    tokenizer = M2M100Tokenizer.from_pretrained(m2m100, src_lang="en")
    expected = by_transformers(m2m100, tokenizer, "", beam, first=tokenizer.get_lang_id("zh"))

    assert by_verso(exact(m2m100), "zh", beam) == expected
    assert len(set(expected)) > len(expected) / 2


def test_m2m100_agrees_at_every_step(m2m100):
    assert_same_probabilities(m2m100, [5, 9, 14, 3, 2], list(range(2, 42)))


def test_the_flan_t5_layout_agrees(t5, tmp_path):
    torch.manual_seed(0)
    shape = {"d_model": 48, "d_kv": 8, "num_heads": 4, "d_ff": 64, "num_layers": 2}
    config = T5Config(**shape, feed_forward_proj="gated-gelu", tie_word_embeddings=False)
    T5ForConditionalGeneration(config).save_pretrained(tmp_path)
    (tmp_path / "spiece.model").symlink_to(ModelStore.default().fetch(T5) / "spiece.model")

    assert_same_probabilities(tmp_path, list(range(2, 150)), list(range(140)))
