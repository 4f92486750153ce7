"""Character errors in each language, with no hint, on a page of sentences from Django's own translations."""

import gettext
from pathlib import Path

import click
import django
import pymupdf
from ocr import plain, posed
from ocr_boxes import cpu_seconds, rendered
from rapidfuzz.distance import Levenshtein

from engine.languages import LANGUAGES
from formats.ocr.reading.languages import UnreadableLanguage
from formats.ocr.reading.model import Line, Picture, Pixels
from formats.ocr.reading.reader import read

LOCALES = {"zh": "zh_Hans", "zh-Hant": "zh_Hant"}
SIZE = 11


def sentences(language: str, count: int) -> list[str]:
    found: dict[str, None] = {}
    for path in sorted(
        Path(django.__file__).parent.glob(f"**/{LOCALES.get(language, language)}/*/django.mo")
    ):
        with path.open("rb") as file:
            catalogue = gettext.GNUTranslations(file)._catalog
        found |= dict.fromkeys(text for text in catalogue.values() if not set(text) & set("%<{_\n&"))
    return [text for text in found if len(text.encode()) > 45 and len(text) < 80][:count]


def page_of(lines: list[str], family: str) -> Pixels:
    page = pymupdf.open().new_page()
    html = "".join(f'<p dir="auto">{line}</p>' for line in lines)
    page.insert_htmlbox(
        pymupdf.Rect(50, 50, 545, 800), html, css=f"p {{font: {SIZE}px {family}; margin: 6px}}"
    )
    return rendered(page)


def in_order(lines: list[Line], right_to_left: bool) -> list[Line]:
    """A row may be read in pieces, which layout joins."""
    rows: list[list[Line]] = []
    for line in lines:
        if not rows or line.baseline - rows[-1][0].baseline > line.size / 2:
            rows.append([])
        rows[-1].append(line)
    return [line for row in rows for line in sorted(row, key=lambda line: line.box.x0, reverse=right_to_left)]


@click.command(help=__doc__)
@click.argument("languages", nargs=-1)
@click.option("--lines", "count", default=25, show_default=True)
@click.option("--turn", default=0, show_default=True, help="Degrees clockwise.")
@click.option("--family", default="serif", show_default=True)
@click.option("--show", is_flag=True, help="Print what was read.")
def main(languages: tuple[str, ...], count: int, turn: int, family: str, show: bool) -> None:
    print("| Language | Characters | Errors | Detected | Size | CPU s |")
    for language in languages or sorted(LANGUAGES.keys() - {"en"}):
        lines = sentences(language, count)
        pixels, start = posed(page_of(lines, family), turn)[0], cpu_seconds()
        try:
            reading = read(Picture(pixels))
        except UnreadableLanguage as error:
            print(f"| {language} | {error} |")
            continue
        kept = in_order([line for line in reading.lines if not line.noise], language in ("ar", "fa", "he"))
        spaced = language not in LANGUAGES or LANGUAGES[language].uses_spaces
        truth, text = (plain(" ".join(texts), spaced) for texts in (lines, [line.text for line in kept]))
        size = sorted(line.size for line in kept)[len(kept) // 2] / (SIZE * 200 / 72) if kept else 0
        print(
            f"| {language} | {len(truth):,} | {Levenshtein.distance(truth, text) / len(truth):.2%} "
            f"| {reading.language} | {size:.2f} | {cpu_seconds() - start:.1f} |"
        )
        if show:
            print(*(f"{'[noise] ' * line.noise}{line.text}" for line in reading.lines), sep="\n")


if __name__ == "__main__":
    main()
