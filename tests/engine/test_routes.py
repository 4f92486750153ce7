import pytest
from huggingface_hub import constants

import engine
from engine.errors import ModelUnavailable
from engine.languages import DIRECTIONS, LANGUAGES, Direction
from engine.models.catalogue import ranked_models
from engine.models.chinese import chinese_script
from engine.models.store import ModelStore
from engine.routing.router import Router
from engine.text.segment import Segment, Span
from engine.text.translate import translate_segments
from tests.engine.loopback import go_offline, save_model

OPUS = "Helsinki-NLP/opus-mt-"
M2M100 = "facebook/m2m100_418M"
T5, FLAN = "google-t5/t5-small", "google/flan-t5-base"


@pytest.fixture(autouse=True)
def models(monkeypatch, tmp_path):
    return go_offline(monkeypatch, tmp_path)


@pytest.fixture
def hopeful(monkeypatch):
    """A new site with a hub. Nothing that uses this may download."""
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    return Router.default()


def test_each_of_at_least_25_languages_has_a_route_to_every_other(hopeful):
    assert len(LANGUAGES) >= 25
    assert hopeful.served_directions() == list(DIRECTIONS)


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("en", "de", [OPUS + "en-de"]),
        ("zh", "de", [OPUS + "zh-en", OPUS + "en-de"]),
        ("de", "fr", [OPUS + "de-en", OPUS + "en-fr"]),
        ("ja", "ko", [OPUS + "ja-en", M2M100]),
        ("fa", "ko", [M2M100]),
        ("fa", "zh-Hant", [M2M100, OPUS + "en-zh"]),
        ("zh", "zh-Hant", ["opencc"]),
    ],
)
def test_a_route_is_direct_where_that_is_better_and_else_through_english(hopeful, source, target, expected):
    assert hopeful.expect(Direction(source, target)).models == expected


def test_opus_mt_comes_first_then_m2m100_then_t5():
    for direction in DIRECTIONS:
        ranks = [{M2M100: 1, T5: 2, FLAN: 2}.get(model, 0) for model in ranked_models(*direction)]
        assert ranks == sorted(ranks)
    assert ranked_models("en", "ro")[-2:] == (M2M100, T5)
    assert ranked_models("ro", "en")[-2:] == (M2M100, FLAN)


@pytest.mark.parametrize(
    ("installed", "expected"),
    [
        ([FLAN, T5], [FLAN, T5]),
        ([FLAN, T5, M2M100], [M2M100]),
        ([M2M100, OPUS + "de-en"], [OPUS + "de-en", M2M100]),
        ([OPUS + "de-en", "de-en", T5], ["de-en", T5]),
        ([FLAN, T5, "de-fr"], ["de-fr"]),
    ],
)
def test_a_site_with_no_hub_makes_the_best_of_what_it_has(models, installed, expected):
    for name in installed:
        save_model(models / name)

    assert Router.default().prepare(Direction("de", "fr")).models == expected


def test_the_leg_that_lacks_a_model_is_named(models):
    save_model(models / "de-en")

    with pytest.raises(
        ModelUnavailable, match="no model for English to Korean, which German to Korean needs"
    ):
        Router.default().prepare(Direction("de", "ko"))


def test_a_half_downloaded_model_is_not_taken_for_whole(tmp_path):
    cached = tmp_path / "cache" / "models--facebook--m2m100_418M"
    snapshot = save_model(cached / "snapshots" / "1")
    (cached / "refs").mkdir()
    (cached / "refs" / "main").write_text("1")
    assert ModelStore.default().find(M2M100) == snapshot

    (snapshot / "sentencepiece.bpe.model").unlink()

    assert ModelStore.default().find(M2M100) is None


def test_chinese_is_not_cut_off_at_a_stray_nul():
    assert engine.load("opencc").translate(["头\0脑"], "zh", "zh-Hant")[0].text == "頭\0腦"


def test_chinese_changes_script_by_the_word_and_keeps_its_styles():
    segment = Segment.of([Span("她的"), Span("头发", 1), Span("没有发现问题。")])

    (result,) = translate_segments([segment], engine.load("opencc"), LANGUAGES["zh"], LANGUAGES["zh-Hant"])

    assert result.segment.parts == (Span("她的"), Span("頭髮", 1), Span("沒有發現問題。"))
    assert [chinese_script(text).code for text in (segment.text, result.segment.text)] == ["zh", "zh-Hant"]
