"""A checkpoint's weights in the form that some kernels take. Quantised ones are kept on disk."""

from pathlib import Path
from typing import Protocol, runtime_checkable

import torch
from safetensors.torch import load_file, save_file

from engine.cache import cached
from engine.kernels.reference import Kernels, Weights
from engine.models.checkpoint import Checkpoint, read_weights, weights_file

CACHE_VERSION = 1  # Raise it when names or quantising change.


@runtime_checkable
class Converting(Protocol):
    @property
    def form(self) -> str: ...

    def convert(self, weights: Weights) -> Weights: ...


def load_weights(folder: Path, checkpoint: Checkpoint, kernels: Kernels) -> Weights:
    def read() -> Weights:
        weights = checkpoint.rename(read_weights(weights_file(folder)))
        if kernels.precision != "float32" and (shortlist := checkpoint.tokenizer.shortlist()):
            weights["shortlist"] = torch.tensor(shortlist)
            weights |= {
                name: weights[name][weights["shortlist"]] for name in weights if name.startswith("output.")
            }
        return weights

    if not isinstance(kernels, Converting):
        return read()
    files = sorted((path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in folder.glob("*.*"))
    subject, version = folder.resolve(), (CACHE_VERSION, kernels.form, files)
    return cached(subject, version, lambda: kernels.convert(read()), save_file, load_file)
