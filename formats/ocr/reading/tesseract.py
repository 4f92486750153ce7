"""Reading strips with Tesseract, which has a pack for each of the other scripts."""

import os
import shutil
from collections import ChainMap
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import cv2
import numpy as np
import pytesseract
from PIL import Image

from formats.ocr.reading.model import Pixels
from formats.ocr.reading.strips import Strip
from formats.ocr.reading.tokens import Guess, Token

# Tesseract's own threads only spin on a busy machine. In our environment, the limit would bind torch too.
pytesseract.pytesseract.environ = ChainMap({"OMP_THREAD_LIMIT": "1"}, os.environ)

BORDER = 12
UNSPACED_PACKS = ("tha", "kor")  # whose "words" are syllables


class Script(NamedTuple):
    name: str  # as Tesseract calls it
    upside_down: bool
    confidence: float


@cache
def installed_packs() -> frozenset[str]:
    return frozenset(pytesseract.get_languages() if shutil.which("tesseract") else ())


def recognise(strips: Sequence[Strip], packs: str) -> list[Guess]:
    """One run reads them all, each as a page of one line."""
    if not strips:
        return []
    first, *others = (Image.fromarray(_cleaned(strip)) for strip in strips)
    with TemporaryDirectory(prefix="verso-ocr-") as folder:
        path = Path(folder, "lines.tif")
        first.save(path, save_all=True, append_images=others)
        table = pytesseract.image_to_data(str(path), packs, "--psm 7 --dpi 300 -c tessedit_do_invert=0")
    spaced = None if packs.startswith(UNSPACED_PACKS) else True
    tokens: list[list[Token]] = [[] for _ in strips]
    for row in table.splitlines()[1:]:
        _, page, _, _, _, _, left, _, width, _, confidence, text = row.split("\t", 11)
        if text := text.strip().replace("\u200e", "").replace("\u200f", ""):
            start, inset = int(left) - BORDER, min(8, int(width) / 2)
            token = Token(text, start + inset, start + int(width) - inset, float(confidence) / 100, spaced)
            tokens[int(page) - 1].append(token)
    return [Guess(found, _score(strip, found)) for strip, found in zip(strips, tokens, strict=True)]


def find_script(strips: Sequence[Strip]) -> Script | None:
    """Tesseract knows scripts by sight even if it has no pack to read them."""
    if "osd" not in installed_packs():
        return None
    rows = [_cleaned(strip) for strip in strips]
    width = max(row.shape[1] for row in rows)
    sheet = np.vstack([np.pad(row, [(0, 0), (0, width - row.shape[1])], constant_values=255) for row in rows])
    try:
        found = pytesseract.image_to_osd(
            sheet, config="--dpi 300 -c min_characters_to_try=20", output_type=pytesseract.Output.DICT
        )
    except pytesseract.TesseractError:  # too few letters
        return None
    return Script(found["script"], found["rotate"] == 180, found["script_conf"])


def _cleaned(strip: Strip) -> Pixels:
    """The line's own letters on white, as Tesseract expects of a scan."""
    near = cv2.dilate(strip.ink.mask.astype(np.uint8), np.ones((5, 5), np.uint8))
    return np.pad(np.where(near, strip.ink.grey, np.uint8(255)), BORDER, constant_values=255)


def _score(strip: Strip, tokens: list[Token]) -> float:
    sureness = np.zeros(strip.width)
    for token in tokens:
        sureness[max(0, round(token.start) - 12) : round(token.end) + 12] = token.confidence
    inked = strip.ink.mask.any(axis=0)
    return float(sureness[inked].mean()) if inked.any() else 0
