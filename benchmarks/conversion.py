"""Convert PDFs to Word or PowerPoint, render the results with LibreOffice, and score them.

editable: the source's words that are text in the result.
paired:   those that also follow the same word as in their block of the source.
ordered:  of the words in long blocks, those whose blocks come in the order that the source paints them.
boxed:    the result's words that are in text boxes (Word only).
likeness: the correlation of blurred pages, from 0 to 1.
"""

import resource
import subprocess
import time
from collections import Counter
from importlib import import_module
from pathlib import Path
from statistics import mean, median

import click
import pymupdf
from conversion_scores import likeness, read_blocks, read_typed, score_words, thumbnail
from PIL import Image

from formats import libreoffice
from formats.base import Source
from formats.export.routes import PAGE_WRITERS
from formats.limits import Limits

FILTERS = {
    ".docx": ("MS Word 2007 XML", "writer_pdf_Export"),
    ".pptx": ("Impress MS PowerPoint 2007 XML", "impress_pdf_Export"),
}
SHARES = {"editable": "words", "paired": "words", "ordered": "long", "boxed": "typed"}
PEER = """
import logging, resource, sys, time
from pdf2docx import Converter
source, output, password, limit = sys.argv[1:]
logging.disable()
resource.setrlimit(resource.RLIMIT_CPU, (int(limit) + 1,) * 2)
start = time.process_time()
Converter(source, password).convert(output)
print(time.process_time() - start)
"""


def cpu_seconds() -> float:
    """With those of child processes, such as Tesseract."""
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    return time.process_time() + children.ru_utime + children.ru_stime


def run_verso(path: Path, output: Path, password: str) -> float:
    writer = import_module(PAGE_WRITERS[output.suffix])
    start = cpu_seconds()
    writer.write(Source(path, password), (), "", output)
    return cpu_seconds() - start


def run_peer(python: str, path: Path, output: Path, password: str, limit: int) -> float:
    """Its results are kept from one run to the next, because some take minutes."""
    record = output.with_suffix(".seconds")
    if not record.exists():
        command = [python, "-c", PEER, str(path), str(output), password, str(limit)]
        done = subprocess.run(command, capture_output=True, text=True)
        record.write_text(str(limit) if done.returncode else done.stdout.split()[-1])
    return float(record.read_text())


def scan(document: pymupdf.Document, output: Path) -> Path:
    scanned = pymupdf.open()
    for page in document:
        sheet = scanned.new_page(width=page.rect.width, height=page.rect.height)
        sheet.insert_image(sheet.rect, stream=page.get_pixmap(dpi=200).tobytes("jpeg", 85))
    scanned.save(output)
    return output


def render(path: Path) -> pymupdf.Document | None:
    reading, writing = FILTERS[path.suffix]
    files = libreoffice.File(path, reading), libreoffice.File(path.with_suffix(".pdf"), writing)
    return pymupdf.open(files[1].path) if path.exists() and libreoffice.convert(*files, Limits()) else None


def draw(documents: list[pymupdf.Document], output: Path, pages: int = 6, width: int = 330) -> None:
    """A row for each document."""
    rows = [
        [thumbnail(page, width) for page in document.pages(0, min(pages, len(document)))]
        for document in documents
    ]
    height = max(picture.height for row in rows for picture in row) + 4
    sheet = Image.new("RGB", ((width + 4) * max(map(len, rows)), height * len(rows)), "grey")
    for y, row in enumerate(rows):
        for x, picture in enumerate(row):
            sheet.paste(picture, (x * (width + 4), y * height))
    sheet.save(output)


def report(name: str, tool: str, counts: Counter[str], pages: str, look: float, seconds: float) -> None:
    shares = [
        f"{100 * counts[part] / counts[whole]:.1f}" if counts[whole] else "-"
        for part, whole in SHARES.items()
    ]
    figures = "".join(f"{figure:>9}" for figure in (*shares, pages, f"{look:.2f}", f"{seconds:.2f}"))
    print(f"{name[:32]:33}{tool:9}{figures}", flush=True)


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option(
    "-o", "--output", required=True, type=click.Path(path_type=Path), help="For results and pictures."
)
@click.option("--format", "extension", type=click.Choice(["docx", "pptx"]), default="docx")
@click.option("--password", default="")
@click.option("--scan", "as_scan", is_flag=True, help="Convert pictures of the pages, at 200 dpi.")
@click.option("--peer", help="A Python that has pdf2docx, to compare with.")
@click.option("--peer-limit", default=60, help="CPU seconds after which it counts as failed.")
def main(
    files: list[Path],
    output: Path,
    extension: str,
    password: str,
    as_scan: bool,
    peer: str | None,
    peer_limit: int,
) -> None:
    output.mkdir(parents=True, exist_ok=True)
    tools = ["verso", "pdf2docx"] if peer else ["verso"]
    totals, seconds, looks = ({tool: kind() for tool in tools} for kind in (Counter, list, list))
    print(f"{'':42}{''.join(f'{name:>9}' for name in (*SHARES, 'pages', 'likeness', 'CPU s'))}")
    for path in files:
        source = pymupdf.open(path)
        if source.needs_pass:
            source.authenticate(password)
        blocks, shown = read_blocks(source), [source]
        given = scan(source, output / f"{path.stem}.scan.pdf") if as_scan else path
        for tool in tools:
            made = output / f"{path.stem}.{tool}.{extension}"
            took = (
                run_peer(peer, given, made, password, peer_limit)
                if peer and tool != "verso"
                else run_verso(given, made, password)
            )
            seconds[tool].append(took)
            if not (result := render(made)):
                print(f"{path.stem[:32]:33}{tool:9}{'failed':>54}{took:9.2f}")
                continue
            counts = score_words(blocks, read_typed(made))
            totals[tool] += counts + Counter(
                files=1, close=abs(len(result) - len(source)) <= 0.1 * len(source)
            )
            looks[tool].append(likeness(source, result))
            shown.append(result)
            report(path.stem, tool, counts, f"{len(result)}/{len(source)}", looks[tool][-1], took)
        draw(shown, output / f"{path.stem}.png")
    for tool in tools:
        close = f"{totals[tool]['close']}/{totals[tool]['files']}"
        report(
            "all; files within 10% in pages", tool, totals[tool], close, mean(looks[tool]), sum(seconds[tool])
        )
    if peer:
        ratios = sorted(theirs / ours for ours, theirs in zip(*seconds.values(), strict=True))
        print(f"pdf2docx's time over Verso's: median {median(ratios):.1f}, least {ratios[0]:.1f}")


if __name__ == "__main__":
    main()
