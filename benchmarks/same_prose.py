"""Score the same English prose in German, sent as TXT, as DOCX with bold words, and as a two-column PDF."""

import html
import random
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import docx
import pymupdf
import sacrebleu

VERSO = Path(sys.executable).with_name("verso")
SENTENCES_PER_PARAGRAPH = 4
PARAGRAPHS_PER_FILE = 20  # about two pages
BOLD_SHARE = 0.1
COLUMNS = (pymupdf.Rect(56, 64, 286, 778), pymupdf.Rect(309, 64, 539, 778))
CSS = "p {font: 11px/1.3 serif; text-align: justify; margin: 0 0 8px}"


def write_text(path: Path, paragraphs: list[str]) -> None:
    path.write_text("\n\n".join(paragraphs), encoding="utf-8")


def write_word(path: Path, paragraphs: list[str]) -> None:
    document, draw = docx.Document(), random.Random(0)
    for text in paragraphs:
        paragraph = document.add_paragraph()
        for index, word in enumerate(text.split(" ")):
            paragraph.add_run(" " * (index > 0))
            paragraph.add_run(word).bold = draw.random() < BOLD_SHARE or None
    document.save(str(path))


def write_pdf(path: Path, paragraphs: list[str]) -> None:
    story = pymupdf.Story("".join(f"<p>{html.escape(text)}</p>" for text in paragraphs), CSS)
    page = pymupdf.paper_rect("a4")
    with pymupdf.DocumentWriter(str(path)) as writer:
        story.write(writer, lambda index, _: (None if index % 2 else page, COLUMNS[index % 2], None))


def read_pdf(path: Path) -> str:
    """With Poppler, which shares no code with Verso's reader or writer."""
    return subprocess.check_output(["pdftotext", path, "-"], text=True)


FORMATS: dict[str, tuple[Callable[[Path, list[str]], None], Callable[[Path], str]]] = {
    "txt": (write_text, lambda path: path.read_text(encoding="utf-8")),
    "docx": (write_word, lambda path: " ".join(part.text for part in docx.Document(str(path)).paragraphs)),
    "pdf": (write_pdf, read_pdf),
}


def in_groups(items: list[str], size: int) -> list[list[str]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


@click.command(help=__doc__)
@click.argument("english", type=click.Path(exists=True, path_type=Path))
@click.argument("german", type=click.Path(exists=True, path_type=Path))
@click.option("--model", default="google-t5/t5-small", show_default=True)
@click.option("--sentences", "count", default=400, show_default=True)
@click.option("--skip", default=0, help="Lines to pass over first.")
def main(english: Path, german: Path, model: str, count: int, skip: int) -> None:
    sources, references = (
        path.read_text("utf-8").splitlines()[skip : skip + count] for path in (english, german)
    )
    paragraphs = [" ".join(group) for group in in_groups(sources, SENTENCES_PER_PARAGRAPH)]
    expected = [
        " ".join(group) for group in in_groups(references, SENTENCES_PER_PARAGRAPH * PARAGRAPHS_PER_FILE)
    ]
    print("| Format | BLEU | Seconds |\n|---|--:|--:|")
    with TemporaryDirectory() as folder:
        for extension, (write, read) in FORMATS.items():
            paths = [Path(folder, f"{index}.{extension}") for index in range(len(expected))]
            for path, group in zip(paths, in_groups(paragraphs, PARAGRAPHS_PER_FILE), strict=True):
                write(path, group)
            start = time.perf_counter()
            command = [VERSO, "translate", *paths, "--to", "de", "--model", model]
            results = subprocess.check_output(command, text=True, stderr=subprocess.DEVNULL).splitlines()
            seconds = time.perf_counter() - start
            # Each file is one unit, since a PDF does not mark its paragraphs.
            texts = [" ".join(read(Path(result)).split()) for result in results]
            print(
                f"| {extension} | {sacrebleu.corpus_bleu(texts, [expected]).score:.2f} | {seconds:.0f} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
