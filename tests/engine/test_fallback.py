"""Choosing a model when a hub on loopback refuses downloads."""

import pytest

from engine.models.store import ModelStore
from tests import samples
from tests.engine.loopback import MODEL_FILES, run_verso, serving_hub

M2M100 = "facebook/m2m100_418M"


@pytest.fixture
def hub():
    with serving_hub() as server:
        yield server


@pytest.fixture
def translate(hub, tmp_path):
    source = samples.text_file(tmp_path / "note.txt", ["The house is old."])
    options = ["--from", "en", "-o", tmp_path / "out.txt"]
    return lambda target: run_verso(hub, tmp_path, "translate", source, "--to", target, *options)


def install_t5(folder):
    folder.parent.mkdir(parents=True, exist_ok=True)
    folder.symlink_to(ModelStore.default().fetch(samples.T5))


def test_the_next_model_is_taken_and_named_and_the_hub_is_asked_once(translate, hub, tmp_path):
    install_t5(tmp_path / "models" / samples.T5)

    runs = [translate("de"), translate("de")]

    for run in runs:
        assert f"Helsinki-NLP/opus-mt-en-de could not be downloaded, so {samples.T5} was used" in run.stderr
    assert samples.text_of(tmp_path / "out.txt") == "Das Haus ist alt."
    assert hub.asked == ["Helsinki-NLP/opus-mt-en-de", M2M100]


def test_a_direction_with_no_model_says_where_to_put_one_and_that_works(translate, tmp_path):
    refused = translate("de")
    install_t5(tmp_path / "models" / "en-de")
    accepted = translate("de")

    assert refused.returncode == 1
    assert "There is no model for English to German" in refused.stderr
    assert str(tmp_path / "models" / "en-de") in refused.stderr
    assert "English to German by en-de" in accepted.stderr


def test_a_hub_that_cannot_be_reached_is_not_asked_for_other_models(translate, hub):
    hub.hangs_up = True

    translate("de")
    asked = list(hub.asked)
    translate("fr")

    assert set(asked) == {"Helsinki-NLP/opus-mt-en-de"}
    assert hub.asked == asked


def test_a_refused_model_is_asked_for_again_when_it_is_pulled(translate, hub, tmp_path):
    translate("ko")
    hub.models[M2M100] = MODEL_FILES

    assert (
        f"English to Korean by {M2M100} is ready"
        in run_verso(hub, tmp_path, "models", "pull", "en-ko").stdout
    )
