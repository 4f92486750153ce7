import pytest

from corpus import memories, shelves
from corpus.corrections import record_correction
from corpus.models import Bucket, Memory, MemoryEntry, MemoryImport, Shelf
from jobs.models import Job
from tests.corpus.actions import EN_DE, add_to, is_on_disk, memory_of, recalled, upload, work
from tests.formats.exchange.files import tmx_text, unit

DOOR = unit(en="Please close the door behind you.", de="Bitte schließen Sie die Tür hinter sich.")
MANY = [unit(en=f"Sentence {number}.", de=f"Satz {number}.") for number in range(3000)]
pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def no_broker(monkeypatch):
    monkeypatch.setattr("jobs.scheduler.wake", lambda queue, units: None)


def test_a_file_becomes_a_memory_named_after_it(client, anna):
    page = client.post("/memories/", {"file": upload(tmx_text(DOOR), "Manuals.tmx")}, follow=True)
    memory = Memory.objects.get()
    assert "Waiting" in page.text
    assert "HX-Redirect" not in client.get(f"{memory.get_absolute_url()}imports/")

    work()

    assert client.get(f"{memory.get_absolute_url()}imports/")["HX-Redirect"] == memory.get_absolute_url()
    assert "schließen Sie die Tür" in client.get(memory.get_absolute_url()).text
    assert (memory.name, list(memory.folder.iterdir())) == ("Manuals", [])


def test_a_file_that_is_not_tmx_is_refused_at_once(client, anna, settings):
    response = client.post("/memories/", {"file": upload("en,de\nXyzzy,Plugh")})

    assert (response.status_code, "is not TMX" in response.text) == (400, True)
    assert not Memory.objects.exists()
    assert not is_on_disk("Xyzzy,Plugh", settings)


def test_an_import_that_fails_late_leaves_the_memory_as_it_was(client, anna, settings):
    memory = memory_of(anna, DOOR)
    cut_short = tmx_text(*MANY).replace("Satz", "Grue")[:-20]

    client.post(f"{memory.get_absolute_url()}import/", {"file": upload(cut_short)})
    work()

    assert "cut short at line 3002" in client.get(memory.get_absolute_url()).text
    assert (MemoryEntry.objects.count(), Shelf.objects.count()) == (1, 1)
    assert not is_on_disk("Grue 17.", settings)


def test_an_import_is_unseen_until_it_is_whole_and_survives_a_crash(anna, monkeypatch):
    fill, seen = shelves.fill, []

    def crash_once(origin, units):
        filled = fill(origin, units)
        seen.append(recalled(anna, "Sentence 1."))
        if len(seen) == 1:
            raise MemoryError
        return filled

    monkeypatch.setattr(shelves, "fill", crash_once)
    memory_of(anna, *MANY)

    assert (seen, recalled(anna, "Sentence 1.")) == ([None, None], "Satz 1.")
    assert MemoryEntry.objects.count() == len(MANY)


def test_an_import_that_keeps_crashing_leaves_no_entries(anna, monkeypatch):
    monkeypatch.setattr("corpus.postings.add", lambda shelf, postings: 1 / 0)

    memory = memory_of(anna, DOOR)

    assert memory.imports.get().job.state == "failed"
    assert not MemoryEntry.objects.exists()


def test_the_same_file_again_adds_nothing(anna):
    memory = add_to(memory_of(anna, DOOR), DOOR)

    assert (memory.size, MemoryEntry.objects.count(), memory.imports.count()) == (1, 1, 1)


def test_an_import_can_be_taken_back(client, anna):
    memory = add_to(memory_of(anna, DOOR), MANY[0])

    client.post(f"{memory.get_absolute_url()}imports/{memory.imports.first().pk}/remove/")

    assert (memory.size, recalled(anna, "Sentence 0.")) == (1, None)


def test_entries_come_in_pages_with_the_latest_first(client, anna):
    url = memory_of(anna, *MANY[:60]).get_absolute_url()

    first, second = client.get(url).text, client.get(url, {"page": 2}).text

    assert ("Satz 59." in first, "Satz 9." in first, "Next" in first) == (True, False, True)
    assert ("Satz 59." in second, "Satz 9." in second, "Next" in second) == (False, True, False)


@pytest.mark.parametrize(("words", "found"), [("DOOR", 1), ("TÜR", 1), ('"关门"', 1), ("zh", 0), ("%", 0)])
def test_a_search_finds_words_in_any_language(anna, words, found):
    memory = memory_of(anna, DOOR, unit(en="Shut it.", zh='请"关门"。'))

    assert memories.entries(memory, words).count() == found


def test_a_search_offers_near_matches_with_their_scores(client, anna):
    page = client.get(memory_of(anna, DOOR).get_absolute_url(), {"q": "Please close the gate behind you."})

    assert "87%" in page.text
    assert "schließen Sie die Tür" in page.text


def test_an_export_imports_as_the_same_memory(client, anna):
    memory = memory_of(anna, unit("20200101T120000Z", en="A &amp; B", zh="甲和乙"), *MANY)
    exported = b"".join(client.get(f"{memory.get_absolute_url()}export.tmx").streaming_content)

    client.post("/memories/", {"file": upload(exported.decode())})
    work()

    copy = Memory.objects.exclude(pk=memory.pk).get()
    assert (copy.size, b"".join(memories.export(copy))) == (3001, exported)


def test_removed_and_deleted_text_is_gone_from_the_disk(client, anna, settings):
    memory = memory_of(anna, unit(en="Xyzzy one", de="Eins"), unit(en="Xyzzy two", de="Zwei"))
    url = memory.get_absolute_url()
    client.post(f"{url}import/", {"file": upload(tmx_text(unit(en="Xyzzy three", de="Drei")))})

    client.post(f"{url}entries/{memories.entries(memory).first().pk}/remove/")
    assert (is_on_disk("Xyzzy one", settings), is_on_disk("Xyzzy two", settings)) == (True, False)

    client.post(f"{url}delete/")
    assert not is_on_disk("Xyzzy", settings)
    assert not any(model.objects.exists() for model in (Memory, MemoryImport, Shelf, Bucket, Job))


def test_no_file_can_pass_for_corrections(client, anna):
    memory = record_correction(anna, EN_DE, "Bank", "Ufer").shelf.memory

    response = client.post(f"{memory.get_absolute_url()}import/", {"file": upload(tmx_text(DOOR))})

    assert (response.status_code, memory.imports.count()) == (400, 0)
