import pytest

import engine
from engine.errors import EngineError
from engine.model import Translation
from engine.text.detection import detect_language
from engine.text.sentences import sentence_ranges
from tests.engine.text.helpers import Replay, text_of, translate


def test_capitals_are_translated_and_stay_capitals(t5):
    assert translate(t5, "THE HOUSE IS OLD").segment.text == "DAS HAUS IST ALT"


@pytest.mark.parametrize(
    ("sentence", "target", "word"),
    [
        ("Open the file.", "de", "Öffnen Sie"),
        ("The changes are small.", "de", "Die Änderungen"),
        ("At the end of the year, we will meet.", "fr", "À la fin"),
        ("The country is large.", "ro", "Țara"),
    ],
)
def test_letters_that_t5_cannot_write_are_restored(t5, sentence, target, word):
    assert word in translate(t5, sentence, target=target).segment.text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("VIII.\tCosts", "VIII.\tCóosts"),
        ("IV. Costs", "IV. Cóosts"),
        ("Heat → Burn", "Héeáat → Búurn"),
        ("Name:      Date:", "Náamée:      Dáatée:"),
    ],
)
def test_list_markers_and_typed_gaps_are_kept(text, expected):
    assert translate(engine.load("pseudo"), text).segment.text == expected


def test_a_sentence_in_a_script_that_the_model_lacks_is_kept_and_flagged(t5):
    result = translate(t5, "The house is old. 请于明天上午开会。")

    assert (result.segment.text, result.flags) == ("Das Haus ist alt. 请于明天上午开会。", ("unreadable",))


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("apple pie\ngreen tea", ["apple pie", "green tea"]),
        ("A title that\nwas wrapped", ["A title that\nwas wrapped"]),
        ("word, " * 400, ["word, " * 165 + "word,"] * 2 + ["word, " * 67 + "word,"]),
    ],
)
def test_lists_and_endless_text_are_not_one_sentence(text, sentences):
    assert [text[start:end] for start, end in sentence_ranges(text, "en")] == sentences


def test_a_language_that_verso_lacks_is_not_taken_for_another():
    with pytest.raises(EngineError, match="ISO code fi"):
        detect_language(["Valiokunta kokoontui tänä vuonna kahdesti ja hyväksyi talousarvion."])


def test_chinese_gets_its_own_punctuation_and_no_spaces():
    model = Replay({"Yes, it is.": Translation("是的,就是这样。"), "Why?": Translation("为什么?")})

    assert translate(model, "Yes, it is. Why?", target="zh").segment.text == "是的，就是这样。为什么？"


def test_sentences_from_chinese_get_a_space_between_them():
    model = Replay({"你好。": Translation("Hello."), "再见。": Translation("Goodbye.")})

    assert translate(model, "你好。再见。", source="zh", target="en").segment.text == "Hello. Goodbye."


def test_a_sentence_on_which_the_model_loops_is_kept_and_flagged():
    model = Replay({"It rains.": Translation("Es regnet."), "Go on.": Translation("so so", finished=False)})

    result = translate(model, "It rains. Go on.")

    assert (result.segment.text, result.flags) == ("Es regnet. Go on.", ("failed",))


@pytest.mark.parametrize(
    ("paragraphs", "code"),
    [
        (["Annual report", "The committee met twice this year and approved the budget."], "en"),
        (["Invoice"], "en"),
        (["Jahresbericht", "Der Ausschuss hat in diesem Jahr zweimal getagt."], "de"),
        (["Annual report", "委员会今年召开了两次会议，并批准了预算和新的工作计划。"], "zh"),
    ],
)
def test_the_language_of_most_of_the_text_is_detected(paragraphs, code):
    assert detect_language(paragraphs).code == code


@pytest.mark.parametrize(
    ("language", "text", "count"),
    [
        ("en", "Dr. Lee paid approx. 5 dollars, e.g. for tea. See Fig. 3 in vol. 2.", 2),
        ("en", "Open https://a.org/b?c=1.Html or Account.Phone now. Then wait!", 2),
        ("de", "Am 3. Mai kam z. B. Prof. Berg. Er blieb.", 2),
        ("zh", "今天下雨。我们不去了！你呢？", 3),
        ("ja", "雨です。行きません。", 2),
        ("ar", "هل أنت هنا؟ نعم أنا هنا.", 2),
        ("hi", "यह घर है। वह बड़ा है।", 2),
        ("th", "วันนี้ฝนตกหนักมากตั้งแต่เช้าจนถึงเย็นเลยทีเดียว " * 12, 4),
    ],
)
def test_each_script_is_split_into_sentences(language, text, count):
    assert len(list(sentence_ranges(text, language))) == count


def test_soft_hyphens_ligatures_and_loose_accents_do_not_reach_the_model():
    model = Replay({"The office café opens.": "Das Bürocafé öffnet."})

    assert text_of(model, "The o\ufb03ce cafe\u0301 op\u00adens.") == "Das Bürocafé öffnet."


def test_words_in_capitals_are_translated_and_stay_capitals(t5):
    assert text_of(t5, "WARNING: The street is long.") == "WARNUNG: Die Straße ist lang."
    assert text_of(t5, "THE STREET IS LONG") == "DIE STRASSE IST LANG"


@pytest.mark.parametrize(
    ("text", "source", "target"),
    [
        ("12.5 %", "en", "de"),
        ("(a) x + y", "en", "de"),
        ("III", "en", "de"),
        ("AB-1234/5", "en", "de"),
        ("https://example.org/the/house", "en", "de"),
        ("Das Haus ist sehr alt und steht am Fluss.", "en", "de"),
        ("请在 Windows 中打开文件。", "en", "zh"),
        ("Annual report", "zh", "en"),
    ],
)
def test_text_with_no_language_or_in_the_target_language_is_left_alone(text, source, target):
    model = Replay({})

    result = translate(model, text, source=source, target=target)

    assert (result.segment.text, result.flags, model.asked) == (text, (), [])


@pytest.mark.parametrize(
    ("source", "target", "text", "written", "expected"),
    [
        ("en", "de", "Say “yes” now.", 'Sag jetzt "ja".', "Sag jetzt „ja“."),
        ("en", "de", 'Say "yes" now.', 'Sag jetzt "ja".', 'Sag jetzt "ja".'),
        ("en", "fr", "Note: say “yes”!", 'Note: dites "oui"!', "Note\u00a0: dites «\u00a0oui\u00a0»\u00a0!"),
        ("en", "ar", "Yes, why?", "نعم, لماذا?", "نعم، لماذا؟"),
        ("en", "zh", 'Say "yes" to Anna.', '说"是"给 Anna.', "说“是”给 Anna。"),
        ("zh", "en", "年度报告", "annual report.", "Annual report"),
        ("zh", "en", "苹果、梨（新）", "Apples、pears（new）", "Apples, pears (new)"),
    ],
)
def test_punctuation_follows_the_target_language(source, target, text, written, expected):
    assert text_of(Replay({text: written}), text, source=source, target=target) == expected


def test_a_chinese_list_marker_becomes_a_latin_one():
    model = Replay({"总则": "General"})

    assert text_of(model, "1、总则", source="zh", target="en") == "1. General"
    assert text_of(model, "（2）总则", source="zh", target="en") == "(2) General"


def test_a_repeated_sentence_is_translated_once():
    model = Replay({"It rains.": "Es regnet."})

    assert text_of(model, "It rains. It rains.") == "Es regnet. Es regnet."
    assert model.asked == ["It rains."]


@pytest.mark.parametrize(
    ("text", "translations", "expected"),
    [
        ("姓　　名", {"姓名": "name"}, "Name"),
        ("毫米", {"毫米": "mm"}, "mm"),
        ("1、2号停运。", {"1、2号停运。": "Units 1 and 2 stop."}, "Units 1 and 2 stop."),
        ("支持。Windows、Linux。", {"支持。": "Supported."}, "Supported. Windows, Linux."),
    ],
)
def test_chinese_habits_of_typing_do_not_spoil_the_english(text, translations, expected):
    assert text_of(Replay(translations), text, source="zh", target="en") == expected
