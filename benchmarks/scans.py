"""How near a scan's page model comes to that of the PDF it was printed from, and what a scanned page costs.

python benchmarks/scans.py looks FILE.pdf... [--pages 2] [--dpi 200] [--keep DIR]
python benchmarks/scans.py time SCAN... [--language zh]
"""

import argparse
import json
import os
import time
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import pymupdf
from ocr import with_rapidocr, with_tesseract

from formats import pdf
from formats.base import Source
from formats.ocr.reading.reader import read
from formats.pdf.content.marks import Glyph
from formats.pdf.document import open_document
from formats.pdf.layout.model import Page
from formats.pdf.layout.page import read_page, start_page
from formats.pdf.layout.rows import Rows

WAYS = ("bare", "command", "server")


def scanned(path: Path, index: int, dpi: int, folder: Path) -> Page:
    picture = folder / f"{path.stem}-{index}-{dpi}.jpg"
    if not picture.exists():
        pymupdf.open(path)[index].get_pixmap(dpi=dpi, annots=False).save(picture, jpg_quality=80)
    kept = picture.with_suffix(".json")
    with open_document(
        Source(picture, readings=json.loads(kept.read_text()) if kept.exists() else {})
    ) as scan:
        page = read_page(scan, 0)
        kept.write_text(json.dumps(scan.readings))
    return page


def level_letters(page: Page) -> list[Glyph]:
    lines = (line for one in page.paragraphs if one.has_words and not one.angle for line in one.lines)
    return [glyph for line in lines for glyph in line.glyphs if glyph.text.isalpha()]


def compare(typed: Page, scan: Page) -> Counter[tuple[str, bool]]:
    """For each question, how often the scan's answer is right and wrong."""
    counts: Counter[tuple[str, bool]] = Counter()
    scale = typed.view.width / scan.view.width
    rows = Rows((glyph.baseline * scale, glyph) for glyph in level_letters(scan))
    for true in level_letters(typed):
        row = rows.between(true.baseline - 0.3 * true.size, true.baseline + 0.3 * true.size)
        near = (
            one for one in row if one.text == true.text and abs(one.x0 * scale - true.x0) < 0.7 * true.size
        )
        if seen := next(near, None):
            counts["size", abs(seen.size * scale / true.size - 1) < 0.1] += 1
            counts["serif", (seen.font.traits.family == "serif") == (true.font.traits.family == "serif")] += 1
            counts["bold" if true.bold else "regular", seen.bold == true.bold] += 1
            counts["italic" if true.italic else "upright", seen.italic == true.italic] += 1
    for one in (one for one in typed.paragraphs if one.has_words and not one.angle):
        boxes = (other.box.through((scale, 0, 0, scale, 0, 0)) for other in scan.paragraphs)
        slack = [2.5 * one.size, 0.5 * one.size] * 2
        same = any(all(abs(a - b) < s for a, b, s in zip(box, one.box, slack, strict=True)) for box in boxes)
        counts["paragraph", same] += 1
    return counts


def shares(counts: Counter[tuple[str, bool]]) -> str:
    names = sorted({name for name, _ in counts})
    return "  ".join(f"{n} {100 * counts[n, True] / (counts[n, True] + counts[n, False]):.1f}" for n in names)


def measure_looks(options: argparse.Namespace, folder: Path) -> None:
    total: Counter[tuple[str, bool]] = Counter()
    for path in options.files:
        counts: Counter[tuple[str, bool]] = Counter()
        with open_document(Source(path)) as document:
            for index in range(min(options.pages, len(document.pages))):
                counts += compare(read_page(document, index), scanned(path, index, options.dpi, folder))
        print(f"{path.stem[:28]:28} {shares(counts)}", flush=True)
        total += counts
    print(f"{'all':28} {shares(total)}")


def cpu_seconds() -> float:
    return sum(os.times()[:4])


def translate(source: Source, folder: Path, stored: bool) -> None:
    """A server stores what OCR read between the two steps. The command hands it straight on."""
    found = pdf.extract(source)
    readings = json.loads(json.dumps(found.readings)) if stored else found.readings
    pdf.rebuild(replace(source, readings=readings), found.passages, "en", folder / "out.pdf")


def measure_time(options: argparse.Namespace, folder: Path) -> None:
    bare = with_rapidocr if options.language == "zh" else with_tesseract
    total: Counter[str] = Counter()
    for number, path in enumerate(options.files):
        with open_document(source := Source(path, language=options.language)) as document:
            sheets = [start_page(document, index)[1] for index in range(len(document.pages))]
        pictures = [sheet.to_read(options.language) for sheet in sheets if sheet]
        if not number:  # Load the networks.
            read(top := pictures[0]._replace(pixels=pictures[0].pixels[:600]))
            bare(top.pixels)
        marks = [cpu_seconds()]
        for picture in pictures:
            bare(picture.pixels)
        marks.append(cpu_seconds())
        for stored in (False, True):
            start = time.perf_counter()
            translate(source, folder, stored)
            total["wall"] += time.perf_counter() - start
            marks.append(cpu_seconds())
        spent = {name: end - start for name, (start, end) in zip(WAYS, pairwise(marks), strict=True)}
        print(f"{path.name[:44]:44} {a_page(spent, len(pictures))}", flush=True)
        total.update(spent | {"pages": len(pictures)})
    cores = (total["command"] + total["server"]) / total["wall"]
    print(f"{'all':44} {a_page(total, total['pages'])}  cores {cores:.2f}")


def a_page(spent: Mapping[str, float], pages: int) -> str:
    return "  ".join(f"{way} {spent[way] / pages:.2f} s ({spent[way] / spent['bare']:.2f})" for way in WAYS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=("looks", "time"))
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--pages", type=int, default=2, help="of each file")
    parser.add_argument("--language", default="en", help="of the scans to time")
    parser.add_argument("--dpi", type=int, default=200)
    parser.add_argument(
        "--keep", type=Path, help="keep the pictures and what OCR read here, for the next run"
    )
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        (folder := options.keep or Path(scratch)).mkdir(exist_ok=True)
        (measure_looks if options.what == "looks" else measure_time)(options, folder)


if __name__ == "__main__":
    main()
