"""Reading a checkpoint's files."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from safetensors.torch import load_file
from torch import Tensor

from engine.models.architecture import Architecture
from engine.models.store import WEIGHT_FILES
from engine.models.tokenizer import Tokenizer
from engine.search.beam import SearchRules

Weights = dict[str, Tensor]


@dataclass(frozen=True)
class Checkpoint:
    architecture: Architecture
    weights: Weights  # under the Transformer's own names
    tokenizer: Tokenizer
    rules: SearchRules


def read_json(path: Path, optional: bool = False) -> dict[str, Any]:
    return {} if optional and not path.exists() else json.loads(path.read_bytes())


def read_weights(folder: Path) -> Weights:
    safetensors, pickled = (folder / name for name in WEIGHT_FILES)
    if safetensors.exists():
        weights = load_file(safetensors)
    elif pickled.exists():
        weights = torch.load(pickled, map_location="cpu", weights_only=True)
    else:
        raise FileNotFoundError(f"it has neither {safetensors.name} nor {pickled.name}")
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
