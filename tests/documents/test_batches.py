import pytest

from accounts.models import User
from documents.models import Batch, Document, StoredSegment
from formats.limits import Limits
from jobs.models import Job, Unit
from tests import samples
from tests.documents.actions import translated, unzip, upload, work_once

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def owner(client, settings):
    settings.VERSO_MODEL = "pseudo"
    client.force_login(User.objects.create_user("owner"))


def test_the_zip_has_each_good_file_under_a_name_of_its_own(client):
    batch = translated(client, ("a.txt", b"One"), ("empty.txt", b""), ("A.txt", b"Two"), ("报告.txt", b"Six"))

    assert unzip(client, batch) == {"a.de.txt": "ÓOnée", "A (2).de.txt": "Twóo", "报告.de.txt": "Síix"}
    assert "The file is empty" in client.get(batch.get_absolute_url()).text


def test_a_name_cannot_lead_out_of_the_zip(client):
    batch = translated(client, ("upload", b"One"), name="../..\\up\r\n.txt")

    assert list(unzip(client, batch)) == [".._.._up__.de.txt"]


def test_progress_rises_in_steps_and_the_paragraphs_keep_their_order(client, monkeypatch):
    monkeypatch.setattr("documents.tasks.CHARACTERS_PER_UNIT", 4000)
    upload(client, ("long.txt", "\n\n".join(f"Test {n**3}" for n in range(2000, 0, -1)).encode()))
    percents = []

    while work_once():
        percents.append(Job.objects.get().percent)

    assert percents == sorted(percents)
    assert len(set(percents)) > 4
    assert unzip(client, Batch.objects.get())["long.de.txt"].split("\n\n") == [
        f"Téest {n**3}" for n in range(2000, 0, -1)
    ]


@pytest.mark.parametrize("is_superuser", [False, True])
def test_nobody_else_can_see_or_touch_a_batch(client, is_superuser):
    batch = translated(client, ("secret.txt", b"One"))
    client.force_login(User.objects.create_user("other", is_superuser=is_superuser, is_staff=is_superuser))
    url = batch.get_absolute_url()

    responses = [
        client.get(url),
        client.get(url + "zip/"),
        client.post(url + "delete/"),
        client.get(f"/documents/{batch.documents.get().pk}/result/"),
        upload(client, ("more.txt", b"Two"), batch=batch.pk),
    ]

    assert [response.status_code for response in responses] == [404] * 5
    assert "secret" not in client.get("/").text


def test_a_visitor_must_sign_in(client):
    batch = translated(client, ("secret.txt", b"One"))
    client.logout()

    for url in ("/", f"/batches/{batch.pk}/zip/", f"/documents/{batch.documents.get().pk}/result/"):
        assert client.get(url).url.startswith("/sign-in/")
    assert client.get("/", headers={"HX-Request": "true"})["HX-Refresh"] == "true"


@pytest.mark.parametrize("units_run", [0, 2, 4])
def test_deleting_a_batch_leaves_no_file_text_or_work(client, units_run):
    upload(client, ("a.txt", b"One"))
    for _ in range(units_run):
        work_once()
    batch = Batch.objects.get()

    client.post(f"/batches/{batch.pk}/delete/")

    assert not batch.folder.exists()
    assert not any(model.objects.exists() for model in (Batch, Document, StoredSegment, Job, Unit))


@pytest.mark.django_db(transaction=True)
def test_deleted_text_and_passwords_are_gone_from_the_disk(client, settings):
    def on_disk(text):
        return any(text in file.read_bytes() for file in settings.VERSO_HOME.glob("test.sqlite3*"))

    batch = translated(client, ("a.txt", b"Xyzzy plugh"), password="fnord-quux")
    assert (on_disk(b"Xyzzy plugh"), on_disk(b"fnord-quux")) == (True, False)

    client.post(f"/batches/{batch.pk}/delete/")
    assert not on_disk(b"Xyzzy plugh")


def test_a_pdf_password_opens_the_file_and_is_then_forgotten(client, tmp_path):
    locked = samples.pdf_file(tmp_path / "locked.pdf", ["The table is old."], password="sésame")

    batch = translated(client, ("locked.pdf", locked.read_bytes()), password="sésame")

    assert batch.documents.get().job.state == "done"
    assert not Unit.objects.exists()


@pytest.mark.parametrize(
    ("count", "fields", "message"),
    [
        (0, {}, "at least one file"),
        (1, {"source": "de"}, "two different"),
        (3, {}, "has 3 files; the limit is 2"),
    ],
)
def test_a_wrong_request_is_explained_and_stores_nothing(client, settings, count, fields, message):
    settings.VERSO_LIMITS = Limits(batch_files=2)

    response = upload(client, *[("a.txt", b"One")] * count, **fields)

    assert (response.status_code, message in response.text) == (400, True)
    assert not Batch.objects.exists()


@pytest.mark.parametrize(
    ("layout", "keeps_source"), [("", False), ("translated", False), ("bilingual", True)]
)
def test_the_chosen_layout_reaches_the_file(client, layout, keeps_source):
    batch = translated(client, ("a.txt", b"Table"), layout=layout)

    assert unzip(client, batch)["a.de.txt"].split() == ["Table"] * keeps_source + ["Táablée"]
