"""Character errors and CPU time of OCR, on PDF pages rendered as scans. Their text layers are the truth.

Each printed character goes to the line that was read over it. Errors are that line's edit distance from
those characters, spaces included except in Chinese and Japanese, plus the characters that no line covers.
Left out are leaders, bullets, formulas (letters of a mathematics font, and lines that are mostly such) and
text that does not show. Kinds of quotation mark, of dash and of character width count as the same.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import Any, NamedTuple

import click
import numpy as np
import pymupdf
import pytesseract
import regex
from ocr_boxes import cpu_seconds, rendered
from PIL import Image, ImageFilter
from rapidfuzz.distance import Levenshtein

from formats.ocr.reading.model import Line, Picture, Pixels, Reading, Word
from formats.ocr.reading.reader import read
from formats.ocr.reading.tokens import SQUARE
from formats.pdf.geometry import IDENTITY, Box, Matrix, frame_to_view, invert, multiply, view_to_frame

DPI = 200
POSES = {"upright": 0, "skewed": 3, "sideways": 90, "inverted": 180, "rough": 1}  # degrees clockwise
MATHEMATICS_FONT = re.compile(r"CM(MI|SY|EX)|MSBM|Math|MT(MI|SY|EX)|R?[tp]x(mi|sy|ex)|Symbol")
ALIKE = str.maketrans("‘’‚′`“”„–—−‐\xad", "'''''\"\"\"-----")
NOT_TEXT = regex.compile(r"(\. ?){3,}|_{2,}|[•·∙◦‣\p{Co}\p{Cc}\ufffd\u2190-\u21ff\u2500-\u27bf]")
ANY = "\ufffc"
COLUMNS = {
    "Errors": ("errors", "characters", ".2%"),
    "Read but not in the text layer": ("extra", "characters", ".1%"),
    "Sizes within 10%": ("sized", "lines", ".0%"),
    "Words flagged": ("flagged", "words", ".1%"),
    "Wrong words flagged": ("caught", "wrong", ".0%"),
    "CPU s": ("seconds", "pages", ".2f"),
    "Bare CPU s": ("bare seconds", "pages", ".2f"),
    "Bare errors": ("bare errors", "characters", ".2%"),
}


class Printed(NamedTuple):
    text: str  # with the space before it, if there is one
    x: float
    y: float
    size: float


def printed_on(page: pymupdf.Page, pixels: Pixels) -> Iterator[Printed]:
    to_pixels = page.rotation_matrix * pymupdf.Matrix(DPI / 72, DPI / 72)
    for block in page.get_text("rawdict", flags=pymupdf.TEXTFLAGS_RAWDICT & ~pymupdf.TEXT_PRESERVE_IMAGES)[
        "blocks"
    ]:
        for line in block["lines"]:
            (cos, sin), space = line["dir"], " "
            for span in line["spans"]:
                for char in span["chars"]:
                    if char["c"].isspace():
                        space = " "
                        continue
                    box = pymupdf.Rect(char["bbox"])
                    middle = (box.tl + box.br) / 2
                    if not line["wmode"]:  # Fonts lie about their height, but not about their baseline.
                        along = pymupdf.Point(cos, sin)
                        forward = along * (middle - char["origin"])
                        middle = (
                            along * forward + char["origin"] + pymupdf.Point(sin, -cos) * span["size"] * 0.3
                        )
                    x0, y0, x1, y1 = (max(0, side) for side in (box * to_pixels + (-2, -2, 2, 2)).irect)
                    patch = pixels[y0:y1, x0:x1]
                    if span["alpha"] and patch.size and np.ptp(patch, axis=(0, 1)).max() > 20:
                        is_mathematics = MATHEMATICS_FONT.search(span["font"])
                        text = space + (ANY if is_mathematics else char["c"])
                        yield Printed(text, *(middle * to_pixels), span["size"] * DPI / 72)
                        space = ""


def once_each(printed: Iterator[Printed]) -> list[Printed]:
    """Some text is printed twice in one place."""
    return list({(each.text[-1], round(each.x), round(each.y)): each for each in printed}.values())


def posed(pixels: Pixels, angle: int) -> tuple[Pixels, Matrix]:
    image = Image.fromarray(pixels).rotate(-angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    centred = multiply((1, 0, 0, 1, -pixels.shape[1] / 2, -pixels.shape[0] / 2), frame_to_view(angle))
    return np.asarray(image), multiply(centred, (1, 0, 0, 1, image.width / 2, image.height / 2))


def roughened(pixels: Pixels) -> Pixels:
    """As a poor copier leaves it: blurred, grainy, unevenly lit and hard compressed."""
    blurred = np.asarray(Image.fromarray(pixels).filter(ImageFilter.GaussianBlur(1)))
    light = np.linspace(0.65, 0.95, pixels.shape[1])[:, None]
    grain = np.random.default_rng(0).normal(0, 10, (*pixels.shape[:2], 1))
    file = BytesIO()
    Image.fromarray((blurred * light + grain).clip(0, 255).astype(np.uint8)).save(file, "JPEG", quality=40)
    return np.asarray(Image.open(file))


def under_lines(
    printed: list[Printed], to_view: Matrix, reading: Reading
) -> Iterator[tuple[Line | None, list[Printed]]]:
    """Each line with the characters under it, and then those under none."""
    points = np.array([(each.x, each.y, 1) for each in printed])
    reach = np.array([each.size for each in printed]) * 0.45
    distances, places = [reach], []
    for line in reading.lines:
        x, y = (points @ np.reshape(multiply(to_view, view_to_frame(line.angle)), (3, 2))).T
        places.append(x)
        box = line.box
        outside = np.maximum(np.maximum(box.x0 - x, x - box.x1), np.maximum(box.y0 - y, y - box.y1))
        distances.append(np.maximum(outside, 0) + abs(y - box.middle) / 20)
    owners = np.argmin(distances, axis=0) - 1
    for index, line in enumerate(reading.lines):
        yield (
            line,
            [printed[at] for at in sorted(np.flatnonzero(owners == index), key=places[index].__getitem__)],
        )
    yield None, [printed[at] for at in np.flatnonzero(owners < 0)]


def plain(text: str, spaced: bool) -> str:
    text = NOT_TEXT.sub(" ", unicodedata.normalize("NFKC", text.translate(ALIKE)))
    return (" " * spaced).join(text.split())


def errors_between(truth: str, text: str) -> int:
    """Anything may be read in a formula's place."""
    errors = 0
    for edit in Levenshtein.opcodes(truth, text):
        if edit.tag != "equal" and ANY not in truth[max(0, edit.src_start - 2) : edit.src_end + 2]:
            errors += max(edit.src_end - edit.src_start, edit.dest_end - edit.dest_start)
    return errors


def score(
    printed: list[Printed], to_view: Matrix, reading: Reading, spaced: bool, show: bool
) -> Counter[str]:
    counts = Counter[str]()
    for line, own in under_lines(printed, to_view, reading):
        truth, text = (
            plain("".join(each.text for each in own), spaced),
            plain(line.text, spaced) if line else "",
        )
        if not line:
            truth = truth.replace(ANY, "").replace(" ", "")
        elif not own:  # such as text in a picture, of which the text layer knows nothing
            counts["extra"] += 0 if line.noise else len(text)
            continue
        elif truth.count(ANY) > 0.3 * len(truth.replace(" ", "")):
            continue
        errors = errors_between(truth, text)
        counts.update(characters=len(truth.replace(ANY, "")), errors=errors)
        if show and errors:
            print(f"    {errors} {truth!r}\n      {text!r}")
        if line and len(truth) > 3:
            size = float(np.median([each.size for each in own]))
            counts.update(lines=1, sized=abs(line.size / size - 1) < 0.1)
            for word in line.words if ANY not in truth else ():
                wrong = plain(word.text, spaced) not in truth
                flagged = word.doubtful or line.noise
                counts.update(words=1, wrong=wrong, flagged=flagged, caught=wrong and flagged)
    return counts


def with_tesseract(pixels: Pixels) -> Reading:
    """The bare call for English: the whole page, on one core."""
    table = pytesseract.image_to_data(pixels, output_type=pytesseract.Output.DICT)
    lines = defaultdict(list)
    for _, _, block, paragraph, line, _, x, y, width, height, _, text in zip(*table.values(), strict=True):
        if text.strip():
            lines[block, paragraph, line].append(Word(text, Box(x, y, x + width, y + height), 1))
    return Reading(0, 0, lines=tuple(Line(tuple(words), 0, 0) for words in lines.values()))


def with_rapidocr(pixels: Pixels) -> Reading:
    """The bare call for Chinese."""
    found = rapidocr()(pixels)
    boxes = (Box.of_points(corners, IDENTITY) for corners in (found.boxes if found.txts else ()))
    words = (Word(text, box, 1) for text, box in zip(found.txts or (), boxes, strict=True))
    return Reading(0, 0, lines=tuple(Line((word,), 0, 0) for word in words))


@cache
def rapidocr() -> Any:
    from rapidocr import RapidOCR  # after formats, which turns ONNX Runtime's telemetry off

    return RapidOCR(params={"EngineConfig.onnxruntime.intra_op_num_threads": 1, "Global.log_level": "error"})


def measured(page: pymupdf.Page, pose: str, bare: bool, show: bool) -> Counter[str]:
    upright = rendered(page, DPI)
    if not (printed := once_each(printed_on(page, upright))):
        return Counter()
    spaced = not SQUARE.search("".join(each.text for each in printed))
    pixels, to_picture = posed(upright, POSES[pose])
    pixels = roughened(pixels) if pose == "rough" else pixels
    start = cpu_seconds()
    reading = read(Picture(pixels, DPI))
    counts = Counter(pages=1, seconds=cpu_seconds() - start)
    counts += score(printed, multiply(to_picture, invert(reading.view_to_picture)), reading, spaced, show)
    if bare:
        start = cpu_seconds()
        reading = (with_tesseract if spaced else with_rapidocr)(pixels)
        counts["bare seconds"] = cpu_seconds() - start
        counts["bare errors"] = score(printed, to_picture, reading, spaced, show=False)["errors"]
    return counts


def row(name: str, counts: Counter[str]) -> str:
    shares = (format(counts[part] / max(1, counts[whole]), style) for part, whole, style in COLUMNS.values())
    return f"| {name} | {counts['pages']} | {counts['characters']:,} | {' | '.join(shares)} |"


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--pose", "poses", multiple=True, default=["upright"], type=click.Choice(list(POSES)))
@click.option("--pages", default=2, show_default=True, help="How many of each file, spread through it.")
@click.option("--bare", is_flag=True, help="Time the bare call too: RapidOCR for Chinese, or else Tesseract.")
@click.option("--show", is_flag=True, help="Print each line that has errors, under its truth.")
def main(files: tuple[Path, ...], poses: tuple[str, ...], pages: int, bare: bool, show: bool) -> None:
    print(f"| File | Pages | Characters | {' | '.join(COLUMNS)} |")
    for pose in poses:
        total = Counter[str]()
        for path in files:
            document, counts = pymupdf.open(path), Counter[str]()
            if document.needs_pass:
                continue
            for index in sorted({(2 * n + 1) * len(document) // (2 * pages) for n in range(pages)}):
                counts += measured(document[index], pose, bare, show)
            print(row(path.stem, counts), flush=True)
            total += counts
        print(row(f"All, {pose}", total))


if __name__ == "__main__":
    main()
