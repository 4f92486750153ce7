import subprocess
import sys
from base64 import b64encode
from pathlib import Path

import pymupdf
import pytest
from click.testing import CliRunner
from PIL import Image

from formats.ooxml.passwords import save_encrypted
from tests import samples
from tests.formats.libreoffice.files import DECLARED, converted, open_document, slide
from translator_site.cli import main

PROSE = ["The table is old and the garden is green."]
PSEUDO = "Thée táablée íis óold áand thée gáardéen íis gréeéen."
TRANSLATE = ("translate", "--to", "de", "--model", "pseudo")


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def verso(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.mark.parametrize(
    ("source", "result"), [("a.pdf", "b.DOCX"), ("a.pdf", "b.pptx"), ("a.pdf", "b.md"), ("a.pptx", "b.txt")]
)
def test_the_extension_picks_the_format_with_or_without_translation(source, result):
    samples.make(Path(source), PROSE)

    for command, text in [(["convert"], PROSE[0]), (TRANSLATE, PSEUDO)]:
        assert verso(*command, source, "-o", result).stdout == f"{result}\n"
        assert samples.text_of(Path(result).rename(result.lower())).removeprefix("- ") == text


def test_several_files_go_into_a_folder_and_a_bad_one_fails_alone():
    Path("cut.docx").write_bytes(b"PK\x03\x04" + bytes(200))
    sources = [samples.make(Path(name), PROSE) for name in ("a.docx", "a.pdf")]

    result = verso("convert", "cut.docx", *sources, "--format", "TXT", "-o", "out")

    assert (result.exit_code, result.stdout) == (1, "out/a.txt\nout/a (2).txt\n")
    assert result.stderr.startswith("cut.docx: The file is damaged")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["-o", "b.pptx"], 1, "cannot make PPTX from this kind of file. It can make PDF, MD or TXT."),
        (["-o", "b.docx"], 1, "in that format already"),
        (["-o", "a.docx"], 1, "would replace the original"),
        (["-o", "b.pdf", "--format", "md"], 2, "does not end in .md"),
        (["-o", "a.docx/b.pdf"], 1, "a.docx is not a folder"),
        (["-o", "-", "--format", "md"], 2, "not printed"),
        ([], 2, "Name the format"),
    ],
)
def test_what_cannot_be_done_is_refused_with_what_can(arguments, status, message):
    result = verso("convert", samples.make(Path("a.docx"), PROSE), *arguments)

    assert (result.exit_code, message in result.stderr) == (status, True)
    assert [path.name for path in Path().iterdir()] == ["a.docx"]


def test_a_locked_word_file_is_translated_into_a_pdf_that_is_said_to_be_unlocked():
    with samples.make(Path("plain.docx"), PROSE).open("rb") as plain:
        save_encrypted(plain, "sésame", Path("a.docx"))

    result = verso(*TRANSLATE, "a.docx", "-o", "b.pdf", "--password", "sésame")

    assert "has no password" in result.stderr
    assert samples.text_of(Path("b.pdf")) == PSEUDO


def test_a_pdf_takes_in_no_picture_that_its_original_links_to(tmp_path):
    Image.new("RGB", (41, 43), "red").save("private.png")
    link = f'xlink:href="{(tmp_path / "private.png").as_uri()}"'
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" {DECLARED}><image width="41" height="43" {link}/></svg>'
    embedded = f"<office:binary-data>{b64encode(svg.encode()).decode()}</office:binary-data>"
    frames = "".join(
        f'<draw:frame svg:width="3cm" svg:height="3cm">{picture}</draw:frame>'
        for picture in (f"<draw:image {link}/>", f"<draw:image>{embedded}</draw:image>")
    )
    deck = open_document(tmp_path, "odp", slide("Hello").replace("</draw:page>", f"{frames}</draw:page>"))

    verso("convert", deck, "-o", "b.pdf")

    assert "Hello" in samples.text_of(Path("b.pdf"))
    assert 41 not in [image[2] for image in pymupdf.open("b.pdf")[0].get_images()]


def test_an_old_word_file_becomes_a_new_one(tmp_path):
    old = converted(open_document(tmp_path, "odt", f"<text:p>{PROSE[0]}</text:p>"), ".doc")

    verso(*TRANSLATE, old, "-o", "new.docx")

    assert samples.text_of(Path("new.docx")) == PSEUDO


def test_converting_loads_no_model_and_no_site():
    code = (
        "import sys; from translator_site.cli import main;"
        "main(['convert', 'a.pdf', '-o', 'b.pptx'], standalone_mode=False)"
    )
    samples.make(Path("a.pdf"), PROSE)

    done = subprocess.run([sys.executable, "-X", "importtime", "-c", code], capture_output=True, text=True)

    imported = {line.split()[-1] for line in done.stderr.splitlines()}
    assert done.stdout == "b.pptx\n"
    assert "pptx" in imported
    assert imported.isdisjoint({"torch", "django", "onnxruntime", "engine.text.translate"})
