"""The file in which an administrator routes directions to other servers. Without it there are none."""

import math
import os
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from engine.errors import EngineError
from engine.home import verso_home
from engine.languages import Direction, match_directions

PREFIX = "backend:"
REQUIRED = {"url": str, "model": str, "directions": list}
OPTIONAL = {
    "api_key_variable": str,
    "ca_file": str,
    "timeout_seconds": float,
    "sentences_per_request": int,
    "parallel_requests": int,
}
KINDS = {str: "text in quotes", list: "a list", float: "a number above 0", int: "a whole number above 0"}


@dataclass(frozen=True)
class Backend:
    name: str
    url: str
    model: str
    directions: frozenset[Direction]
    api_key_variable: str = ""  # The key itself stays out of the file.
    ca_file: str = ""
    timeout_seconds: float = 60
    sentences_per_request: int = 16
    parallel_requests: int = 1  # A server that queues requests would let more of them time out.

    @property
    def model_name(self) -> str:
        """What routes and results call it."""
        return f"{PREFIX}{self.name}/{self.model}"


def backends_file() -> Path:
    return Path(os.environ.get("VERSO_BACKENDS") or verso_home() / "backends.toml").expanduser()


def read_backends() -> list[Backend]:
    path = backends_file()
    if not path.exists() and not os.environ.get("VERSO_BACKENDS"):
        return []
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8"))
        return [_read_backend(name, table) for name, table in tables.items()]
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise EngineError(
            f"The back ends in {path} cannot be used: {cause}. An administrator must correct the file."
        ) from error


def find_backend(model_name: str) -> Backend:
    """By `backend:NAME`, or `backend:NAME/MODEL`."""
    for backend in read_backends():
        if model_name in (backend.model_name, PREFIX + backend.name):
            return backend
    raise EngineError(f"{model_name} is not set up in {backends_file()}. Add it there, or use another model.")


def _read_backend(name: str, table: Any) -> Backend:
    if not isinstance(table, dict):
        raise ValueError(f"{name} must stand under a heading such as [local]")
    if missing := [key for key in REQUIRED if key not in table]:
        raise ValueError(f"[{name}] lacks {' and '.join(missing)}")
    kinds = REQUIRED | OPTIONAL
    for key, value in table.items():
        if key not in kinds:
            raise ValueError(f"[{name}] has the setting {key}, which is none of {', '.join(kinds)}")
        if not _is_kind(value, kinds[key]):
            raise ValueError(f"{key} in [{name}] must be {KINDS[kinds[key]]}")
    address = urlsplit(table["url"])
    if address.scheme not in ("http", "https") or not address.hostname or address.port == 0:
        raise ValueError(f"url in [{name}] must be like http://localhost:11434/v1")
    directions = _read_directions(name, table.pop("directions"))
    return Backend(name, directions=directions, **table)


def _is_kind(value: Any, kind: type) -> bool:
    if kind in (int, float):
        return type(value) in (int, kind) and 0 < value < math.inf
    return isinstance(value, kind)


def _read_directions(name: str, patterns: list[Any]) -> frozenset[Direction]:
    directions: set[Direction] = set()
    for pattern in patterns:
        if not (matched := match_directions(str(pattern))):
            raise ValueError(f'"{pattern}" in [{name}] is not a direction such as "en-ko" or "*-th"')
        directions.update(matched)
    return frozenset(directions)
