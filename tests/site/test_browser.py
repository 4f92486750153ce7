import zipfile

from playwright.sync_api import expect

from tests import samples
from tests.site.actions import create_administrator, download, sign_in, translate

PROSE = ["The house is very old and the garden is beautiful.", "We will open the new library next year."]
DROP = """names => {
    const dataTransfer = new DataTransfer();
    for (const name of names) dataTransfer.items.add(new File(["The house is old."], name));
    document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""


def test_three_formats_come_back_in_german_through_redis_and_celery(serve, page, tmp_path, t5):
    server = serve("--model", samples.T5)
    sources = [samples.make(tmp_path / f"report{suffix}", PROSE) for suffix in (".docx", ".pptx", ".pdf")]
    (tmp_path / "broken.docx").write_bytes(sources[0].read_bytes()[:2000])
    create_administrator(page, server)
    page.get_by_role("button", name="Sign out").click()
    sign_in(page)

    translate(page, [tmp_path / "broken.docx", *sources])

    expect(page.get_by_text("3 of 4 translated, 1 failed")).to_be_visible()
    expect(page.locator("[data-state=failed]")).to_contain_text("damaged")
    expect(page.get_by_text(f"from English · {samples.T5}")).to_have_count(3)
    results = [download(page, f"Download {source.name}", tmp_path) for source in sources]
    assert [result.name for result in results] == ["report.de.docx", "report.de.pptx", "report.de.pdf"]
    for result in results:
        assert "Das Haus ist sehr alt" in samples.text_of(result)
        assert "Bibliothek" in samples.text_of(result)
        assert "house" not in samples.text_of(result)
    with zipfile.ZipFile(download(page, "Download all as ZIP", tmp_path)) as archive:
        assert {name: archive.read(name) for name in archive.namelist()} == {
            result.name: result.read_bytes() for result in results
        }
    assert server.services("redis-server")
    assert "libtorch" not in str(server.services("server.web")[0].memory_maps())


def test_dropped_files_keep_their_names_and_one_over_the_limit_fails_alone(serve, page, tmp_path):
    server = serve("--model", "pseudo", VERSO_MAX_FILE_MB="1")
    names = ["年度　报告 a&copy.txt", "<img src=x onerror=alert(1)>.txt"]
    (tmp_path / "large.txt").write_text("word " * 300_000)
    create_administrator(page, server)

    page.evaluate(DROP, names)
    translate(page, [tmp_path / "large.txt"])

    expect(page.get_by_text("The file is 1.5 MB; the limit is 1 MB.")).to_be_visible()
    page.get_by_role("link", name="and 1 more").click()
    expect(page.get_by_text("2 of 2 translated")).to_be_visible()
    assert page.locator("li .name").all_text_contents() == names
    assert download(page, "Download 年度", tmp_path).name == "年度　报告 a&copy.de.txt"
