"""How well headings, list items and tables are found, by Verso and by PyMuPDF's layout model.

Each Word file is printed to PDF by LibreOffice, and its author's styles are the truth. A paragraph counts
if its words occur with one label in the file. Headings count only in files that have three styled ones.
"""

import time
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import docx
import pymupdf
from conversion_scores import split
from docx.oxml.ns import qn
from docx.text.paragraph import Paragraph

from formats import libreoffice
from formats.base import Source
from formats.limits import Limits
from formats.pdf.geometry import Box
from formats.pdf.structure.boxes import holds
from formats.pdf.structure.model import Node, Table, Text, blocks_in, texts_in
from formats.pdf.structure.reading import read_structure

LABELS = ("heading", "item", "table")
MODEL_LABELS = {"title": "heading", "section-header": "heading", "list-item": "item", "table": "table"}


def read_truth(path: Path) -> dict[str, str]:
    document = docx.Document(str(path))
    labels: dict[str, set[str]] = defaultdict(set)
    for element in document.element.body.iter(qn("w:p")):
        paragraph = Paragraph(element, document)
        style = (paragraph.style.name or "").lower()
        if element.xpath("ancestor::w:tr[1][count(w:tc) > 1]"):
            label = "table"
        elif style.startswith(("heading", "title")):
            label = "heading"
        else:
            listed = element.xpath("w:pPr/w:numPr") or paragraph.style.element.xpath("w:pPr/w:numPr")
            label = "item" if listed else "other"
        labels[" ".join(split(paragraph.text))].add(label)
    return {words: found.pop() for words, found in labels.items() if words and len(found) == 1}


def label_texts(nodes: list[Node]) -> Iterator[tuple[Text, str]]:
    for block in blocks_in(nodes):
        in_table = isinstance(block, Table) and len(block.xs) > 2
        yield from ((text, "table" if in_table else text.role) for text in texts_in([block]))


@click.command(help=__doc__)
@click.argument("files", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("--pages", default=12, help="How many of each file to read.")
def main(files: list[Path], pages: int) -> None:
    counts: Counter[tuple[str, str, str]] = Counter()
    seconds: Counter[str] = Counter()
    for path in files:
        truth = read_truth(path)
        styled = sum(label == "heading" for label in truth.values()) >= 3
        with TemporaryDirectory() as folder:
            printed = libreoffice.File(Path(folder) / "printed.pdf", "writer_pdf_Export")
            libreoffice.convert(libreoffice.File(path, "MS Word 2007 XML"), printed, Limits())
            start = time.process_time()
            sheets = read_structure(Source(printed.path, pages=f"1-{pages}"), pictures=False).sheets
            seconds.update(verso=time.process_time() - start, pages=len(sheets))
            document = pymupdf.open(printed.path)
        for sheet in sheets:
            page, start = document[sheet.index], time.process_time()
            page.get_layout()
            seconds["model"] += time.process_time() - start
            regions = [(Box(*box), MODEL_LABELS.get(name)) for *box, name in page.layout_information]
            for text, ours in label_texts(sheet.body):
                if right := truth.get(" ".join(split(text.text))):
                    theirs = next((name for box, name in regions if holds(box, text.box)), None)
                    for tool, given in (("verso", ours), ("model", theirs)):
                        for label in LABELS[0 if styled else 1 :]:
                            counts[tool, label, "given"] += given == label
                            counts[tool, label, "true"] += right == label
                            counts[tool, label, "both"] += given == right == label
    for tool in ("verso", "model"):
        print(f"{tool}: {seconds[tool] / seconds['pages']:.2f} CPU s a page, on {seconds['pages']} pages")
        for label in LABELS:
            given, true, both = (counts[tool, label, name] for name in ("given", "true", "both"))
            precision, recall = both / (given or 1), both / (true or 1)
            print(f"  {label:8} {true:5} paragraphs, precision {precision:.1%}, recall {recall:.1%}")


if __name__ == "__main__":
    main()
