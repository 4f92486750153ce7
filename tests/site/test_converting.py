import pptx
from playwright.sync_api import expect

from tests import samples
from tests.site.actions import create_administrator, download

PROSE = ["The house is very old and the garden is beautiful."]


def offered(menu):
    return menu.locator("option:enabled").evaluate_all("options => options.map(option => option.value)")


def test_files_are_converted_and_translated_into_the_formats_that_suit_them(serve, page, tmp_path):
    report, notes = (samples.make(tmp_path / name, PROSE) for name in ("report.pdf", "notes.txt"))
    create_administrator(page, serve("--model", "pseudo"))
    page.get_by_role("link", name="Convert").click()
    menu = page.get_by_label("Convert to")

    page.locator("[type=file]").set_input_files([report, notes])
    assert offered(menu) == ["", ".md", ".txt"]
    page.get_by_role("button", name="Remove").last.click()
    assert offered(menu) == ["", ".docx", ".pptx", ".pdf", ".md", ".txt"]
    menu.select_option(".pptx")
    page.get_by_role("button", name="Convert").click()

    expect(page.get_by_text("1 of 1 converted")).to_be_visible()
    deck = download(page, "Download report.pdf", tmp_path)
    assert deck.name == "report.pptx"
    assert [shape.text for shape in pptx.Presentation(deck).slides[0].shapes] == PROSE

    page.get_by_role("link", name="Translate").click()
    page.locator("[type=file]").set_input_files([report])
    page.get_by_label("To", exact=True).select_option("German")
    page.get_by_label("Format").select_option(".docx")
    page.get_by_role("button", name="Translate").click()

    translation = download(page, "Download report.pdf", tmp_path)
    assert translation.name == "report.de.docx"
    assert samples.text_of(translation).startswith("Thée hóoúusée")
