import json
import multiprocessing
import subprocess
import sys

import cv2
import numpy as np
import pymupdf
import pytest

from formats.ocr.reading import finding, reader
from formats.ocr.reading.lookalikes import mended
from formats.ocr.reading.model import Line, Picture, Reading, Word
from formats.ocr.reading.reader import read, read_all
from formats.ocr.reading.view import view_of
from formats.pdf.geometry import Box
from tests.formats.ocr.reading.printing import CHINESE, ENGLISH, printed, texts, texts_in, turned


@pytest.mark.parametrize(
    ("lines", "language", "turn", "skew"),
    [(ENGLISH, "en", 0, 0), (ENGLISH, "en", 90, 3), (ENGLISH, "en", 180, -2), (CHINESE, "zh", 270, 0)],
)
def test_a_turned_and_skewed_picture_is_read_and_set_upright(lines, language, turn, skew):
    pixels = turned(printed(lines), skew - turn)

    reading = read(Picture(pixels))

    assert (texts(reading), reading.language, reading.turn) == (lines, language, turn)
    assert reading.skew == pytest.approx(skew, abs=0.25)
    outside = view_of(pixels, reading).min(axis=2) < 128
    for line in reading.lines:
        for word in line.words:
            x0, y0, x1, y1 = map(round, word.box.grown(2, 2))
            outside[y0:y1, x0:x1] = False
    assert not outside.any()


def test_tightly_set_lines_have_their_own_baseline_and_size():
    page = pymupdf.open().new_page(width=500, height=160)
    for row, text in enumerate(
        ['Happy, "jumpy" puppies play', "Little Bill held the ball", "gypsy, quay, jug"]
    ):
        page.insert_text((30, 50 + 29 * row), text, fontsize=28)

    lines = read(Picture(np.array(page.get_pixmap().pil_image()))).lines

    assert [line.baseline for line in lines] == pytest.approx([50, 79, 108], abs=1.5)
    assert [line.size for line in lines] == pytest.approx([28] * 3, rel=0.1)


def test_light_and_pale_letters_on_colour_are_read():
    lines = ['Safety first, <span style="color: #7799cc">always and everywhere</span>']

    assert texts_in(printed(lines, colour="white", paper=(0.1, 0.2, 0.5))) == [
        "Safety first, always and everywhere"
    ]


def test_a_rule_parts_two_cells():
    page = pymupdf.open().new_page(width=400, height=120)
    page.insert_text((40, 65), "Quantity", fontsize=24)
    page.insert_text((146, 65), "Description", fontsize=24)
    page.draw_line((138, 10), (138, 110), width=1.5)

    assert sorted(texts_in(np.array(page.get_pixmap().pil_image()))) == ["Description", "Quantity"]


def test_a_label_keeps_its_own_angle():
    label = turned(printed(["Yearly rainfall"], height=100, width=300), -90)
    pixels = np.hstack([label, printed(ENGLISH, height=300)])

    lines = read(Picture(pixels)).lines

    assert {line.text: line.angle for line in lines} == {ENGLISH[0]: 0, ENGLISH[1]: 0, "Yearly rainfall": 270}


def test_a_column_of_chinese_is_not_taken_for_a_turned_page():
    reading = read(Picture(printed("安全生产人人有责", size=32, width=140, height=340, leading=1.05)))

    assert (reading.turn, texts(reading)) == (0, ["安全生产人人有责"])
    assert (reading.lines[0].vertical, reading.lines[0].angle) == (True, 90)


def test_huge_letters_are_one_word():
    pixels = printed(["<b>STOP</b>"], size=330, width=1100, height=560, colour="white", paper=(0.8, 0, 0))

    assert texts_in(pixels) == ["STOP"]


def test_a_line_that_crosses_tiles_and_is_read_in_parts_stays_whole(monkeypatch):
    monkeypatch.setattr(finding, "TILE", 600)
    line = " ".join(ENGLISH * 2)

    assert texts_in(printed([line], size=20, width=1600, height=90)) == [line]


def test_chinese_among_english_is_read():
    lines = [*ENGLISH * 2, "Our office in 北京 opens at nine.", CHINESE[0]]

    assert texts_in(printed(lines, height=300)) == lines


def test_a_loosely_set_number_in_chinese_stays_whole():
    assert texts_in(printed(["1. 20项担保共9, 500万元"])) == ["1. 20项担保共9,500万元"]


def test_small_print_is_found_on_a_huge_blank_sheet():
    sheet = np.full((5000, 5000, 3), 255, np.uint8)
    sheet[4700:4850, 4300:4860] = printed(ENGLISH)

    assert texts(read(Picture(sheet, dpi=200))) == ENGLISH


def test_a_formula_is_noise_and_a_smudged_word_is_doubtful():
    pixels = printed([ENGLISH[0], "f(x) = 2x + 3y"])
    pixels[35:65, 125:165] = cv2.GaussianBlur(pixels[35:65, 125:165], (0, 0), 3)

    prose, formula = read(Picture(pixels)).lines

    assert (prose.noise, formula.noise) == (False, True)
    assert [word.text for word in prose.words if not word.doubtful] == ["The", "approved", "the", "budget."]


@pytest.mark.parametrize("shape", [(1, 1), (1, 3000, 3), (200, 300)])
def test_a_picture_of_nothing_has_no_text(shape):
    assert texts_in(np.random.default_rng(0).integers(0, 256, shape, np.uint8)) == []


@pytest.mark.parametrize(
    ("seen", "language", "meant"),
    [
        ("Al tools by 10-0ct-2OO9 use the APl", "en", "AI tools by 10-Oct-2009 use the API"),
        ("Al alloys hold 0.0mm of H2O2 and Fe", "en", "Al alloys hold 0.0mm of H2O2 and Fe"),
        ("Part AK-l20 of 804042-l holds 5l", "en", "Part AK-120 of 804042-1 holds 5l"),
        ("Soubor bud' nebyl nahrán", "cs", "Soubor buď nebyl nahrán"),
        ("Al final del día", "es", "Al final del día"),
    ],
)
def test_lookalikes_are_settled_by_their_word(seen, language, meant):
    line = Line(tuple(Word(text, Box(0, 0, 1, 1), 1) for text in seen.split()), 1, 1)

    assert [line.text for line in mended([line], language)] == [meant]


def test_only_an_unsure_accent_in_english_is_taken_for_a_speck():
    box = Box(0, 0, 1, 1)
    line = Line((Word("tāxing", box, 0.5), Word("café", box, 1), Word("Zoë", box, 0.5)), 1, 1)

    assert [each.text for language in ("en", "ro") for each in mended([line], language)] == [
        "taxing café Zoë",
        "tāxing café Zoë",
    ]


def test_a_reading_survives_json():
    reading = read(Picture(turned(printed(CHINESE), 92)))

    again = Reading.from_json(json.loads(json.dumps(reading.to_json())))

    assert (texts(again), again.view_to_picture) == (CHINESE, reading.view_to_picture)
    assert again.lines[0].box == pytest.approx(reading.lines[0].box, abs=0.5)


def test_many_pictures_come_back_in_order_and_are_taken_only_a_few_ahead(monkeypatch):
    monkeypatch.setattr(reader, "PAGES_AT_ONCE", 2)
    taken = []

    def pictures():
        for number in range(5):
            taken.append(number)
            yield Picture(printed([f"Page {number + 1}"], width=160, height=90))

    for number, reading in enumerate(read_all(pictures())):
        assert texts(reading) == [f"Page {number + 1}"]
        assert len(taken) <= number + 3
    assert number == 4


def test_it_reads_inside_a_daemonic_worker():
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        assert pool.apply_async(texts_in, [printed(ENGLISH)]).get(60) == ENGLISH


def test_telemetry_is_off_before_the_runtime_loads_and_torch_keeps_its_threads():
    check = (
        "import sys, formats.ocr.reading.reader; from os import getenv; "
        "print('onnxruntime' in sys.modules, getenv('ORT_DISABLE_TELEMETRY'), getenv('OMP_THREAD_LIMIT'))"
    )

    result = subprocess.run([sys.executable, "-c", check], env={}, capture_output=True, text=True, check=True)

    assert result.stdout.split() == ["False", "1", "None"]
