"""Time the extraction and rebuilding of generated Office files, with no model.

    python benchmarks/office_speed.py [--scale 10] [docx] [pptx] [xlsx]

Every passage is made a third longer. Each file is timed in a process of its own.
"""

import argparse
import random
import resource
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from copy import deepcopy
from dataclasses import replace
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from engine.text.segment import Segment, Span
from formats import ooxml
from formats.base import Passage, Source

VOCABULARY = "the pump moves oil through each valve and its pressure must be checked before every long run"
LONGER = str.maketrans({vowel: vowel * 2 for vowel in "aeiou"})
chance = random.Random(0)


def words(count: int) -> str:
    return " ".join(chance.choices(VOCABULARY.split(), k=count))


def write_document(path: Path, pages: int) -> None:
    """A page has a heading, eight paragraphs of 50 words in three runs, and a table of nine cells."""
    import docx

    document = docx.Document()
    document.add_heading("Heading")
    for _ in range(8):
        paragraph = document.add_paragraph("word " * 24)
        paragraph.add_run("word " * 2).bold = True
        paragraph.add_run("word " * 24)
    for cell in (cell for row in document.add_table(3, 3).rows for cell in row.cells):
        cell.text = "word " * 3
    *page, section = document.element.body
    for element in page * (pages - 1):
        section.addprevious(deepcopy(element))
    for text in document.element.iter("{*}t"):
        text.text = words(len(text.text.split())) + " "
    document.save(str(path))


def write_deck(path: Path, slides: int) -> None:
    """A slide has a title, five bullets and a text box. Every fifth has a table too."""
    import pptx
    from pptx.util import Inches

    deck = pptx.Presentation()
    for index in range(slides):
        shapes = deck.slides.add_slide(deck.slide_layouts[1]).shapes
        shapes.title.text = words(5)
        shapes.placeholders[1].text = "\n".join(words(9) for _ in range(5))
        shapes.add_textbox(Inches(1), Inches(6.9), Inches(6), Inches(0.4)).text = words(8)
        if index % 5 == 0:
            for cell in shapes.add_table(3, 3, Inches(5), Inches(5), Inches(4), Inches(1)).table.iter_cells():
                cell.text = words(2)
    deck.save(str(path))


def write_workbook(path: Path, rows: int) -> None:
    """A row has three texts, one of them its own; four numbers; and three formulas, two of them on text."""
    import xlsxwriter

    with xlsxwriter.Workbook(str(path)) as workbook:
        sheet = workbook.add_worksheet("Orders")
        for row in range(1, rows + 1):
            texts = [f"{words(5)} {row}", words(2), chance.choice(["Open", "Closed"])]
            formulas = [f"=SUM(D{row}:G{row})", f'=IF(C{row}="Open",H{row},0)', f"=MATCH(A{row},A:A,0)"]
            sheet.write_row(row - 1, 0, [*texts, *chance.choices(range(100), k=4), *formulas])


KINDS = {
    "docx": (write_document, 300, "pages"),
    "pptx": (write_deck, 200, "slides"),
    "xlsx": (write_workbook, 10_000, "rows"),
}


def lengthen(passage: Passage) -> Passage:
    parts = passage.segment.parts
    longer = (
        replace(part, text=part.text.translate(LONGER)) if isinstance(part, Span) else part for part in parts
    )
    return Passage(passage.place, Segment.of(longer))


def measure(path: Path) -> str:
    started = time.process_time()
    passages = ooxml.extract(Source(path)).passages
    extracting = time.process_time() - started
    passages = list(map(lengthen, passages))
    started = time.process_time()
    ooxml.rebuild(Source(path), passages, "de", path.with_stem("result"))
    rebuilding = time.process_time() - started
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    return (
        f"{len(passages):,} passages, extract {extracting:.2f} s, rebuild {rebuilding:.2f} s, "
        f"together {extracting + rebuilding:.2f} s of CPU, peak {peak:,.0f} MB"
    )


def in_own_process(function: Callable[..., Any], *arguments: object) -> Any:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("kinds", nargs="*", default=list(KINDS), help="of file; all three by default")
    parser.add_argument("--scale", type=int, default=1, help="multiplies the size of each file")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        for kind in options.kinds:
            write, size, unit = KINDS[kind]
            in_own_process(write, path := Path(folder, f"source.{kind}"), size * options.scale)
            print(f"{kind}, {size * options.scale:,} {unit}: {in_own_process(measure, path)}", flush=True)


if __name__ == "__main__":
    main()
