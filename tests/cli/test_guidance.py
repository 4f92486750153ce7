import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests import samples
from tests.formats.exchange.files import tmx_text, unit, workbook
from translator_site.cli import main

PROSE = ["The table is old and the garden is green.", "Please close the door."]


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    samples.text_file(Path("in.txt"), PROSE)


def written(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


def translate(*arguments, to="de"):
    return CliRunner().invoke(main, ["translate", "in.txt", "--to", to, "--model", "pseudo", *arguments])


def output(language="de"):
    return samples.text_of(Path(f"in.{language}.txt"))


def test_terms_are_obeyed_and_the_first_glossary_wins():
    workbook(Path("second.xlsx"), Terms=[["German", "English"], ["Tafel", "table"], ["Garten", "garden"]])

    translate("--glossary", written("first.csv", "table;Tisch"), "--glossary", "second.xlsx")

    assert ("Tisch" in output(), "Garten" in output(), "Tafel" in output()) == (True, True, False)


def test_each_target_gets_its_own_column_and_names_stay_in_all():
    terms, names = written("terms.csv", "en,de,fr\ndoor,Tür,porte"), written("names.txt", "garden")

    translate("--glossary", terms, "--glossary", names, to="de,fr")

    assert ("Tür" in output("de"), "porte" in output("fr"), "Tür" in output("fr")) == (True, True, False)
    assert ("garden" in output("de"), "garden" in output("fr")) == (True, True)


def test_known_sentences_are_reused_from_the_first_memory_and_its_newest_entry():
    newer, older = (
        unit("20240101T000000Z", en=PROSE[1], de="Neu."),
        unit("20200101T000000Z", en=PROSE[1], de="Alt."),
    )
    first = written("first.tmx", tmx_text(newer, older))
    second = written("second.tmx", tmx_text(unit(en=PROSE[1], de="Zweite."), unit(de="Grün.", en=PROSE[0])))

    translate("--memory", first, "--memory", second)

    assert output() == "Grün. Neu."


def test_a_file_with_nothing_for_the_direction_is_noted():
    terms = written("terms.csv", "en,fr\ndoor,porte")
    memory = written("memory.tmx", tmx_text(unit(en="Yes.", fr="Oui.")))

    result = translate("--glossary", terms, "--memory", memory)

    assert result.exit_code == 0
    for name in (terms, memory):
        assert (
            f"{name} has nothing for English to German, and is not used. It has: English, French."
            in result.stderr
        )


@pytest.mark.parametrize(
    ("option", "text", "to", "cause"),
    [
        ("--glossary", "en,da\ndoor,dør", "de", "no second one that Verso knows"),
        ("--glossary", "door,Tür", "de,fr", "there are several targets"),
        ("--memory", "door,Tür", "de", "is not TMX"),
    ],
)
def test_a_bad_file_stops_the_work_before_it_starts(option, text, to, cause):
    result = translate(option, written("guide", text), to=to)

    assert (result.exit_code, "guide: " in result.stderr, cause in result.stderr) == (1, True, True)
    assert not Path("in.de.txt").exists()


def test_the_readers_are_loaded_only_when_they_are_needed():
    script = "import sys, translator_site.cli; print(*sys.modules)"

    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)

    assert "translator_site.cli" in loaded.stdout.split()
    assert not {"babel", "openpyxl", "django", "formats.exchange"} & set(loaded.stdout.split())
