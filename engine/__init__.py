"""Verso's translation engine. Importing it does not import torch; loading a neural model does."""

import os

from engine.backend.settings import PREFIX as BACKEND_PREFIX
from engine.model import Model
from engine.models.chinese import ScriptConverter
from engine.models.pseudo import PseudoModel
from engine.models.store import ModelStore

# By default torch's threads spin while they wait for each other, which is many times slower as soon as
# another process wants a core. The setting is read when torch is first imported.
os.environ.setdefault("GOMP_SPINCOUNT", "1000")


def load(name: str, device: str | None = None, precision: str | None = None) -> Model:
    """Load `pseudo`, `opencc`, `backend:NAME`, a folder, or a model on the hub.

    The device and the precision default to the fastest here. With `float32`, the search is exact too.
    """
    if name == PseudoModel.name:
        return PseudoModel()
    if name == ScriptConverter.name:
        return ScriptConverter()
    if name.startswith(BACKEND_PREFIX):
        from engine.backend.model import BackendModel

        return BackendModel(name)
    folder = ModelStore.default().fetch(name)

    from engine.models.neural import NeuralModel

    return NeuralModel.load(name, folder, device, precision)
