import pytest

from formats.base import Layout
from tests.formats.translating import TextFiles, saved, shout, translated

FIRST = "Dr. Müller left the café in Zürich at noon, and didn’t come back."
SECOND = "Her “famous” résumé is now in the State Library – next to the façade."
SAMPLES = {
    "a.txt": f"{FIRST}\n\n{SECOND}\n",
    "a.html": f"<h1>{FIRST}</h1>\n<p>\n  {SECOND}\n</p>\n",
    "a.md": f"# {FIRST}\n\n```\ncode\n```\n\n> {SECOND}\n",
    "a.srt": f"1\n00:00:01,000 --> 00:00:02,000\n{FIRST}\n\n2\n00:00:03,000 --> 00:00:04,000\n{SECOND}\n",
    "a.vtt": f"WEBVTT\n\n00:01.000 --> 00:02.000\n{FIRST}\n\n00:03.000 --> 00:04.000\n{SECOND}\n",
    "a.csv": f'1,"{FIRST}"\n2,{SECOND}\n',
    "a.tsv": f"1\t{FIRST}\n2\t{SECOND}\n",
    "a.xlf": f'<xliff version="1.2">\n<file><body><trans-unit id="1"><source>{FIRST}</source></trans-unit>\n'
    f'<trans-unit id="2"><source>{SECOND}</source></trans-unit></body></file></xliff>\n',
}
pytestmark = pytest.mark.parametrize("name", SAMPLES)


@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8", "\r\n"), ("utf-8", "\r"), ("utf-8-sig", "\n"), ("utf-16", "\r\n"), ("cp1252", "\r\n")],
)
def test_the_way_of_saving_changes_only_line_ends_and_the_mark(tmp_path, name, encoding, line_end):
    files = TextFiles(tmp_path, name)
    content = SAMPLES[name].replace("\n", line_end).encode(encoding)

    assert files.texts(content) == [FIRST, SECOND]
    assert files.translate(content).lstrip("\ufeff") == files.translate(SAMPLES[name]).replace("\n", line_end)


def test_a_byte_order_mark_is_kept_and_none_is_added(tmp_path, name):
    files = TextFiles(tmp_path, name)

    assert files.translate("\ufeff" + SAMPLES[name]) == "\ufeff" + files.translate(SAMPLES[name])


@pytest.mark.parametrize("layout", [Layout.BILINGUAL, Layout.ALTERNATING])
def test_in_a_bilingual_file_each_paragraph_is_followed_by_its_translation(tmp_path, name, layout):
    result = translated(saved(tmp_path, name, SAMPLES[name]), shout, layout=layout).read_text()

    places = [" ".join(result.split()).index(text) for text in (FIRST, FIRST.upper(), SECOND, SECOND.upper())]
    assert places == sorted(places)


def test_too_much_text_is_refused(tmp_path, name):
    assert "VERSO_MAX_TEXT_MB" in TextFiles(tmp_path, name).refusal(SAMPLES[name] * 10_000, text_mb=1)
