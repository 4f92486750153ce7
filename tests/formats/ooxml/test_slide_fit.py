from pathlib import Path
from typing import Any

import pptx
from pptx.enum.shapes import MSO_SHAPE
from pptx.util import Inches, Pt

from tests.formats.ooxml.helpers import SLIDE, find, new_slide, respell, saved, translate

SENTENCE = "These words fill a line or so. "
tripled = respell(lambda text: text * 3)


def add_text(slide: Any, top: int = 50) -> None:
    box = slide.shapes.add_textbox(Pt(50), Pt(top), Pt(200), Pt(52))
    box.text, box.text_frame.word_wrap = SENTENCE, True


def add_card(slide: Any, text: str = "", left: int = 50, top: int = 50) -> None:
    slide.shapes.add_shape(MSO_SHAPE.RECTANGLE, Pt(left), Pt(top), Pt(200), Pt(52)).text = text


def sizes(path: Path) -> list[int]:
    return [int(size) for size in find(path, "//a:r/a:rPr/@sz", SLIDE)]


def first_shape(path: Path) -> Any:
    return pptx.Presentation(str(path)).slides[0].shapes[0]


def test_text_that_fits_is_left_as_it_is(tmp_path: Path) -> None:
    deck, slide = new_slide()
    add_text(slide)

    result = translate(saved(deck, tmp_path), respell(str.lower))

    assert not sizes(result)
    assert (first_shape(result).width, first_shape(result).height) == (Pt(200), Pt(52))


def test_text_no_longer_than_its_crowded_source_is_left_as_it_is(tmp_path: Path) -> None:
    deck, slide = new_slide()
    add_card(slide, "Pneumonoultramicroscopic " * 6)

    assert not sizes(translate(saved(deck, tmp_path), respell(str.strip)))


def test_a_text_box_grows_into_free_room_before_its_text_shrinks(tmp_path: Path) -> None:
    deck, slide = new_slide()
    add_text(slide)

    result = translate(saved(deck, tmp_path), tripled)

    assert not sizes(result)
    assert first_shape(result).top == Pt(50) and first_shape(result).height > Pt(80)


def test_text_shrinks_to_keep_clear_of_a_neighbour(tmp_path: Path) -> None:
    deck, slide = new_slide()
    add_text(slide)
    add_card(slide, top=110)

    result = translate(saved(deck, tmp_path), tripled)

    assert sizes(result)[0] < 1800
    assert first_shape(result).top + first_shape(result).height <= Pt(112)


def test_shapes_of_a_set_keep_their_size_and_shrink_alike(tmp_path: Path) -> None:
    deck, slide = new_slide()
    add_card(slide, "Five words are in here. ")
    add_card(slide, "One ", left=300)
    add_card(slide, "42", top=200)

    result = translate(saved(deck, tmp_path), tripled)

    assert sizes(result)[0] == sizes(result)[1] == sizes(result)[2] < 1800
    assert first_shape(result).height == Pt(52)


def test_a_placeholder_that_shrinks_on_overflow_gets_a_scale(tmp_path: Path) -> None:
    deck, slide = new_slide(layout=1)
    slide.placeholders[1].text = "\n".join([SENTENCE] * 7)

    result = translate(saved(deck, tmp_path), tripled)

    assert 50_000 < int(find(result, "//a:normAutofit/@fontScale", SLIDE)[0]) < 100_000
    assert not sizes(result)


def test_a_table_shrinks_as_a_whole_to_stay_on_its_slide(tmp_path: Path) -> None:
    deck, slide = new_slide()
    table = slide.shapes.add_table(6, 2, Pt(50), Pt(250), Pt(600), Pt(200)).table
    for cell in table.iter_cells():
        cell.text = SENTENCE

    result = translate(saved(deck, tmp_path), tripled)

    assert len(set(sizes(result))) == 1 and sizes(result)[0] < 1800
    assert first_shape(result).top + first_shape(result).height <= deck.slide_height


def test_the_user_is_told_where_text_cannot_fit(tmp_path: Path) -> None:
    deck, slide = new_slide()
    add_card(slide, SENTENCE)
    notes: list[str] = []

    translate(saved(deck, tmp_path), respell(lambda text: text * 40), notes=notes)

    assert "slide 1 " in notes[0]


def test_a_column_too_narrow_for_a_word_takes_width_from_its_neighbour(tmp_path: Path) -> None:
    deck, slide = new_slide()
    table = slide.shapes.add_table(1, 2, 0, 0, Inches(3), Inches(0.5)).table
    table.cell(0, 0).text, table.cell(0, 1).text = "Speed", "9"

    result = translate(saved(deck, tmp_path), respell(lambda text: "Geschwindigkeiten"))

    first, second = map(int, find(result, "//a:gridCol/@w", SLIDE))
    assert first > Inches(2) and first + second == Inches(3)
    assert not find(result, "//a:rPr/@sz", SLIDE)
