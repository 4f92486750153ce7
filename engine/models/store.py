"""Finding a model's files: in a folder, in the hub's cache, or on the hub."""

import logging
import os
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import quote

from engine.errors import ModelUnavailable
from engine.home import verso_home

log = logging.getLogger(__name__)
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # Only the names of models leave the building.

WEIGHT_FILES = ("model.safetensors", "pytorch_model.bin")  # preferred first
SMALL_FILES = (
    "config.json",
    "generation_config.json",
    "tokenizer_config.json",
    "spiece.model",
    "source.spm",
    "target.spm",
    "vocab.json",
    "target_vocab.json",
)
HUB_TIMEOUT_SECONDS = 15
REFUSAL_STATUSES = (401, 403, 404)
WAIT_AFTER_REFUSAL = 7 * 24 * 3600
WAIT_AFTER_OUTAGE = 3600


@dataclass(frozen=True)
class ModelStore:
    folder: Path

    @classmethod
    def default(cls) -> Self:
        return cls(Path(os.environ.get("VERSO_MODELS") or verso_home() / "models").expanduser().absolute())

    def fetch(self, name: str) -> Path:
        """The folder of a model's files, downloaded if need be."""
        return self._find(name) or self._download(name)

    def can_fetch(self, name: str) -> bool:
        """Fetch a model, unless the hub has lately failed to give it."""
        if self._find(name):
            return True
        failure = self._failure_record(name)
        if failure.exists() and failure.stat().st_mtime > time.time():
            return False
        try:
            self._download(name)
        except ModelUnavailable as error:
            log.info("%s", error)
            return False
        return True

    def _find(self, name: str) -> Path | None:
        for folder in (self.folder / name, Path(name)):
            if folder.is_dir():
                return folder
        return _find_in_hub_cache(name)

    def _download(self, name: str) -> Path:
        try:
            return _download_from_hub(name)
        except Exception as error:  # The hub's client passes on its HTTP library's errors too.
            status = getattr(getattr(error, "response", None), "status_code", None)
            refused = status in REFUSAL_STATUSES
            reason = f"the hub answered {status}" if status else str(error).partition("\n")[0].rstrip(".")
            self._record_failure(name, reason, WAIT_AFTER_REFUSAL if refused else WAIT_AFTER_OUTAGE)
            raise ModelUnavailable(
                f"The model {name} is not a folder, and could not be downloaded: {reason}. "
                f"Check the name, or copy its files to {self.folder / name}."
            ) from error

    def _failure_record(self, name: str) -> Path:
        return self.folder / ".unavailable" / quote(name, safe="")

    def _record_failure(self, name: str, reason: str, wait: float) -> None:
        """The record's modification time says when to ask again."""
        record = self._failure_record(name)
        try:
            record.parent.mkdir(parents=True, exist_ok=True)
            record.write_text(f"{reason}\n", encoding="utf-8")
            os.utime(record, (time.time(), time.time() + wait))
        except OSError as error:  # A folder of models may be mounted read-only.
            log.warning("Could not record that %s is unavailable: %s", name, error)


def _find_in_hub_cache(name: str) -> Path | None:
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    try:
        found = [try_to_load_from_cache(name, file) for file in WEIGHT_FILES]
    except HFValidationError:
        return None
    folder = next((Path(path).parent for path in found if isinstance(path, str)), None)
    # Another program may have cached the weights without the SentencePiece files.
    has_tokenizer = folder and any((folder / file).exists() for file in ("spiece.model", "source.spm"))
    return folder if has_tokenizer else None


def _download_from_hub(name: str) -> Path:
    from huggingface_hub import hf_hub_download, model_info

    offered = {file.rfilename for file in model_info(name, timeout=HUB_TIMEOUT_SECONDS).siblings or ()}
    weights = next((file for file in WEIGHT_FILES if file in offered), None)
    if weights is None:
        raise FileNotFoundError(f"it has neither {' nor '.join(WEIGHT_FILES)}")
    log.warning("Downloading the model %s.", name)
    for file in offered.intersection(SMALL_FILES):
        hf_hub_download(name, file)
    # The weights come last, so that an interrupted download is not taken for a whole model.
    return Path(hf_hub_download(name, weights)).parent
