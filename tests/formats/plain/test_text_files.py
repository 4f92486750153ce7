import textwrap

import pytest

from formats import plain
from formats.base import Source
from formats.errors import DocumentRefused

ENGLISH = [
    "Last spring Dr. Müller left New York for the Rocky Mountains, where she spent three months counting "
    "birds. Her café-au-lait notebook, now in the State Library, lists 214 species.",
    "The survey will be repeated in May. Volunteers from Denver and Salt Lake City are welcome to join it.",
]
CHINESE = [
    "委员会今年召开了两次会议，批准了预算和新的工作计划。下一次会议将在五月举行，欢迎各部门的同事参加并提出意见。"
]


def paragraphs(tmp_path, text, encoding="utf-8", newline="\n"):
    (tmp_path / "in").write_text(text, encoding=encoding, newline=newline)
    return [passage.segment.text for passage in plain.extract(Source(tmp_path / "in")).passages]


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("prose", "encoding"),
    [(ENGLISH, name) for name in ("utf-8", "utf-8-sig", "utf-16", "cp1252")] + [(CHINESE, "gb18030")],
)
def test_encodings_and_line_ends_make_no_difference(tmp_path, prose, encoding, newline):
    assert paragraphs(tmp_path, "\n\n".join(prose), encoding, newline) == prose


@pytest.mark.parametrize("width", [40, 60, 72, 100])
def test_wrapped_lines_are_joined(tmp_path, width):
    assert paragraphs(tmp_path, "\n\n".join(textwrap.fill(text, width) for text in ENGLISH)) == ENGLISH


def test_wrapped_chinese_is_joined_without_spaces(tmp_path):
    assert paragraphs(tmp_path, textwrap.fill(CHINESE[0], 20)) == CHINESE


@pytest.mark.parametrize(
    "lines",
    [
        ["Apples", "Pears", "Plums"],
        ["- the first thing that we must buy in town", "- the second thing that we must buy there"],
        ["The first sentence is about this long.", "The second is much the same in length.", "So is this."],
    ],
)
def test_lines_that_stand_alone_stay_alone(tmp_path, lines):
    assert paragraphs(tmp_path, "\n".join(lines)) == lines


def test_a_list_without_bullets_stays_a_list_beside_wrapped_prose(tmp_path):
    items = [
        "Book the hotel near the main station",
        "Call the bank about the credit card",
        "Print all the tickets",
    ]

    text = textwrap.fill(ENGLISH[0], 40) + "\n\n" + "\n".join(items)

    assert paragraphs(tmp_path, text) == [ENGLISH[0], *items]


def test_all_but_the_passages_is_kept(tmp_path):
    source = Source(tmp_path / "in")
    source.path.write_bytes(b"\r\n  Title\r\n=====\r\n\r\n\r\n12\t34\r\nThe end. \r\n")

    plain.rebuild(source, plain.extract(source).passages, "de", tmp_path / "out")

    assert (tmp_path / "out").read_bytes() == source.path.read_bytes()


def test_binary_data_is_refused(tmp_path):
    (tmp_path / "in").write_bytes(bytes(range(256)) * 20)

    with pytest.raises(DocumentRefused, match="binary"):
        plain.extract(Source(tmp_path / "in"))
