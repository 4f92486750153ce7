from pathlib import Path

from tests.formats.pdf.files import drawn_pdf, lines_at, text_at, texts, translate


def test_contents_entries_with_roman_page_numbers_are_apart(tmp_path: Path) -> None:
    titles = [
        "Summary of all the recommendations",
        "Abbreviations and terms in this report",
        "Acknowledgements",
    ]

    source = drawn_pdf(tmp_path, lines_at(72, 700, *titles) + lines_at(500, 700, "vi", "xii", "xix"))

    assert texts(source) == titles


def test_a_short_leader_and_its_page_number_are_not_part_of_the_entry(tmp_path: Path) -> None:
    short, long = text_at(72, 700, "Birds"), text_at(72, 680, "Harbours and boats")
    end = 192  # A dot is 3.336 points wide.
    page = short + text_at(end - 20 * 3.336, 700, "." * 20) + text_at(end + 2, 700, "3")
    page += long + text_at(end - 3 * 3.336, 680, "...") + text_at(end + 2, 680, "7")

    assert texts(drawn_pdf(tmp_path, page)) == ["Birds", "Harbours and boats"]


def test_a_leader_reaches_back_to_a_shorter_entry(tmp_path: Path) -> None:
    page = text_at(72, 700, "Harbours and boats") + text_at(180, 700, "." * 60) + text_at(385, 700, "7")

    result, _ = translate(drawn_pdf(tmp_path, page), lambda _: "Häfen")

    word, dots = result[0].search_for("Häfen")[0], result[0].search_for(".")
    assert 0 < min(box.x0 for box in dots) - word.x1 < 8


def test_dots_that_trail_off_a_sentence_belong_to_it(tmp_path: Path) -> None:
    assert texts(drawn_pdf(tmp_path, text_at(72, 700, "Boats, ships......"))) == ["Boats, ships......"]


def test_a_figure_that_touches_the_next_cell_stays_in_its_own(tmp_path: Path) -> None:
    page = text_at(72, 700, "45%") + text_at(97, 700, "More sales") + "0.5 w 96.5 680 m 96.5 730 l S"

    assert texts(drawn_pdf(tmp_path, page)) == ["More sales"]


def test_the_figures_of_a_chart_do_not_cut_the_prose_beside_it(tmp_path: Path) -> None:
    prose = [
        "Signs are apparent that the new policy",
        "is starting to cool demand, but the full",
        "impact is unlikely to be felt this year,",
        "although prices are now falling in the",
        "United States and in much of Europe.",
    ]

    source = drawn_pdf(tmp_path, lines_at(72, 700, *prose) + lines_at(320, 700, "10", "8", "6", "4", "2"))

    assert texts(source) == [" ".join(prose)]
