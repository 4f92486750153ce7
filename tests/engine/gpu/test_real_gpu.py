"""What only a GPU can show: captures, replays, races and a full card."""

import pytest
import torch
from sacrebleu import corpus_chrf

import engine
from tests.engine.checkpoints import ENGLISH, SMALL, save_marian
from tests.engine.gpu.pretend import assert_same_hypotheses, seeded_task
from tests.samples import T5

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")


@pytest.fixture(scope="module")
def marian(tmp_path_factory):
    return str(save_marian(tmp_path_factory.mktemp("marian") / "model", **SMALL))


def texts(model, sentences, target):
    return [result.text for result in model.translate(sentences, "en", target, align=[0])]


@pytest.mark.parametrize("beam", [1, 4, 5])
@torch.inference_mode()
def test_float32_graphs_agree_with_the_cpu(marian, beam):
    fast, exact = (engine.load(marian, device, "float32") for device in ("cuda", "cpu"))
    small, large = seeded_task([35, 3, 9], [40, 9, 20]), seeded_task([4, 11, 20] * 50, [5, 8, 12] * 50)

    assert fast.kernels.replayable
    for task in (small, large, small):
        assert_same_hypotheses(fast.search(task, beam), exact.search(task, beam))


def test_half_precision_passes_the_check_at_load(marian):
    assert engine.load(marian).kernels.precision == "float16"


def test_t5_translates_about_as_on_the_cpu():
    fast, exact = engine.load(T5), engine.load(T5, "cpu", "float32")

    assert fast.kernels.replayable
    assert corpus_chrf(texts(fast, ENGLISH, "de"), [texts(exact, ENGLISH, "de")]).score > 85


def test_a_model_outlives_another_on_the_same_card(marian):
    first, second = engine.load(marian), engine.load(marian)
    expected = texts(first, ENGLISH, "zh")
    texts(second, ENGLISH, "zh")

    del second
    torch.cuda.empty_cache()

    assert texts(first, ENGLISH, "zh") == expected


def test_a_full_card_halves_the_batch(marian, caplog):
    model = engine.load(marian, precision="float32")
    expected = texts(model, ENGLISH, "zh")
    allowed = torch.cuda.memory_reserved() + 2**27

    torch.cuda.set_per_process_memory_fraction(allowed / torch.cuda.mem_get_info()[1])
    try:
        assert texts(model, ENGLISH * 128, "zh") == expected * 128
    finally:
        torch.cuda.set_per_process_memory_fraction(1.0)
    assert "going on with half" in caplog.text
