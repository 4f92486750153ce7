from datetime import UTC, datetime

import pytest

from formats.errors import DocumentRefused
from formats.exchange import tmx
from formats.exchange.limits import ExchangeLimits
from formats.exchange.notes import Omissions
from tests.formats.exchange.files import tmx_text, unit

TEXTS = {"en": "Close the door.", "de": "Schließen Sie die Tür."}
DECLARATION = '<?xml version="1.0" encoding="{}"?>'
LAUGHS = '<!DOCTYPE tmx [<!ENTITY a "ha"><!ENTITY b "&a;&a;&a;">]>'


def read(folder, content, omissions=None):
    (folder / "memory.tmx").write_bytes(content.encode() if isinstance(content, str) else content)
    return list(tmx.read(folder / "memory.tmx", omissions or Omissions(), ExchangeLimits()))


@pytest.mark.parametrize(
    ("prologue", "encoding"),
    [
        ("", "utf-8"),
        ("\n" + DECLARATION.format("UTF-8"), "utf-8-sig"),
        (DECLARATION.format("UTF-8") + '\r\n<!DOCTYPE tmx SYSTEM "tmx14.dtd">', "utf-8"),
        (DECLARATION.format("UTF-16"), "utf-16"),
        (DECLARATION.format("UTF-16"), "utf-16-be"),
        (DECLARATION.format("UTF-16"), "utf-8"),
        (DECLARATION.format("UTF-8"), "utf-16"),
        (DECLARATION.format("windows-1252"), "cp1252"),
    ],
)
def test_a_memory_reads_the_same_however_it_is_saved(tmp_path, prologue, encoding):
    [entry] = read(tmp_path, tmx_text(unit(**TEXTS), prologue=prologue).encode(encoding))

    assert entry.texts == TEXTS


@pytest.mark.parametrize(
    "markup",
    [
        'Close <bpt i="1">&lt;b&gt;</bpt>the<ept i="1">&lt;/b&gt;</ept> door.',
        "Close <hi>the <ph>{\\pict <sub>alt text</sub>}</ph></hi>door.",
        'Close the<ph type="lb"/>door.',
        "Close the&#xB;door.",
        "\n      Close the\n      door.\n    ",
        "Close <!-- checked --><![CDATA[the]]> door.",
    ],
)
def test_inline_markup_is_not_text(tmp_path, markup):
    assert read(tmp_path, tmx_text(unit(en=markup, de=TEXTS["de"])))[0].texts == TEXTS


def test_languages_are_known_by_their_tags_and_not_their_order(tmp_path):
    variants = unit(**{"zh-TW": "關門。", "DE-at": TEXTS["de"], "en_GB": TEXTS["en"]}).replace(
        "xml:lang", "lang", 1
    )

    assert read(tmp_path, tmx_text(variants))[0].texts == TEXTS | {"zh-Hant": "關門。"}


def test_entries_that_are_left_out_are_reported(tmp_path):
    omissions = Omissions()

    entries = read(tmp_path, tmx_text(unit(**TEXTS), unit(en="A", de=" "), unit(en="B", da="C")), omissions)

    assert len(entries) == 1
    assert "“da”" in omissions.notes[0]
    assert "2 entries have no translation, and are left out. The first is at line 4." in omissions.notes


def test_an_export_reads_back_as_it_was(tmp_path):
    texts = {"en": 'a < b & "c"\nd\te', "fr": "«\u00a0Oui\u00a0»", "zh": "关门。"}
    units = [tmx.Unit(texts, datetime(2020, 1, 1 + number % 28, tzinfo=UTC)) for number in range(1000)]

    assert read(tmp_path, b"".join(tmx.write(units))) == units


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("en,de\nhouse,Haus", "is not TMX"),
        ("<xliff><file/></xliff>", "root <xliff>"),
        (tmx_text(), "no entry with text in two languages"),
        (tmx_text(unit(**TEXTS))[:-10], "cut short at line 4"),
        (tmx_text(unit(en="R&D", de="F")), "damaged or cut short at line 3"),
        (tmx_text(unit(en="Caf&eacute;", de="F"), prologue='<!DOCTYPE tmx SYSTEM "tmx14.dtd">'), "&eacute;"),
        (tmx_text(unit(en="&b;", de="F"), prologue=LAUGHS), "declares XML entities"),
        (tmx_text(unit(**TEXTS)).encode("utf-16")[:-1], "damaged or cut short"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, content, cause):
    with pytest.raises(DocumentRefused, match=cause):
        read(tmp_path, content)
