"""The Hugging Face hub and its cache. Its client is slow to import, so each function imports it."""

import logging
import os
from dataclasses import replace
from enum import Enum, auto
from pathlib import Path

from engine.models.files import CONFIG_FILE, SMALL_FILES, WEIGHT_FILES, find_fault, find_fault_in_small_files

log = logging.getLogger(__name__)
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # Only the names of models leave the building.

TIMEOUT_SECONDS = 15
LONGEST_TIMEOUT_SECONDS = 24 * 3600
REFUSAL_STATUSES = (401, 403, 404)


class Failure(Enum):
    REFUSED = auto()  # The hub will not give this model.
    UNREACHABLE = auto()  # No other model would fare better.
    OTHER = auto()


class DownloadFailed(Exception):
    def __init__(self, reason: str, failure: Failure) -> None:
        super().__init__(reason)
        self.failure = failure


def is_offline() -> bool:
    from huggingface_hub import constants

    return constants.is_offline_mode()


def find_cached(name: str) -> Path | None:
    """By the cache's documented layout: importing the client's own look-up would slow every start."""
    from huggingface_hub import constants

    cached = Path(constants.HF_HUB_CACHE, "--".join(["models", *name.split("/")]))
    try:
        folder = cached / "snapshots" / (cached / "refs" / "main").read_text(encoding="ascii").strip()
    except OSError, ValueError:
        return None
    # A download may have been cut off, or another program may have cached only some of the files.
    return folder if (folder / CONFIG_FILE).exists() and not find_fault(folder) else None


def cached_names() -> list[str]:
    """The models in the cache that Verso can run."""
    from huggingface_hub import constants

    folders = Path(constants.HF_HUB_CACHE).glob("models--*")
    names = (folder.name.removeprefix("models--").replace("--", "/") for folder in folders)
    return [name for name in names if find_cached(name)]


def remove_cached(name: str) -> None:
    from huggingface_hub import scan_cache_dir

    cache = scan_cache_dir()
    repositories = [repo for repo in cache.repos if (repo.repo_type, repo.repo_id) == ("model", name)]
    commits = [revision.commit_hash for repo in repositories for revision in repo.revisions]
    # Forks share commits, and the client would delete whichever model it met first.
    replace(cache, repos=frozenset(repositories)).delete_revisions(*commits).execute()


def download(name: str) -> Path:
    """On a terminal, the hub's client shows a progress bar for each file."""
    from httpx2 import TransportError

    try:
        return _download(name)
    except DownloadFailed:
        raise
    except TransportError as error:
        raise DownloadFailed(f"the hub cannot be reached ({error})", Failure.UNREACHABLE) from error
    except Exception as error:  # The client raises errors of many unrelated classes.
        status = getattr(getattr(error, "response", None), "status_code", None)
        reason = f"the hub answered {status}" if status else str(error).partition("\n")[0].rstrip(".")
        raise DownloadFailed(
            reason, Failure.REFUSED if status in REFUSAL_STATUSES else Failure.OTHER
        ) from error


def _download(name: str) -> Path:
    from huggingface_hub import constants, hf_hub_download, model_info

    # Sites behind slow mirrors set it to years, which overflows the HTTP client's wait for a connection.
    constants.HF_HUB_ETAG_TIMEOUT = min(constants.HF_HUB_ETAG_TIMEOUT, LONGEST_TIMEOUT_SECONDS)
    offered = {file.rfilename for file in model_info(name, timeout=TIMEOUT_SECONDS).siblings or ()}
    weights = next((file for file in WEIGHT_FILES if file in offered), None)
    if weights is None or CONFIG_FILE not in offered:
        raise DownloadFailed(f"it needs {CONFIG_FILE}, and {' or '.join(WEIGHT_FILES)}", Failure.REFUSED)
    log.warning("Downloading the model %s.", name)
    small = [Path(hf_hub_download(name, file)) for file in sorted(offered & SMALL_FILES)]
    if fault := find_fault_in_small_files(small[0].parent):  # Known before gigabytes are fetched.
        raise DownloadFailed(fault, Failure.REFUSED)
    return Path(hf_hub_download(name, weights)).parent
