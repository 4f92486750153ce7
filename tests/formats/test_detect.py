import pytest

from formats.base import Source
from formats.detect import find_format
from tests.formats.ooxml.test_refusals import compound_file
from tests.formats.translating import refusal, saved

ODT = {"mimetype": "application/vnd.oasis.opendocument.text"}


@pytest.mark.parametrize(
    ("name", "content", "module"),
    [
        ("a.doc", "<html xmlns:o='urn:office'><p>Text", "html"),
        ("a.doc", "<!-- saved --><!DOCTYPE html><p>Text".encode("utf-16"), "html"),
        ("a.xls", "\ufeff<table><tr><td>Text", "html"),
        ("a.xls", "Name\tPrice\nDesk\t5\n", "delimited"),
        ("a.doc", "Only some text.", "plain"),
        ("a.doc", r"{\rtf1 Text}", "legacy"),
        ("a.txt", "1\r\n00:00:01,000 --> 00:00:02,000\r\nText", "subtitles"),
        ("a.xml", "<?xml version='1.0'?>\n<xliff version='2.0'/>", "xliff"),
        ("A.MD", "<div>Text</div>", "markdown"),
        ("a.docx", ODT, "opendocument"),
        ("a.zip", {"mimetype": "application/epub+zip"}, "epub"),
        ("a.odt", {"[Content_Types].xml": "<Types/>"}, "ooxml"),
        ("a.docx", compound_file("WordDocument", embedded="Workbook"), "legacy"),
        ("a.doc", compound_file("EncryptedPackage", embedded="WordDocument"), "ooxml"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 13 else "",
)
def test_a_file_is_known_by_its_content(tmp_path, name, content, module):
    assert find_format(Source(saved(tmp_path, "upload", content)), name).__name__ == f"formats.{module}"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.doc", "MIME-Version: 1.0\n", "web archive"),
        ("a.ppt", bytes(range(256)), "damaged"),
        ("a.epub", b"PK\x03\x04 cut short", "damaged"),
        ("a.py", "import this", "does not support .py"),
    ],
)
def test_other_content_is_refused_with_its_cause(tmp_path, name, content, cause):
    assert cause in refusal(saved(tmp_path, name, content))
