import pytest

from tests.engine.text.helpers import Replay, translate


def outcome(direction, text, written, **retries):
    source, target = direction.split("-")
    result = translate(Replay({text: written} | retries), text, source=source, target=target)
    return result.segment.text, result.flags


@pytest.mark.parametrize(
    ("direction", "text", "written"),
    [
        ("en-de", "It costs 1,234.50 euros.", "Es kostet 1.234,50 Euro."),
        ("en-de", "See section 3.5 now.", "Siehe jetzt Abschnitt 3.5."),
        ("en-de", "We have 2 cats.", "Wir haben zwei Katzen."),
        ("en-de", "Come at 3 p.m. today.", "Komm heute um 15 Uhr."),
        ("en-de", "Come at 7:30 p.m. today.", "Komm heute um 19.30 Uhr."),
        ("en-de", "It was 05/31/2020 then.", "Es war damals der 31.05.2020."),
        ("en-de", "In the 1990s it rained.", "In den 90er Jahren regnete es."),
        ("en-de", "It cost £5m in all.", "Es kostete insgesamt 5 Mio. £."),
        ("en-fr", "We are 12,000 here.", "Nous sommes 12 000 ici."),
        ("en-zh", "There are 3.5 million people.", "有350万人。"),
        ("zh-en", "投资3.5亿元。", "350 million yuan were invested."),
        ("zh-en", "5月3日开会。", "We meet on May 3."),
        ("zh-en", "全长5千米。", "It is 5 km long."),
        ("ja-en", "人口は1億2000万です。", "The population is 120 million."),
    ],
)
def test_a_number_may_be_written_in_the_target_language_s_way(direction, text, written):
    assert outcome(direction, text, written) == (written, ())


@pytest.mark.parametrize(
    ("direction", "text", "written", "expected"),
    [
        ("en-de", "It weighs 1,250 kg.", "Es wiegt 1,250 kg.", "Es wiegt 1.250 kg."),
        ("de-en", "Es wiegt 1,250 kg.", "It weighs 1,250 kg.", "It weighs 1.250 kg."),
        ("en-de", "It cost 2 billion.", "Es kostete 2 Millionen.", "Es kostete 2 Milliarden."),
        ("zh-en", "投资3.5亿元。", "3.5 billion yuan were invested.", "350 million yuan were invested."),
        ("zh-en", "有3万人。", "There are 3 million people.", "There are 30,000 people."),
        (
            "zh-en",
            "需要3至5亿元。",
            "It takes 3 to 5 billion yuan.",
            "It takes 300 million to 500 million yuan.",
        ),
        ("en-zh", "There are 3.5 million people.", "有3.5万人。", "有350万人。"),
    ],
)
def test_a_number_whose_value_changed_is_put_right(direction, text, written, expected):
    assert outcome(direction, text, written) == (expected, ())


def test_a_converted_measure_is_translated_again_without_its_number():
    retry = {"It is 137 miles away.": "Es ist 137 Meilen entfernt."}

    assert outcome("en-de", "It is 50 miles away.", "Es ist 80 km entfernt.", **retry) == (
        "Es ist 50 Meilen entfernt.",
        (),
    )


def test_a_number_that_stays_lost_is_put_back_and_flagged():
    assert outcome("en-de", "See table 47.", "Siehe Tabelle.") == ("Siehe Tabelle 47.", ("number",))


def test_a_number_that_stays_garbled_is_replaced_and_flagged():
    assert outcome("en-de", "Call 471123 now.", "Ruf 47112 an.") == ("Ruf 471123 an.", ("number",))
