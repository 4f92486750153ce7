"""Giving each text its final words: paragraphs joined, broken words mended, and translations put in."""

from collections.abc import Sequence
from itertools import accumulate

import regex

from formats.base import Passage
from formats.pdf.layout.hyphens import hyphen_settler, join_lines
from formats.pdf.layout.model import UNSPACED
from formats.pdf.layout.order import Block, join_continued
from formats.pdf.passages import from_segment
from formats.pdf.structure.model import Run
from formats.pdf.structure.texts import Draft, to_runs

BREAK = regex.compile(rf"\s+|{UNSPACED.pattern}(?![\p{{P}}\p{{M}}])")


def set_wording(
    drafts: dict[tuple[int, int], Draft], blocks: list[Block], passages: Sequence[Passage]
) -> list[int]:
    """Return the pages whose translations no longer match what is read there."""
    settle = hyphen_settler(draft.text.text for draft in drafts.values())
    translations = {
        tuple(map(tuple, passage.place["blocks"])): passage.segment
        for passage in passages
        if "blocks" in passage.place
    }
    for group in join_continued(blocks):
        parts = [drafts[block.page, block.index] for block in group]
        texts = [part.text for part in parts]
        pieces = join_lines([part.pieces for part in parts]) if len(parts) > 1 else parts[0].pieces
        looks = {key: runs for part in reversed(parts) for key, runs in part.looks.items()}
        lengths = [len(text.text) for text in texts]
        source = [run._replace(text=settle(run.text)) for run in to_runs(pieces, looks)]
        for text, runs in zip(texts, _share(source, lengths), strict=True):
            text.runs = runs
        if segment := translations.pop(tuple((b.page, b.index, b.checksum) for b in group), None):
            translated = to_runs(from_segment(segment, pieces), looks)
            for text, runs in zip(texts, _share(translated, lengths), strict=True):
                text.original, text.runs = text.runs, runs
        texts[0].rest = texts[1:]
        for text in texts[1:]:
            text.continues = True
    return [place[0][0] for place in translations]


def _share(runs: list[Run], lengths: list[int]) -> list[list[Run]]:
    """Cut between words, in proportion to the lengths."""
    if len(lengths) == 1:
        return [runs]
    whole = "".join(run.text for run in runs)
    breaks = [found.end() for found in BREAK.finditer(whole)] + [len(whole)]
    aims = [len(whole) * length / sum(lengths) for length in accumulate(lengths[:-1])]
    cuts = [min((abs(at - aim), at) for at in breaks)[1] for aim in aims]
    shares: list[list[Run]] = [[]]
    start = 0
    for run in runs:
        while cuts and cuts[0] < start + len(run.text):
            count = 0 if run.image else max(0, cuts[0] - start)
            if count:
                shares[-1].append(run._replace(text=run.text[:count]))
            run, start = run._replace(text=run.text[count:]), start + count
            shares.append([])
            del cuts[0]
        shares[-1].append(run)
        start += len(run.text)
    return shares + [[] for _ in cuts]
