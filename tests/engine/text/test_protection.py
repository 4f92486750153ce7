import pytest

import engine
from tests.engine.checkpoints import SMALL, save_marian
from tests.engine.text.helpers import Replay, text_of, translate


@pytest.mark.parametrize(
    "kept",
    [
        "https://example.org/a_b?c=1",
        "https://de.example.org/wiki/Übung_(Sport)",
        "office@example.org",
        r"C:\Program Files\New\a_b.txt",
        "/usr/share/new/house",
        "house.yaml",
        "{name}",
        "{{ first name }}",
        "%d",
        "%s%s",
        "{first}{last}X",
        "%(count)s",
        "new_house",
        "openWindow()",
        "--force",
        "AB-1234/5",
        "北京",
        "Łukasz Żółć",
        "😀",
        "👩‍🔬",
        "≤",
        "< 5",
        "25 m²",
        "½",
        "Acme™",
        "5 µm",
    ],
)
def test_what_the_model_would_garble_comes_through(t5, kept):
    result = translate(t5, f"You can find {kept} in the new report.")

    assert result.segment.text.count(kept) == 1
    assert "Bericht" in result.segment.text
    assert result.flags == ()


def test_an_address_keeps_its_punctuation_in_chinese():
    model = Replay({"See XK, please.": "请看 XK,谢谢."})

    assert (
        text_of(model, "See https://a.org/b?c=1,2, please.", target="zh")
        == "请看 https://a.org/b?c=1,2，谢谢。"
    )


def test_a_stand_in_that_the_model_transliterates_is_replaced_by_a_number():
    model = Replay({"Open XK now.": "Откройте ХК сейчас.", "Open 137 now.": "Откройте 137 сейчас."})

    result = translate(model, "Open {file} now.", target="ru")

    assert (result.segment.text, result.flags) == ("Откройте {file} сейчас.", ())


def test_what_the_model_keeps_dropping_is_put_back_and_flagged():
    model = Replay(dict.fromkeys(["Open XK now.", "Open 137 now."], "Öffne jetzt."))

    result = translate(model, "Open {file} now.")

    assert (result.segment.text, result.flags) == ("Öffne {file} jetzt.", ("dropped",))


def test_letters_that_only_the_target_side_knows_are_not_given_to_the_model(tmp_path):
    model = engine.load(str(save_marian(tmp_path / "model", **SMALL)), "cpu")

    assert model.can_read("a")
    assert not model.can_read("房")
