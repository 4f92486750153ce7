"""Reading strips with Tesseract, which has a pack for each language that RapidOCR cannot read well."""

import os
import shutil
import time
from collections import ChainMap
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import numpy as np
import regex
from PIL import Image
from pytesseract import pytesseract

from formats.ocr.reading.model import Pixels
from formats.ocr.reading.strips import Strip
from formats.ocr.reading.tokens import Guess, Token
from formats.ocr.reading.view import resized

# Tesseract's own threads only spin on a busy machine. In our environment, the limit would bind torch too.
pytesseract.environ = ChainMap({"OMP_THREAD_LIMIT": "1"}, os.environ)

LOOK_EVERY = 10  # seconds
SCALE, BORDER = 0.75, 12
INSET = 8  # Tesseract's boxes often reach into the next word.
LINE, RAW_LINE = 7, 13  # its modes of segmentation
SETTINGS = "--dpi 300 -c tessedit_do_invert=0 -c tessedit_create_tsv=1 -c preserve_interword_spaces=1"
SYLLABIC = regex.compile(r"\p{Hangul}|\p{Thai}")
DIRECTION_MARKS = str.maketrans("", "", "\u200e\u200f")


class Script(NamedTuple):
    name: str  # as Tesseract calls it
    upside_down: bool
    confidence: float


def installed_packs() -> frozenset[str]:
    """A pack may be installed while a server runs."""
    return _packs_in_period(time.monotonic() // LOOK_EVERY)


@lru_cache(maxsize=1)
def _packs_in_period(period: float) -> frozenset[str]:
    return frozenset(pytesseract.get_languages() if shutil.which("tesseract") else ())


def recognise(strips: Sequence[Strip], packs: str, mode: int = LINE) -> list[Guess]:
    """One run reads them all, each as a page of one line."""
    if not strips:
        return []
    first, *others = (Image.fromarray(_page(strip)) for strip in strips)
    with TemporaryDirectory(prefix="verso-ocr-") as folder:
        base = f"{folder}/lines"
        first.save(f"{base}.tif", save_all=True, append_images=others)
        pytesseract.run_tesseract(f"{base}.tif", base, "txt", packs, f"--psm {mode} {SETTINGS}")
        texts, table = (
            Path(f"{base}.{kind}").read_text("utf-8").translate(DIRECTION_MARKS) for kind in ("txt", "tsv")
        )
    pieces: list[list[Token]] = [[] for _ in strips]
    for row in table.rstrip("\n").split("\n")[1:]:
        _, page, _, _, _, _, left, _, width, _, confidence, text = row.split("\t", 11)
        if text.strip():
            start, end = ((int(left) - BORDER + step) / SCALE for step in (0, int(width)))
            inset = min(INSET, (end - start) / 2)
            pieces[int(page) - 1].append(
                Token(text.strip(), start + inset, end - inset, float(confidence) / 100)
            )
    lines = map(_whole_words, pieces, texts.split("\f") + [""] * len(strips), strict=False)
    return [guess_of(strip, tokens) for strip, tokens in zip(strips, lines, strict=True)]


def find_script(strips: Sequence[Strip]) -> Script | None:
    """Tesseract knows some scripts by sight even if it has no pack to read them."""
    if "osd" not in installed_packs():
        return None
    rows = [_page(strip) for strip in strips]
    width = max(row.shape[1] for row in rows)
    sheet = np.vstack([np.pad(row, [(0, 0), (0, width - row.shape[1])], constant_values=255) for row in rows])
    try:
        found = pytesseract.image_to_osd(sheet, config="--dpi 300", output_type=pytesseract.Output.DICT)
    except pytesseract.TesseractError:  # too few letters
        return None
    return Script(found["script"], found["rotate"] == 180, found["script_conf"])


def _page(strip: Strip) -> Pixels:
    small = resized(strip.ink.cleaned, round(strip.width * SCALE), round(len(strip.pixels) * SCALE))
    return np.pad(small, BORDER, constant_values=255)


def _whole_words(pieces: list[Token], text: str) -> list[Token]:
    """In Korean and Thai the table has a row for each syllable, and only the text shows the spaces."""
    words: list[Token] = []
    for piece in pieces:
        if words and text.startswith(piece.text) and SYLLABIC.search(words[-1].text + piece.text):
            last = words.pop()
            start, end = min(last.start, piece.start), max(last.end, piece.end)
            words.append(Token(last.text + piece.text, start, end, min(last.confidence, piece.confidence)))
        else:
            words.append(piece)
        text = text.partition(piece.text)[2]
    return words


def guess_of(strip: Strip, tokens: list[Token]) -> Guess:
    spans = ((token.start - 1.5 * INSET, token.end + 1.5 * INSET, token.confidence) for token in tokens)
    return Guess(tokens, strip.ink.share_under(spans))
