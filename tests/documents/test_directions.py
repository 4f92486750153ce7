import re

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from accounts.models import User
from documents.models import Batch, Document
from jobs import worker
from jobs.kinds import Queue
from tests import samples
from tests.engine.loopback import Chat, go_offline, save_model, serving

pytestmark = pytest.mark.django_db


@pytest.fixture(autouse=True)
def store(client, monkeypatch, tmp_path):
    client.force_login(User.objects.create_user("owner"))
    return go_offline(monkeypatch, tmp_path)


@pytest.fixture
def backends(monkeypatch, tmp_path):
    monkeypatch.setenv("VERSO_BACKENDS", str(tmp_path / "backends.toml"))
    return tmp_path / "backends.toml"


def offered(client, field):
    menu = re.search(rf'<select name="{field}".*?</select>', client.get("/").text, re.DOTALL)[0]
    return set(re.findall(r'value="([\w-]+)"', menu))


def upload(client, **fields):
    return client.post("/", {"files": [SimpleUploadedFile("a.txt", b"Das Haus")], **fields})


def test_only_languages_with_a_route_are_offered(client, store):
    save_model(store / "de-en")
    save_model(store / "Helsinki-NLP/opus-mt-en-fr")

    assert offered(client, "source") == {"de", "en", "zh", "zh-Hant"}
    assert offered(client, "target") == {"en", "fr", "zh", "zh-Hant"}


def test_a_site_with_one_named_model_offers_what_that_serves(client, settings):
    settings.VERSO_MODEL = samples.T5

    assert (offered(client, "source"), offered(client, "target")) == ({"en"}, {"de", "fr", "ro"})


@pytest.mark.parametrize(
    ("source", "target", "named"), [("zh", "en", "Chinese (Simplified) to English"), ("", "ko", "Korean")]
)
def test_a_direction_with_no_route_is_refused_before_anything_is_stored(client, store, source, target, named):
    save_model(store / "de-en")

    response = upload(client, source=source, target=target)

    assert (response.status_code, f"There is no model for {named}." in response.text) == (400, True)
    assert not Batch.objects.exists()


def test_a_mistake_in_the_back_ends_is_shown_on_the_page(client, backends):
    backends.write_text("[lab")

    assert "An administrator must correct the file" in client.get("/").text


def test_the_route_is_recorded_and_shown_with_the_result(client, backends):
    replies = {'{"1": "Das Haus"}': '{"1": "The house"}', '{"1": "The house"}': '{"1": "La maison"}'}
    with serving(Chat, answer=replies.get) as server:
        table = '[{}]\nurl = "{}"\nmodel = "llm"\ndirections = ["{}"]\n'
        backends.write_text(table.format("in", server.url, "*-en") + table.format("out", server.url, "en-fr"))
        upload(client, source="de", target="fr")
        while any(worker.run_next(queue) for queue in Queue):
            pass
    document = Document.objects.get()

    assert document.result_path.read_text() == "La maison"
    assert document.route.models == ["backend:in/llm", "backend:out/llm"]
    page = client.get(document.batch.get_absolute_url()).text
    assert "from German through English · backend:in/llm, then backend:out/llm" in page
