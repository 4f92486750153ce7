"""An OpenAI-compatible server on loopback, which spells each word backwards."""

import json
import re
import time

import pytest

import engine
from engine.backend import client
from engine.errors import EngineError
from engine.languages import LANGUAGES, Direction
from engine.routing.router import Router
from engine.text.segment import Fixed, Segment, Span
from engine.text.translate import translate_segments
from tests.engine.loopback import Chat, completion, go_offline, save_model, serving

SENTENCES = ["one cat", "two dogs", "six hens", "ten pigs", "no cow"]
BACKWARDS = ["eno tac", "owt sgod", "xis sneh", "net sgip", "on woc"]
BOLD = 1


def backwards(text):
    return re.sub(r"\w+", lambda word: word[0][::-1], text)


def is_batch(text):
    return len(json.loads(text)) > 1


def asks_for_pairs(text):
    return "translation" in text


def answer_well(text):
    return json.dumps({key: backwards(sentence) for key, sentence in json.loads(text).items()})


@pytest.fixture
def server():
    with serving(Chat, answer=answer_well) as server:
        yield server


@pytest.fixture(autouse=True)
def set_up(server, monkeypatch, tmp_path):
    go_offline(monkeypatch, tmp_path)
    monkeypatch.setenv("VERSO_BACKENDS", str(tmp_path / "backends.toml"))

    def write(**changes):
        table = {"url": f"{server.url}/v1", "model": "llm", "directions": ["en-de"]} | changes
        lines = [f"{key} = {json.dumps(value)}" for key, value in table.items() if value is not None]
        (tmp_path / "backends.toml").write_text("\n".join(["[lab]", *lines]))

    write()
    return write


@pytest.fixture
def waits(monkeypatch):
    waits = []
    monkeypatch.setattr(client.time, "sleep", waits.append)
    return waits


def translate(sentences=SENTENCES):
    return [result.text for result in engine.load("backend:lab").translate(sentences, "en", "de")]


def translate_parts(*parts):
    segment = Segment.of(Span(part) if isinstance(part, str) else part for part in parts)
    return translate_segments([segment], engine.load("backend:lab"), LANGUAGES["en"], LANGUAGES["de"])[0]


def test_no_direction_goes_to_a_server_until_one_is_set_up(monkeypatch):
    monkeypatch.delenv("VERSO_BACKENDS")

    assert Router.default().expect(Direction("en", "de")) is None
    with pytest.raises(EngineError, match="is not set up"):
        engine.load("backend:lab")


def test_only_the_routed_direction_goes_to_the_server_also_as_a_leg(tmp_path):
    for name in ("en-de", "en-fr", "ru-en"):
        save_model(tmp_path / "models" / name)
    router = Router.default()

    assert router.prepare(Direction("en", "de")).models == ["backend:lab/llm"]
    assert router.prepare(Direction("ru", "de")).models == ["ru-en", "backend:lab/llm"]
    assert router.prepare(Direction("en", "fr")).models == ["en-fr"]


@pytest.mark.parametrize("parallel", [1, 3])
def test_sentences_go_in_batches_and_come_back_in_order(server, set_up, monkeypatch, parallel):
    set_up(sentences_per_request=2, parallel_requests=parallel, api_key_variable="LAB_KEY")
    monkeypatch.setenv("LAB_KEY", "made-up")

    assert translate(["", *SENTENCES]) == ["", *BACKWARDS]
    assert len(server.asked) == 3
    assert server.last == ("/v1/chat/completions", "llm", "Bearer made-up")


def test_thinking_fences_and_control_characters_are_left_out(server):
    server.answer = lambda text: '<think>{so}</think>Here:\n```json\n{"2": "b", "1": "a\\u0000\\nz"}\n```'

    assert translate(SENTENCES[:2]) == ["a z", "b"]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda reply: json.dumps(dict(list(json.loads(reply).items())[1:])),
        lambda reply: json.dumps([*json.loads(reply).values(), "extra"]),
        lambda reply: json.dumps(dict.fromkeys(json.loads(reply), "")),
        lambda reply: reply[:-5],
        lambda reply: completion(json.dumps(dict.fromkeys(json.loads(reply), "half")), "length"),
        lambda reply: (400,),
    ],
    ids=["too few", "too many", "empty", "broken", "cut off", "too long for the context"],
)
def test_a_bad_reply_to_a_batch_is_dropped_and_smaller_ones_are_sent(server, spoil):
    server.answer = lambda text: spoil(answer_well(text)) if is_batch(text) else answer_well(text)

    assert translate() == BACKWARDS


@pytest.mark.parametrize(
    "reply",
    [
        completion("Es", "length"),
        completion(None),
        "",
        "so " * 200,
        '["a", "b", "c"]',
        "<think>so",
        "Sorry, I cannot.",
        '{"1": "Es',
    ],
)
def test_a_sentence_that_never_comes_back_whole_is_kept_and_flagged(server, reply):
    server.answer = lambda text: reply if "rains" in text else answer_well(text)

    result = translate_parts("It rains. We wait.")

    assert (result.segment.text, result.flags) == ("It rains. eW tiaw.", ("failed",))


@pytest.mark.parametrize("sentence", ["Run ```make all``` now.", "It ends with </think> and answers."])
def test_a_fence_or_a_thinking_tag_in_the_text_stays(server, sentence):
    server.answer = lambda text: text

    assert translate([sentence]) == [sentence]


def test_a_busy_server_is_asked_again_when_it_says_or_after_growing_waits(server, waits):
    refusals = [(429, b"", {"Retry-After": 7}), (429,), (503,), (429, b"", {"Retry-After": 9999})]
    server.answer = lambda text: refusals.pop(0) if refusals else answer_well(text)

    assert translate() == BACKWARDS
    assert waits == [7, 2, 4, 60]


def test_a_batch_that_times_out_is_halved(server, set_up):
    set_up(timeout_seconds=0.5)
    server.answer = lambda text: time.sleep(text.count('"') > 12) or answer_well(text)

    assert translate() == BACKWARDS
    assert len(server.asked) >= 3


def test_a_server_that_never_answers_fails_the_file_with_the_setting(server, set_up):
    set_up(timeout_seconds=0.05)
    server.answer = lambda text: time.sleep(0.5) or ""

    with pytest.raises(EngineError, match=r"did not answer within 0\.05 seconds.*timeout_seconds"):
        translate()


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((429,), "answered 429 to the last of 6 attempts"),
        ((401, b"Wrong key made-up"), "answered 401. Ask an administrator to check its API key."),
        ((404,), "check its url and model"),
        ((400,), "context length"),
        ((307, b"", {"Location": "/elsewhere"}), "answered 307"),
        ((200, b"<html>"), "did not answer with a chat completion"),
        ((200, b"{", {"Content-Length": 99}), "could not be reached"),
    ],
)
def test_a_server_that_fails_for_good_is_named_with_the_cause(server, waits, answer, message):
    server.answer = lambda text: answer

    with pytest.raises(EngineError, match=f"The back end lab .*{message}"):
        translate()


def test_styles_and_objects_go_to_the_words_that_the_server_pairs(server):
    pairs = [["We", "Wir"], ["bought", "haben gekauft"], ["a", "ein"], ["house", "Haus"], ["x", "y"], 3]
    server.answer = lambda text: json.dumps(
        {"1": pairs if asks_for_pairs(text) else "Wir haben ein Haus gekauft."}
    )

    result = translate_parts("We", Fixed(7), " bought a ", Span("house", BOLD), ".").segment

    assert result.parts == (Span("Wir"), Fixed(7), Span(" haben ein "), Span("Haus", BOLD), Span(" gekauft."))
    assert server.asked[0] == '{"1": "We bought a house."}'


@pytest.mark.parametrize("pairing", ["I cannot do that.", '{"1": [["no", "such"]]}', (404,)])
def test_styles_and_objects_come_out_in_word_order_if_the_server_pairs_no_words(server, pairing):
    server.answer = lambda text: pairing if asks_for_pairs(text) else answer_well(text)

    result = translate_parts("We", Fixed(7), " bought a ", Span("house", BOLD), ".").segment

    assert result.parts == (Span("eW"), Fixed(7), Span(" thguob a "), Span("esuoh", BOLD), Span("."))


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"model": None}, "lacks model"),
        ({"url": "lab/v1"}, "url in .lab. must be like"),
        ({"directions": ["en-xx"]}, '"en-xx" in .lab. is not a direction'),
        ({"timeout_seconds": "soon"}, "must be a number above 0"),
        ({"sentences_per_request": 0}, "must be a whole number above 0"),
        ({"api_key": "made-up"}, "has the setting api_key, which is none of"),
    ],
)
def test_a_mistake_in_the_settings_is_named(set_up, changes, cause):
    set_up(**changes)

    with pytest.raises(EngineError, match=f"backends.toml cannot be used: .*{cause}"):
        Router.default()
