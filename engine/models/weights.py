"""A checkpoint's weights in the form that some kernels take. Quantised ones are kept on disk."""

from pathlib import Path

import torch
from safetensors.torch import load_file, save_file

from engine.cache import cached
from engine.kernels.reference import Kernels, Weights
from engine.models.checkpoint import Checkpoint, read_weights, weights_file

CACHE_VERSION = 1  # Raise it when names or quantising change.


def load_weights(folder: Path, checkpoint: Checkpoint, kernels: Kernels) -> Weights:
    def read() -> Weights:
        weights = checkpoint.rename(read_weights(weights_file(folder)))
        if kernels.precision != "float32" and (shortlist := checkpoint.tokenizer.shortlist()):
            weights["shortlist"] = torch.tensor(shortlist)
            weights |= {
                name: weights[name][weights["shortlist"]] for name in weights if name.startswith("output.")
            }
        return weights

    if kernels.precision != "int8":
        return read()
    from engine.kernels.cpu.int8 import largest_safe_level, quantise_weights

    level = largest_safe_level()
    files = sorted((path.name, path.stat().st_size, path.stat().st_mtime_ns) for path in folder.glob("*.*"))
    subject, version = (folder.resolve(), level), (CACHE_VERSION, files)
    return cached(subject, version, lambda: quantise_weights(read(), level), save_file, load_file)
