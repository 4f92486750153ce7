import pytest
from hypothesis import given
from hypothesis import strategies as st

import engine
from engine.errors import EngineError
from engine.languages import LANGUAGES
from engine.model import Translation
from engine.text.detection import detect_language
from engine.text.segment import Fixed, Segment, Span
from engine.text.sentences import sentence_ranges
from engine.text.translate import translate_segments

BOLD = 1


class Replay:
    """Gives prepared translations, for languages that the test model lacks."""

    name = "replay"

    def __init__(self, translations):
        self.translations = translations

    def translate(self, sentences, source, target, beam=4, align=()):
        return [self.translations[sentence] for sentence in sentences]

    def can_read(self, character):
        return True


def translate(model, *parts, source="en", target="de"):
    segment = Segment.of(Span(part) if isinstance(part, str) else part for part in parts)
    return translate_segments([segment], model, LANGUAGES[source], LANGUAGES[target])[0]


def test_bold_follows_its_word_to_the_end_of_the_sentence(t5):
    result = translate(t5, "We have ", Span("bought", BOLD), " a new house.").segment

    assert result.parts == (Span("Wir haben ein neues Haus "), Span("gekauft", BOLD), Span("."))


def test_a_style_inside_a_word_does_not_change_the_translation(t5):
    plain = translate(t5, "The garden is beautiful. It was planted last year.")
    styled = translate(t5, "The gar", Span("den is beautiful. It", BOLD), " was planted last year.")

    assert styled.segment.text == plain.segment.text


def test_a_footnote_mark_stays_by_its_word(t5):
    before, mark, _ = translate(t5, "The house", Fixed(7), " is very old.").segment.parts

    assert (before.text, mark) == ("Das Haus", Fixed(7))


@pytest.mark.parametrize(
    "kept",
    [
        "https://example.org/a_b?c=1",
        "office@example.org",
        "北京",
        "😀",
        "≤",
        "< 5",
        "{name}",
        r"C:\Temp\a_b.txt",
    ],
)
def test_what_the_model_would_garble_comes_through(t5, kept):
    assert kept in translate(t5, f"You can find {kept} in the new report.").segment.text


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


WORDS = [
    "The",
    "house",
    "is",
    "OLD",
    "房子",
    "。",
    ". ",
    ", ",
    " ",
    "\t",
    "\n",
    "(",
    ")",
    "12",
    "a@b.org",
    "\u00ad",
]
texts = st.lists(st.sampled_from(WORDS) | st.text(max_size=3), max_size=6).map("".join)
part_lists = st.lists(st.builds(Span, texts, st.integers(0, 2)) | st.none(), max_size=8).map(
    lambda parts: [part or Fixed(key) for key, part in enumerate(parts)]
)


@given(part_lists, st.sampled_from(["de", "zh"]))
def test_every_object_comes_out_once_and_no_style_is_invented(parts, target):
    result = translate(engine.load("pseudo"), *parts, target=target).segment.parts

    def keys(parts):
        return sorted(part.key for part in parts if isinstance(part, Fixed))

    def styles(parts):
        return {part.style for part in parts if isinstance(part, Span)}

    assert keys(result) == keys(parts)
    assert styles(result) <= styles(parts)
