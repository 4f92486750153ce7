import weakref

import pytest

from engine.errors import EngineError
from engine.model import Translation
from engine.routing.bridge import BridgedModel
from engine.routing.pool import ModelPool, PooledModel, memory_budget

SIZES = {"small": 30, "middling": 40, "large": 60, "huge": 500}


class Heavy:
    def __init__(self, name):
        self.name, self.memory_bytes = name, SIZES[name]
        self.cycle = self

    def translate(self, sentences, source, target, beam=4, align=()):
        return [Translation(f"{sentence} {self.name}") for sentence in sentences]

    def can_read(self, character):
        return True


class Machine:
    """Counts the models that are really alive, whoever holds them."""

    def __init__(self):
        self.alive, self.loads, self.peak = weakref.WeakSet(), [], 0

    def load(self, name):
        self.alive.add(model := Heavy(name))
        self.loads.append(name)
        self.peak = max(self.peak, sum(model.memory_bytes for model in self.alive))
        return model


@pytest.fixture
def machine():
    return Machine()


def test_the_model_idle_longest_is_unloaded_before_the_next_is_loaded(machine):
    pool = ModelPool(100, machine.load, SIZES.get)

    for name in ("small", "middling", "small", "large", "small"):
        pool.get(name)

    assert machine.loads == ["small", "middling", "large"]
    assert machine.peak <= 100


def test_a_model_that_is_larger_than_its_file_still_makes_room(machine):
    pool = ModelPool(80, machine.load, lambda name: 1)

    for name in ("middling", "large"):
        pool.get(name)

    assert pool.memory_bytes == 60


def test_a_model_over_the_budget_runs_alone_and_the_log_says_so(machine, caplog):
    pool = ModelPool(100, machine.load, SIZES.get)

    for name in ("small", "huge", "huge"):
        pool.get(name)

    assert (machine.loads, machine.peak) == (["small", "huge"], 500)
    assert "VERSO_MODEL_MEMORY_MB" in caplog.text


def test_the_legs_of_a_bridge_take_turns_if_both_do_not_fit(machine):
    pool = ModelPool(70, machine.load, SIZES.get)
    bridge = BridgedModel(PooledModel(pool, "large"), "en", PooledModel(pool, "small"))

    assert bridge.translate(["Haus"], "de", "fr")[0].text == "Haus large small"
    assert (machine.loads, machine.peak) == (["large", "small"], 60)


def test_the_budget_is_a_setting_in_megabytes(monkeypatch):
    assert 0 < memory_budget() <= 4_000_000_000
    monkeypatch.setenv("VERSO_MODEL_MEMORY_MB", "900")
    assert memory_budget() == 900_000_000
    monkeypatch.setenv("VERSO_MODEL_MEMORY_MB", "2 GB")
    with pytest.raises(EngineError, match="whole number of megabytes"):
        memory_budget()
