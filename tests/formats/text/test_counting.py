import pytest

from tests.formats.translating import TextFiles


@pytest.mark.parametrize(
    ("name", "unit"),
    [
        ("a.csv", "Red,Green,1\n"),
        ("a.txt", "Go on.\n\n"),
        ("a.md", "- Go on\n"),
        ("a.html", "<td>Go on</td>"),
        ("a.srt", "1\n00:00:01,000 --> 00:00:02,000\nGo on.\n\n"),
    ],
)
def test_too_many_paragraphs_are_refused_without_reading_them_all(tmp_path, name, unit):
    assert "at least 4 paragraphs; the limit is 3" in TextFiles(tmp_path, name).refusal(
        unit * 9, paragraphs=3
    )
