import pytest

from engine.text.glossary import Glossary, Term
from engine.text.segment import Fixed, Span
from tests.engine.text.helpers import BOLD, Replay, spans_in, text_of, translate


def test_a_term_is_obeyed_and_its_article_agrees(t5):
    assert text_of(t5, "The house is old.") == "Das Haus ist alt."
    assert text_of(t5, "The house is old.", terms={"house": "Villa"}) == "Die Villa ist alt."


def test_a_term_keeps_its_style_and_its_footnote(t5):
    result = translate(t5, "The ", Span("house", BOLD), Fixed(1), " is old.", terms={"house": "Villa"})

    assert result.segment.parts[1:3] == (Span("Villa", BOLD), Fixed(1))


def test_a_term_that_the_model_uses_anyway_costs_no_second_translation():
    model = Replay({"The pumps run.": "Die Pumpen laufen."})

    assert text_of(model, "The pumps run.", terms={"pump": "Pumpe"}) == "Die Pumpen laufen."
    assert len(model.asked) == 1


def test_a_name_that_is_not_to_be_translated_stays(t5):
    assert "Green Garden" in text_of(
        t5, "We like the Green Garden very much.", terms={"Green Garden": "Green Garden"}
    )


def test_a_term_that_the_model_cannot_write_is_obeyed(t5):
    assert "泵" in text_of(t5, "The pump is old.", terms={"pump": "泵"})


def test_a_term_from_chinese_is_written_into_the_source():
    model = Replay({"打开水泵。": "Open the water bomb.", "打开pump。": "Turn on the pump."})

    assert (
        text_of(model, "打开水泵。", source="zh", target="en", terms={"水泵": "pump"}) == "Turn on the pump."
    )


def test_a_cell_that_is_only_a_term_needs_no_model():
    model = Replay({})

    assert [
        text_of(model, text, terms={"gear pump": "Zahnradpumpe"}) for text in ("Gear pump:", "gear-pump 3")
    ] == ["Zahnradpumpe:", "Zahnradpumpe 3"]
    assert text_of(model, "GEAR PUMP", terms={"gear pump": "Zahnradpumpe"}) == "ZAHNRADPUMPE"
    assert model.asked == []


def test_a_term_that_the_model_refuses_is_forced_in_and_flagged():
    result = translate(
        Replay({"The pump runs.": "Die Anlage läuft."}),
        "The ",
        Span("pump", BOLD),
        " runs.",
        terms={"pump": "Pumpe"},
    )

    assert (result.segment.text, spans_in(BOLD, result), result.flags) == (
        "Die Pumpe läuft.",
        ["Pumpe"],
        ("term",),
    )


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("A gear pump is a pump.", ["gear pump", "pump"]),
        ("Two PUMPS and batteries", ["PUMPS", "batteries"]),
        ("A pumpkin", []),
        ("Is it IT?", ["IT"]),
        ("A word in Word", ["Word"]),
    ],
)
def test_the_longest_term_is_found_in_any_form_but_a_name_only_as_written(text, found):
    pairs = {"Pump": "Pumpe", "gear pump": "Zahnradpumpe", "battery": "Akku", "IT": "EDV", "Word": "Word"}
    glossary = Glossary(Term(*pair) for pair in pairs.items())

    assert [text[start:end] for start, end, *_ in glossary.find(text, "en")] == found


def test_a_term_inside_an_address_is_no_term(t5):
    assert "www.house.org" in text_of(t5, "Please visit www.house.org today.", terms={"house": "Villa"})


@pytest.mark.parametrize(
    ("text", "expected"), [("附录B", "Appendix B"), ("图1", "Figure 1"), ("图1-2", "Figure 1-2")]
)
def test_a_chinese_term_is_parted_from_its_number(text, expected):
    assert (
        text_of(Replay({}), text, source="zh", target="en", terms={"附录": "appendix", "图": "figure"})
        == expected
    )


def test_a_short_chinese_term_is_not_found_inside_a_word():
    glossary = Glossary([Term("轴", "shaft"), Term("和服", "kimono")])

    assert [found.start for found in glossary.find("检查轴承和服务器，再换轴。", "zh")] == [11]


def test_a_plural_that_had_to_be_written_in_is_flagged(t5):
    result = translate(t5, "Replace the batteries.", terms={"battery": "Akku"})

    assert ("Akku" in result.segment.text, result.flags) == (True, ("term",))


@pytest.mark.parametrize(
    ("term", "written", "expected"),
    [("battery", "Two batteries.", "Two batteries."), ("Lark", "Open lark now.", "Open Lark now.")],
)
def test_the_output_may_inflect_a_term_but_keeps_its_capitals(term, written, expected):
    result = translate(
        Replay({"打开飞书。": written}), "打开飞书。", source="zh", target="en", terms={"飞书": term}
    )

    assert (result.segment.text, result.flags) == (expected, ())
