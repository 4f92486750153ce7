"""The files that make up a model."""

import json
from pathlib import Path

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
    return None if weights_file(folder) else f"it has neither {' nor '.join(WEIGHT_FILES)}"


def find_fault_in_small_files(folder: Path) -> str | None:
    try:
        family = str(json.loads((folder / CONFIG_FILE).read_bytes())["model_type"])
    except (OSError, ValueError, KeyError, TypeError):
        return f"it has no readable {CONFIG_FILE}"
    if family not in TOKENIZER_FILES:
        return f"it is of type {family}, and Verso runs Marian (OPUS-MT), M2M100 and T5"
    missing = [name for name in TOKENIZER_FILES[family] if not (folder / name).is_file()]
    return f"it lacks {' and '.join(missing)}" if missing else None
