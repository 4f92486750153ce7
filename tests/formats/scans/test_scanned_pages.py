import textwrap
from pathlib import Path

import numpy as np
import pymupdf
import pytest
from PIL import Image

from formats import pdf
from formats.base import Layout, Source
from formats.ocr import searchable
from formats.ocr.reading import reader, tesseract
from formats.ocr.reading.model import Line, Reading, Word
from formats.pdf.geometry import Box
from tests.formats.pdf.files import PROSE
from tests.formats.scans.files import (
    LINES,
    SENTENCE,
    as_png,
    background,
    printed,
    saved,
    says,
    scanned,
    text_of,
    translate,
    typed,
)


def test_each_page_of_a_mixed_pdf_is_read_in_its_own_way(tmp_path: Path) -> None:
    document = typed(says("Typed first"))
    scanned(document, printed())
    scanned(document, Image.new("L", (600, 300), 255))
    document.insert_pdf(typed(says("Typed last")))

    output, notes = translate(saved(tmp_path, document))

    assert [text_of(page) for page in pymupdf.open(output)] == [
        "TYPED FIRST",
        SENTENCE.upper(),
        "",
        "TYPED LAST",
    ]
    assert [note.split(". ")[0] for note in notes] == ["No words were found in the scan or picture on page 3"]


def test_a_hidden_text_layer_is_neither_believed_nor_kept(tmp_path: Path) -> None:
    page = scanned(document := pymupdf.open(), printed(says("Good morning")))
    page.insert_text((24, 70), "Cood rnoming", fontsize=14, render_mode=3)

    assert text_of(pymupdf.open(translate(saved(tmp_path, document))[0])[0]) == "GOOD MORNING"


def test_a_scan_that_was_typed_on_is_translated_with_what_was_typed(tmp_path: Path) -> None:
    def letter(page: pymupdf.Page) -> None:
        page.set_mediabox((0, 0, 288, 220))
        page.insert_text((12, 16), textwrap.wrap(" ".join(PROSE), 56), fontsize=10, lineheight=1.3)

    scanned(document := pymupdf.open(), printed(letter)).insert_text((100, 190), "Signed by Anna")

    text = text_of(pymupdf.open(translate(saved(tmp_path, document))[0])[0])

    assert text == " ".join([*PROSE, "Signed by Anna"]).upper()


def test_a_scan_above_the_name_of_a_scanning_app_is_translated(tmp_path: Path) -> None:
    document = typed(lambda page: page.insert_text((190, 141), "Scanned by phone", fontsize=8))
    document[0].insert_image((30, 0, 246, 108), stream=as_png(printed(says("Good morning"))))

    assert (
        text_of(pymupdf.open(translate(saved(tmp_path, document))[0])[0]) == "GOOD MORNING SCANNED BY PHONE"
    )


def test_words_drawn_as_outlines_are_translated(tmp_path: Path) -> None:
    drawing = pymupdf.open("svg", typed()[0].get_svg_image(text_as_path=True).encode())

    page = pymupdf.open(translate(saved(tmp_path, pymupdf.open("pdf", drawing.convert_to_pdf())))[0])[0]

    assert text_of(page) == SENTENCE.upper()
    assert background(page).min() > 240


@pytest.mark.parametrize("first", ["E061", "0044"], ids=["no letters", "the wrong letters"])
def test_a_garbled_text_layer_is_read_from_its_look(tmp_path: Path, first: str) -> None:
    prose = " ".join(PROSE).lower()
    document = typed(lambda page: page.insert_text((12, 16), textwrap.wrap(prose, 64), fontsize=9))
    ranges = (
        f"1 begincodespacerange <00> <FF> endcodespacerange 1 beginbfrange <61> <7A> <{first}> endbfrange"
    )
    document.update_object(mapping := document.get_new_xref(), "<<>>")
    document.update_stream(mapping, ranges.encode())
    document.xref_set_key(document[0].get_fonts()[0][0], "ToUnicode", f"{mapping} 0 R")

    page = pymupdf.open(translate(saved(tmp_path, document))[0])[0]

    assert text_of(page) == prose.upper()
    assert not page.get_images()


@pytest.mark.parametrize("angle", [3, 90, 183])
def test_a_crooked_scan_comes_out_straight(tmp_path: Path, angle: int) -> None:
    scanned(
        document := pymupdf.open(), printed().rotate(angle, Image.Resampling.BICUBIC, True, fillcolor="white")
    )

    page = pymupdf.open(translate(saved(tmp_path, document))[0])[0]

    lines = [line for block in page.get_text("dict")["blocks"] for line in block.get("lines", [])]
    turn = pymupdf.Matrix(page.rotation)
    assert text_of(page) == SENTENCE.upper()
    assert all(abs(pymupdf.Point(line["dir"]) * turn - (1, 0)) < 0.001 for line in lines)
    assert background(page).min() > 240


def test_a_sideways_scan_lies_upright_beside_its_translation(tmp_path: Path) -> None:
    source = saved(tmp_path, printed().rotate(90, expand=True))

    page = pymupdf.open(translate(source, layout=Layout.BILINGUAL)[0])[0]

    assert (round(page.rect.width), round(page.rect.height), text_of(page)) == (576, 144, SENTENCE.upper())
    left, right = np.hsplit(background(page)[:, :1200], 2)
    assert left.min() < 50 and right.min() > 240


def test_rebuilding_does_not_read_the_page_again(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    found = pdf.extract(Source(path := saved(tmp_path, printed(says("Good morning")))))
    monkeypatch.delattr(reader, "read_all")

    notes = pdf.rebuild(Source(path, readings=found.readings), found.passages, "en", tmp_path / "out.pdf")

    assert (text_of(pymupdf.open(tmp_path / "out.pdf")[0]), notes) == ("Good morning", [])


def test_a_scan_can_be_rebuilt_twice_from_one_extraction(tmp_path: Path) -> None:
    found = pdf.extract(Source(path := saved(tmp_path, printed(says("Good morning")))))
    outputs = tmp_path / "first.pdf", tmp_path / "second.pdf"

    for output in outputs:
        pdf.rebuild(Source(path, readings=found.readings), found.passages, "en", output)

    first, second = (pymupdf.open(output)[0].get_pixmap().samples for output in outputs)
    assert first == second


def test_a_locked_scan_stays_locked(tmp_path: Path) -> None:
    scanned(document := pymupdf.open(), printed(says("Good morning")))
    document.save(path := tmp_path / "locked.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="tide")

    result = pymupdf.open(translate(path, password="tide")[0])

    assert result.needs_pass and result.authenticate("tide")
    assert text_of(result[0]) == "GOOD MORNING"


def test_doubtful_words_are_flagged_and_noise_is_left_alone(tmp_path: Path) -> None:
    words = Word("Good", Box(50, 124, 120, 147), 0.99), Word("moming", Box(130, 124, 232, 152), 0.6)
    noise = Line((Word("xq", Box(300, 200, 340, 220), 0.2),), 220, 29, noise=True)
    reading = Reading(600, 300, lines=(Line(words, 146, 29), noise))

    source = Source(saved(tmp_path, printed(says("Good morning"))), readings={"0": reading.to_json()})

    found, [note] = pdf.extract(source), searchable.write(source, (), "", tmp_path / "out.pdf")

    assert "“moming”" in note
    assert [(one.segment.text, one.doubtful) for one in found.passages] == [("Good moming", ("moming",))]


def test_a_missing_language_pack_loses_only_the_scanned_pages(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(tesseract, "installed_packs", frozenset)
    scanned(document := typed(says("Typed")), printed())

    found = pdf.extract(Source(saved(tmp_path, document), language="ru"))

    assert [one.segment.text for one in found.passages] == ["Typed"]
    assert "page 2" in found.notes[0] and "tesseract-ocr-rus" in found.notes[0]


def test_a_picture_among_text_is_translated_only_when_asked(tmp_path: Path) -> None:
    document = typed(lambda page: page.insert_text((24, 20), "Figure one"))
    document[0].insert_image((0, 30, 216, 138), stream=as_png(printed(says("Good morning"))))
    source = saved(tmp_path, document)

    assert text_of(pymupdf.open(translate(source)[0])[0]) == "FIGURE ONE"
    page = pymupdf.open(translate(source, pictures=True)[0])[0]
    assert text_of(page) == "FIGURE ONE GOOD MORNING"
    assert background(page).min() > 240


@pytest.mark.parametrize("kind", ["picture", "pdf"])
def test_a_searchable_scan_looks_the_same_and_finds_its_words(tmp_path: Path, kind: str) -> None:
    scanned(document := pymupdf.open(), image := printed()).insert_text((9, 9), "stale", render_mode=3)

    searchable.write(
        Source(saved(tmp_path, document if kind == "pdf" else image)), (), "", tmp_path / "out.pdf"
    )

    page = pymupdf.open(tmp_path / "out.pdf")[0]
    [found], [true] = page.search_for("harbour"), typed()[0].search_for("harbour")
    assert text_of(page) == " ".join(LINES)
    assert abs(found.x0 - true.x0) < 1.5 and abs(found.x1 - true.x1) < 1.5 and found.intersects(true)
    assert np.array_equal(page.get_pixmap(dpi=150).pil_image(), image)
