"""Finding a model's files: in a folder, in the hub's cache, or on the hub."""

import logging
import os
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from urllib.parse import quote

from engine.cache import forget
from engine.errors import EngineError, ModelUnavailable
from engine.home import verso_home
from engine.models import hub
from engine.models.files import CONFIG_FILE

log = logging.getLogger(__name__)

WAIT_AFTER_REFUSAL = 7 * 24 * 3600
WAIT_AFTER_FAULT = 3600
WHOLE_HUB = "*"  # stands for every model in a record of failure


@dataclass(frozen=True)
class ModelStore:
    folder: Path

    @classmethod
    def default(cls) -> Self:
        return cls(Path(os.environ.get("VERSO_MODELS") or verso_home() / "models").expanduser().absolute())

    def find(self, name: str) -> Path | None:
        """The folder of a model's files, if they are on this machine."""
        for folder in (self.folder / name, Path(name)):
            if folder.is_dir():
                return folder
        return hub.find_cached(name)

    def fetch(self, name: str) -> Path:
        """The folder of a model's files, downloaded if need be, whatever failed before."""
        return self.find(name) or self._download(name)

    def may_have(self, name: str) -> bool:
        """Whether a model is here, or is not known to be out of reach. This never asks the hub."""
        if self.find(name):
            return True
        return not (hub.is_offline() or self._failed_lately(name) or self._failed_lately(WHOLE_HUB))

    def installed(self) -> dict[str, Path]:
        """Each model on this machine, by name."""
        configs = [*self.folder.glob(f"*/{CONFIG_FILE}"), *self.folder.glob(f"*/*/{CONFIG_FILE}")]
        own = [config.parent.relative_to(self.folder).as_posix() for config in configs]
        names = sorted({*own, *hub.cached_names()}, key=str.lower)
        return {name: folder for name in names if not name.startswith(".") and (folder := self.find(name))}

    def remove(self, name: str) -> None:
        """Delete the copy that Verso uses. Of a linked folder, only the link goes."""
        if not (folder := self.installed().get(name)):
            raise EngineError(f"The model {name} is not installed. `verso models list` shows those that are.")
        forget(folder.resolve())
        own = self.folder / name
        if own.is_symlink():
            own.unlink()
        elif own.is_dir():
            shutil.rmtree(own)
        else:
            hub.remove_cached(name)

    def forget_failures(self) -> None:
        shutil.rmtree(self._failure_record(WHOLE_HUB).parent, ignore_errors=True)

    def _download(self, name: str) -> Path:
        try:
            folder = hub.download(name)
        except hub.DownloadFailed as error:
            self._record_failure(name, error)
            raise ModelUnavailable(
                f"The model {name} is not a folder, and could not be downloaded: {error}. "
                f"Check the name, or install its files with `verso models add FOLDER --as {name}`."
            ) from error
        with suppress(OSError):
            self._failure_record(WHOLE_HUB).unlink()
        return folder

    def _failure_record(self, name: str) -> Path:
        return self.folder / ".unavailable" / quote(name, safe="")

    def _failed_lately(self, name: str) -> bool:
        try:
            return self._failure_record(name).stat().st_mtime > time.time()
        except OSError:
            return False

    def _record_failure(self, name: str, error: hub.DownloadFailed) -> None:
        """The record's modification time says when to ask again."""
        record = self._failure_record(WHOLE_HUB if error.failure is hub.Failure.UNREACHABLE else name)
        wait = WAIT_AFTER_REFUSAL if error.failure is hub.Failure.REFUSED else WAIT_AFTER_FAULT
        try:
            record.parent.mkdir(parents=True, exist_ok=True)
            record.write_text(f"{error}\n", encoding="utf-8")
            os.utime(record, (time.time(), time.time() + wait))
        except OSError as cause:  # A folder of models may be mounted read-only.
            log.warning("Could not record that %s is unavailable: %s", name, cause)
