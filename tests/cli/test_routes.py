from pathlib import Path

import pytest
from click.testing import CliRunner

from documents.pipeline import steps
from engine.models.pseudo import PseudoModel
from engine.models.store import ModelStore
from tests import samples
from tests.engine.loopback import go_offline, run_verso, save_model, serving_hub
from translator_site.cli import main

FLAN = "google/flan-t5-base"


@pytest.fixture
def calls(tmp_path, monkeypatch):
    """Own models for German to English and on to French and Italian, which record their work."""
    monkeypatch.chdir(tmp_path)
    store, calls = go_offline(monkeypatch, tmp_path), []
    for name in ("de-en", "en-fr", "en-it"):
        save_model(store / name)

    class Recording(PseudoModel):
        def translate(self, sentences, source, target, beam=4, align=()):
            calls.append(f"{source}-{target}")
            return super().translate(sentences, source, target, beam, align)

    monkeypatch.setattr(steps, "_model_pool", lambda: steps.ModelPool(1, lambda _: Recording(), lambda _: 0))
    samples.word_file(Path("in.docx"), ["Halt *sofort* an."])
    return calls


def translate(*arguments):
    return CliRunner().invoke(main, ["translate", "--from", "de", *arguments])


def test_german_becomes_french_through_english_with_bold_on_its_word(tmp_path):
    for name in (FLAN, samples.T5):
        (tmp_path / "models" / name).parent.mkdir(parents=True)
        (tmp_path / "models" / name).symlink_to(ModelStore.default().fetch(name))
    source = samples.word_file(tmp_path / "in.docx", ["Wir haben ein neues Haus *gekauft*."])

    with serving_hub() as hub:
        run = run_verso(hub, tmp_path, "translate", source, "--from", "de", "--to", "fr")

    assert f"German to French through English by {FLAN}, then {samples.T5}" in run.stderr
    assert samples.text_of(tmp_path / "in.fr.docx") == "Nous avons acheté une nouvelle maison."
    assert samples.bold_text(tmp_path / "in.fr.docx") in (["acheté"], ["avons acheté"])


@pytest.mark.parametrize("options", [["--to", "fr,en,it"], ["--to", "fr", "--to", "en,it", "--to", "French"]])
def test_several_targets_share_one_first_leg(calls, options):
    result = translate("in.docx", *options)

    assert result.stdout.split() == ["in.fr.docx", "in.en.docx", "in.it.docx"]
    assert "German to Italian through English by de-en, then en-it" in result.stderr
    assert calls == ["de-en", "en-fr", "en-it"]
    assert samples.bold_text("in.it.docx") == ["sóóofóóort"]


def test_nothing_of_one_file_is_remembered_for_the_next(calls):
    translate("in.docx", "in.docx", "--to", "fr")

    assert calls == ["de-en", "en-fr"] * 2


def test_a_target_with_no_route_fails_alone_and_a_bad_file_fails_once(calls):
    result = translate("missing.txt", "in.docx", "--to", "ko,fr")

    assert (result.exit_code, result.stdout) == (1, "in.fr.docx\n")
    assert "no model for English to Korean" in result.stderr
    assert result.stderr.count("No such file") == 1


def test_several_targets_cannot_share_one_output_file(calls):
    assert "need a folder" in translate("in.docx", "--to", "fr,it", "-o", "out.docx").stderr


def test_traditional_chinese_is_told_from_simplified(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    samples.text_file(Path("in.txt"), ["委員會今年召開了兩次會議，並批准了預算和新的工作計劃。"])

    result = CliRunner().invoke(main, ["translate", "in.txt", "--to", "zh"])

    assert "Chinese (Traditional) to Chinese (Simplified) by opencc" in result.stderr
    assert samples.text_of(Path("in.zh.txt")).startswith("委员会今年召开了两次会议")
