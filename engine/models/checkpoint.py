"""Reading a checkpoint's files."""

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file

from engine.kernels.reference import Weights
from engine.models.architecture import Architecture
from engine.models.files import WEIGHT_FILES
from engine.models.tokenizer import Tokenizer
from engine.search.beam import SearchRules


@dataclass(frozen=True)
class Checkpoint:
    architecture: Architecture
    rename: Callable[[Weights], Weights]  # from the file's names to the Transformer's
    tokenizer: Tokenizer
    rules: SearchRules


def read_json(path: Path, optional: bool = False) -> dict[str, Any]:
    return {} if optional and not path.exists() else json.loads(path.read_bytes())


def weights_file(folder: Path) -> Path:
    for name in WEIGHT_FILES:
        if (folder / name).exists():
            return folder / name
    raise FileNotFoundError(f"it has neither {' nor '.join(WEIGHT_FILES)}")


def read_weights(file: Path) -> Weights:
    if file.suffix == ".safetensors":
        weights = load_file(file)
    else:
        weights = torch.load(file, map_location="cpu", weights_only=True)
    return {name: tensor.float() for name, tensor in weights.items()}


def rename(weights: Weights, modules: Mapping[str, tuple[str, ...]], ours: str, theirs: str) -> Weights:
    """Give modules our names. Several of theirs are stacked into one, so that one product serves all."""
    renamed = {}
    for module, originals in modules.items():
        for kind in ("weight", "bias"):
            names = [f"{theirs}.{original}.{kind}" for original in originals]
            if kind == "weight" or names[0] in weights:
                parts = [weights.pop(name) for name in names]
                renamed[f"{ours}.{module}.{kind}"] = torch.cat(parts) if len(parts) > 1 else parts[0]
    return renamed
