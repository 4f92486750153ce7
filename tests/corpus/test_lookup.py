import random
import string

import pytest

from corpus import memories
from corpus.corrections import record_correction
from corpus.errors import Refused
from corpus.lookup import Lookup
from corpus.models import Bucket, MemoryEntry
from engine.languages import Direction
from tests.corpus.actions import DE_EN, EN_DE, add_to, memory_of, offered, recalled
from tests.formats.exchange.files import unit

OLD, NEW = "20200101T000000Z", "20240101T000000Z"
FEE = "Please pay the fee before the end of the month."


def test_an_entry_serves_every_direction_between_its_languages(anna):
    memory_of(anna, unit(en="Good day.", de="Guten Tag.", zh="你好。"), unit(en="Bye.", zh="再见。"))

    assert recalled(anna, "Good day.") == "Guten Tag."
    assert recalled(anna, "你好。", Direction("zh", "de")) == "Guten Tag."
    assert recalled(anna, "Bye.") is None
    assert recalled(anna, "Guten Tag.") is None


def test_typography_does_not_matter_to_an_exact_match_but_case_does(anna):
    memory_of(anna, unit(en="It's the first ofﬁce.", de="Das erste Büro."))

    assert recalled(anna, " It’s the\u00a0first office.") == "Das erste Büro."
    assert recalled(anna, "it's the first office.") is None


def test_many_texts_are_recalled_at_once_across_shelves(anna, monkeypatch):
    monkeypatch.setattr("corpus.shelves.MOST_POSTINGS", 1)
    known = {f"Sentence {number}.": f"Satz {number}." for number in range(2500)}
    memory = memory_of(anna, *(unit(en=source, de=target) for source, target in known.items()))

    assert memory.shelves.count() == 3
    assert Lookup.for_user(anna, EN_DE).recall([*known, "Sentence 2500."]) == known


def test_near_matches_come_best_first_with_their_scores(anna):
    memory_of(
        anna,
        unit(en="Please pay the fine before the end of the year.", de="Strafe"),
        unit(en=FEE, de="Gebühr"),
        unit(en="Please shut the door at the end of the day.", de="Tür"),
    )
    memory_of(anna, unit(en=FEE, de="Gebühr"))

    assert offered(anna, FEE) == [("Gebühr", 100), ("Strafe", 87)]


def test_near_matches_are_found_in_chinese(anna):
    memory_of(anna, unit(zh="请在月底之前支付这笔费用。", en="fee"), unit(zh="请随手关门。", en="door"))

    assert offered(anna, "请在年底之前支付这笔费用。", Direction("zh", "en")) == [("fee", 92)]


def test_a_changed_word_does_not_hide_a_sentence_among_thousands(anna):
    draw = random.Random(0)
    words = ["".join(draw.choices(string.ascii_lowercase, k=6)) for _ in range(300)]
    sentences = [draw.choices(words, k=10) for _ in range(3000)]
    memory_of(anna, *(unit(en=" ".join(text), de=f"Nr. {index}") for index, text in enumerate(sentences)))

    for index in range(0, 3000, 100):
        query = " ".join([*sentences[index][:4], "changed", *sentences[index][5:]])
        assert offered(anna, query)[0][0] == f"Nr. {index}"


def test_other_peoples_entries_do_not_crowd_out_ones_own(anna, admin):
    memory_of(anna, unit(en=FEE.replace("month", "year"), de="Jahr"))
    alone = offered(anna, FEE)

    memory_of(admin, *(unit(en=FEE, de=f"Geheim {number}") for number in range(500)))

    assert offered(anna, FEE) == alone == [("Jahr", 90)]


def test_the_newer_entry_wins_whichever_was_imported_last(anna):
    memory = memory_of(anna, unit(NEW, en="A", de="neu"), unit(en="B", de="erste"), unit(en="B", de="letzte"))
    add_to(memory, unit(OLD, en="A", de="alt"))

    assert (recalled(anna, "A"), recalled(anna, "B")) == ("neu", "letzte")


def test_a_personal_entry_outranks_a_newer_shared_one(anna, admin):
    memory_of(anna, unit(OLD, en=FEE, de="meine"))
    memory_of(admin, unit(NEW, en=FEE, de="unsere"), is_shared=True)

    assert offered(anna, FEE) == [("meine", 100), ("unsere", 100)]
    assert (recalled(anna, FEE), recalled(admin, FEE)) == ("meine", "unsere")


def test_a_correction_outranks_any_import_for_its_author_alone(anna, admin):
    record_correction(anna, EN_DE, FEE, "korrigiert")
    memory_of(anna, unit("29990101T000000Z", en=FEE, de="importiert"))

    assert (recalled(anna, FEE), recalled(admin, FEE)) == ("korrigiert", None)
    assert offered(anna, FEE + " Now.")[0][0] == "korrigiert"


def test_a_correction_replaces_the_earlier_one_in_its_direction_only(anna):
    record_correction(anna, EN_DE, "Bank", "Sandbank")
    record_correction(anna, EN_DE, "Bank", "Ufer")
    record_correction(anna, DE_EN, "Bank", "Bank")
    record_correction(anna, Direction("en", "fr"), "Bank", "Rive")

    assert (recalled(anna, "Bank"), recalled(anna, "Ufer", DE_EN)) == ("Ufer", None)
    assert MemoryEntry.objects.count() == 3


def test_an_empty_correction_is_refused_and_loses_nothing(anna):
    record_correction(anna, EN_DE, "Bank", "Ufer")

    with pytest.raises(Refused, match="needs both"):
        record_correction(anna, EN_DE, "Bank", " ")

    assert recalled(anna, "Bank") == "Ufer"


def test_a_removed_entry_leaves_no_trace_in_the_index(anna):
    memories.remove_entry(record_correction(anna, EN_DE, FEE, "Gebühr"))

    assert offered(anna, FEE) == []
    assert not any(Bucket.objects.values_list("postings", flat=True))
