"""Choosing a model when a hub on loopback refuses every download."""

import os
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from engine.models.catalogue import ranked_models
from engine.models.store import ModelStore
from tests import samples
from tests.site.server import VERSO


class RefusingHub(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.send_error(403)


@pytest.fixture
def hub():
    with HTTPServer(("127.0.0.1", 0), RefusingHub) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def translate(hub, tmp_path):
    source = samples.text_file(tmp_path / "note.txt", ["The house is old."])
    environment = os.environ | {
        "HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}",
        "HF_HUB_CACHE": str(tmp_path / "cache"),
        "HF_HUB_OFFLINE": "0",
        "VERSO_MODELS": str(tmp_path / "models"),
        "no_proxy": "127.0.0.1",
    }

    def run(target):
        command = [VERSO, "translate", source, "--from", "en", "--to", target, "-o", tmp_path / "out.txt"]
        return subprocess.run(command, env=environment, capture_output=True, text=True)

    return run


def install_t5(folder):
    folder.parent.mkdir(parents=True, exist_ok=True)
    folder.symlink_to(ModelStore.default().fetch(samples.T5))


def test_the_next_model_is_taken_and_named_and_the_hub_is_asked_once(translate, hub, tmp_path):
    install_t5(tmp_path / "models" / samples.T5)

    runs = [translate("de"), translate("de")]

    for run in runs:
        assert f"Helsinki-NLP/opus-mt-en-de could not be downloaded, so {samples.T5} was used" in run.stderr
    assert samples.text_of(tmp_path / "out.txt") == "Das Haus ist alt."
    assert len(hub.asked) == 1


def test_a_direction_with_no_model_says_where_to_put_one_and_that_works(translate, tmp_path):
    refused = translate("de")
    install_t5(tmp_path / "models" / "en-de")
    accepted = translate("de")

    assert refused.returncode == 1
    assert "There is no model for English to German" in refused.stderr
    assert str(tmp_path / "models" / "en-de") in refused.stderr
    assert "English to German by en-de" in accepted.stderr


@pytest.mark.parametrize("language", ["de", "fr", "ro"])
def test_opus_mt_comes_first_and_t5_last(language):
    for direction, last in ((("en", language), samples.T5), ((language, "en"), "google/flan-t5-base")):
        ranked = ranked_models(*direction)
        assert ranked[0].startswith("Helsinki-NLP/opus-mt")
        assert ranked[-1] == last
