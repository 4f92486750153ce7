import pytest
from django.core.files.base import ContentFile

from corpus import glossaries
from corpus.guidance import guidance_for
from corpus.models import Glossary, GlossaryEntry
from engine.languages import Direction
from formats.exchange.glossaries import EXTENSIONS
from formats.exchange.limits import ExchangeLimits
from tests.corpus.actions import DE_EN, EN_DE, glossary_of, is_on_disk, terms_for, upload

TABLE = "English,German,French,Note\ninvoice,Rechnung,facture,<b>money</b>\ndoor,Tür,,\nlone,,,"


def create(client, text, **fields):
    return client.post("/glossaries/", {"file": upload(text, "Finance.csv"), **fields}, follow=True)


def add_file(client, glossary, text):
    return client.post(f"{glossary.get_absolute_url()}import/", {"import-file": upload(text)}, follow=True)


def add_term(client, glossary, **fields):
    return client.post(f"{glossary.get_absolute_url()}entries/", {"source": "en", "target": "de", **fields})


def test_a_file_becomes_a_glossary_for_all_its_directions(client, anna):
    page = create(client, TABLE).text

    assert "Added 2 new entries. The entry at row 4 has no translation" in page
    assert "&lt;b&gt;money" in page
    assert Glossary.objects.get().name == "Finance"
    assert terms_for(anna, DE_EN) == [("Rechnung", "invoice"), ("Tür", "door")]
    assert terms_for(anna, Direction("fr", "de")) == [("facture", "Rechnung")]


def test_a_file_that_names_no_languages_needs_them_chosen(client, anna):
    assert "does not say which languages" in create(client, "Tür,door").text
    assert "all in one language" in create(client, "Tür,door", source="de", target="de").text
    assert not Glossary.objects.exists()

    create(client, "Tür,door", source="de", target="en")

    assert terms_for(anna) == [("door", "Tür")]


def test_terms_are_added_to_an_empty_glossary_and_removed(client, anna):
    client.post("/glossaries/", {"name": "Mine"})
    glossary = Glossary.objects.get()

    add_term(client, glossary, term=" door ", translation="Tür")
    add_term(client, glossary, term="Verso", untranslatable="on")
    assert terms_for(anna) == [("Verso", "Verso"), ("door", "Tür")]
    assert terms_for(anna, Direction("ja", "fr")) == [("Verso", "Verso")]

    client.post(f"{glossary.get_absolute_url()}entries/{glossaries.entries(glossary).first().pk}/remove/")
    assert terms_for(anna) == [("door", "Tür")]


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "Give a translation, or tick"),
        ({"translation": "Tür", "target": "en"}, "two different languages"),
        ({"translation": "Tür", "untranslatable": "on"}, "but not both"),
    ],
)
def test_a_wrong_term_is_explained_and_keeps_what_was_typed(client, anna, fields, message):
    response = add_term(client, glossary_of(anna), term="door", **fields)

    assert (response.status_code, message in response.text, 'value="door"' in response.text) == (
        400,
        True,
        True,
    )


def test_personal_terms_come_before_shared_and_newer_before_older(client, anna, admin):
    first = glossary_of(anna, door="Tor")
    glossary_of(anna, door="Pforte")
    add_file(client, first, "en,de\ndoor,Tür\ndoor,Türe")
    glossary_of(admin, is_shared=True, door="Portal")

    assert [target for _, target in terms_for(anna)] == ["Tür", "Türe", "Pforte", "Tor", "Portal"]


def test_an_entry_that_is_added_again_is_not_doubled_but_wins_again(client, anna):
    glossary = glossary_of(anna, door="Tor")
    add_file(client, glossary, "en,de\ndoor,Tür")

    assert "Added 0 new entries" in add_file(client, glossary, "de,en\nTor,door\nTor,door").text
    assert terms_for(anna) == [("door", "Tor"), ("door", "Tür")]


def test_an_import_past_the_limit_changes_nothing(client, anna, settings):
    glossary = glossary_of(anna, door="Tür")
    settings.VERSO_EXCHANGE_LIMITS = ExchangeLimits(glossary_entries=2)

    response = add_file(client, glossary, "en,de\nhouse,Haus\ntree,Baum")

    assert (response.status_code, "the limit is 2" in response.text) == (400, True)
    assert (terms_for(anna), GlossaryEntry.objects.count()) == ([("door", "Tür")], 1)


def test_a_search_ignores_case_in_any_script(client, anna):
    page = client.get(glossary_of(anna, door="Tür", tree="Baum").get_absolute_url(), {"q": "TÜR"}).text

    assert ("door" in page, "Baum" in page) == (True, False)


@pytest.mark.parametrize("extension", EXTENSIONS)
def test_an_export_imports_as_the_same_glossary(client, anna, extension):
    create(client, TABLE)
    original = Glossary.objects.get()
    add_term(client, original, term="=Verso", untranslatable="on")
    response = client.get(f"{original.get_absolute_url()}export.{extension}")

    client.post("/glossaries/", {"file": ContentFile(b"".join(response.streaming_content), "copy")})

    assert f'attachment; filename="Finance.{extension}"' == response["Content-Disposition"]
    assert Glossary.objects.get(name="copy").entries.concepts() == original.entries.concepts()


def test_terms_are_loaded_again_only_when_they_change(client, anna):
    glossary = glossary_of(anna, door="Tür")
    loaded = guidance_for(anna, EN_DE).glossary
    assert guidance_for(anna, EN_DE).glossary is loaded

    add_term(client, glossary, term="tree", translation="Baum")

    assert guidance_for(anna, EN_DE).glossary is not loaded


@pytest.mark.django_db(transaction=True)
def test_a_deleted_glossary_is_gone_from_the_disk(client, anna, settings):
    create(client, "en,de\nfrobozz,Zork")
    assert is_on_disk("frobozz", settings)

    client.post(f"{Glossary.objects.get().get_absolute_url()}delete/")

    assert not is_on_disk("frobozz", settings)
