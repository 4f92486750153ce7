"""Scoring a DOCX or PPTX against the PDF that it was made from. The PDF is read by MuPDF, not by Verso."""

import unicodedata
import zipfile
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np
import pymupdf
import regex
from lxml import etree
from PIL import Image, ImageFilter

from formats.pdf.layout.words import KASHIDA

WORD = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}]|[\p{L}--[\p{Han}\p{Hiragana}\p{Katakana}]]{2,}|\d{2,}", regex.V1
)
BROKEN = regex.compile(r"(?<=\p{L})[-\u00ad\u2010]\s*(?=\p{L})")
STORY = regex.compile(r"word/(document|footnotes|header|footer)(\d*)\.xml|ppt/slides/(slide)(\d+)\.xml")
MARGIN = 0.15  # of a page's height, where a running head may lie
LONG_BLOCK, KEY = 25, 6  # words


@dataclass
class Block:
    words: list[str]
    in_margin: bool


@dataclass
class Typed:
    words: list[str]  # in the order of the file
    running: list[str]  # in headers and footers, and in the rows that head a table on each page
    boxed: int  # how many are in Word's text boxes


def split(text: str) -> list[str]:
    """Hyphens are dropped, because one at the end of a line may or may not belong to its word."""
    return WORD.findall(BROKEN.sub("", unicodedata.normalize("NFKC", text).replace(KASHIDA, "")).lower())


def read_blocks(document: pymupdf.Document) -> list[Block]:
    """In the order that they are painted."""
    return [
        Block(split(text), not MARGIN < (top + bottom) / 2 / page.rect.height < 1 - MARGIN)
        for page in document
        for _, top, _, bottom, text, _, is_picture in page.get_text("blocks")
        if not is_picture
    ]


def read_typed(path: Path) -> Typed:
    typed = Typed([], [], 0)
    with zipfile.ZipFile(path) as package:
        stories = filter(None, map(STORY.fullmatch, package.namelist()))
        for story in sorted(stories, key=lambda story: (story[1] or "", int(story[2] or story[4] or 0))):
            root = etree.fromstring(package.read(story[0]))
            etree.strip_elements(root, "{*}Fallback", "{*}tabs", "{*}tabLst")
            for paragraph in root.iter("{*}p"):
                own = (
                    e
                    for e in paragraph.iter("{*}t", "{*}tab", "{*}br")
                    if next(e.iterancestors("{*}p")) is paragraph
                )
                words = split("".join(element.text or " " for element in own))
                (typed.running if story[1] in ("header", "footer") else typed.words).extend(words)
                if any(
                    row.find("{*}trPr/{*}tblHeader") is not None for row in paragraph.iterancestors("{*}tr")
                ):
                    typed.running += words
                typed.boxed += len(words) * any(True for _ in paragraph.iterancestors("{*}txbxContent"))
    return typed


def score_words(blocks: list[Block], typed: Typed) -> Counter[str]:
    """Counts of words: all, editable, and after the same word as in their block; and those of long blocks."""
    spare, running = Counter(typed.words), set(typed.running)
    pairs = set(pairwise(typed.words)) | set(pairwise(typed.running))
    places = {tuple(typed.words[at : at + KEY]): at for at in range(len(typed.words))}
    repeats = Counter(tuple(typed.words[at : at + KEY]) for at in range(len(typed.words)))
    counts, found = Counter(boxed=typed.boxed, typed=len(typed.words)), []
    for block in sorted(blocks, key=lambda block: block.in_margin):
        for before, word in pairwise(["", *block.words]):
            editable = spare[word] > 0 or (block.in_margin and word in running)
            spare[word] -= 1
            counts.update(
                words=1, editable=editable, paired=editable and (not before or (before, word) in pairs)
            )
    for words in (block.words for block in blocks if len(block.words) >= LONG_BLOCK):
        if repeats[key := tuple(words[1 : 1 + KEY])] == 1:
            found.append((places[key], len(words)))
    counts.update(long=sum(length for _, length in found), ordered=_heaviest_rising(found))
    return counts


def _heaviest_rising(entries: list[tuple[int, int]]) -> int:
    best: list[int] = []
    for at, (place, weight) in enumerate(entries):
        best.append(weight + max((best[i] for i in range(at) if entries[i][0] < place), default=0))
    return max(best, default=0)


def thumbnail(page: pymupdf.Page, width: int) -> Image.Image:
    drawn = page.get_pixmap(matrix=pymupdf.Matrix(width / page.rect.width, width / page.rect.width))
    return Image.frombytes("RGB", (drawn.w, drawn.h), drawn.samples)


def likeness(source: pymupdf.Document, result: pymupdf.Document) -> float:
    """The mean correlation of each blurred page with the most like it of the three nearest results."""

    def blurred(page: pymupdf.Page) -> np.ndarray:
        grey = thumbnail(page, 300).convert("L").resize((100, 130), Image.Resampling.BOX)
        values = np.asarray(grey.filter(ImageFilter.GaussianBlur(1)), float).ravel()
        return (values - values.mean()) / (np.linalg.norm(values - values.mean()) or 1)

    made = [blurred(page) for page in result]
    nearest = [number * len(made) // len(source) for number in range(len(source))]
    return float(np.mean([
        max(ours @ other for other in made[max(0, at - 1) : at + 2])
        for at, ours in zip(nearest, map(blurred, source), strict=True)
    ]))  # fmt: skip
