import pytest

import engine
from engine.model import Translation
from tests.engine.text.helpers import Replay, linked, translate

LONG = "The committee met on Monday, and nobody remembered the unpaid invoices afterwards."
HALF = linked(
    LONG,
    "Der Ausschuss tagte am Montag.",
    *zip(LONG.split()[:5], ["Der", "Ausschuss", "tagte", "am", "Montag"], strict=True),
)


def outcome(translations, text, **languages):
    result = translate(Replay(translations), text, **languages)
    return result.segment.text, result.flags


def test_a_loop_on_a_fragment_is_cured_by_a_full_stop():
    assert outcome({"Contents": "目录目录目录", "Contents.": "目录。"}, "Contents", target="zh") == (
        "目录",
        (),
    )


def test_a_loop_that_stays_is_cut_and_flagged():
    looped = linked(
        "We wait here.",
        "Wir warten warten warten hier.",
        ("We", "Wir"),
        *[("wait", "warten")] * 3,
        ("here", "hier"),
    )

    assert outcome(looped, "We wait here.") == ("Wir warten hier.", ("loop",))


def test_a_repeat_that_the_source_has_is_no_loop():
    assert outcome({"Never, never, never.": "Niemals, niemals, niemals."}, "Never, never, never.")[1] == ()


def test_a_repeat_that_comes_from_different_words_is_no_loop():
    pairs = ("Safety", "Sicherheit"), ("security", "Sicherheit")

    assert outcome(linked("Safety, security", "Sicherheit, Sicherheit", *pairs), "Safety, security")[1] == ()
    assert translate(engine.load("pseudo"), "今天下雨", source="zh").flags == ()


def test_a_dropped_clause_is_translated_by_itself():
    clauses = {
        "The committee met on Monday,": "Der Ausschuss tagte am Montag,",
        "and nobody remembered the unpaid invoices afterwards.": "und alle vergaßen dann die Rechnungen.",
    }

    assert outcome(HALF | clauses, LONG) == (" ".join(clauses.values()), ())


def test_a_clause_that_stays_dropped_is_flagged():
    assert outcome(HALF, LONG) == ("Der Ausschuss tagte am Montag.", ("dropped",))


def test_a_heading_that_comes_back_as_it_was_is_tried_in_small_letters():
    model = {
        "Painting Berlin Houses": "Painting Berlin Houses",
        "Painting berlin houses.": "Häuser in berlin streichen.",
    }

    assert outcome(model, "Painting Berlin Houses") == ("Häuser in Berlin streichen", ())


def test_a_sentence_that_stays_untranslated_is_flagged_but_a_name_is_not():
    copies = {text: text for text in ("We never saw them again.", "Anna Berg", "Northern Engineering Ltd")}

    assert [outcome(copies, text)[1] for text in copies] == [("untranslated",), (), ()]


def test_chinese_that_comes_back_as_chinese_is_flagged():
    assert outcome({"今天下雨。": "今天下雨."}, "今天下雨。", source="zh", target="en")[1] == (
        "untranslated",
    )


def test_invented_text_is_flagged():
    invented = "Die Kommission hat beschlossen, das Verfahren nach dem Vertrag einzuleiten"

    assert outcome({"Misc": invented}, "Misc")[1] == ("added",)


def test_a_segment_is_as_sure_as_its_least_sure_sentence():
    model = Replay({"Yes.": Translation("Ja.", confidence=0.9), "Well.": Translation("Nun.", confidence=0.4)})

    assert translate(model, "Yes. Well.").confidence == 0.4


def test_the_model_is_surer_of_plain_prose_than_of_nonsense(t5):
    plain, nonsense = (
        translate(t5, "Thank you very much."),
        translate(t5, "Slithy gimble outgrabe the of wabe."),
    )

    assert 0 < nonsense.confidence < plain.confidence <= 1


@pytest.mark.parametrize(
    ("text", "written", "target", "flags"),
    [
        ("Do not touch it.", "Berühren Sie es.", "de", ("negation",)),
        ("Never admit unknown men.", "Lassen Sie Unbekannte ein.", "de", ("negation",)),
        ("It is not known.", "Es ist unbekannt.", "de", ()),
        ("Do not touch it.", "请触摸它。", "zh", ("negation",)),
        ("Do not touch it.", "请勿触摸。", "zh", ()),
    ],
)
def test_a_lost_negation_is_flagged(text, written, target, flags):
    model = linked(text, written, (text.split()[-2], written))

    assert outcome(model, text, target=target)[1] == flags


def test_a_negation_that_has_a_word_of_its_own_is_not_lost():
    assert translate(engine.load("pseudo"), "Do not touch it. We don't.").flags == ()


def test_a_sentence_on_which_the_search_never_ends_is_searched_greedily():
    class Stuck(Replay):
        def translate(self, sentences, source, target, beam=4, align=()):
            return [Translation("Es regnet.", finished=beam == 1) for _ in sentences]

    result = translate(Stuck({}), "It rains.")

    assert (result.segment.text, result.flags) == ("Es regnet.", ())
