import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner

from tests.engine.loopback import MODEL_FILES, go_offline, run_verso, save_model, serving_hub
from translator_site.cli import main

DE_EN, EN_FR = "Helsinki-NLP/opus-mt-de-en", "Helsinki-NLP/opus-mt-en-fr"


@pytest.fixture(autouse=True)
def store(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return go_offline(monkeypatch, tmp_path)


@pytest.fixture
def hub():
    with serving_hub() as server:
        server.models = {DE_EN: MODEL_FILES | {"tf_model.h5": b"unused"}, EN_FR: MODEL_FILES}
        yield server


def models(*arguments):
    return CliRunner().invoke(main, ["models", *map(str, arguments)])


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_pulling_a_direction_downloads_both_legs_which_are_then_listed_and_removed(hub, tmp_path):
    pulled = run_verso(hub, tmp_path, "models", "pull", "de-fr")

    assert pulled.stdout == f"German to French through English by {DE_EN}, then {EN_FR} is ready.\n"
    assert set(hub.sent) == set(MODEL_FILES)
    assert [line.split()[0] for line in models("list").stdout.splitlines()] == ["MODEL", DE_EN, EN_FR]
    assert "(ready)" in models("list", "de-fr").stdout

    assert models("remove", EN_FR).stdout == f"Removed {EN_FR}.\n"
    assert "has no model" in models("list", "de-fr").stdout
    assert DE_EN in models("list").stdout


def test_a_download_shows_a_progress_bar(hub, tmp_path, monkeypatch):
    monkeypatch.setenv("TQDM_POSITION", "-1")  # Makes the hub's client draw as it does on a terminal.

    assert "model.safetensors: 100%" in run_verso(hub, tmp_path, "models", "pull", DE_EN).stderr


def test_a_model_that_cannot_be_pulled_fails_alone_and_before_its_weights(hub, tmp_path):
    hub.models = {"lab/bert": MODEL_FILES | {"config.json": b'{"model_type": "bert"}'}}
    save_model(tmp_path / "models" / EN_FR)

    pulled = run_verso(hub, tmp_path, "models", "pull", "lab/bert", "lab/absent", EN_FR)

    assert (pulled.returncode, pulled.stdout) == (1, f"{EN_FR} is ready.\n")
    assert "it is of type bert" in pulled.stderr
    assert "the hub answered 403" in pulled.stderr
    assert "model.safetensors" not in hub.sent


def test_a_pack_carries_a_route_to_a_site_with_no_internet(hub, tmp_path, store):
    run_verso(hub, tmp_path / "online", "models", "pack", "de-fr", "-o", tmp_path / "pack.zip")

    added = models("add", "pack.zip")

    assert added.stdout == f"Added {DE_EN} (de-en).\nAdded {EN_FR} (en-fr).\n"
    assert contents(store / DE_EN) == MODEL_FILES
    assert "(ready)" in models("list", "de-fr").stdout


def test_no_pack_is_written_if_a_model_is_missing(store):
    save_model(store / "de-en")

    assert models("pack", "de-en", "de-fr", "-o", "pack.zip").exit_code == 1
    assert not Path("pack.zip").exists()


def test_a_folder_is_added_for_a_direction_and_replaced_only_on_request(store):
    save_model(Path("first"), notes=b"not needed")
    save_model(Path("second"), **{"vocab.json": b"[]"})

    assert models("add", "first", "--as", "EN-zh-hant").stdout == "Added en-zh-Hant (en-zh-Hant).\n"
    assert "--replace" in models("add", "second", "--as", "en-zh-Hant").stderr
    assert contents(store / "en-zh-Hant") == MODEL_FILES
    assert models("add", "second", "--as", "en-zh-Hant", "--replace").exit_code == 0
    assert contents(store / "en-zh-Hant") == contents(Path("second"))


def test_a_folder_named_as_in_the_catalogue_serves_its_directions():
    assert models("add", save_model(Path("opus-mt-de-en"))).stdout == f"Added {DE_EN} (de-en).\n"


def test_a_folder_that_is_not_a_whole_model_is_refused():
    (save_model(Path("mine")) / "vocab.json").unlink()

    assert "it lacks vocab.json" in models("add", "mine", "--as", "de-en").stderr


@pytest.mark.parametrize("name", ["../outside", "Helsinki-NLP", "de-en/inner"])
def test_a_name_cannot_leave_the_store_or_harm_other_models(store, name):
    for folder in (store / DE_EN, store / "de-en", Path("mine")):
        save_model(folder)

    assert models("add", "mine", "--as", name, "--replace").exit_code == 1
    assert models("remove", name).exit_code == 1
    assert contents(store / DE_EN) == contents(store / "de-en") == MODEL_FILES


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda data: data[:-200], "is cut short"),
        (lambda data: data.replace(b"weights", b"Weights", 1), "is damaged"),
    ],
)
def test_a_damaged_pack_installs_nothing(store, damage, cause):
    save_model(store / "de-en")
    models("pack", "de-en", "-o", "pack.zip")
    models("remove", "de-en")
    Path("pack.zip").write_bytes(damage(Path("pack.zip").read_bytes()))

    assert cause in models("add", "pack.zip").stderr
    assert list(store.glob("*")) == []


@pytest.mark.parametrize("member", ["../config.json", "de-en/run.py", "de-en/config.json"])
def test_a_zip_that_is_no_pack_installs_nothing(store, member):
    with zipfile.ZipFile("other.zip", "w") as archive:
        archive.writestr(member, "{}")

    assert "Make the pack" in models("add", "other.zip").stderr
    assert list(store.glob("*")) == []


def test_removing_a_linked_model_leaves_its_files(store):
    store.mkdir()
    (store / "de-en").symlink_to(save_model(Path("mine")).absolute())

    assert models("remove", "de-en").exit_code == 0
    assert contents(Path("mine")) == MODEL_FILES
    assert "No model is installed" in models("list").stdout
