from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import docx
import numpy as np
import pptx
import pymupdf
import pytest
from PIL import Image

from tests.formats.pdf.files import span_with
from tests.formats.scans.files import (
    LINES,
    as_png,
    background,
    printed,
    saved,
    says,
    seen_in,
    text_of,
    translate,
)


def coloured_paper(page: pymupdf.Page) -> None:
    page.draw_rect(page.rect, fill=(1, 0.9, 0.5), width=0)


def gradient(page: pymupdf.Page) -> None:
    shades = np.linspace((255, 255, 210), (120, 190, 255), 256).astype(np.uint8)
    page.insert_image(page.rect, stream=as_png(Image.fromarray(shades[None])), keep_proportion=False)


def two_colours(page: pymupdf.Page) -> None:
    page.draw_rect((120, 0, 288, 144), fill=(0.6, 0.9, 0.7), width=0)


def pebbles(page: pymupdf.Page) -> None:
    shades = np.random.default_rng(0).integers(0, 70, (60, 120, 1)) + np.array([170, 150, 110])
    page.insert_image(page.rect, stream=as_png(Image.fromarray(shades.astype(np.uint8))))


def rules_and_a_stamp(page: pymupdf.Page) -> None:
    page.draw_rect((21, 38, 270, 86), width=0.8)
    page.draw_circle((170, 80), 34, color=(0.9, 0.1, 0.1), width=2)


def a_stamp_on_coloured_paper(page: pymupdf.Page) -> None:
    coloured_paper(page)
    rules_and_a_stamp(page)


def a_highlighter(page: pymupdf.Page) -> None:
    page.draw_rect((90, 54, 170, 70), fill=(1, 1, 0.3), width=0)


def a_stamp_with_words(page: pymupdf.Page) -> None:
    look = {"color": (0.2, 0.2, 0.8), "morph": (pymupdf.Point(200, 110), pymupdf.Matrix(12))}
    page.insert_text((160, 116), "APPROVED", fontname="hebo", fontsize=15, **look)
    page.draw_rect((154, 99, 250, 122), width=1.5, **look)


@pytest.mark.parametrize(
    "behind", [gradient, two_colours, pebbles, a_stamp_on_coloured_paper, a_highlighter, a_stamp_with_words]
)
def test_erasing_restores_what_was_behind_the_words(tmp_path: Path, behind) -> None:
    scan = printed(
        lambda page: (behind(page), page.insert_text((24, 50), LINES, fontsize=12, lineheight=1.3))
    )

    page = pymupdf.open(translate(saved(tmp_path, scan))[0])[0]

    wrong = abs(background(page)[:300, :600] - np.asarray(printed(behind))).max(axis=2) > 60
    inked = abs(np.asarray(scan).astype(int) - np.asarray(printed(behind))).max(axis=2) > 60
    assert wrong.sum() < 0.03 * inked.sum()


def test_the_translation_has_the_size_weight_and_colour_of_its_source(tmp_path: Path) -> None:
    def draw(page: pymupdf.Page) -> None:
        page.draw_rect((0, 0, 288, 44), fill=(0.1, 0.2, 0.5), width=0)
        page.insert_text((24, 30), "Harbour news", fontname="hebo", fontsize=20, color=(1, 1, 1))
        page.insert_text((24, 66), LINES, fontname="tiro", fontsize=12)
        page.insert_text((24, 128), "Mind the falling tide", fontname="tiit", fontsize=12, color=(0.8, 0, 0))

    page = pymupdf.open(translate(saved(tmp_path, printed(draw, dpi=200), dpi=(200, 200)), change=str)[0])[0]

    heading, body, warning = (span_with(page, word) for word in ("news", "ferry", "tide"))
    assert [span["size"] for span in (heading, body)] == pytest.approx([20, 12], rel=0.1)
    assert (heading["color"], body["color"]) == (0xFFFFFF, 0)
    assert pymupdf.sRGB_to_rgb(warning["color"]) == pytest.approx((204, 0, 0), abs=30)
    assert "Sans-Bold" in heading["font"] and body["font"].endswith("Serif") and "Italic" in warning["font"]


def test_cells_are_translated_apart_and_figures_stay(tmp_path: Path) -> None:
    def draw(page: pymupdf.Page) -> None:
        for row, cells in enumerate([("Timber", "Lisbon", "120"), ("Salted fish", "Bergen", "45")]):
            for column, cell in enumerate(cells):
                x, y = 24 + 80 * column, 40 + 22 * row
                page.draw_rect((x, y, x + 80, y + 22), width=0.6)
                page.insert_text((x + 4, y + 15), cell)

    page = pymupdf.open(
        translate(saved(tmp_path, scan := printed(draw)), change=lambda text: f"<{text}>")[0]
    )[0]

    assert sorted(text_of(page).replace("d f", "d_f").split()) == [
        "120",
        "45",
        "<Bergen>",
        "<Lisbon>",
        "<Salted_fish>",
        "<Timber>",
    ]
    assert abs(background(page)[:300, 380:600] - np.asarray(scan)[:, 380:]).mean() < 1


@pytest.mark.parametrize("suffix", [".docx", ".pptx"])
def test_pictures_in_office_files_are_redrawn_when_asked(tmp_path: Path, suffix: str) -> None:
    picture, path = as_png(printed(says("Good morning"))), tmp_path / f"source{suffix}"
    if suffix == ".docx":
        file = docx.Document()
        file.add_paragraph("Figure one").add_run().add_picture(BytesIO(picture))
    else:
        file = pptx.Presentation()
        file.slides.add_slide(file.slide_layouts[6]).shapes.add_picture(BytesIO(picture), 0, 0)
    file.save(str(path))

    def shown(**options: bool) -> bytes:
        with ZipFile(translate(path, suffix, **options)[0]) as package:
            return package.read(next(name for name in package.namelist() if "media/" in name))

    redrawn = Image.open(BytesIO(shown(pictures=True)))
    assert (redrawn.format, redrawn.size, seen_in(redrawn)) == ("PNG", (600, 300), "GOOD MORNING")
    assert shown() == picture


def test_tick_boxes_part_their_lines_and_keep_their_ticks(tmp_path: Path) -> None:
    def draw(page: pymupdf.Page) -> None:
        for y, item in ((40, "Paid by bank transfer"), (58, "Paid in cash on delivery")):
            page.draw_rect((24, y - 10, 35, y + 1), width=0.8)
            page.insert_text((42, y), item, fontsize=12)
        page.draw_polyline([(26, 35), (29, 39), (33, 32)], width=1)

    source = saved(tmp_path, printed(draw))

    page = pymupdf.open(translate(source, change=lambda text: f"<{text}>")[0])[0]

    assert "<Paid by bank transfer>" in text_of(page)
    ticked, empty = (page.get_pixmap(dpi=150, clip=(27, y - 7, 32, y - 2)) for y in (40, 58))
    assert min(ticked.samples) < 100 and min(empty.samples) > 200


def test_bullets_and_underlines_follow_their_words(tmp_path: Path) -> None:
    def draw(page: pymupdf.Page) -> None:
        for y, item in ((30, "bring a warm coat"), (46, "leave the car at home")):
            page.draw_circle((28, y - 4), 2, fill=(0, 0, 0))
            page.insert_text((40, y), item, fontsize=12)
        page.draw_line((40, 48), (68, 48), width=0.7)

    source = saved(tmp_path, printed(draw))

    page = pymupdf.open(translate(source, change=lambda text: text.replace("coat", "coat " * 12))[0])[0]

    [moved], marks = page.search_for("leave"), [drawing["rect"] for drawing in page.get_drawings()]
    assert moved.y0 > 45
    assert sorted(round(mark.width / 4) for mark in marks if moved.y0 < mark.y0 < moved.y1 + 1) == [1, 7]
