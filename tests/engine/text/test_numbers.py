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
        ("zh-en", "电压为110千伏。", "The voltage is 110 kV."),
        ("zh-en", "高度为1万米。", "It is 10,000 metres high."),
        ("zh-en", "2024万科年度报告", "Vanke 2024 Annual Report"),
        ("zh-en", "收入5万美元。", "Revenue was $50,000."),
        ("en-zh", "About 3,000 came.", "约三千人来了。"),
        ("en-zh", "It is -5 degrees.", "气温为零下5度。"),
        ("en-de", "See section 3.101 now.", "Siehe jetzt Abschnitt 3.101."),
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
        ("en-zh", "It weighs 1,250 kg.", "重1.250公斤。", "重1,250公斤。"),
        ("en-de", "We have 21,015,324.", "Wir haben 21 015.324.", "Wir haben 21.015.324."),
        ("de-en", "Es misst 1,5 mm.", "It measures 1,5 mm.", "It measures 1.5 mm."),
        ("en-de", "It fell to -1,250 then.", "Es fiel auf -1,250.", "Es fiel auf -1.250."),
        ("zh-en", "总价为5000万元。", "It costs $50 million.", "It costs ¥50 million."),
        ("en-de", "It costs £5 here.", "Es kostet 5 Euro.", "Es kostet 5 GBP."),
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


@pytest.mark.parametrize(
    ("direction", "text", "written"),
    [
        ("en-zh", "Wait 3 days.", "等15天。"),
        ("en-zh", "Tighten to 1250 Nm.", "拧紧至50牛米。"),
        ("en-zh", "Take 2 tablets.", "服用二十片。"),
        ("en-zh", "It was -5.2 in all.", "总计为5.2。"),
        ("en-zh", "There are 3.5 million people.", "有3.5万人。"),
        ("en-de", "It will be –0.6 percent.", "Es werden 0,6 Prozent."),
        ("en-de", "Take 8 tablets.", "Beachten Sie die Tabletten."),
        ("en-de", "It cost 2 billion.", "Es kostete 2 Millionen."),
        ("zh-en", "共6人。", "Sixty people."),
        ("zh-en", "3月5日开会。", "We meet on July 5."),
    ],
)
def test_a_wrong_number_is_noticed(direction, text, written):
    assert outcome(direction, text, written)[1] == ("number",)


@pytest.mark.parametrize(
    ("text", "written", "retry", "expected"),
    [
        (
            "从10亿元增至100亿元。",
            "From 10 billion to 100 billion yuan.",
            {"从137元增至351元。": "From 137 to 351 yuan."},
            "From 1 billion to 10 billion yuan.",
        ),
        (
            "需要3至5亿元。",
            "It takes 3 to 5 billion yuan.",
            {"需要137至351元。": "It takes 137 to 351 yuan."},
            "It takes 300 million to 500 million yuan.",
        ),
        (
            "有3万人。",
            "There are 3 million people.",
            {"有137人。": "There are 137 people."},
            "There are 30,000 people.",
        ),
    ],
)
def test_numbers_at_a_wrong_scale_are_worked_out(text, written, retry, expected):
    assert outcome("zh-en", text, written, **retry) == (expected, ())
