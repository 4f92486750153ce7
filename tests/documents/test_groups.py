from documents.pipeline.groups import share_out
from engine.text.segment import Segment, Span
from formats.base import Passage


def test_paragraphs_that_share_a_sentence_are_translated_together():
    notice = "Switch the machine off first."
    texts = [
        f"{notice} Wait.",
        *(f"Paragraph {'x' * length}" for length in range(40, 90)),
        f"{'Long ' * 30}day. {notice}",
    ]

    groups = [
        group.indexes for group in share_out([Passage({}, Segment((Span(text),))) for text in texts], 200)
    ]

    assert groups[0] == [0, len(texts) - 1]
    assert sorted(index for group in groups for index in group) == list(range(len(texts)))
