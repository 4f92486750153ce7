from pathlib import Path

import pikepdf
import pymupdf
import pytest

from engine.text.segment import Segment, Span
from formats import pdf
from formats.base import Passage, Source
from formats.errors import DocumentRefused
from formats.limits import Limits
from tests.formats.pdf.files import copied, drawn_pdf, text_at, translate

WORDS = text_at(72, 700, "Good morning.")


@pytest.mark.parametrize("content", [b"", b"plain words", b"%PDF-1.7\nnonsense\n%%EOF"])
def test_a_corrupt_file_is_refused(tmp_path: Path, content: bytes) -> None:
    (tmp_path / "source").write_bytes(content)

    with pytest.raises(DocumentRefused, match=r"damaged.*again"):
        pdf.extract(Source(tmp_path / "source"))


@pytest.mark.parametrize("share", [0.3, 0.6, 0.9])
def test_a_truncated_file_is_refused_rather_than_half_translated(tmp_path: Path, share: float) -> None:
    source = drawn_pdf(tmp_path, *[WORDS] * 6)
    source.write_bytes(source.read_bytes()[: int(source.stat().st_size * share)])

    with pytest.raises(DocumentRefused, match="cut short"):
        pdf.extract(Source(source))


@pytest.mark.parametrize(
    ("password", "message"), [("", "locked with a password"), ("guess", "does not open")]
)
def test_a_locked_file_needs_its_password(tmp_path: Path, password: str, message: str) -> None:
    source = drawn_pdf(tmp_path, WORDS, encryption=pikepdf.Encryption(user="open", owner="own"))

    with pytest.raises(DocumentRefused, match=message):
        pdf.extract(Source(source, password))


@pytest.mark.parametrize("password", ["open", "own"])
def test_the_translation_of_a_locked_file_is_locked_alike(tmp_path: Path, password: str) -> None:
    lock = pikepdf.Encryption(user="open", owner="own", allow=pikepdf.Permissions(print_highres=False))

    result, _ = translate(drawn_pdf(tmp_path, WORDS, encryption=lock), password=password)

    assert result.needs_pass and result.authenticate("open")
    assert copied(result) == "Gooood moorniing."
    assert not result.permissions & pymupdf.PDF_PERM_PRINT_HQ


def test_a_file_over_the_page_limit_is_refused(tmp_path: Path) -> None:
    with pytest.raises(DocumentRefused, match="3 pages; the limit is 2"):
        pdf.extract(Source(drawn_pdf(tmp_path, *[WORDS] * 3), limits=Limits(pages=2)))


def test_a_page_that_cannot_be_read_is_kept_and_named(tmp_path: Path) -> None:
    def spoil(document: pikepdf.Pdf) -> None:
        document.pages[0].Contents.write(b"not compressed", filter=pikepdf.Name.FlateDecode)

    result, notes = translate(drawn_pdf(tmp_path, WORDS, WORDS, edit=spoil))

    assert result[1].get_text().strip() == "Gooood moorniing."
    assert notes == ["Left as it was, because it could not be read: page 1."]


def test_a_page_that_cannot_be_rebuilt_is_kept_and_named(tmp_path: Path) -> None:
    source = Source(drawn_pdf(tmp_path, WORDS, WORDS))
    _, second = pdf.extract(source).passages
    segment = Segment.of([Span("Guten Morgen.")])
    passages = [Passage({"blocks": [[0, 0, 0]]}, segment), Passage(second.place, segment)]

    notes = pdf.rebuild(source, passages, "de", tmp_path / "output.pdf")

    assert copied(pymupdf.open(tmp_path / "output.pdf")) == "Good morning. Guten Morgen."
    assert notes == ["Left as it was, because the translation could not be set: page 1."]


def test_a_form_that_only_adobe_reader_can_draw_is_refused(tmp_path: Path) -> None:
    def edit(document: pikepdf.Pdf) -> None:
        document.Root.NeedsRendering = True

    with pytest.raises(DocumentRefused, match="Print it to a new PDF"):
        translate(drawn_pdf(tmp_path, text_at(72, 700, "Please wait"), edit=edit))
