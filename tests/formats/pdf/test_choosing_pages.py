"""The choice of pages, from the command and from the upload page."""

from pathlib import Path

import pytest
from click.testing import CliRunner, Result
from django.test import Client

from accounts.models import User
from documents.models import Batch
from formats.page_ranges import NO_PAGES_TO_CHOOSE
from tests import samples
from tests.documents.test_batches import translated, upload
from tests.formats.pdf.files import drawn_pdf, text_at
from translator_site.cli import main


@pytest.fixture
def report(tmp_path: Path) -> Path:
    pages = text_at(72, 700, "First part"), text_at(72, 700, "Last part")
    return drawn_pdf(tmp_path, *pages).rename(tmp_path / "report.pdf")


@pytest.fixture
def user(client: Client, settings, db) -> Client:
    settings.VERSO_MODEL = "pseudo"
    client.force_login(User.objects.create_user("owner"))
    return client


def command(path: Path, pages: str) -> Result:
    arguments = [str(path), "--from", "en", "--to", "de", "--model", "pseudo", "--pages", pages]
    return CliRunner().invoke(main, ["translate", *arguments])


def test_the_command_translates_the_chosen_pages(report: Path) -> None:
    result = command(report, "2-")

    assert samples.text_of(report.with_suffix(".de.pdf")) == "First part Láast páart"
    assert "Note" not in result.stderr


def test_the_command_explains_a_mistyped_range(report: Path) -> None:
    result = command(report, "3-1")

    assert (result.exit_code, "Write it as 1-3" in result.stderr) == (2, True)


def test_uploads_obey_the_choice_or_say_that_they_have_no_pages(user: Client, report: Path) -> None:
    batch = translated(user, ("a.pdf", report.read_bytes()), ("b.txt", b"Table"), source="en", pages="1")

    paged, plain = batch.documents.order_by("name")
    saved = report.with_name("saved.pdf")
    saved.write_bytes(paged.result_path.read_bytes())
    assert (samples.text_of(saved), paged.notes) == ("Fíirst páart Last part", [])
    assert (plain.result_path.read_text(), plain.notes) == ("Táablée", [NO_PAGES_TO_CHOOSE])


def test_the_upload_page_explains_a_mistyped_range(user: Client, report: Path) -> None:
    response = upload(user, ("a.pdf", report.read_bytes()), pages="first")

    assert (response.status_code, "is not a page or a range" in response.text) == (400, True)
    assert not Batch.objects.exists()
