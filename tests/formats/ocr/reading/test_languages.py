import re
from pathlib import Path

import pytest

from formats.ocr.reading import tesseract
from formats.ocr.reading.borrowed import with_latin_checked
from formats.ocr.reading.finding import find_cores
from formats.ocr.reading.languages import PACKS, UnreadableLanguage
from formats.ocr.reading.model import Picture
from formats.ocr.reading.reader import read
from formats.ocr.reading.strips import cut
from tests.formats.ocr.reading.printing import ENGLISH, RUSSIAN, printed, texts, texts_in, turned

VIETNAMESE = ["Ủy ban đã thông qua ngân sách mới.", "Công trình được bắt đầu vào tháng tư."]
HINDI = ["समिति ने नया बजट मंज़ूर किया", "पुल का काम मार्च में शुरू होगा"]


@pytest.fixture
def uninstall(monkeypatch):
    def without(*packs):
        left = tesseract.installed_packs() - set(packs)
        monkeypatch.setattr(tesseract, "installed_packs", lambda: left)

    return without


@pytest.mark.parametrize(
    ("language", "lines"),
    [
        ("de", ["Der Ausschuss genehmigte größere Beträge."]),
        ("ja", ["委員会は今年の予算を承認しました。"]),
        ("vi", VIETNAMESE),
        ("uk", ["Комітет затвердив річний бюджет.", "Роботи на вулиці почнуться у квітні."]),
        ("he", ["הוועדה אישרה את התקציב החדש של העיר"]),
    ],
)
def test_the_language_is_found_without_a_hint(language, lines):
    reading = read(Picture(printed(lines)))

    assert (reading.language, texts(reading)) == (language, lines)


def test_russian_is_read_upside_down():
    reading = read(Picture(turned(printed(RUSSIAN), 180), language="ru"))

    assert (reading.turn, texts(reading)) == (180, RUSSIAN)


def test_a_page_may_have_two_scripts():
    assert texts_in(printed(ENGLISH + RUSSIAN, height=220)) == ENGLISH + RUSSIAN


def test_a_latin_word_is_read_where_it_is_and_nowhere_else():
    line = "השרת של Google אינו זמין"
    pixels = printed([line], size=30)
    strip = cut(pixels, max(find_cores(Picture(pixels)), key=lambda core: core.length), 0)
    [guess] = tesseract.recognise([strip], "heb+eng")
    guess.tokens[0] = guess.tokens[0]._replace(text="PANN")

    assert [each.text for each in with_latin_checked([strip], [guess], "heb")] == [line]


def test_a_hint_settles_letters_that_two_scripts_share():
    assert texts_in(printed(["РЕСТОРАН"]), "ru") == ["РЕСТОРАН"]


def test_a_wrong_hint_does_no_harm():
    assert texts_in(printed(ENGLISH), "ru") == ENGLISH


@pytest.mark.parametrize(
    ("lines", "hint", "package"),
    [(RUSSIAN, "ru", "rus"), (RUSSIAN, "", "rus"), (VIETNAMESE, "", "vie"), (HINDI, "", "hin")],
)
def test_a_missing_pack_is_named(uninstall, lines, hint, package):
    uninstall(*(pack.name for pack in PACKS.values()))

    with pytest.raises(UnreadableLanguage, match=f"apt-get install .*tesseract-ocr-{package}"):
        texts_in(printed(lines, height=300), hint)


def test_persian_is_not_read_as_arabic_for_want_of_its_pack(uninstall):
    uninstall("fas")

    with pytest.raises(UnreadableLanguage, match="tesseract-ocr-fas"):
        texts_in(printed(["کمیته بودجه را در جلسه تصویب کرده است"]), "ar")


def test_english_needs_no_tesseract(uninstall):
    uninstall(*tesseract.installed_packs())

    assert texts_in(printed(ENGLISH)) == ENGLISH


def test_a_script_that_nothing_reads_gives_no_text():
    georgian = ["კომიტეტმა ბიუჯეტი დაამტკიცა", "სამუშაოები მარტში დაიწყება"]

    reading = read(Picture(turned(printed(georgian), 180)))

    assert (texts(reading), reading.turn) == ([], 0)


def test_setup_installs_every_pack():
    listed = re.search(r"for pack in (.*?);", (Path(__file__).parents[4] / "scripts/setup").read_text())[1]

    assert set(listed.split()) == {"osd", "eng", *(pack.name for pack in PACKS.values())}
