"""A checkpoint's weights in the form that some kernels take. Quantised ones are kept on disk."""

import hashlib
import logging
import os
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save_file

from engine.home import verso_home
from engine.kernels.reference import Kernels, Weights
from engine.models.checkpoint import Checkpoint, read_weights, weights_file

log = logging.getLogger(__name__)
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
    return _cached(folder, f"int8 to {level}", lambda: quantise_weights(read(), level))


def _cached(folder: Path, form: str, make: Callable[[], Weights]) -> Weights:
    file = verso_home() / "cache" / f"{_digest(os.fsencode(folder.resolve()), form)}.safetensors"
    sources = [
        (path.name, path.stat().st_size, path.stat().st_mtime_ns)
        for path in folder.iterdir()
        if path.is_file()
    ]
    stamp = {"source": _digest(CACHE_VERSION, sorted(sources))}
    with suppress(OSError, SafetensorError), safe_open(file, "pt") as stored:
        if stored.metadata() == stamp:
            return load_file(file)
    weights = make()
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=file.parent) as scratch:
            save_file(weights, Path(scratch, file.name), stamp)
            Path(scratch, file.name).replace(file)
    except (OSError, SafetensorError) as error:
        log.warning("The quantised weights could not be kept, so loading will stay slow: %s", error)
    return weights


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]
