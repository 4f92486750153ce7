from playwright.sync_api import expect

from tests import samples
from tests.formats.exchange.files import tmx_text, unit, workbook
from tests.site.actions import create_administrator, download, translate

DOOR = "Please close the door behind you."


def create(page, section, path):
    page.get_by_role("link", name=section, exact=True).click()
    page.get_by_label("File").set_input_files(path)
    page.get_by_role("button", name="Create").click()


def test_an_imported_glossary_and_memory_steer_a_translation(serve, page, tmp_path):
    create_administrator(page, serve("--model", "pseudo"))
    (tmp_path / "Manuals.tmx").write_text(tmx_text(unit(en=DOOR, de="Tür zu!")), encoding="utf-16")

    create(page, "Glossaries", workbook(tmp_path / "Terms.xlsx", Terms=[["en", "de"], ["garden", "Garten"]]))
    page.get_by_text("Add a term").click()
    page.get_by_label("Term", exact=True).fill("Verso")
    page.get_by_label("Do not translate").check()
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_text("2 entries · English, German · Personal")).to_be_visible()
    assert "Garten" in download(page, "CSV", tmp_path).read_text(encoding="utf-8-sig")

    create(page, "Memories", tmp_path / "Manuals.tmx")
    page.get_by_role("searchbox").fill("Please close the gate behind you.")
    page.get_by_role("button", name="Search").click()
    expect(page.get_by_role("region", name="Near matches")).to_contain_text("87%")

    page.get_by_role("link", name="Translate").click()
    translate(page, [samples.text_file(tmp_path / "a.txt", ["The garden of Verso is very green.", DOOR])])
    result = samples.text_of(download(page, "Download a.txt", tmp_path))
    assert ("Garten" in result, "Verso" in result, result.endswith("Tür zu!")) == (True, True, True)
