import pymupdf
import pytest
from django.contrib.auth.models import Permission
from django.core.files.base import ContentFile

from accounts.models import User
from documents import batches
from documents.models import Batch, Document
from formats.errors import DocumentRefused
from jobs.models import Job
from tests.documents.actions import translated, unzip, upload, work_once

pytestmark = pytest.mark.django_db
FILES = [("a.txt", b"One"), ("b.txt", b"Two")]


@pytest.fixture(autouse=True)
def owner(client, settings):
    settings.VERSO_MODEL = "pseudo"
    client.force_login(user := User.objects.create_user("owner"))
    return user


@pytest.fixture
def may_hurry(owner):
    owner.user_permissions.add(Permission.objects.get(codename="mark_urgent"))


def press(client, action, name="", **fields):
    document = Document.objects.get(name=name).pk if name else ""
    address = f"/batches/{Batch.objects.first().pk}/control/"
    return client.post(address, {"action": action, "document": document, **fields}, follow=True)


def states_after_work():
    while work_once():
        pass
    return list(Job.objects.order_by("pk").values_list("state", flat=True))


def test_a_file_or_a_batch_is_cancelled_and_tried_again(client):
    upload(client, *FILES, ("c.txt", b"Six"))
    work_once()

    press(client, "cancel")
    assert states_after_work() == ["cancelled"] * 3
    press(client, "retry", "b.txt")
    assert states_after_work() == ["cancelled", "done", "cancelled"]
    press(client, "retry")
    assert states_after_work() == ["done"] * 3
    assert list(unzip(client, Batch.objects.get()).values()) == ["ÓOnée", "Twóo", "Síix"]


def test_a_locked_file_is_tried_again_with_its_password(client):
    pdf = pymupdf.open()
    pdf.new_page().insert_text((72, 72), "The house is old.")
    translated(client, ("a.pdf", pdf.tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="open")))

    assert "Password for locked files" in press(client, "retry").text
    assert states_after_work() == ["failed"]
    press(client, "retry", password="open")
    assert states_after_work() == ["done"]


def test_nobody_controls_anothers_files(client):
    upload(client, *FILES)
    client.force_login(User.objects.create_superuser("admin"))

    assert press(client, "cancel").status_code == 404
    upload(client, ("own.txt", b"Six"))
    press(client, "cancel", "a.txt")
    assert states_after_work() == ["done"] * 3


def test_urgency_is_neither_offered_nor_taken_without_the_permission(client):
    assert "Urgent" not in client.get("/").text
    assert "may not mark" in upload(client, *FILES, urgent="on").text
    assert not Batch.objects.exists()


def test_urgent_files_go_first_until_the_allowance_is_spent(client, may_hurry, settings):
    settings.VERSO_URGENT_FILES = 2
    upload(client, ("memo.txt", b"A longer memo"), urgent="on")
    assert "have 1 left today" in upload(client, *FILES, urgent="on").text
    upload(client, *FILES)

    assert "have 0 left today" in press(client, "urgent").text
    assert [job.is_urgent for job in Job.objects.order_by("pk")] == [True, True, False]
    work_once()
    assert Job.objects.get(progress__gt=0).document.name == "memo.txt"


def test_the_page_gives_the_place_in_the_queue_and_the_time_left(client):
    translated(client, *FILES * 3)

    page = client.get(upload(client, *FILES, ("c.txt", b"Six")).url).text

    assert "Waiting, 2 ahead" in page
    assert "about 10 s" in page


def test_a_long_batch_is_listed_a_page_at_a_time_and_its_failures_can_be_found(client, monkeypatch):
    monkeypatch.setattr("documents.views.batch.FILES_PER_PAGE", 2)
    batch = translated(client, *FILES, ("c.txt", b"Six"), ("empty.txt", b""))
    address = batch.get_absolute_url()

    def listed(query):
        return [document.name for document, _ in client.get(address + query).context["rows"]]

    assert (listed(""), listed("?page=2")) == (["a.txt", "b.txt"], ["c.txt", "empty.txt"])
    assert 'href="?failed"' in client.get(address).text
    assert listed("?failed") == ["empty.txt"]
    assert f'action="{address}control/?page=2"' in client.get(f"{address}?page=2").text
    assert client.post(f"{address}control/?page=2", {"action": "retry"}).url == f"{address}?page=2"


def test_a_batch_is_cancelled_at_once_and_only_its_locked_files_ask_for_a_password(
    client, django_assert_max_num_queries
):
    upload(client, *FILES * 10)
    upload(client, *FILES, batch=Batch.objects.get().pk, password="open")

    with django_assert_max_num_queries(10):
        client.post(f"/batches/{Batch.objects.get().pk}/control/", {"action": "cancel"})

    stopped = Job.objects.order_by("pk").values_list("state", "secret", "needs_secret")
    assert list(stopped) == [("cancelled", "", False)] * 20 + [("cancelled", "", True)] * 2


def test_files_that_arrive_while_their_batch_is_deleted_do_not_bring_it_back(client):
    upload(client, *FILES)
    held_by_upload = Batch.objects.get()
    batches.delete(Batch.objects.get())

    with pytest.raises(DocumentRefused, match="deleted"):
        batches.submit(held_by_upload, [batches.Upload("c.txt", ContentFile(b"Six"))])

    assert not Batch.objects.exists()
    assert not list(held_by_upload.folder.glob("*"))
