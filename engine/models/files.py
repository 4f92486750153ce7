"""The files that make up a model."""

import json
import zipfile
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open

from engine.languages import LANGUAGES, Language

CONFIG_FILE = "config.json"
WEIGHT_FILES = ("model.safetensors", "pytorch_model.bin")  # preferred first
TOKENIZER_FILES = {  # by the config's model_type
    "marian": ("source.spm", "target.spm", "vocab.json"),
    "m2m_100": ("sentencepiece.bpe.model", "vocab.json"),
    "t5": ("spiece.model",),
}
OPTIONAL_FILES = (
    "added_tokens.json",
    "generation_config.json",
    "special_tokens_map.json",
    "target_vocab.json",
    "tokenizer_config.json",
)
SMALL_FILES = frozenset({CONFIG_FILE, *OPTIONAL_FILES}.union(*TOKENIZER_FILES.values()))
LFS_POINTER = b"version https://git-lfs"
PICKLE_START = b"\x80"
KNOWN_ALIASES = {alias for language in LANGUAGES.values() for alias in language.aliases}


def weights_file(folder: Path) -> Path | None:
    return next((folder / name for name in WEIGHT_FILES if (folder / name).is_file()), None)


def model_files(folder: Path) -> list[Path]:
    """What Verso reads, without the other formats and notes that a model's folder may hold."""
    small = [folder / name for name in sorted(SMALL_FILES) if (folder / name).is_file()]
    return [*small, weights] if (weights := weights_file(folder)) else small


def find_fault(folder: Path) -> str | None:
    """Why the folder is not a whole model, as far as can be told without loading it."""
    if fault := find_fault_in_small_files(folder):
        return fault
    if not (weights := weights_file(folder)):
        return f"it has neither {' nor '.join(WEIGHT_FILES)}"
    with weights.open("rb") as file:
        if file.read(len(LFS_POINTER)) == LFS_POINTER:
            return f"its {weights.name} is only a Git LFS pointer"
    return None if _is_whole(weights) else f"its {weights.name} is damaged or cut short"


def _is_whole(weights: Path) -> bool:
    if weights.suffix == ".bin":
        with weights.open("rb") as file:
            return file.read(1) == PICKLE_START or zipfile.is_zipfile(file)
    try:
        with safe_open(weights, "numpy"):
            return True
    except SafetensorError:
        return False


def declares_other_languages(settings: dict[str, Any], source: Language, target: Language) -> bool:
    """By a Marian tokenizer's settings. A group model declares a family, such as "roa", which is no alias."""
    sides = ((settings.get("source_lang"), source), (settings.get("target_lang"), target))
    return any(declared in KNOWN_ALIASES and declared not in language.aliases for declared, language in sides)


def find_fault_in_small_files(folder: Path) -> str | None:
    try:
        family = str(json.loads((folder / CONFIG_FILE).read_bytes())["model_type"])
    except OSError, ValueError, KeyError, TypeError:
        return f"it has no readable {CONFIG_FILE}"
    if family not in TOKENIZER_FILES:
        return f"it is of type {family}, and Verso runs Marian (OPUS-MT), M2M100 and T5"
    missing = [name for name in TOKENIZER_FILES[family] if not (folder / name).is_file()]
    return f"it lacks {' and '.join(missing)}" if missing else None
