import engine
from engine.text.segment import Fixed, Span
from tests.engine.text.helpers import BOLD, LINK, Replay, linked, spans_in, text_of, translate


def test_bold_follows_its_word_to_the_end_of_the_sentence(t5):
    result = translate(t5, "We have ", Span("bought", BOLD), " a new house.").segment

    assert result.parts == (Span("Wir haben ein neues Haus "), Span("gekauft", BOLD), Span("."))


def test_a_style_inside_a_word_does_not_change_the_translation(t5):
    plain = text_of(t5, "The garden is beautiful. It was planted last year.")

    assert text_of(t5, "The gar", Span("den is beautiful. It", BOLD), " was planted last year.") == plain


def test_a_style_inside_a_link_stays_inside_it(t5):
    bold_link = 3

    parts = translate(
        t5, "Read ", Span("the ", LINK), Span("new", bold_link), Span(" report", LINK), " today."
    ).segment.parts

    assert [part.style for part in parts] == [0, LINK, bold_link, LINK, 0]
    assert parts[2].text == "neuen"


def test_a_footnote_mark_stays_by_its_word(t5):
    before, mark, _ = translate(t5, "The house", Fixed(7), " is very old.").segment.parts

    assert (before.text, mark) == ("Das Haus", Fixed(7))


def test_a_field_takes_its_place_in_the_grammar(t5):
    parts = translate(t5, "We have sent ", Fixed(1), " to the office.").segment.parts

    assert parts[:2] == (Span("Wir haben "), Fixed(1))


def test_only_the_exponent_is_raised(t5):
    result = translate(t5, "The tank holds 5 m", Span("3", BOLD), " of water and no CO", Span("2", LINK), ".")

    assert (spans_in(BOLD, result), spans_in(LINK, result)) == (["3"], ["2"])
    assert "m3" in result.segment.text


def test_a_large_initial_stays_one_letter(t5):
    assert spans_in(BOLD, translate(t5, Span("T", BOLD), "he house is old.")) == ["D"]


def test_two_styles_on_one_compound_both_come_out():
    model = Replay(linked("user account", "Benutzerkonto", ("user", "Benutzer"), ("account", "konto")))

    result = translate(model, Span("user", BOLD), " ", Span("account", LINK))

    assert [part.style for part in result.segment.parts] == [BOLD, LINK]


def test_styles_follow_words_that_change_places_in_chinese():
    pairs = (
        ("We", "我们"),
        ("tomorrow", "明天"),
        ("in", "在"),
        ("Beijing", "北京"),
        ("meet", "见面"),
        (".", "。"),
    )
    model = Replay(linked("We meet in Beijing tomorrow.", "我们明天在北京见面。", *pairs))

    result = translate(
        model,
        "We ",
        Span("meet", BOLD),
        " in Beijing",
        Fixed(1),
        " ",
        Span("tomorrow", LINK),
        ".",
        target="zh",
    )

    assert result.segment.parts == (
        Span("我们"),
        Span("明天", LINK),
        Span("在北京"),
        Fixed(1),
        Span("见面", BOLD),
        Span("。"),
    )


def test_styles_follow_words_from_chinese():
    result = translate(engine.load("pseudo"), "我们", Span("明天", BOLD), "见", source="zh", target="en")

    assert spans_in(BOLD, result) == ["hán hán"]


def test_a_field_in_chinese_is_a_word_of_the_translation():
    model = Replay({"如图XK所示。": "As Figure XK shows."})

    parts = translate(model, "如图", Fixed(1), "所示。", source="zh", target="en").segment.parts

    assert parts == (Span("As Figure "), Fixed(1), Span(" shows."))


def test_a_field_may_end_a_fragment(t5):
    parts = translate(t5, "Page ", Fixed(1), " of ", Fixed(2)).segment.parts

    assert parts == (Span("Seite "), Fixed(1), Span(" von "), Fixed(2))
