import pytest
import torch

import engine
from engine.errors import EngineError
from engine.languages import find_language
from tests.engine.checkpoints import ENGLISH, save_marian

TINY = {"d_model": 32, "encoder_layers": 1, "decoder_layers": 1}


def german(model, sentences):
    return [result.text for result in model.translate(sentences, source="en", target="de")]


def test_empty_input_gives_empty_output(t5):
    assert german(t5, []) == []
    assert german(t5, ["", " "]) == ["", ""]


def test_a_sentence_too_long_for_the_model_is_split_and_not_cut_off(t5):
    clauses = [sentence[:-1].lower() for sentence in ENGLISH if "," not in sentence] * 120
    sentence = "; ".join([*clauses, "and the garden is beautiful."])

    (result,) = t5.translate([sentence], source="en", target="de", beam=1)

    assert len(sentence.split()) > 5000
    assert result.finished
    assert len(result.text) > 0.8 * len(sentence)
    assert "Garten" in result.text[-50:]


def test_a_direction_that_the_model_lacks_is_refused(t5):
    with pytest.raises(EngineError, match="does not translate English to Chinese"):
        t5.translate(["Hello."], source="en", target="zh")


def test_pseudo_lengthens_vowels_and_spells_han():
    assert german(engine.load("pseudo"), ["Table", "表格"]) == ["Táablée", "hán hán "]


@pytest.mark.parametrize("file", ["config.json", "model.safetensors", "source.spm", "vocab.json"])
def test_a_damaged_model_folder_is_named(tmp_path, file):
    folder = save_marian(tmp_path / "model", **TINY)
    (folder / file).write_bytes((folder / file).read_bytes()[:50])

    with pytest.raises(EngineError, match=f"The model in {folder} cannot be loaded"):
        engine.load(str(folder))


class LeavesAMark:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return self.path.touch, ()


def test_a_pickled_checkpoint_cannot_run_code(tmp_path):
    folder = save_marian(tmp_path / "model", pickled=True, **TINY)
    torch.save({"weights": LeavesAMark(tmp_path / "mark")}, folder / "pytorch_model.bin")

    with pytest.raises(EngineError, match="cannot be loaded"):
        engine.load(str(folder))
    assert not (tmp_path / "mark").exists()


@pytest.mark.parametrize(
    ("typed", "code"),
    [
        ("DE", "de"),
        ("de-AT", "de"),
        ("German", "de"),
        ("chinese", "zh"),
        ("zh_TW", "zh-Hant"),
        ("zh-Hans-HK", "zh"),
    ],
)
def test_languages_are_taken_as_people_type_them(typed, code):
    assert find_language(typed).code == code
