import pytest
import torch

import engine
from engine.errors import EngineError
from tests.engine.checkpoints import ENGLISH


@pytest.fixture
def model(odd_marian):
    model = engine.load(str(odd_marian), "cpu", "float32")
    model.kernels.map = map  # one batch at a time, as on a GPU
    return model


def limit(model, sentences, error):
    """Give the sizes of the batches that are tried from now on."""
    tried, search = [], model.search

    def search_if_it_fits(task, beam):
        tried.append(len(task.sources))
        if len(task.sources) > sentences:
            raise error
        return search(task, beam)

    model.search = search_if_it_fits
    return tried


@pytest.mark.parametrize(
    "error",
    [
        torch.OutOfMemoryError("Tried to allocate 2.00 GiB"),
        torch.AcceleratorError("CUDA error: out of memory"),
        RuntimeError("CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`"),
    ],
)
def test_a_batch_that_does_not_fit_is_halved_and_comes_out_the_same(model, error, caplog):
    expected = model.translate(ENGLISH, "en", "zh", beam=1)
    limit(model, 3, error)

    assert model.translate(ENGLISH, "en", "zh", beam=1) == expected
    assert "going on with half" in caplog.text


def test_a_size_that_failed_is_not_tried_again_until_the_next_request(model):
    tried = limit(model, 2, torch.OutOfMemoryError())

    for _ in range(2):
        model.translate(["Yes."] * 8, "en", "zh")

    assert tried == [8, 4, 2, 2, 2, 2] * 2


def test_no_room_for_one_sentence_is_explained(model):
    limit(model, 0, torch.OutOfMemoryError())

    with pytest.raises(EngineError, match="too little free memory for even one sentence"):
        model.translate(ENGLISH[:2], "en", "zh")


def test_other_errors_are_not_taken_for_a_lack_of_memory(model):
    tried = limit(model, 0, RuntimeError("an illegal memory access was encountered"))

    with pytest.raises(RuntimeError, match="illegal"):
        model.translate(["Yes."] * 2, "en", "zh")
    assert tried == [2]
