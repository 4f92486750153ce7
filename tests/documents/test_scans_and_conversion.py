import pymupdf
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.models import User
from documents.models import Batch
from formats.ocr.reading import reader
from formats.ocr.reading.model import Word
from jobs import worker
from jobs.kinds import Queue
from jobs.models import Job
from tests import samples
from tests.documents.test_batches import owner, translated, unzip, upload, work_once  # noqa: F401
from tests.formats.scans import files

pytestmark = pytest.mark.django_db


def test_a_batch_is_converted_and_a_bad_file_fails_alone(client, tmp_path):
    word = samples.make(tmp_path / "a.docx", ["One"]).open("rb")
    (tmp_path / "b.mp3").write_bytes(b"ID3")
    with word, (tmp_path / "b.mp3").open("rb") as song:
        client.post("/convert/", {"files": [word, song], "format": ".md"})
    while work_once():
        pass

    batch = Batch.objects.get()
    assert unzip(client, batch) == {"a.md": "One\n"}
    assert "1 of 2 converted, 1 failed" in client.get(batch.get_absolute_url()).text
    assert ("a.docx" in client.get("/convert/").text, "a.docx" in client.get("/").text) == (True, False)


def test_a_format_that_does_not_suit_a_file_is_refused_before_it_is_read(client):
    document = translated(client, ("a.txt", b"One"), format=".pptx").documents.get()

    assert "It can make TXT or MD" in document.job.error
    assert not document.segments.exists()


@pytest.fixture
def picture(tmp_path):
    [page] = pymupdf.open(samples.make(tmp_path / "a.pdf", ["The house is old and the warehouse is green."]))
    return page.get_pixmap(dpi=150, clip=(50, 50, 400, 120)).tobytes()


def test_a_picture_is_read_once_and_its_reading_is_deleted_with_it(client, picture, monkeypatch):
    upload(client, ("a.png", picture), source="en", format=".txt")
    worker.run_next(Queue.DOCUMENTS)
    monkeypatch.setattr(
        reader, "read_all", lambda pictures: map(pytest.fail, ("read again" for _ in pictures))
    )
    monkeypatch.setattr(reader, "read", lambda picture: pytest.fail("read again"))
    while work_once():
        pass

    batch = Batch.objects.get()
    readings = batch.documents.get().readings_folder
    assert unzip(client, batch)["a.de.txt"].startswith("Thée hóoúusée íis óold")
    assert "warehouse" in (readings / "0.json").read_text()
    client.post(f"/batches/{batch.pk}/delete/")
    assert not readings.exists()


@pytest.mark.parametrize(("address", "last"), [("/", "Scáan 4"), ("/convert/", "Scan 4")])
def test_a_long_scan_is_read_in_units_that_other_jobs_can_pass(client, monkeypatch, address, last):
    monkeypatch.setattr("documents.tasks.SCANS_PER_UNIT", 2)
    pdf, fields = files.typed(files.says("Typed")), {"source": "en", "target": "de", "format": ".txt"}
    for number in (2, 3, 4):
        files.scanned(pdf, files.printed(files.says(f"Scan {number}")))
    client.post(address, {"files": SimpleUploadedFile("scan.pdf", pdf.tobytes(deflate=True)), **fields})
    scan, percents = Batch.objects.get(), []
    work_once(), work_once()
    client.post("/convert/", {"files": SimpleUploadedFile("memo.md", b"One"), "format": ".txt"})

    work_once()
    assert list(Job.objects.order_by("pk").values_list("state", flat=True)) == ["active", "done"]
    work_once()
    monkeypatch.setattr(reader, "read_all", lambda pictures: pytest.fail("read again"))
    while work_once():
        percents.append(scan.documents.get().job.percent)

    [text] = unzip(client, scan).values()
    assert (text.split("\n\n")[3].strip(), percents) == (last, sorted(percents))
    assert 60 <= percents[0] <= percents[-1] == 100


def test_doubtful_words_are_marked_for_their_owner_alone(client, picture, monkeypatch):
    monkeypatch.setattr(Word, "doubtful", property(lambda word: word.text == "house"))
    batch = translated(client, ("a.png", picture), source="en")
    flags = f"/documents/{batch.documents.get().pk}/flags/"

    page = client.get(batch.get_absolute_url()).text
    assert "may be misread: “house”." in page
    assert flags in page
    assert "The <mark>house</mark> is old and the warehouse is green." in client.get(flags).text
    client.force_login(User.objects.create_superuser("other"))
    assert client.get(flags).status_code == 404
