import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests import samples
from translator_site.cli import main

PROSE = ["The table is old and the garden is green."]
PSEUDO = "Thée táablée íis óold áand thée gáardéen íis gréeéen."
every_format = pytest.mark.parametrize("suffix", samples.MAKERS)


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def translate(*arguments):
    return CliRunner().invoke(main, ["translate", "--to", "de", "--model", "pseudo", *map(str, arguments)])


@every_format
def test_the_translation_is_put_beside_the_unchanged_original(suffix):
    source = samples.make(Path(f"报告 1{suffix}"), PROSE)
    original = source.read_bytes()

    result = translate(source)

    assert (result.exit_code, result.stdout) == (0, f"报告 1.de{suffix}\n")
    assert "English to German by pseudo" in result.stderr
    assert samples.text_of(Path(f"报告 1.de{suffix}")) == PSEUDO
    assert source.read_bytes() == original


def test_bold_stays_on_its_word():
    translate(samples.word_file(Path("in.docx"), ["Stop *now*, please."]), "-o", "out.docx")

    assert samples.bold_text("out.docx") == ["nóow"]


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("empty.docx", b"", "is empty"),
        ("blank.txt", b" \n\n12\n", "no text to translate"),
        ("song.mp3", b"ID3 and so on", "does not support .mp3 files"),
        ("cut.pptx", b"PK\x03\x04" + bytes(200), "damaged"),
        ("cut.pdf", b"%PDF-1.7\n1 0 obj\n<<", "damaged"),
        ("missing.txt", None, "No such file"),
    ],
)
def test_a_bad_file_fails_alone_with_its_cause(name, content, cause):
    if content is not None:
        Path(name).write_bytes(content)

    result = translate(name, samples.make(Path("good.txt"), PROSE), "-o", "out")

    assert result.exit_code == 1
    assert any(line.startswith(f"{name}: ") and cause in line for line in result.stderr.splitlines())
    assert [path.name for path in Path("out").iterdir()] == ["good.de.txt"]


def test_a_locked_pdf_needs_its_password():
    source = samples.pdf_file(Path("locked.pdf"), PROSE, password="sésame")

    assert "password" in translate(source).stderr
    assert translate(source, "--password", "sésame").exit_code == 0
    assert samples.text_of(Path("locked.de.pdf"), "sésame") == PSEUDO


def test_no_input_is_ever_replaced():
    source = samples.make(Path("in.txt"), PROSE)
    Path("link.txt").symlink_to(source)

    for output in ("in.txt", "link.txt", "new/../in.txt"):
        assert "would replace the original" in translate(source, "-o", output).stderr
    assert samples.text_of(source) == PROSE[0]


def test_an_earlier_translation_is_kept():
    Path("in.de.txt").write_text("corrected")

    assert translate(samples.make(Path("in.txt"), PROSE)).stdout == "in (2).de.txt\n"
    assert Path("in.de.txt").read_text() == "corrected"


def test_a_format_that_the_file_cannot_become_is_refused():
    assert "It can make TXT or MD." in translate(samples.make(Path("in.txt"), PROSE), "-o", "out.pdf").stderr


def test_a_file_over_the_limit_is_refused_with_the_setting(monkeypatch):
    monkeypatch.setenv("VERSO_MAX_FILE_MB", "1")
    Path("large.txt").write_text("word " * 300_000)

    assert "1.5 MB; the limit is 1" in translate("large.txt").stderr


def test_a_bad_setting_is_named(monkeypatch):
    monkeypatch.setenv("VERSO_MAX_PAGES", "many")

    assert "VERSO_MAX_PAGES must be a whole number" in translate("in.txt").stderr


def test_a_file_that_the_model_cannot_read_is_not_passed_off_as_translated():
    source = samples.make(Path("in.txt"), ["请于明天上午开会。"])

    result = translate(source, "--from", "en", "--model", samples.T5)

    assert (result.exit_code, "could translate none" in result.stderr) == (1, True)


def test_a_file_already_in_the_target_language_is_not_passed_off_as_translated():
    result = CliRunner().invoke(main, ["translate", str(samples.make(Path("in.txt"), PROSE)), "--to", "en"])

    assert (result.exit_code, "already in English" in result.stderr) == (1, True)


def test_the_command_starts_without_django_or_torch():
    code = "import sys, translator_site.cli.translate; print({'django', 'torch'} & set(sys.modules))"

    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
